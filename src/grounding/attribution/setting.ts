import type { Figure } from '../figures/figures';
import { startsClause } from '../figures/phrases';
import { inside } from '../language/outline';
import type { Passage } from '../language/passage';
import { hasCapital, isMeasure, type Word } from '../language/terms';
import { matchesOf } from '../lists';
import { type NearbyTime, timesAround } from './nearby-times';
import { numeralsIn } from './numerals';
import { type Sense, senseOf, wayOf } from './sense';

/** How a figure sits among the answer's other figures. */
export interface Setting {
  readonly figure: Figure;
  /** What it is in a statement of change. */
  readonly role:
    | 'origin'
    | 'comparison'
    | 'arrival'
    | 'change'
    | 'extreme'
    | 'present'
    | 'past'
    | 'future'
    | 'level'
    | 'date';
  /** The role that it would have as an amount. */
  readonly tense: string;
  /** How many figures its answer has. */
  readonly among: number;
  /** What joins it to the figure before it. */
  readonly link: string;
  /** What its own words bring in that those of the figure before do not have. */
  readonly news: string;
  /** Where the first figure of its sentence starts. */
  readonly opening: number;
  /** Where the words of the figure before it, or an earlier clause, end. */
  readonly clearFrom: number;
  /** It comes right after a conjunction, and has words of its own: "…and a $5M rise in storage". */
  readonly opensClause: boolean;
  /** It says an earlier figure again: "that $5M". */
  readonly refersBack: boolean;
  /** Whether the words make it larger (1) or smaller (-1) than the figure before it. */
  readonly trend: number;
  /** The words of the answer that go with one figure only: by following it, or as part of a comparison. */
  readonly claims: ReadonlyMap<number, 'claimed' | 'compared'>;
  /** Equal for figures that stand alike in parallel sentences, bullets or rows. */
  readonly pattern: string;
  /** Equal for figures that have the same words of their own; empty when it has none. */
  readonly wording: string;
  /** The small numbers beside it that may be part of a label, as in "6-month retention" and "tier 2". */
  readonly numerals: readonly Word[];
  readonly sense: () => Sense;
}

