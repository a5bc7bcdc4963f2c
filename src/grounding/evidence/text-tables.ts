import { isRule } from '../language/outline';
import { isAmount } from './grid-header';
import { hasAmounts } from './grid-layout';
import {
  alignedCells,
  byBorders,
  byCommas,
  byPipes,
  bySemicolons,
  bySpacedCommas,
  bySpaces,
  byTabs,
  type Splitter,
  underWordsOf,
  unmarked,
} from './line-cells';

/** The cells of a table in a text, and the line after its last. */
export interface TextTable {
  readonly rows: string[][];
  readonly end: number;
}

const OPENING_LINES = 16;
const MAX_SECTION_LENGTH = 200;
const MAX_CELL_LINES = 20;
const MAX_HEADER_LENGTH = 20_000;
const MAX_HEADING_WORDS = 8;
const COLUMN_TYPE = /^(?:str|[iuf](?:32|64)|bool(?:ean)?|date|varchar|u?int\d*|double|decimal\S*)$/;

const isWordy = (cell: string): boolean =>
  cell.split(' ').length > MAX_HEADING_WORDS || /:[ *]|=|[a-z]{5}\.$/.test(cell);
const isHeader = (cells: readonly string[]): boolean =>
  !cells.some((cell) => /[$€£]\d/.test(cell) || isWordy(cell) || isAmount(cell));
/** A title with nothing but amounts needs no header: "Net profit ...... 5.1". */
const isEntry = ([title = '', ...rest]: readonly string[]): boolean =>
  /^[A-Za-z]|^(?:19|20)\d\d$/.test(title) &&
  !isWordy(title) &&
  rest.some(isAmount) &&
  rest.every((cell) => !/[a-z]{3}/i.test(cell) || isAmount(cell));

const isOpenQuote = (line: string): boolean => /(?:^|,)"/.test(line) && line.split('"').length % 2 === 0;

/** The cells of a delimited row under a header of some width. Empty cells at its end may be missing or spare. */
function fitted(cells: string[] | undefined, width: number | undefined, line: string): string[] | undefined {
  if (!cells || !width || cells.length === width) return cells;
  const fits =
    !cells.slice(width).some(Boolean) && cells.length * 2 > width && !/[,;] |[ $€£]\d{1,3},\d{3}| {2}/.test(line);
  return fits ? Array.from({ length: width }, (_, at) => cells[at] ?? '') : undefined;
}

/** Whether a line without cells may head a section of its table. Between pipes, a long one may. */
const isSection = (line: string, split: Splitter): boolean =>
  split === byPipes
    ? line.length < MAX_SECTION_LENGTH && !/\.$|: [$€£]?\d/.test(line)
    : !isWordy(line) && !/\d{3},|[$€£]\d/.test(line);

/** Gives back the empty cells at the end of rows, where the header's last column holds remarks. */
function padded({ rows, end }: TextTable): TextTable {
  const [header = []] = rows;
  const last = header.length - 1;
  const remarks = header[0] && rows.every((row) => row.length <= header.length && !isAmount(row[last]));
  return { rows: remarks ? rows.map((row) => (row.length === last ? [...row, ''] : row)) : rows, end };
}

/** The rows from a line on. Blank lines, and in a `ragged` table the headings of sections, may stand before a row of amounts. */
function rowsFrom(lines: readonly string[], start: number, split: Splitter, ragged: boolean): TextTable {
  const rows: string[][] = [];
  let [end, skipped]: [number, string[]] = [start, []];
  for (let at = start; at < lines.length && skipped.length < 3; at++) {
    let line = lines[at] ?? '';
    // A quoted cell may run over several lines.
    if (split === byCommas && isOpenQuote(line)) {
      const more = lines.slice(at + 1, at + MAX_CELL_LINES).findIndex((it) => it.split('"').length % 2 === 0) + 1;
      line = lines.slice(at, at + more + 1).join(' ');
      at += more;
    }
    if (isRule(line)) {
      if (!skipped.length) end = at + 1;
      continue;
    }
    const cells = ragged ? split(line) : fitted(split(line), rows[0]?.length, line);
    if (!cells) {
      if (line.trim() ? !ragged || !rows.length || !isSection(line.trim(), split) : split === byBorders) break;
      skipped.push(unmarked(line));
      continue;
    }
    if (skipped.length && !hasAmounts(cells) && (!ragged || cells.slice(1).some((cell) => /\w/.test(cell)))) break;
    if (!ragged && rows.length && /^[^:]{1,60}: [$€£]?\d/.test(cells[0] ?? '')) break;
    rows.push(...skipped.filter(Boolean).map((title) => [title]), cells);
    [end, skipped] = [at + 1, []];
  }
  return { rows, end };
}

/** Gives back to the rows of an aligned table their empty cells, by where the others stand under its fullest row. */
function realigned({ rows, end }: TextTable, lines: readonly string[]): TextTable {
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const written = lines.filter((line) => line.trim() && !isRule(line));
  const guides = alignedCells(written[rows.findLastIndex(({ length }) => length === width)] ?? '');
  const placed = rows.map((row, at) => {
    if (row.length === width) return row;
    const places = alignedCells(written[at] ?? '').map(({ index, 0: cell }) =>
      guides.findIndex((guide) => guide.index + guide[0].length > index && guide.index < index + cell.length),
    );
    const apart = !places.includes(-1) && new Set(places).size === row.length;
    return apart ? guides.map((_, column) => row[places.indexOf(column)] ?? '') : row;
  });
  return { rows: placed, end };
}

