import type { Share } from './tally';

/** The measures of a set, in the order of their titles. */
export const MEASURES = ['recall', 'falseAlarms', 'typed', 'unscored'] as const;
export const TITLES = ['recall', 'false alarms', 'only right type', 'unscored'];

/** A line of the printed table. */
export function row(title: string, cells: readonly string[]): string {
  return `${title.padEnd(30)}${cells.map((cell) => cell.padEnd(21)).join('')}`.trimEnd();
}

/** A share as a cell. */
export function shown({ count, of }: Share): string {
  return of ? `${((count / of) * 100).toFixed(1)}% (${count}/${of})` : '-';
}
