import { CHANGE } from '../evidence/label';
import { CLOSENESS, type Layer } from '../figures/figures';
import { isAlias } from '../language/glossary';
import { hasCapital, isTitleCase, termOf, type Word, wordOf } from '../language/terms';
import type { Likenesses } from './likenesses';
import type { Setting } from './setting';

/** Where a word can stand to a figure, with how much of a say that gives it. */
const RANKS = {
  counted: 12,
  before: 11,
  after: 11,
  /** The header of its column, or the title of its row. */
  header: 11,
  /** Earlier in its sentence, with no other figure between. */
  'lead-up': 10.6,
  phrase: 10,
  /** Earlier in its sentence, after another figure. */
  clause: 9,
  /** Before the first figure of its sentence. */
  opening: 9,
  /** After an earlier figure of its sentence, and so about that one. */
  claimed: 8.7,
  trailing: 8.5,
  'last sentence': 8,
  'earlier sentence': 7,
  heading: 6,
  'other figure': 5,
  /** Said of what an earlier figure is compared with. */
  compared: 4.8,
  passing: 4.5,
  /** After "not". */
  denied: 4.4,
  'earlier line': 4,
  context: 3,
  question: 2,
} as const;

/** Where a word stands to a figure. */
export type Zone = keyof typeof RANKS;

/** The ranks from which a word is the figure's own, and is of its sentence. */
export const [OWN, IN_SENTENCE] = [10.3, 8.2];

/** Within a zone, the nearer word ranks higher, by too little to leave the zone. */
const [PER_CHARACTER, MAX_DISTANCE] = [0.0001, 2000];

/** The nearest place where a term is said. */
export interface Mention {
  readonly zone: Zone;
  /** Higher is nearer. */
  readonly rank: number;
  readonly word: Word;
}

/** What is said around one figure. */
export interface Hearing {
  /** The answer. */
  readonly text: string;
  readonly said: ReadonlyMap<string, Mention>;
  /** Those of the figure's own words that have a term. */
  readonly own: readonly Mention[];
  /** Where a term is said, in any spelling. */
  readonly mentionOf: (term: string) => Mention | undefined;
  /** Whether a term is said anywhere in the answer or the question. */
  readonly isSpoken: (term: string) => boolean;
  /** Where a word of a like meaning is said. */
  readonly relativeOf: (term: string) => Mention | undefined;
}

function zoneOf(
  { closeness, aside }: Layer,
  word: Word,
  { figure, opening, clearFrom, opensClause, claims }: Setting,
): Zone {
  if (closeness <= CLOSENESS.context) return closeness === CLOSENESS.context ? 'context' : 'question';
  if (closeness <= CLOSENESS.nearby) return word.start > figure.start ? 'other figure' : 'earlier line';
  if (closeness <= CLOSENESS.heading) return 'heading';
  if (word.oblique && !(figure.baseline && closeness >= CLOSENESS.own)) return 'passing';
  const claim = closeness < CLOSENESS.own && word.start < figure.reach.start ? claims.get(word.start) : undefined;
  if (claim === 'compared' || (claim && closeness > CLOSENESS.paragraph)) return claim;
  if (closeness <= CLOSENESS.paragraph)
    return aside ? 'earlier line' : closeness === CLOSENESS.paragraph ? 'last sentence' : 'earlier sentence';
  if (aside) return closeness !== CLOSENESS.phrase && word.start > figure.start ? 'trailing' : 'other figure';
  if (closeness === CLOSENESS.attached) return 'counted';
  if (closeness < CLOSENESS.own && word.start >= clearFrom && word.start < figure.start) return 'lead-up';
  if (closeness < CLOSENESS.own)
    return closeness === CLOSENESS.phrase ? 'phrase' : word.start < opening ? 'opening' : 'clause';
  if (word.start < figure.reach.start || word.start >= figure.reach.end) return 'header';
  if (word.start < clearFrom && opensClause) return 'opening';
  return word.start < figure.start ? 'before' : 'after';
}

