import { CLOSENESS, type Figure, type Layer, readFigures } from '../figures/figures';
import { areListedAlike } from '../figures/phrases';
import { bareText } from '../language/bare-text';
import { hasNumberWord } from '../language/number-words';
import { inside } from '../language/outline';
import { type Passage, readPassage } from '../language/passage';
import { isDated, NO_PERIOD, within } from '../language/period';
import { hasCapital, type Word } from '../language/terms';
import { captionNote } from '../language/unit-notes';
import { gather } from '../lists';
import { type Fact, innerScope, type Ledger, type Name, type Scope } from './fact';
import { CHANGE, type Label, NO_LABEL } from './label';
import { leadOf, subjectOf } from './prose-owners';
import { periodInProse } from './prose-periods';

const MAX_QUOTE = 60;
const MAX_LIST = 12;
const MAX_ELLIPSIS = 400;
/** The time of a turn in a transcript, or the number of a passage in a search result. */
const STAMP = /^\[?(?:\d\d?:\d\d(?::\d\d)?|(?:passage|result|source|chunk|excerpt) \d+(?=[\]:]))\]?:? /gim;
const SCALE_NOTE = /\bin (?:thousands|millions)\b|\b(?:thousands|[mb]illions)\b(?! of)|[$€£] ?(?:[mk]|bn)\b/i;
const GOES_ON = /^\W*(?:It|Its|They|Their|He|His|She|Her)\b/;
/** All that stands before a figure which leaves its metric to the one before: "and $6M in the second". */
const ELLIPSIS = /^[\s,(]*(?:(?:and|or|to|from|up|down|against|versus|vs|compared|with|the|by|about)\b[ .]*){1,4}$/;

/** Words that only lead up to a figure. */
const IDLE = /^(?:A|I|(?:includ|totall?|represent|compris|consist|amount|reflect|generat)(?:ing|ed))$/;

const attachedTo = ({ layers }: Figure): readonly Word[] => layers[0]?.words ?? [];

function labelOf(text: string, words: readonly Word[], change = false): Label {
  const terms = new Set(change ? [CHANGE] : []);
  for (const { term } of words) if (term) terms.add(term);
  return { text, terms: [...terms], aliases: [], period: NO_PERIOD };
}

/** The words that say what a figure measures. One with none of its own ("up from $5M") is about the nearest that there are. */
function measureOf({ layers, end }: Figure, others: readonly Word[]): Word[] {
  const counts = (word: Word): boolean => word.term !== '' && !IDLE.test(word.text) && !others.includes(word);
  const says = ({ closeness, aside, words }: Layer, at: number): boolean =>
    at > 0 && closeness >= CLOSENESS.heading && !aside && words.some((word) => word.term !== CHANGE && counts(word));
  const follows = ({ aside, words }: Layer): boolean =>
    aside === true && (words[0]?.start ?? 0) >= end && words.some(counts);
  const nearest = layers.find(says);
  // "On 5 March, we sold…" is about the rest of its sentence, and not about the one before.
  const inSentence = nearest && nearest.closeness > CLOSENESS.paragraph;
  return (inSentence ? nearest : (layers.find(follows) ?? nearest))?.words.filter(counts) ?? [];
}

/** The figures listed with one, itself included: "$5M, $6M and $7M". Empty for one that stands alone. */
function listAt(text: string, figures: readonly Figure[], at: number): Figure[] {
  const joins = (index: number): boolean => {
    const [a, b] = [figures[index], figures[index + 1]];
    return a !== undefined && b !== undefined && Math.abs(index - at) < MAX_LIST && areListedAlike(text, a, b);
  };
  let [from, to] = [at, at];
  while (joins(from - 1)) from--;
  while (joins(to)) to++;
  return to > from && !figures[at]?.date ? figures.slice(from, to + 1) : [];
}

/** The facts of one sentence. `lead` is whom all of it is about; `topic`, whom it is about unless it names another. */
function factsOf(passage: Passage, figures: readonly Figure[], parent: Scope, lead?: Name, topic?: Name): Fact[] {
  const { text } = passage;
  /** For each kind of figure, the words before the latest one. */
  const told = new Map<string | undefined, Word[]>();
  return figures.map((figure, at) => {
    const { layers, timing, reach, change, direction, digits, unit, date, start, end } = figure;
    const list = listAt(text, figures, at);
    // Under "respectively", each figure has an item of another list, and the other items are not about it.
    const items = list.every((it) => attachedTo(it).length) ? gather(list, attachedTo) : [];
    const item = items.length ? attachedTo(figure) : [];
    // In "operating and finance leases" the last item holds the noun of them all.
    const shared = items.length ? attachedTo(list.at(-1) ?? figure).slice(attachedTo(list[0] ?? figure).length) : [];
    const isNamed = item.length > 0 && item.every((word) => hasCapital(word.text));
    const name = isNamed ? item : subjectOf(passage, figure).filter((word) => !items.includes(word));
    const subject = name.length
      ? { field: 'subject', text: [...new Set(name.map((word) => word.text))].join(' ') }
      : undefined;
    const owner = isNamed ? subject : (lead ?? subject ?? topic);
    const elides = !date && !list.length && told.size > 0 && ELLIPSIS.test(text.slice(reach.start, start));
    const lent = (elides && told.get(unit?.dimension)) || [];
    const measure = [...item, ...(isNamed ? [] : shared), ...lent, ...measureOf(figure, items)].filter(
      (word) => !name.includes(word),
    );
    if (!date)
      told.set(
        unit?.dimension,
        [...new Set(measure)].filter((word) => word.end <= start && word.term !== CHANGE).slice(0, MAX_LIST),
      );
    const context = gather(layers, ({ closeness, words }) =>
      closeness > CLOSENESS.paragraph || closeness === CLOSENESS.heading ? words : [],
    );
    const { scale } = figure;
    // "…2.9 million, and I can approve 2.6" leaves out the scale that was just said.
    const scaled =
      scale || unit || date || layers[0]?.words.length
        ? undefined
        : inside(passage.quantities, { start: start - MAX_ELLIPSIS, end: start }).findLast(
            (it) => it.scale && Math.abs(Math.log(digits / it.digits)) < 1,
          );
    const quote = text.slice(Math.max(reach.start, start - MAX_QUOTE), Math.min(reach.end, end + MAX_QUOTE));
    return {
      value: change && direction ? Math.abs(digits) * direction : digits,
      key: labelOf(quote.replace(/^[\s,;:()*-]+|[\s.,;:]+$/g, ''), measure, change),
      scope: innerScope(parent, {
        prose: true,
        names: owner && [owner],
        subjects: [],
        surroundings: [...parent.surroundings, labelOf('', context)],
        period: periodInProse(passage, figure, parent.period, list.indexOf(figure)),
        incidental: !timing.explicit,
        scale: scaled?.scale,
      }),
      unit,
      scale,
      signed: direction !== undefined,
      date,
    };
  });
}

/** Adds the figures of running text as facts, read as an answer's are. */
export function readProse(ledger: Ledger, key: Label, whole: string, scope: Scope): void {
  const text = ledger
    .excerpt(bareText(whole))
    .replace(STAMP, '')
    .replace(/\bmay(?= \d\d?\b(?!%|[.,]\d))/g, 'May');
  if (key.period.day) ledger.dates.push(key.period);
  if (!/\d/.test(text) && !hasNumberWord(text)) return;
  const passage = readPassage(text, ledger.glossary);
  const inner = innerScope(scope, {
    path: [scope.path, key === NO_LABEL ? '' : key.text].filter(Boolean).join('.'),
    surroundings: [...scope.surroundings, ...scope.subjects, key],
    period: isDated(key.period) ? within(scope.period, key.period) : undefined,
    // Under "amounts in thousands", a sentence may or may not follow the note.
    scale: /\bin (?:\S+ )?(?:billions|crore|lakh)/.test(text) ? captionNote(text).scale : undefined,
    scaleUnknown: scope.scale !== undefined || SCALE_NOTE.test(text) || undefined,
  });
  const sentences = new Map<number, [Figure, ...Figure[]]>();
  for (const figure of readFigures(passage))
    sentences.get(figure.sentence.start)?.push(figure) ?? sentences.set(figure.sentence.start, [figure]);
  let [topic, end, led]: [Name | undefined, number, boolean] = [undefined, 0, false];
  for (const [start, figures] of sentences) {
    // What leads a line holds to its end; the subject of a sentence, while pronouns go on with it.
    const goesOn: boolean =
      start - end < 3 &&
      (GOES_ON.test(text.slice(start, start + 10)) || (led && !text.slice(end, start).includes('\n')));
    const lead = leadOf(ledger, text, figures[0], figures.length);
    // A speaker may tell of somebody else's figures.
    const [owner, fallback]: (Name | undefined)[] =
      lead?.field === 'speaker' ? [undefined, lead] : [lead, goesOn ? topic : undefined];
    const facts: Fact[] = factsOf(passage, figures, inner, owner, fallback);
    for (const fact of facts) ledger.facts.push(fact);
    topic = facts[0]?.scope.names[0];
    end = figures[0].sentence.end;
    led = lead !== undefined || (led && goesOn);
  }
}
