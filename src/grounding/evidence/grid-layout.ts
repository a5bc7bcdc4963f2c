import { PERCENT } from '../language/units';
import { cellValue } from './cells';
import { type Header, isAmount, isUnitNote, type Row, readHeader, textOf } from './grid-header';

/** The rows of a table that share a header. A row is as wide as the table, unless its cells could not be placed. */
export interface Block extends Header {
  readonly width: number;
  readonly rows: readonly Row[];
  /** The first rows that hold amounts. */
  readonly sample: readonly Row[];
  /** The place of its first row in the table. */
  readonly offset: number;
}

const MAX_HEADER_ROWS = 8;
const MAX_SAMPLE = 50;
/** Past this width a table is a data dump, whose header needs no laying out. */
export const MAX_REPORT_WIDTH = 60;
const OPENS = /^(?:[A-Z]{0,2}\$|[€£¥]) ?\(?$|^\($/;
const CLOSES = /^(?:\) ?%?|% ?\)?|\)? ?(?:pts?|bps?))$/;
const DASH = /^[$€£]? ?[–—]$/;
const FOOTNOTE = /(?<=[a-z]{3}|[A-Z]{3})\d$|(?: ?\((?:\d\d?|[a-f])\))+$|\*+$/;

/** Whether a row holds any amount. */
export const hasAmounts = (row: Row): boolean =>
  row.some((cell, index) => (index > 0 || row.length === 1 || typeof cell === 'number') && isAmount(cell));

/** The title and the filled cells of a row, with the "$", "%" and ")" that filings keep apart rejoined, and where each stood. */
function filledCells(row: Row): { cells: string[]; places: number[]; length: number } {
  const cells: string[] = [];
  const places: number[] = [];
  row.map(textOf).forEach((cell, at) => {
    const last = cells.at(-1) ?? '';
    const opened = OPENS.test(last) && /^[(\d.—–-]/.test(cell);
    if (opened || (CLOSES.test(cell) && /[\d—)]$/.test(last))) {
      cells[cells.length - 1] = `${last}${/^[a-z]/.test(cell) ? ' ' : ''}${cell}`;
      if (opened) places[places.length - 1] = at;
    } else if (!at || (cell && !CLOSES.test(cell))) {
      cells.push(cell);
      places.push(at);
    }
  });
  return { cells, places, length: row.length };
}

/** A body without its spacer cells. A row with gaps is placed by a full one of its length. */
function compacted(body: readonly Row[]): Row[] {
  const rows = body.map(filledCells);
  const sample = rows.filter(({ cells }) => hasAmounts(cells)).slice(0, MAX_SAMPLE);
  const width = Math.max(0, ...sample.map(({ cells }) => cells.length));
  const full = sample.filter(({ cells }) => cells.length === width);
  return rows.map(({ cells, places, length }, index) => {
    if (cells.length >= width || !hasAmounts(cells)) return hasAmounts(cells) ? cells : (body[index] ?? []);
    if (cells.length === width - 1 && isAmount(cells[0])) return ['', ...cells];
    const model = full.find((it) => it.length === length) ?? full.find((it) => Math.abs(it.length - length) <= 2);
    const gaps = body[index]?.filter((cell) => !textOf(cell)).length ?? 0;
    const guides = length - gaps === cells.length && length === width ? [...Array(width).keys()] : model?.places;
    if (!guides || gaps < width - cells.length) return cells;
    const columns = places.map((place) =>
      guides.reduce((best, it, at) => (Math.abs(it - place) < Math.abs((guides[best] ?? 0) - place) ? at : best), 0),
    );
    return new Set(columns).size < cells.length ? cells : guides.map((_, at) => cells[columns.indexOf(at)] ?? '');
  });
}

/** Whether the cells of a table stand under their headings, with no signs or spacers between them. */
function isPlaced(header: readonly Row[], sample: readonly Row[]): boolean {
  const lowest = header.findLast((row) => row.slice(1).filter(textOf).length > 1) ?? header.at(-1) ?? [];
  const width = Math.max(0, ...sample.map(({ length }) => length));
  if (width > MAX_REPORT_WIDTH || lowest.some((cell) => /^units?$/i.test(textOf(cell)) && lowest.length === width))
    return true;
  const isSign = (cell: unknown): boolean => OPENS.test(textOf(cell)) || CLOSES.test(textOf(cell));
  const isSpacer = (at: number): boolean =>
    at > 0 && sample.every((row) => !textOf(row[at])) && (lowest.length !== width || !textOf(lowest[at]));
  return (
    !sample.some((row) => row.some(isSign) || (row.length !== width && lowest.length !== width)) &&
    ![...Array(width).keys()].some(isSpacer)
  );
}