const LINKS: readonly (readonly [string, RegExp])[] = [
  ['arrow', /(?:→|->|➜)\W*$/],
  ['from', /(?:\bfrom|previously|\(was|having been|\bafter)(?: [a-z]+){0,2}\W*$/],
  ['versus', /\b(?:vs|versus|compared|against|than|ahead of|behind|above|below|short of)\b[^,;]{0,40}$/],
  ['of', /^(?! (?:on|with) )(?: [a-z]+){0,2} (?:out )?of(?: [a-z]+){0,2} $|^ ?\/ ?$/],
  ['bracket', /^[^(]{0,30}\([^()]{0,20}$/],
  ['list', /^(?:,|,? and| &|[–-]) ?$/],
  ['or', /^,? or $/],
  ['to', /^[^,;]{0,30}\bto (?:[a-z]+ )?$/],
  ['contrast', /[;:]|\b(?:while|whereas|but|though|although|followed by)\b/],
  ['and', /\band\b/],
  ['comma', /[,—]/],
];
const ORIGIN = /\bfrom (?:\S+ )?\W*$/;
const ARROW_AFTER = /^[^\n|]{0,15}(?:→|->|➜)/;
const PAST = /\b(?:was|were|had|used to|earlier|originally|initially|started|began|opened|then)\b[^,;]*$/;
const FUTURE = /\b(?:will|would|should|expect\w*|project\w*|on track|due)\b[^,;]*$/;
const CONJUNCTION = /\b(?:and|but|while|whereas)\b|;/g;
const OPENS_CLAUSE = /\b(?:and|but|while) (?:an? |the )?\**$/;
const REFERS_BACK = /\b(?:that|this|those|these) \**$/i;
const MAX_LINK = 120;

function linkOf(text: string, figure: Figure, before?: Figure): string {
  if (!before) return 'start';
  const sameSentence = before.sentence === figure.sentence;
  if (figure.column !== undefined && (!sameSentence || figure.column !== before.column))
    return sameSentence ? 'cell' : 'row';
  if (!sameSentence) {
    const gap = text.slice(Math.max(before.end, figure.start - 1000), figure.start);
    return gap.includes('\n\n') ? 'paragraph' : gap.includes('\n') ? 'line' : 'sentence';
  }
  if (before.paired && figure.paired && !figure.unit && figure.start - before.end === 1)
    return text[before.start - 1] === '(' && text[figure.end] === ')' ? 'pair in brackets' : 'pair';
  const between = text.slice(Math.max(before.end, figure.start - MAX_LINK), figure.start).replaceAll('*', '');
  const link = LINKS.find(([, pattern]) => pattern.test(between))?.[0] ?? 'words';
  return link === 'list' && startsClause(text, before, figure) ? 'and' : link;
}

function roleOf(text: string, figure: Figure, link: string): Setting['role'] {
  if (figure.change) return 'change';
  if (figure.extreme) return 'extreme';
  const lead = text.slice(Math.max(figure.sentence.start, figure.start - 60), figure.start);
  if (ARROW_AFTER.test(text.slice(figure.end, figure.end + 20)) || ORIGIN.test(lead)) return 'origin';
  if (figure.baseline) return 'comparison';
  if (figure.arrival || link === 'arrow') return 'arrival';
  return figure.present ? 'present' : FUTURE.test(lead) ? 'future' : PAST.test(lead) ? 'past' : 'level';
}

function newsOf({ layers, timing }: Figure, before?: Figure): string {
  const known = before?.layers[1]?.words ?? [];
  const fresh = (layers[1]?.words ?? []).filter(
    ({ term, oblique }) => term && !oblique && !known.some((word) => word.term === term),
  );
  const names = fresh.filter(({ term, text }) => hasCapital(text) && !isMeasure(term));
  const words = fresh.length - names.length;
  return `${names.length ? 'a name' : 'no name'}, ${words ? 'new words' : 'no words'}${timing.explicit ? ', a period' : ''}`;
}

/** The setting of each figure of an answer. */
export function settingsOf(figures: readonly Figure[], passage: Passage, question: Passage): Setting[] {
  const { text } = passage;
  const amounts = figures.filter(({ date }) => !date);
  const numerals = numeralsIn(text);
  const claims = new Map<number, 'claimed' | 'compared'>();
  let [seen, opening] = [0, 0];
  return figures.map((figure) => {
    const previous = seen ? amounts[seen - 1] : undefined;
    if (!figure.date) seen++;
    if (previous?.sentence !== figure.sentence) opening = figure.start;
    const link = linkOf(text, figure, previous);
    const tense = roleOf(text, figure, link);
    const role = figure.date ? 'date' : tense;
    const from = Math.max(
      figure.start - MAX_LINK,
      previous?.sentence === figure.sentence ? Math.max(previous.end, previous.reach.end) : figure.sentence.start,
    );
    const isAside =
      previous?.sentence === figure.sentence && (role === 'origin' || role === 'comparison' || link === 'bracket');
    const opensAt =
      isAside && link === 'bracket'
        ? text.lastIndexOf('(', figure.start)
        : figure.baseline && isAside
          ? previous.end
          : figure.start;
    for (const { start } of figure.date || figure.column !== undefined
      ? []
      : inside(passage.words, { start: Math.max(opensAt, figure.reach.start), end: figure.reach.end }))
      claims.set(start, isAside ? 'compared' : 'claimed');
    const starts = previous?.sentence !== figure.sentence || link === 'contrast' || link === 'and' || link === 'comma';
    const side = role === 'arrival' ? 1 : role === 'origin' || role === 'comparison' || link === 'versus' ? -1 : 0;
    const [first, next] = [opening, amounts[seen]];
    const times = (): NearbyTime[] =>
      figure.date ? [] : timesAround(passage, figure, question, first, previous, next);
    let sense: Sense | undefined;
    return {
      figure,
      role,
      tense,
      among: figures.length,
      link,
      news: newsOf(figure, previous),
      opening,
      clearFrom: from + (matchesOf(CONJUNCTION, text.slice(from, Math.max(from, figure.start))).at(-1)?.index ?? 0),
      opensClause:
        OPENS_CLAUSE.test(text.slice(Math.max(0, figure.start - 14), figure.start)) &&
        (figure.layers[1]?.words ?? []).some(({ term, start }) => term && start > figure.start),
      refersBack: REFERS_BACK.test(text.slice(Math.max(0, figure.start - 8), figure.start)),
      trend: side && side * wayOf(text, figure),
      claims,
      pattern: `${figure.unit?.dimension} ${figure.column ?? ''} ${role === 'past' ? 'level' : role} ${starts || link === 'cell' ? '' : link}`,
      wording: (figure.paired && !figure.unit ? [] : (figure.layers[1]?.words ?? []))
        .filter(({ term, text, start }) => term && (!hasCapital(text) || start < figure.sentence.start + 6))
        .map(({ term }) => term)
        .join(),
      numerals: inside(numerals, {
        start: Math.max(figure.sentence.start, figure.start - 100),
        end: figure.reach.end,
      }).filter(({ start }) => start < figure.start || start >= figure.end),
      sense: () => (sense ??= senseOf(passage, figure, role, link, times(), previous)),
    };
  });
}
