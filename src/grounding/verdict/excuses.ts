import type { Description } from '../attribution/description';
import { type Fact, type Ledger, periodOf } from '../evidence/fact';
import { roleOf } from '../evidence/record-scope';
import type { Figure } from '../figures/figures';
import { MAX_SMALL_COUNT, rangeOf, significantDigits } from '../figures/precision';
import { wordFor } from '../language/number-words';
import type { Period } from '../language/period';
import { type Quantity, readQuantities } from '../language/quantities';
import { spaced } from '../language/terms';

const MAX_NAMES = 200;
const ENDS_IN_NAME = /[\p{L},] \p{Lu}\p{L}* $/u;

/** Whether a figure repeats one of some quantities, such as those of the question. */
export function repeats(figure: Figure, quantities: readonly Quantity[]): boolean {
  const { low, high } = rangeOf(figure);
  return quantities.some(({ digits, scale = 1, unit, date }) => {
    if (date || figure.date) return Boolean(date && figure.date) && digits === figure.digits;
    const comparable = !unit || !figure.unit || unit.dimension === figure.unit.dimension;
    return comparable && Math.abs(digits) * scale >= low && Math.abs(digits) * scale <= high;
  });
}

/** Whether a figure is a number that people pick, such as 3, 25 or 500,000. */
export function isRound({ digits }: Figure): boolean {
  return /^(?:[1-9]5?|12)0*$/.test(String(Math.abs(digits)).replace(/^0?\.0*|\./, ''));
}

/** Whether a figure is short enough to have been picked, as 19 or 425,000 may be. */
export function isNeat(figure: Figure): boolean {
  const length = significantDigits(figure);
  return length < 3 || (length === 3 && /50*$/.test(String(figure.digits)));
}

/**
 * Whether a figure is a stock length of time ("3 days", "30 minutes"), which is more often a plan or a window than a
 * report. It is a report when it follows other figures, or its words name a field that is kept in the same unit.
 */
export function isStockDuration(figure: Figure, answer: string, expected?: Fact): boolean {
  const { unit, digits, precision, sentence, start } = figure;
  const lead =
    answer
      .slice(Math.max(sentence.start, start - 200), start)
      .split(';')
      .at(-1) ?? '';
  if (/[a-z].*[$€£\d]\d/i.test(lead) && !/\b(?:if|so|will|can|next|last|past|over)\b|\($/.test(lead)) return false;
  const isStock =
    precision === 0.5 && (digits <= 10 || [12, 14, 15, 20, 24, 30, 45, 48, 60, 72, 90, 180].includes(digits));
  return unit?.dimension === 'time' && isStock && expected?.unit !== unit;
}

/** Whether a figure is a round number of nothing in particular, as the ends of a scale are. */
export function isBareAndRound(figure: Figure): boolean {
  return (
    !figure.unit &&
    !figure.scale &&
    !figure.layers[0]?.words.length &&
    /^(?:5|10|25)0*$/.test(String(Math.abs(figure.digits)))
  );
}

/** Whether a figure is the top of a scale or the base of a rate: "71/100", "per 1,000 calls", "100% of quota". */
export function isYardstick({ digits, start, unit, change }: Figure, answer: string): boolean {
  if (unit?.dimension === 'percent') return digits === 100 && !change;
  const before = answer.slice(Math.max(0, start - 12), start);
  return /^(?:5|10+)$/.test(String(digits)) && /(?:\d\**\s?\/ ?|\b(?:out of|per|every|scale of) )$/.test(before);
}

/** Whether a figure can count some or all of the rows of a list: by the noun it counts, or by the list's very length. */
export function countsRows({ figure, hearing }: Description, { lists }: Ledger, byLength: boolean): boolean {
  if (figure.unit || figure.scale || !Number.isInteger(figure.digits)) return false;
  return lists.some(({ length, scope }) => {
    if (byLength && length === figure.digits) return true;
    const titles =
      scope.sections.length || scope.subjects.length
        ? [...scope.sections.slice(-1), ...scope.subjects]
        : scope.surroundings;
    return (
      figure.digits <= length &&
      titles.some(({ terms }) => terms.some((term) => hearing.mentionOf(term)?.zone === 'counted'))
    );
  });
}

/** Whether a date labels values or a request, or is the first or last day of a period that the evidence covers. */
export function framesEvidence({ date, start }: Figure, answer: string, { dates, facts }: Ledger): boolean {
  if (!date) return false;
  const sameYear = ({ year }: Period): boolean => !year || !date.year || year === date.year;
  const isIt = (period: Period): boolean => period.month === date.month && period.day === date.day && sameYear(period);
  const { month = 1, day = 1 } = date;
  // A fiscal period can end on any day, and the evidence may give its year alone.
  const closes =
    /\b(?:ended|ending|as of|as at|at) $/i.test(answer.slice(Math.max(0, start - 10), start)) &&
    !dates.some(({ year }) => year === date.year);
  const edge = closes || day === 1 || day >= new Date(Date.UTC(2001, month, 0)).getUTCDate();
  const bounds = (period: Period): boolean => {
    if (!sameYear(period) || period.day) return false;
    return period.month
      ? period.month === month
      : (period.year ?? period.quarter ?? period.half) !== undefined &&
          (!period.quarter || month % 3 === (day === 1 ? 1 : 0));
  };
  const listed = closes && facts.some((fact) => fact.date && isIt(fact.date));
  return (
    listed ||
    dates.some(isIt) ||
    facts.some((fact) => (!fact.scope.incidental && isIt(periodOf(fact))) || (edge && bounds(periodOf(fact))))
  );
}

/** Whether a figure is part of a name, as in `customers_over_100k`, `d31_60`, `NET45` and `THREE_YEARS`. */
export function namesField(figure: Figure, { facts, names }: Ledger): boolean {
  const { digits, unit, scale } = figure;
  const texts = new Set<string>();
  for (const { key, scope } of facts) {
    if (scope.prose) continue;
    texts.add(key.text).add(scope.period.window ?? '');
    for (const { text } of scope.subjects) texts.add(text);
    for (const { text } of scope.sections) texts.add(text);
  }
  if ([...texts].some((text) => /\d/.test(text) && repeats(figure, readQuantities(spaced(text), [])))) return true;
  const word = figure.spelled ? figure.text.toLowerCase() : undefined;
  if (word && names.slice(0, MAX_NAMES).some(({ text }) => text.toLowerCase().split(/[ -]/).includes(word)))
    return true;
  if (scale || unit?.dimension === 'money' || (unit?.dimension !== 'time' && digits <= MAX_SMALL_COUNT)) return false;
  for (const { field, text } of names) if (digits > 999 || figure.paired || roleOf(field) !== 'id') texts.add(text);
  const run = new RegExp(
    `(?<![\\d.])${digits}(?!\\.?\\d)|(?<![a-z])${wordFor(digits) ?? digits}[ _-](?:year|month|week|day)`,
    'i',
  );
  // The pattern is new for each figure, and is compiled only if some text can match it.
  const [whole = ''] = String(digits).split(/[.e]/);
  return [...texts].some((text) => (text.includes(whole) || /year|month|week|day/i.test(text)) && run.test(text));
}

/** Whether a bare whole number follows a capitalised word, as a model number does. */
export function followsName({ text, start, unit }: Figure, answer: string): boolean {
  return !unit && /^\d+$/.test(text) && ENDS_IN_NAME.test(answer.slice(Math.max(0, start - 30), start));
}
