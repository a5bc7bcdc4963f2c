import type { Span } from './outline';

const ESCAPE = '\u001b';
const CODE = new RegExp(`${ESCAPE}\\[[\\d;:?]*[A-Za-z]`, 'g');
const DRESSED = new RegExp(`[${ESCAPE}０-９]`);
const FULL_WIDTH = /[！-～￠-￦]/g;

/** A text without the codes that colour it in a terminal. */
export function withoutCodes(text: string): string {
  return text.includes(ESCAPE) ? text.replace(CODE, '') : text;
}

/** A sentence or cell without those codes, and at the usual width. In a whole table, a wide comma would part cells. */
export function bareText(text: string): string {
  if (!DRESSED.test(text)) return text;
  // Character by character, so that every other one keeps its place.
  return withoutCodes(text).replace(FULL_WIDTH, (wide) => wide.normalize('NFKC').charAt(0));
}

/** Moves spans of `bareText(text)` to their places in the text itself. */
export function placedIn<Item extends Span>(text: string, spans: readonly Item[]): Item[] {
  let removed = 0;
  // Where each code stood in the bare text, and how far everything after it has moved.
  const shifts = [...text.matchAll(CODE)].map(({ index, 0: code }) => {
    const at = index - removed;
    removed += code.length;
    return { at, by: removed };
  });
  const moved = (offset: number): number => offset + (shifts.findLast(({ at }) => at <= offset)?.by ?? 0);
  return spans.map((span) => ({ ...span, start: moved(span.start), end: moved(span.end - 1) + 1 }));
}
