import { filled, isDated, isLater, type Period } from '../language/period';
import { PERCENT, type Unit } from '../language/units';
import { cellValue } from './cells';
import type { Ledger } from './fact';
import { isAmount, isUnitNote, type Row, textOf } from './grid-header';
import { type Block, MAX_REPORT_WIDTH } from './grid-layout';
import { isOwnerName, isPlace, TOTAL } from './grid-titles';
import { CHANGE, type Label, NO_LABEL } from './label';
import { roleOf } from './record-scope';

/** What a table says of the values in one column. */
export interface Column {
  readonly title: string;
  readonly label: Label;
  /** Whose its values are, where the rows are metrics and the columns are segments or companies. */
  readonly owner?: string;
  /** The sign on its first value, which reports do not repeat. */
  readonly unit?: Unit;
}

const ORDINAL = /^(?:first|second|third|fourth|1st|2nd|3rd|4th)$/i;
const MONTH_AND_YEAR = /^(0?[1-9]|1[0-2])\/(\d\d)$/;

/** Headings that are periods only as a series: "First | Second | Third", "12/18 | 12/19". */
function seriesSpelledOut(tier: readonly string[]): readonly string[] {
  if (tier.filter((cell) => ORDINAL.test(cell)).length >= 4)
    return tier.map((cell) => cell.replace(ORDINAL, '$& quarter'));
  const months = tier.slice(1).map((cell) => MONTH_AND_YEAR.exec(cell)?.[1]);
  const yearly = months.length > 2 && months.every((month) => month && month === months[0]);
  return yearly ? tier.map((cell) => cell.replace(MONTH_AND_YEAR, '$1/20$2')) : tier;
}

/** The period of each entry of a roll-forward: movements belong to the closing balance after them. */
export function closingPeriods(balances: readonly (Period | undefined)[]): (Period | undefined)[] {
  const periods = [...balances];
  let opened = -1;
  balances.forEach((balance, at) => {
    if (!balance) return;
    if (isLater(balance, balances[opened] ?? balance)) periods.fill(balance, opened + 1, at);
    opened = at;
  });
  return periods;
}

/** Gives a period to movements between two balances, and to changes and shares that only the years beside them tell apart. */
function dated(labels: readonly Label[]): Label[] {
  const closing = closingPeriods(labels.map(({ period }) => (period.day && period.year ? period : undefined)));
  const [first, second, third] = labels.flatMap(({ period }) => (period.year ? period : []));
  const later = first && second && !third ? (isLater(second, first) ? second : first) : undefined;
  let latest: Period | undefined;
  return labels.map((label, at) => {
    const { period, text, terms } = label;
    if (period.year) {
      if (!latest || !labels[at - 1]?.period.year || isLater(period, latest)) latest = period;
      return label;
    }
    const repeated =
      text !== '' && labels.some((it, other) => other !== at && it.text === text && Math.abs(other - at) > 1);
    const found = later && terms.includes(CHANGE) ? later : repeated ? latest : closing[at];
    return found ? { ...label, period: filled(found, period) } : label;
  });
}

/** The sign that the values of a column leave out after the first. */
function unitDown(sample: readonly Row[], at: number): Unit | undefined {
  const [first, ...rest] = sample.filter((row) => isAmount(row[at]));
  const unit = cellValue(first?.[at])?.unit;
  const later = rest.map((row) => cellValue(row[at])?.unit);
  if (!first || !unit || later.some((it) => it && it !== unit && (it !== PERCENT || unit === PERCENT)))
    return undefined;
  // Beside other kinds of value, the sign belongs to the column. On a whole row it may be that row's alone.
  const beside = first.some((cell, other) => other > 0 && isAmount(cell) && cellValue(cell)?.unit !== unit);
  if (unit.dimension === 'money') return unit;
  const decimals = (row: Row): number => /\.(\d+)/.exec(textOf(row[at]))?.[1]?.length ?? 0;
  const alike = decimals(first) > 0 && rest.every((row) => decimals(row) === decimals(first));
  return unit === PERCENT && (beside || (alike && later.at(-1) === PERCENT)) ? unit : undefined;
}

/** The row of a header that names owners, if any. Capitals alone say little in a header, so it takes another sign. */
function ownerTier(ledger: Ledger, tiers: Block['tiers'], sample: readonly Row[]): readonly string[] | undefined {
  const isWorded = (cell: string): boolean => ledger.label(cell).terms.length > 0 && !isUnitNote(cell);
  const mixed = sample.some((row) => row.some((cell) => cellValue(cell)?.unit?.dimension === 'time'));
  return tiers.find((tier) => {
    const places = tier.flatMap((cell, at) => (at && cell && !TOTAL.test(cell) && roleOf(cell) !== 'unit' ? at : []));
    const names = [...new Set(places.map((at) => tier[at] ?? ''))].map(ledger.label);
    if (names.length < 2 || !names.every(isOwnerName)) return false;
    // Words above or below would make it a part of longer headings, as in "Amortized" over "Cost".
    const whole = tiers.every((other) => other === tier || !places.some((at) => isWorded(other[at] ?? '')));
    const summed = tier.slice(1).some((cell) => TOTAL.test(cell));
    return names.some(isPlace) || (whole && (summed || names.length < places.length || (tiers.length === 1 && !mixed)));
  });
}

/** The columns of a block, the first being that of the row titles. `turned` says that the rows are metrics. */
export function readColumns(ledger: Ledger, { tiers, width, sample }: Block, turned: boolean): Column[] {
  const full = sample.filter(({ length }) => length === width);
  const spelled = tiers.map(seriesSpelledOut);
  const owners = turned && width <= MAX_REPORT_WIDTH ? ownerTier(ledger, spelled, sample) : undefined;
  const textAt = (at: number): string =>
    spelled
      .flatMap((tier) => (tier[at] && (tier !== owners || !at || roleOf(tier[at] ?? '') === 'unit') ? tier[at] : []))
      .join(' ');
  // "Years ended June 30," in the corner completes the bare years beside it.
  const ended = tiers.map(([cell = '']) => ledger.label(cell)).find(({ period }) => period.day && !period.year)?.text;
  const titles = Array.from({ length: width }, (_, at) =>
    at && ended && /^\d{4}\b/.test(textAt(at)) ? `${ended} ${textAt(at)}` : textAt(at),
  );
  const labels = titles.map((title, at) => {
    // A heading for percentages over amounts of money was meant for another column.
    const misplaced = (): boolean => full.some((row) => cellValue(row[at])?.unit?.dimension === 'money');
    return title && !(ledger.label(title).unit === PERCENT && misplaced()) ? ledger.label(title) : NO_LABEL;
  });
  const placed = width <= MAX_REPORT_WIDTH && labels.some(({ period }) => isDated(period)) ? dated(labels) : labels;
  return placed.map((label, at) => ({
    title: titles[at] ?? '',
    label,
    owner: at ? owners?.[at] || undefined : undefined,
    unit: at && !label.unit ? unitDown(full, at) : undefined,
  }));
}