function pipeTableAt(lines: readonly string[], start: number): TextTable | undefined {
  const bordered = rowsFrom(lines, start, byBorders, true);
  // A header may start with a pipe only because its corner is empty.
  const next = lines[bordered.end] ?? '';
  const goesOn = next.includes('|') || !bordered.rows.some(hasAmounts);
  if (bordered.rows.length && !goesOn) return bordered;
  const open = rowsFrom(lines, start, byPipes, true);
  const [first = []] = open.rows;
  const headed =
    bordered.rows.length > 0 ||
    !first.some((cell) => isAmount(cell) || /[$€£]\d|: |=|^\s*- |[a-z] \d{4}-\d\d-/.test(cell));
  const closed = lines.slice(start, open.end).filter((line) => /^\s*\|.*\|\s*$/.test(line)).length;
  const fits = (headed || isEntry(first)) && open.rows.length > 1 && closed * 2 < open.rows.length;
  if (
    fits &&
    open.end > bordered.end &&
    (open.rows.some(hasAmounts) || open.rows.every(({ length }) => length === first.length))
  )
    return padded(open);
  return bordered.rows.length ? bordered : undefined;
}

function delimitedTableAt(lines: readonly string[], start: number): TextTable | undefined {
  const line = lines[start] ?? '';
  if (line.length > MAX_HEADER_LENGTH || !line.trim() || isRule(line)) return undefined;
  const commas = /^(?:[^,"]+, )+[^,]+$/.test(line) ? bySpacedCommas : byCommas;
  const next = lines[start + 1] ?? '';
  const framed = next.length === line.length && /^ *\w+(?: +\w+)+$/.test(line) && /_| {2}/.test(line + next);
  for (const split of [byTabs, bySemicolons, commas, ...(framed ? [underWordsOf(line, next)] : []), bySpaces]) {
    const first = split(line);
    if (!first || (first.length < 2 && split !== bySpaces)) continue;
    if (split === commas && /^\s*[-*•] |^[^"]*[ $€£]\d{1,3},\d{3}\b/.test(line)) continue;
    const listed = isEntry(first) && (first.length === 2 || split !== bySpaces);
    if (!listed && !isHeader(first)) continue;
    const table = rowsFrom(lines, start, split, split === bySpaces && !listed);
    const { rows } = table;
    if (rows.length < 2 || (listed && split !== bySpaces && !rows.every(([title = '']) => !isWordy(title)))) continue;
    const named = isRule(next) || (first.every((cell) => /^[a-z]\w*$/i.test(cell)) && split !== bySpacedCommas);
    if (!rows.some((row) => row.some(isAmount)) && !named && (rows.length < 5 || split === bySpaces)) continue;
    return split === bySpaces ? realigned(table, lines.slice(start, table.end)) : table;
  }
  return undefined;
}

/** The result of a query for one column: its name, perhaps a rule, and amounts. */
function columnAt(lines: readonly string[], start: number): TextTable | undefined {
  if (!/^ *[a-z]\w* *$/i.test(lines[start] ?? '')) return undefined;
  const table = rowsFrom(
    lines,
    start,
    (line) => (line === lines[start] || isAmount(line.trim()) ? [line.trim()] : undefined),
    false,
  );
  return table.rows.length > 1 ? table : undefined;
}

/** A printed data frame without its row numbers and its row of types, and with the name of its index in the corner. */
function withoutFrame(all: string[][]): string[][] {
  const rows = all.filter((row, at) => !at || at > 2 || !row.every((cell) => COLUMN_TYPE.test(cell)));
  const [[corner, ...headings] = [], [index = '', ...beside] = []] = rows;
  if (corner === '' && /^[a-z]\w*$/.test(index) && !beside.some(Boolean))
    return [[index, ...headings], ...rows.slice(2)];
  const numbered = rows.every(([cell = ''], at) => (at ? /^\d{1,3}$/.test(cell) : !cell)) && rows[1]?.[0] === '0';
  return numbered ? rows.map((row) => row.slice(1)) : rows;
}

const anyTableAt = (lines: readonly string[], start: number): TextTable | undefined =>
  (lines[start]?.includes('|') ? pipeTableAt(lines, start) : undefined) ??
  delimitedTableAt(lines, start) ??
  columnAt(lines, start);

/** The table that starts at a line: between pipes, delimited, or aligned with spaces. */
export function tableAt(lines: readonly string[], start: number): TextTable | undefined {
  if (!/[|,;\t]|\S {2}|^ {8}|\.{4}|^ *\w+(?: \w+)* ?$/.test(lines[start] ?? '')) return undefined;
  // Its first lines decide, so that a long run which proves to be no table is not walked from each of its lines.
  const opening = anyTableAt(lines.slice(start, start + OPENING_LINES), 0);
  if (!opening) return undefined;
  const whole = opening.end > OPENING_LINES - 5 ? anyTableAt(lines, start) : undefined;
  return { rows: withoutFrame((whole ?? opening).rows), end: whole?.end ?? start + opening.end };
}
