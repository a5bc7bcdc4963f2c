import type { Span } from './outline';

const ESCAPE = '\u001b';
const CODE = new RegExp(`${ESCAPE}\\[[\\d;:?]*[A-Za-z]`, 'g');
const DRESSED = new RegExp(`[${ESCAPE}０-９]`);
const WIDE_SIGN = /\d[，．％]|[＄￡￥－]\d/;

// Character by character, so that every other one keeps its place.
const narrowed = (wide: string): string => wide.normalize('NFKC').charAt(0);

/** A result without the codes that colour it in a terminal, and with digits at their usual width. */
export function bareResult(text: string): string {
  return DRESSED.test(text) ? text.replace(CODE, '').replace(/[０-９]/g, narrowed) : text;
}

/** The same for a sentence or a cell, with the signs narrowed too. In a whole table, a wide comma would part cells. */
export function bareText(text: string): string {
  const bare = bareResult(text);
  return WIDE_SIGN.test(bare) ? bare.replace(/[！-～￠-￦]/g, narrowed) : bare;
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
