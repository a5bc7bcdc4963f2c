import type { Glossary } from '../language/glossary';
import { isDated, NO_PERIOD, type Period } from '../language/period';
import { classOf, isMeasure, termOf } from '../language/terms';
import { jointPeriod, readTimeMentions, withoutMentions } from '../language/time-mentions';
import { type UnitNote, unitNote } from '../language/unit-notes';
import { remembered } from '../remembered';
import { spelledOut } from './label-periods';

/** The term of every word for a movement, such as growth or variance. */
export const CHANGE = 'chang';

/** What a field name, header or row title says of the values under it. */
export interface Label extends UnitNote {
  readonly text: string;
  readonly terms: readonly string[];
  /** The terms of what the contract says people call it. */
  readonly aliases: readonly string[];
  readonly period: Period;
  /** What its words suggest that the values are, where no unit says so. */
  readonly suggests?: 'money' | 'rate' | 'count' | 'plural';
}

/** The label of a value that has none. */
export const NO_LABEL: Label = { text: '', terms: [], aliases: [], period: NO_PERIOD };

const MAX_LABEL_LENGTH = 300;

function suggestion(words: string, terms: readonly string[]): Label['suggests'] {
  if (/\b(?:(?:head)?count|cnt|num|number of|qty|quantity|rank)\b/i.test(words)) return 'count';
  const classes = terms.map(classOf);
  if (terms.some((term, index) => classes[index] === 'rate' && term !== CHANGE) && !/\bshares\b|per share/i.test(words))
    return 'rate';
  const last = /[a-z]+$/i.exec(words.trim().slice(-30))?.[0] ?? '';
  const plural =
    /[^su]s$/.test(last) &&
    !/\d\+? days$/i.test(words.trim()) &&
    termOf(last) !== '' &&
    (classOf(termOf(last)) ?? 'measure') === 'measure';
  if (classes.includes('money') || /\b(?:amount|amt)\b/i.test(words)) return plural ? undefined : 'money';
  if (plural) return classOf(termOf(last)) ? 'count' : 'plural';
  if (/\brt\b/i.test(words)) return 'rate';
  // The thing counted may come first, as in `units_sold` and `deals_won`.
  const [, first = ''] = /^([a-z]+[^su]s) (?:(?!ended)[a-z]+ed|won|lost|sold)$/i.exec(words.trim()) ?? [];
  if (first) return classOf(termOf(first)) ? 'count' : 'plural';
  return classes.includes('rate') ? 'rate' : undefined;
}

function readLabel(text: string, glossary: Glossary): Label {
  const words = spelledOut(text.slice(0, MAX_LABEL_LENGTH)).replace(/(?<=\b20\d\d) ?(?=%)/, ', ');
  const mentions = readTimeMentions(words);
  const rest = withoutMentions(words, mentions);
  // "2019 vs. 2018" heads a change, which belongs to the later of the two.
  const years = mentions
    .filter(({ period }) => period.year)
    .sort((a, b) => (b.period.year ?? 0) - (a.period.year ?? 0));
  const spansYears = years[0]?.period.year !== years.at(-1)?.period.year;
  const compares =
    mentions.length > 1 && (/\b(?:vs|versus|compared)\b/i.test(words) || (spansYears && / (?:to|over) /.test(words)));
  const named = jointPeriod(spansYears ? years.slice(0, 1) : compares ? mentions.slice(0, 1) : mentions);
  // A digit in brackets marks a footnote; that of "Level 2" tells it from its neighbours.
  const found = glossary
    .read(rest.replace(/\(\d\)/g, ' '))
    .filter(({ term, text }) => term && !/^(?:years?|months)$/i.test(text));
  const terms = new Set(found.map(({ term }) => term));
  const against = named.back && (terms.has(CHANGE) || /\bvs\b/i.test(words)) && /\b(?:vs|from|on|over)\b/i.test(words);
  // "Revenue vs May 2025" is a change of some later period.
  const versus =
    mentions.length === 1 &&
    isDated(named) &&
    /\b(?:vs|versus|change (?:from|on|over))\W*$/i.test(words.slice(0, mentions[0]?.start));
  const period = against
    ? { ...named, back: undefined, basis: named.back === 'period' ? undefined : named.back }
    : versus
      ? NO_PERIOD
      : named;
  if (period.basis || compares || against || versus) terms.add(CHANGE);
  const suggests = suggestion(rest, [...terms]);
  const note = unitNote(rest.trim());
  // In `price_yr` and `rev_cm` the last letters are no unit of the value.
  const misread =
    suggests === 'money' &&
    !/^(?:money|percent|multiple)$/.test(note.unit?.dimension ?? '') &&
    / [a-z]{1,2}$/i.test(rest);
  return {
    text,
    terms: [...terms],
    aliases: glossary.aliasesOf(text),
    period,
    unit: misread ? undefined : note.unit,
    scale: note.scale,
    suggests,
  };
}

/** Reads labels, each text once: the same keys come back in every row and every answer. */
export function createLabelReader(glossary: Glossary): (text: string) => Label {
  return remembered((text) => readLabel(text, glossary));
}

/** Whether a label names something that is measured, as "Net revenue" does and "Acme Capital" does not. */
export function namesMetric({ terms, aliases }: Label): boolean {
  return aliases.length > 0 || terms.filter(isMeasure).length * 2 > terms.length;
}
