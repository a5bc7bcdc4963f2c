import { pipeCells } from '../language/outline';

/** Cuts a line into cells; `undefined` where it is no row of that kind. */
export type Splitter = (line: string) => string[] | undefined;

const MAX_ALIGNED_LENGTH = 400;
const ALIGNED_CELL = /(?:[$€£] +)?\S+(?: \S+)*/g;
const LEADER = / ?\.{4,} */g;

/** A cell without its marks of emphasis. */
export const unmarked = (cell: string): string => cell.replaceAll('**', '').trim();

function delimitedBy(mark: string): Splitter {
  const field = new RegExp(`${mark}(?: *"((?:[^"]|"")*)" *(?=${mark}|$)|([^${mark}]*))`, 'g');
  return (line) => {
    if (!line.includes(mark)) return undefined;
    if (!line.includes('"')) return line.split(mark).map((cell) => cell.trim());
    return [...(mark + line).matchAll(field)].map(([, quoted, bare]) =>
      (quoted?.replaceAll('""', '"') ?? bare ?? '').trim(),
    );
  };
}

/** Delimited cells, which may be quoted. */
export const [byTabs, bySemicolons, byCommas] = [delimitedBy('\t'), delimitedBy(';'), delimitedBy(',')];
/** Under a header with a space after each comma, a comma without one groups thousands. */
export const bySpacedCommas: Splitter = (line) => byTabs(line.replace(/("[^"]*")|, /g, (_, quoted) => quoted ?? '\t'));
/** The cells of a Markdown row. */
export const byBorders: Splitter = (line) => pipeCells(line)?.map(({ start, end }) => unmarked(line.slice(start, end)));
/** The cells between pipes; one at the start leaves an empty corner. */
export const byPipes: Splitter = (line) => (line.includes('|') ? line.split('|').map(unmarked) : undefined);

/** The cells of a line that spaces or dots align, each with its place. */
export const alignedCells = (line: string): RegExpExecArray[] => [
  ...line.replace(LEADER, (dots) => ' '.repeat(dots.length)).matchAll(ALIGNED_CELL),
];
/** The cells of a line that has wide gaps. */
export const bySpaces: Splitter = (line) =>
  line.length < MAX_ALIGNED_LENGTH && /\S {2,}\S|\.{4}|^ {8}/.test(line)
    ? alignedCells(line).map(([cell]) => cell)
    : undefined;

/** Cuts lines where the words of a header end, as a data frame aligns its columns on the right, and drops its row numbers. */
export function underWordsOf(header: string, next: string): Splitter {
  const ends = [...header.matchAll(/\S+/g)].map(({ index, 0: word }) => index + word.length);
  const numbered = header.startsWith('   ') && /^\d+ {2}/.test(next);
  return (written) => {
    const line = numbered ? written.replace(/^\d+/, (digits) => ' '.repeat(digits.length)) : written;
    const cells = ends.map((end, at) => line.slice(ends[at - 1] ?? 0, end).trim());
    const aligned = ends.every((end) => line[end - 1] !== ' ' && (line[end] ?? ' ') === ' ');
    return aligned && line.length === ends.at(-1) && !cells.some((cell) => cell.includes('  ')) ? cells : undefined;
  };
}
