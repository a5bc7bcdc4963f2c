import { readTimeMentions } from '../language/time-mentions';
import { moneyNote } from '../language/unit-notes';
import { cellValue } from './cells';

/** A row of a table; a cell is text, a number or nothing. */
export type Row = readonly unknown[];

/** A header laid against the columns of its table. */
export interface Header {
  /** What each of its rows says of each column, the first being the column of row titles. */
  readonly tiers: readonly (readonly string[])[];
  /** What it says of the whole table, such as "(in thousands)". */
  readonly notes: readonly string[];
}

/** The headings of one row. They have places only where the row kept its empty cells. */
interface Tier {
  readonly corner: string;
  readonly headings: readonly string[];
  readonly places?: readonly number[];
}

const CHANGE_HEADING = /change|variance|%|percent|increase|decrease|growth|better|\bvs\b/i;

/** A cell as text. */
export const textOf = (cell: unknown): string =>
  cell === null || cell === undefined ? '' : String(cell).replaceAll('\u200b', '').trim();

/** Whether a cell holds an amount. A bare year heads a column, and so may a date or the length of a year. */
export function isAmount(cell: unknown): boolean {
  const value = cellValue(cell);
  return (
    value !== undefined &&
    !value.date &&
    !/^(?:19[5-9]|20[0-5])\d(?: ?(?:\(\w\)|[%$€£*]))?$|^\D*000\D*$|^5[23] weeks$/i.test(textOf(cell))
  );
}

/** Whether a cell only gives a currency or scale. */
export function isUnitNote(cell: string): boolean {
  const { unit, scale } = moneyNote(cell);
  return Boolean(unit ?? scale) && /^\(.*\)$|^(?:\S+ ){0,2}in |^\S+(?: of \S+| millions?)?$/i.test(cell);
}

const namesTime = (text: string): boolean =>
  !CHANGE_HEADING.test(text) &&
  readTimeMentions(text).some(({ period }) => period.year ?? period.month ?? period.window);

function tierOf(row: Row, count: number, placed: boolean): Tier {
  const cells = row.map(textOf);
  const [first = '', ...rest] = cells;
  const headings = rest.filter(Boolean);
  // Two years in a row at the very left mean that the empty corner cell was dropped.
  const [left, right] = cells.slice(0, 2).map((cell) => Number(/(?:19|20)\d\d$/.exec(cell)?.[0]));
  const shifted = Math.abs((left ?? 0) - (right ?? 0)) === 1;
  if (placed && cells.length === count + 1 && !shifted)
    return { corner: first, headings, places: rest.flatMap((cell, at) => (cell ? [at] : [])) };
  const spans = / ended,?$/i.test(first) && / ended,?$/i.test(headings[0] ?? '');
  const standsApart =
    isUnitNote(first) || (!spans && !namesTime(first) && headings.length > 0 && headings.every(namesTime));
  const isCorner = !first || (headings.length >= count ? !shifted : standsApart && headings.length + 1 < count);
  return isCorner ? { corner: first, headings } : { corner: '', headings: [first, ...headings].slice(0, count) };
}

/** The ways in which columns fall into groups, likeliest first. Each gives the number of every column's group. */
function groupings(below: readonly string[], percents: readonly boolean[], wanted: number): number[][] {
  const groupedBy = (opens: (at: number, from: number) => boolean): number[] => {
    let [group, from] = [0, 0];
    return below.map((_, at) => {
      if (at && opens(at, from)) [group, from] = [group + 1, at];
      return group;
    });
  };
  const shares = groupedBy((at) => !percents[at] || Boolean(percents[at - 1]));
  const even = below.length % wanted ? [] : [groupedBy((at) => at % (below.length / wanted) === 0)];
  if (!below.some(Boolean)) return [shares, ...even];
  const timed = below.map(namesTime);
  const repeats = (at: number, from: number): boolean =>
    !below[at] || !below[at - 1] || below.indexOf(below[at] ?? '', from) < at;
  const byTime = [
    groupedBy((at, from) => repeats(at, from) || timed[at] !== timed[at - 1]),
    groupedBy((at, from) => repeats(at, from) || !timed[at] || !timed[at - 1]),
    groupedBy((at) => timed[at] !== timed[at - 1]),
  ];
  return [groupedBy(repeats), ...byTime, ...even, shares];
}

