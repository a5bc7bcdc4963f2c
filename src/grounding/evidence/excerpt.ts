import type { Figure } from '../figures/figures';
import { leadingDigitsTest, rangeOf } from '../figures/precision';
import { NUMBER_WORDS, valueOfWords } from '../language/number-words';

/** Shortens a long text to the parts that can bear on an answer. */
export type Excerpter = (text: string) => string;

/** Prose up to this length is read whole. */
const READ_WHOLE = 12_000;
const MAX_PIECE = 1500;
const UP_TO_A_PIECE = new RegExp(`.{1,${MAX_PIECE}}(?: |$)|.{${MAX_PIECE}}`, 'g');
/** Past this much prose in all, a short text is read only if it holds a number like one of the answer's. */
const READ_IN_ALL = 60_000;
const SPELLED = new RegExp(`\\b${NUMBER_WORDS}\\b`, 'gi');
const MAX_WORDS = 150;
const PIECES_PER_FIGURE = 6;
const PIECES_BY_WORDS = 12;

interface Piece {
  readonly index: number;
  readonly text: string;
  readonly words: ReadonlySet<string>;
}

function numbersIn(text: string): number[] {
  const digits = (text.match(/\d[\d,.]*/g) ?? []).map((numeral) => Number.parseFloat(numeral.replaceAll(',', '')));
  const words = (text.match(SPELLED) ?? []).map(valueOfWords);
  return [...digits, ...words];
}

/** Lines, with long ones cut at the end of a sentence. */
function piecesOf(text: string): string[] {
  return text
    .split('\n')
    .flatMap((line) =>
      line.length > MAX_PIECE
        ? line.split(/(?<=[a-z\d)][.;] )(?=[A-Z])/).flatMap((sentence) => sentence.match(UP_TO_A_PIECE) ?? [])
        : line,
    );
}

/**
 * Reading prose is the costly part of a check, so a long text is searched first. For each figure it keeps the lines that
 * hold a like number and share the rarest words with the answer; then the lines that share the most, and the line before each.
 */
export function excerpterFor(figures: readonly Figure[]): Excerpter {
  let read = 0;
  let tests: ((numbers: readonly number[]) => boolean)[] | undefined;
  return (text) => {
    read += Math.min(text.length, READ_WHOLE);
    if (text.length <= READ_WHOLE && read <= READ_IN_ALL) return text;
    tests ??= figures.map(holdsLike);
    if (text.length <= READ_WHOLE) {
      const numbers = numbersIn(text);
      return tests.some((holds) => holds(numbers)) ? text : '';
    }
    const spoken = figures.flatMap(({ layers }) => layers.flatMap(({ words }) => words.filter(({ term }) => term)));
    const vocabulary = [
      ...new Set(spoken.map((word) => word.text.toLowerCase()).filter((word) => /^[a-z\d]+$/.test(word))),
    ];
    const pattern = new RegExp(`\\b(?:${vocabulary.slice(0, MAX_WORDS).join('|') || '\\0'})\\b`, 'g');
    const pieces = piecesOf(text).map(
      (piece, index): Piece => ({ index, text: piece, words: new Set(piece.toLowerCase().match(pattern)) }),
    );
    const counts = new Map<string, number>();
    for (const { words } of pieces) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const scores = pieces.map(({ words }) => [...words].reduce((sum, word) => sum + 1 / (counts.get(word) ?? 1), 0));
    const ranked = pieces
      .filter((piece) => /\d/.test(piece.text) || piece.words.size)
      .sort((a, b) => (scores[b.index] ?? 0) - (scores[a.index] ?? 0));

    const kept = new Set(ranked.slice(0, PIECES_BY_WORDS));
    const searches = tests.map((holds) => ({ holds, wanted: PIECES_PER_FIGURE }));
    for (const piece of ranked) {
      const numbers = numbersIn(piece.text);
      for (const search of searches) {
        if (search.wanted <= 0 || !search.holds(numbers)) continue;
        search.wanted--;
        kept.add(piece);
      }
    }
    const shown = pieces.filter((piece, index) => kept.has(piece) || kept.has(pieces[index + 1] as Piece));
    return shown.map((piece) => piece.text).join('\n');
  };
}

function holdsLike(figure: Figure): (numbers: readonly number[]) => boolean {
  const { date, digits } = figure;
  if (date) return (numbers) => numbers.includes(date.day ?? 0) && (!date.year || numbers.includes(date.year));
  const near = leadingDigitsTest(rangeOf(figure));
  // With few digits, a likeness under another power of ten would be found everywhere.
  return (numbers) =>
    numbers.some(
      (number) =>
        near(number) &&
        (Math.abs(digits) >= 100 || figure.scale || figure.precision < 0.5 || Math.round(number) === Math.abs(digits)),
    );
}