/** Where decimals take a comma, the point of "14.620" groups thousands. */
function withoutGroupingPoints(rows: readonly Row[], sample: readonly Row[]): readonly Row[] {
  const holds = (pattern: RegExp): boolean =>
    sample.some((row) => row.some((cell) => isAmount(cell) && pattern.test(textOf(cell))));
  if (!holds(/\d,\d\d?(?![\d,])|\d\.\d{3}\.\d/) || holds(/\.\d\d?(?!\d)|\d,\d{3}/)) return rows;
  return rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? cell.replace(/^(-?[1-9]\d{0,2})\.(\d{3})$/, '$1$2') : cell)),
  );
}

/** Takes the marks of footnotes off some titles, unless so many end in a digit that it is part of their names. */
function footnoteRemover(titles: readonly string[]): (title: string) => string {
  const numbered = titles.filter((title) => /[a-z]\d$/i.test(title)).length * 2 > titles.length;
  return (title) =>
    title.length > 200 || (numbered && /\d$/.test(title)) ? title : title.replace(FOOTNOTE, '') || title;
}

function blockOf(header: readonly Row[], body: readonly Row[], offset: number): Block {
  const sampleOf = (rows: readonly Row[]): Row[] => rows.slice(0, MAX_SAMPLE).filter(hasAmounts);
  const placed = isPlaced(header, sampleOf(body));
  const laid = placed ? body : compacted(body);
  const clean = footnoteRemover(laid.slice(0, MAX_SAMPLE).map(([title]) => textOf(title)));
  const rows = withoutGroupingPoints(laid, sampleOf(laid)).map((row) => {
    const title = typeof row[0] === 'string' && clean(row[0]);
    return title && title !== row[0] ? [title, ...row.slice(1)] : row;
  });
  const sample = sampleOf(rows);
  const width = Math.max(0, ...sample.map(({ length }) => length)) || (header[0]?.length ?? 0);
  if (width > MAX_REPORT_WIDTH)
    return { tiers: header.map((row) => row.map(textOf)), notes: [], width, rows, sample, offset };
  const top = sample.find(({ length }) => length === width) ?? [];
  const percents = Array.from({ length: width - 1 }, (_, at) => cellValue(top[at + 1])?.unit === PERCENT);
  const headings = header.map((row) => row.map(textOf)).map((row) => row.map(footnoteRemover(row.filter(Boolean))));
  const { tiers, notes } = readHeader(headings, percents, placed);
  return { tiers, notes, width, rows, sample, offset };
}

/** Whether a row has a title and at most a note on units, as the heading of a section has. */
export function isHeading(row: Row): boolean {
  return (
    textOf(row[0]) !== '' &&
    row.every((cell, at) => !at || !textOf(cell) || (/^\(.*\)$/.test(textOf(cell)) && isUnitNote(textOf(cell))))
  );
}

function headerHeight(rows: readonly Row[]): number {
  let height = rows.slice(0, MAX_HEADER_ROWS + 1).findIndex(hasAmounts);
  if (height < 0) return 1;
  const inBody = (row: Row = []): boolean =>
    (isHeading(row) && !isUnitNote(textOf(row[0]))) || row.slice(1).some((cell) => DASH.test(textOf(cell)));
  while (height > 1 && inBody(rows[height - 1])) height--;
  return height;
}

const givesUnits = (row: Row = []): boolean =>
  !textOf(row[0]) && row.filter((cell) => isUnitNote(textOf(cell))).length > 1;
const givesYears = (row: Row): boolean =>
  row.filter((cell) => typeof cell === 'string' && /(?:^|[ a-z])(?:19|20)\d\d$/i.test(cell)).length > 1;

/** The blocks of a table. A row of years or of units further down starts a new one. `declared`: the first row names the columns. */
export function layOut(rows: readonly Row[], declared: boolean): Block[] {
  if (declared) {
    const [header = [], body] = [rows[0], rows.slice(1)];
    const sample = body.slice(0, MAX_SAMPLE).filter(hasAmounts);
    return [{ tiers: [header.map(textOf)], notes: [], width: header.length, rows: body, sample, offset: 0 }];
  }
  let start = headerHeight(rows);
  let header = rows.slice(0, start);
  const blocks: Block[] = [];
  const holdsAmounts = rows.slice(0, MAX_HEADER_ROWS + 1).some(hasAmounts);
  for (let at = start + 1; holdsAmounts && at < rows.length - 1; at++) {
    const row = rows[at] ?? [];
    if (hasAmounts(row) || !(givesUnits(row) || (givesYears(row) && header.some(givesYears)))) continue;
    // A line such as "Six months ended" may stand over the new years.
    const over = at - 1 > start && !hasAmounts(rows[at - 1] ?? []) ? 1 : 0;
    blocks.push(blockOf(header, rows.slice(start, at - over), start));
    const kept = givesUnits(row) ? header.filter((it) => !givesUnits(it)) : [];
    header = [...kept, ...rows.slice(at - over, at + 1)].slice(-MAX_HEADER_ROWS);
    start = at + 1;
  }
  return [...blocks, blockOf(header, rows.slice(start), start)];
}
