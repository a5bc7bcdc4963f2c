import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, OWN, reachOfRank } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import type { Owner } from '../evidence/directory';
import { roleOf } from '../evidence/record-scope';
import {
  classOf,
  hasCapital,
  isTitleCase,
  properNames,
  readWords,
  relativesOf,
  resembles,
  type Word,
} from '../language/terms';
import type { Signs } from '../points';
import type { Case } from './case';

/** A name beside a figure that no tool returned, with the signs that it stands for the figure's owner. */
export interface Stranger {
  readonly name: string;
  readonly signs: Signs;
}

const NO_NAME =
  /^(?:(?:No|Every|Some|Any)(?:body|one|thing)|To(?:day|night|morrow)|Yesterday|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)$/;
const NOUN_ENDING = /(?:ing|ment|[st]ion|age|ness|ity|ance|ence|ure|ed|ly|[^s]s)$/;
const DEMONYM = /(?:ian|ish|ese|[nt]ch|man)$/;
const VERB_AFTER =
  /^\**(?:['’]s |(?: will| just| only)? (?:is|was|has|had|be|made|got|sold|paid|spent|won|took|[a-z]+ed|[a-z]+[^su]s)\b)/;
const LEGAL_FORM = /^,? (?:Corp(?:oration)?|Inc|Ltd|LLC|GmbH|Co|plc)\b\.?/;
const TITLES_A_LINE = /^\**(?::| \|)/;
const PREPOSITION = /\b(in|at|for|to|from|with|[Tt]he) \**$/;
const OPENS = /(?:^|[.!?:;|\n] ?|[-•] )\**$/;
const MAX_NAMES = 200;

/** Whether one term may be the other written short, as a nickname is. */
const areAkin = (a: string, b: string): boolean => a !== b && (resembles(a, b) || resembles(b, a));

/** The nearest name in a figure's sentence that holds a word which neither the tools nor the fact's labels have. */
function unknownName(
  { hearing, figure }: Description,
  { ownership, metric }: Entry,
  { ledger }: Case,
): Word[] | undefined {
  const isNear = (word: Word): boolean => {
    const { zone, rank = 0 } = hearing.said.get(word.term) ?? {};
    return rank > IN_SENTENCE && zone !== 'claimed' && zone !== 'trailing';
  };
  const isUnknown = (word: Word): boolean => {
    const { term, text } = word;
    if (!isTitleCase(text) || !isNear(word) || NO_NAME.test(text) || (classOf(term) ?? 'entity') !== 'entity')
      return false;
    const isLabel = (own: string): boolean => own === term || areAkin(own, term) || relativesOf(own).includes(term);
    if (metric.terms.some(isLabel) || ownership.owners.some(({ terms }) => terms.some(isLabel))) return false;
    const stem = text.toLowerCase().slice(0, 6);
    const hasIt = (it: string): boolean => it.toLowerCase().includes(stem);
    return !ledger.names.slice(0, MAX_NAMES).some((it) => hasIt(it.text)) && !ledger.texts().some(hasIt);
  };
  for (const { words, aside } of figure.layers.slice(1, 5)) {
    const name = aside ? undefined : properNames(words).findLast((it) => it.some(isUnknown));
    if (name) return name;
  }
  return undefined;
}

/** The name that a value is told of, when no tool knows that name and the sentence does not say the value's own. */
export function strangerOf(description: Description, entry: Entry, about: Case): Stranger | undefined {
  const { figure, hearing, rankOf } = description;
  const { fact, ownership, metric } = entry;
  if (
    !ownership.owners.length ||
    !figure.layers.slice(1, 5).some(({ words }) => words.some(({ term, text }) => term && hasCapital(text)))
  )
    return undefined;
  const isUnsaid = ({ text, terms }: Owner): boolean => isTitleCase(text) && !terms.every(description.isInSentence);
  const owner = fact.scope.prose ? undefined : ownership.owners.find(isUnsaid);
  const words = owner && unknownName(description, entry, about);
  const [first, last] = [words?.[0], words?.at(-1)];
  if (!owner || !words || !first || !last || first.start >= figure.sentence.end) return undefined;
  const { answer, ledger } = about;
  const form = LEGAL_FORM.exec(answer.slice(last.end, last.end + 16))?.[0] ?? '';
  const end = last.end + form.length;
  const name = answer.slice(first.start, end);
  const isInAnswer = (text: string): boolean =>
    readWords(text).every((word) => !word.term || answer.includes(word.text));
  if (!name || isInAnswer(owner.text)) return undefined;
  const [before, after] = [answer.slice(Math.max(0, first.start - 12), first.start), answer.slice(end, end + 24)];
  const opens = OPENS.test(before);
  const place = !opens
    ? 'within'
    : VERB_AFTER.test(after)
      ? 'as a subject'
      : TITLES_A_LINE.test(after)
        ? 'as a title'
        : 'opening';
  if (place === 'opening' && words.length === 1 && !form) return undefined;
  const peers = ledger.names
    .slice(0, MAX_NAMES)
    .filter(({ field, text }) => field === owner.field && text !== owner.text);
  const isMetricNamed = coverageOf(metric, hearing, OWN) === 1;
  const isCommon = opens && !form && (NOUN_ENDING.test(first.text) || relativesOf(first.term).length > 0);
  const isAmongPeers = peers.some(({ text }) => answer.includes(text));
  const isPlaced = place === 'as a title' ? isAmongPeers : place !== 'opening' && !isCommon;
  const signs = {
    'in place of a party': isPlaced && !about.wasNamed(name) && owner === ownership.owners[0] && !DEMONYM.test(name),
    'a title among its peers': place === 'as a title' && isAmongPeers,
    [`${place}`]: true,
    [`${place}, metric named`]: isMetricNamed,
    [`after ${PREPOSITION.exec(before)?.[1]?.toLowerCase() ?? 'no small word'}`]: true,
    [`${reachOfRank(rankOf(last.term))}`]: true,
    'with a possessive': /^['’]s /.test(after),
    'of several words': words.length > 1 || form !== '',
    'as long as the owner': words.length === owner.text.split(' ').length,
    'like a common word': isCommon,
    'said in lower case': answer.includes(` ${name.toLowerCase()}`),
    'shares a word': words.some(({ term }) => owner.terms.includes(term)),
    'of the question': about.wasNamed(name),
    'for an owner of the question': about.wasNamed(owner.text),
    'for an owner partly said': owner.terms.some((term) => rankOf(term) > OWN) && words.length === 1,
    'for a total': /^total\b/i.test(owner.text),
    'for a party': roleOf(owner.field) === 'name',
    'for a later label': owner !== ownership.owners[0],
    'for an argument': owner.field.startsWith('argument '),
    'for one of several': peers.length > 0,
    'among its peers': isAmongPeers,
    'for the same initial': name[0] === owner.text[0],
  };
  return { name, signs };
}
