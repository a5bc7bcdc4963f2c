import { matchesOf } from '../lists';
/** A stretch of a text; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A line of Markdown or plain text, in its place under headings. */
export interface Line extends Span {
  /** The headings, lead-ins and parent bullets above it, nearest first. */
  readonly headings: readonly Line[];
  /** The lines before it under the same heading, nearest first. */
  readonly earlier: readonly Line[];
  readonly bullet: boolean;
  readonly cells?: readonly Span[];
  /** For a table row, the cells of the table's first row. */
  readonly header?: readonly Span[];
}

const MAX_HEADINGS = 8;
const MAX_EARLIER = 6;
const [BOLD_RANK, LEAD_IN_RANK, BULLET_RANK] = [7, 8, 9];
/** The mark comes first, so that the search looks behind only where there is one. */
const SENTENCE_END =
  /[.!?](?<!(?:\b(?:[A-Z]|vs|[Ii]nc|[Cc]orp|Ltd|Co|No|Mrs?|Ms|Dr|St|Jr|approx|est|[Aa]vg|e\.g|i\.e|incl|excl|ca|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|^\W{0,6}\d\d?).)[*_)"”]{0,3}\s+(?=\S)(?!(?<=M(?:io|rd)\. )(?:[^A-Z]|[A-Z]{2}|Euro\b))/g;

/** The cells of a row whose columns are divided by pipes. Only one that is `known` to be a table's needs none at its edges. */
export function pipeCells(row: string, offset = 0, known = false): Span[] | undefined {
  if (!row.includes('|')) return undefined;
  const parts = row.split('|');
  if (!known && (parts.length < 3 || !(parts[0]?.trim() === '' || parts.at(-1)?.trim() === ''))) return undefined;
  let start = offset;
  const cells = parts.map((part) => {
    start += part.length + 1;
    return { start: start - part.length - 1, end: start - 1 };
  });
  return cells.slice(parts[0]?.trim() ? 0 : 1, parts.at(-1)?.trim() ? undefined : -1);
}

/** Whether a row only divides a table's header from its body. */
export function isRule(row: string): boolean {
  return /^[\s|:+=-]+$/.test(row) && /--|==|:-|-:/.test(row);
}

function rankOf(text: string): number {
  const bullet = /^(\s*)(?:[-*•+]|\d+[.)])\s/.exec(text);
  if (bullet) return BULLET_RANK + (bullet[1]?.length ?? 0);
  const trimmed = text.trim();
  const hashes = /^#{1,6}(?= )/.exec(trimmed)?.[0].length;
  if (hashes) return hashes;
  if (/^[^\w*]{0,4}\*\*[^*]+\*\*[^.]{0,30}$/.test(trimmed)) return BOLD_RANK;
  return /:\**$/.test(trimmed) || (trimmed.length < 60 && !/[.!?|:]/.test(trimmed))
    ? LEAD_IN_RANK
    : Number.POSITIVE_INFINITY;
}

/** The lines of a text that hold anything. */
export function readOutline(text: string): Line[] {
  const lines: Line[] = [];
  let open: { line: Line; rank: number }[] = [];
  let earlier: Line[] = [];
  let header: readonly Span[] | undefined;
  let [start, afterGap] = [0, false];
  const rows = text.split('\n');
  for (const [at, row] of rows.entries()) {
    const span = { start, end: start + row.length };
    start = span.end + 1;
    if (!row.trim()) [afterGap, header] = [true, undefined];
    if (!row.trim() || isRule(row)) continue;
    const cells = pipeCells(row, span.start, header !== undefined || isRule(rows[at + 1] ?? ''));
    const rank = cells ? Number.POSITIVE_INFINITY : rankOf(row);
    const plain = rank === Number.POSITIVE_INFINITY;
    // A paragraph ends the list or table before it, and the reach of that list's lead-in.
    const endsList = plain && afterGap && !cells && (earlier[0]?.bullet || earlier[0]?.cells);
    const reach = endsList ? LEAD_IN_RANK : plain && !/^\s/.test(row) ? BULLET_RANK : rank;
    open = open.filter((heading) => heading.rank < reach).slice(-MAX_HEADINGS);
    if (rank <= BOLD_RANK) earlier = [];
    const headings = open.map(({ line }) => line).reverse();
    const line = {
      start: span.start,
      end: span.end,
      headings,
      earlier,
      bullet: !plain && rank >= BULLET_RANK,
      cells,
      header: cells && header,
    };
    header = cells && (header ?? cells);
    lines.push(line);
    earlier = [line, ...earlier.slice(0, MAX_EARLIER - 1)];
    if (!plain) open.push({ line, rank });
    afterGap = false;
  }
  return lines;
}

/** The sentences of a line. */
export function sentencesOf(text: string, { start, end }: Span): Span[] {
  const sentences: Span[] = [];
  let from = start;
  const line = text.slice(start, end);
  // Chat is often written without capitals; elsewhere a small letter goes on after an abbreviation.
  const hasCapitals = !/^[a-z]+\b/.test(line);
  for (const match of matchesOf(SENTENCE_END, line)) {
    const to = start + match.index + match[0].length;
    if (hasCapitals && /^[a-z](?![A-Z])/.test(text.slice(to, to + 2))) continue;
    sentences.push({ start: from, end: to });
    from = to;
  }
  return [...sentences, { start: from, end }];
}

function firstFrom(items: readonly Span[], offset: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.start ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The items of a sorted list that start inside a span. */
export function inside<Item extends Span>(items: readonly Item[], { start, end }: Span): Item[] {
  const found: Item[] = [];
  for (let at = firstFrom(items, start); at < items.length && (items[at] as Item).start < end; at++)
    found.push(items[at] as Item);
  return found;
}