const isDenied = (text: string, { term, start }: Word): boolean =>
  term !== '' &&
  text[start - 2] === 't' &&
  /(?:\bnot|n['’]t|\bnot yet) $/.test(text.slice(Math.max(0, start - 9), start));

/** Hears the words around a figure. */
export function hear(setting: Setting, text: string, likenessesOf: (term: string) => Likenesses): Hearing {
  const { figure, numerals } = setting;
  const said = new Map<string, Mention>();
  for (const layer of figure.layers) {
    const isInSentence = layer.closeness > CLOSENESS.paragraph;
    const origin = layer.closeness <= CLOSENESS.context ? (layer.words.at(-1)?.end ?? 0) : figure.start;
    for (const word of layer.words) {
      const hint = isInSentence ? word.hint : '';
      if (!hint && !word.term) continue;
      const known = said.get(word.term);
      if (known && !isInSentence && known.rank > layer.closeness) continue;
      const zone = isInSentence && isDenied(text, word) ? 'denied' : zoneOf(layer, word, setting);
      const rank = RANKS[zone] - Math.min(Math.abs(origin - word.start), MAX_DISTANCE) * PER_CHARACTER;
      if (word.term && (known?.rank ?? 0) < rank) said.set(word.term, { zone, rank, word });
      if (hint && (said.get(hint)?.rank ?? 0) < rank) said.set(hint, { zone, rank, word });
    }
  }
  for (const word of numerals) {
    const zone = word.start < figure.reach.start - 25 ? 'clause' : word.start < figure.start ? 'before' : 'after';
    if ((said.get(word.term)?.rank ?? 0) < RANKS[zone]) said.set(word.term, { zone, rank: RANKS[zone] - 0.01, word });
  }
  if (figure.change) {
    const word = wordOf(CHANGE, '', figure.start, figure.start);
    said.set(CHANGE, { zone: 'before', rank: RANKS.before, word });
  }
  const own: Mention[] = [];
  said.forEach((mention, term) => {
    if (mention.rank > OWN && mention.word.term === term) own.push(mention);
  });
  function nearest(terms: readonly string[], first?: Mention): Mention | undefined {
    let best = first;
    for (const term of terms) {
      const mention = said.get(term);
      if (mention && (!best || mention.rank > best.rank)) best = mention;
    }
    return best;
  }
  return {
    text,
    said,
    own,
    mentionOf: (term) => nearest(likenessesOf(term).spellings, said.get(term)),
    isSpoken: (term) => likenessesOf(term).spoken || likenessesOf(term).spellings.length > 0,
    relativeOf: (term) => nearest(likenessesOf(term).relatives),
  };
}

const isAliasOfName = ({ text, term }: Word): boolean =>
  isTitleCase(text) && !isAlias(term) && termOf(text) !== term && !text.includes(' ');

/** A hearing that is deaf to the words of some names: the last word of "Globex Net" is no metric. */
export function withoutNames(hearing: Hearing, names: readonly string[]): Hearing {
  const isName = ({ word }: Mention): boolean =>
    hasCapital(word.text) &&
    (isAliasOfName(word) ||
      names.some((name) => name.includes(word.text) && text.startsWith(name, word.start - name.indexOf(word.text))));
  const { mentionOf, text } = hearing;
  return {
    ...hearing,
    mentionOf(term) {
      const mention = mentionOf(term);
      return mention && isName(mention) ? undefined : mention;
    },
  };
}

/** Whether one of a figure's own words starts within twenty characters of it. */
export function isAdjacent({ zone, rank }: Mention): boolean {
  return rank > OWN && RANKS[zone] - rank < 20 * PER_CHARACTER;
}

/** A rank in a word. */
export function reachOfRank(rank: number): 'own' | 'sentence' | 'paragraph' | 'far' {
  return rank > OWN ? 'own' : rank > IN_SENTENCE ? 'sentence' : rank > 5.5 ? 'paragraph' : 'far';
}