/** The heading that a row gives to each column, from the rows below and above it and from which columns hold percentages. */
function spread(
  { headings, places }: Tier,
  below: readonly string[],
  above: readonly Tier[],
  percents: readonly boolean[],
): string[] {
  const count = below.length;
  if (headings.length === count) return [...headings];
  const lowest = !below.some(Boolean);
  const changes = headings.map((heading) => CHANGE_HEADING.test(heading));
  if (headings.length === 1 && !changes[0] && !(lowest && places)) return below.map(() => headings[0] ?? '');
  const upper = above.at(-1)?.headings ?? [];
  const upperChanges = upper.length > 1 && CHANGE_HEADING.test(upper.at(-1) ?? '');
  // The lowest row may divide only some of the headings above it, as "$ | %" does under "Change".
  const partial = lowest && !places && upper.length > 1 && (upperChanges || headings.length % upper.length > 0);
  const grouping =
    partial || headings.length === 1
      ? undefined
      : groupings(below, percents, headings.length).find(
          (groups) => groups.at(-1) === headings.length - 1 && (places ?? []).every((at, nth) => groups[at] === nth),
        );
  if (grouping) return grouping.map((group) => headings[group] ?? '');
  if (places) {
    let open = -1;
    return below.map((under, at) => {
      const reaches = changes[open] || !(lowest || CHANGE_HEADING.test(under));
      if (places.includes(at)) open = places.indexOf(at);
      else if (!reaches || above.some((tier) => tier.places?.includes(at))) open = -1;
      return headings[open] ?? '';
    });
  }
  if (!partial && headings.length > 1) return below.map(() => '');
  const offset = upperChanges && headings.some(namesTime) ? 0 : count - headings.length;
  return below.map((_, at) => headings[at - offset] ?? '');
}

/** Whether the only text of a header's row is about the whole table: a note, a list of its years or, if `alone`, a title. */
function headsNoColumn(text: string, alone: boolean): boolean {
  if (isUnitNote(text) || /^\(.*\)$|\d{4},? and .*\d{4}/.test(text)) return true;
  return alone && !namesTime(text) && !/\bend(?:ed|ing)\b/i.test(text) && !CHANGE_HEADING.test(text);
}

/**
 * Lays the rows of a header against the columns of values, of which `percents` tells those that hold percentages.
 * `placed` says that the table's cells stand where they were written.
 */
export function readHeader(rows: readonly Row[], percents: readonly boolean[], placed: boolean): Header {
  const notes: string[] = [];
  const tiers: Tier[] = [];
  for (const row of rows) {
    const tier = tierOf(row, percents.length, placed);
    const [only = '', second] = tier.headings;
    // A unit over only some columns, with no places, is that of the amounts.
    const repeated =
      !tier.places &&
      tier.headings.length < percents.length &&
      tier.headings.every((it) => it === only) &&
      isUnitNote(only);
    const isNote = repeated || (!second && headsNoColumn(only, row.length === 1 && !tier.places));
    if (isNote) notes.push(only);
    if (only && !isNote) tiers.push(tier);
    else notes.push(tier.corner);
  }
  let below = percents.map(() => '');
  const spreads: string[][] = [];
  for (let tier = tiers.pop(); tier; tier = tiers.pop()) {
    const cells = spread(tier, below, tiers, percents);
    below = below.map((under, at) => `${cells[at]} ${under}`.trim());
    spreads.unshift([tier.corner, ...cells]);
  }
  return { tiers: spreads, notes: notes.filter(Boolean) };
}
