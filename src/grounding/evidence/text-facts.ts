import { unwrapJson } from '../../model/json';
import { isRule, pipeCells } from '../language/outline';
import { NO_PERIOD, within } from '../language/period';
import { captionNote } from '../language/unit-notes';
import { isCode } from './cells';
import { innerScope, type Ledger, type Scope } from './fact';
import { readGrid } from './grid-facts';
import { isAmount } from './grid-header';
import { NO_LABEL } from './label';
import { readProse } from './prose-facts';
import { soleMention } from './record-scope';
import { structureIn, withoutHtml } from './structured-text';

const MAX_CAPTION = 400;
const MAX_HEADER_LENGTH = 20_000;
const MAX_HEADING_WORDS = 8;

type Splitter = (line: string) => string[] | undefined;

function delimitedBy(mark: string): Splitter {
  const field = new RegExp(`(?:^|${mark})(?: *"((?:[^"]|"")*)" *(?=${mark}|$)|([^${mark}]*))`, 'g');
  return (line) => {
    if (!line.includes(mark.at(-1) ?? '')) return undefined;
    if (!line.includes('"')) return line.split(mark.at(-1) ?? '').map((cell) => cell.trim());
    return [...line.matchAll(field)].map(([, quoted, bare]) => (quoted?.replaceAll('""', '"') ?? bare ?? '').trim());
  };
}

const byPipes: Splitter = (line) =>
  pipeCells(line)?.map(({ start, end }) => line.slice(start, end).replaceAll('**', '').trim());
const GAP = / ?\.{4,} *| {2,}/;
const bySpaces: Splitter = (line) => (GAP.test(line.trim()) ? line.trim().split(GAP) : undefined);
const SPLITTERS = [delimitedBy('\t'), delimitedBy('\\|'), delimitedBy(';'), delimitedBy(','), bySpaces];

const isEntry = ([title = '', amount, more]: readonly string[]): boolean =>
  !more && /^[A-Za-z]/.test(title) && isAmount(amount);

/** The table that starts at a line, and the line after its last. */
function tableAt(lines: readonly string[], start: number): { rows: string[][]; end: number } | undefined {
  const take = (split: Splitter, fits: (cells: readonly string[]) => boolean): { rows: string[][]; end: number } => {
    const rows: string[][] = [];
    let end = start;
    for (; end < lines.length; end++) {
      const line = lines[end] ?? '';
      if (isRule(line)) continue;
      const cells = split(line);
      if (!cells || !fits(cells)) break;
      rows.push(cells);
    }
    return { rows, end };
  };
  const line = lines[start] ?? '';
  if (byPipes(line)) return take(byPipes, () => true);
  // Titles with an amount each need no header: "Net profit ...... 5.1".
  const listed = isEntry(bySpaces(line) ?? []) ? take(bySpaces, isEntry) : undefined;
  if (listed && listed.rows.length > 1) return listed;
  for (const split of SPLITTERS) {
    const header = line.length > MAX_HEADER_LENGTH ? undefined : split(line);
    const wordy = (cell: string): boolean => cell.split(' ').length > MAX_HEADING_WORDS || /: |\.$/.test(cell);
    if (!header || header.length < 2 || header.some((cell) => /[$€£]\d/.test(cell) || wordy(cell) || isAmount(cell)))
      continue;
    const table = take(
      split,
      ({ length }) => length === header.length || (split === bySpaces && length === header.length + 1),
    );
    if (table.rows.length > 1)
      return table.rows.some((row) => row.some(isAmount)) || table.rows.length > 4 ? table : undefined;
  }
  return undefined;
}

/** The scope of a table under the text that introduces it. */
function captionScope(ledger: Ledger, caption: string, parent: Scope): Scope {
  const heading =
    caption
      .trim()
      .split('\n')
      .findLast((line) => /^#|^\*\*/.test(line)) ?? '';
  const period = soleMention(caption);
  const name = heading.replace(/[#*]|\(.*/g, '').trim();
  return innerScope(parent, {
    ...captionNote(caption),
    names: name ? [{ field: 'heading', text: name }] : [],
    surroundings: [...parent.surroundings, ledger.label(caption)],
    ...(period !== NO_PERIOD && { period: within(parent.period, period), incidental: true }),
  });
}

/** Whether a string is more than a short name, an id or a period. */
export function mayHoldFacts(text: string): boolean {
  return /\d/.test(text) ? !isCode(text) : text.length >= 24;
}

/** Adds the facts of a string: its tables, its lines of JSON, and the prose around them. */
export function readText(
  ledger: Ledger,
  key: string,
  text: string,
  scope: Scope,
  readJson: (json: unknown, scope: Scope) => void,
): void {
  const label = key ? ledger.label(key) : NO_LABEL;
  const parts = withoutHtml(/[\s=<{]/.test(text) ? text : text.replaceAll('_', ' '))
    .replace(/^\uFEFF/, '')
    .split(/```\w*/);
  for (const part of parts) {
    const json = structureIn(part) ?? part;
    const lines = json === part ? part.split(/\r?\n/) : [];
    if (json !== part) readJson(json, scope);
    let prose: string[] = [];
    const flush = (): string => {
      const passage = prose.join('\n');
      prose = [];
      if (passage.trim()) readProse(ledger, label, passage, scope);
      return passage;
    };
    for (let at = 0; at < lines.length; ) {
      const line = lines[at] ?? '';
      const record = unwrapJson(line);
      const table = record === line && (lines.length > 1 || line.startsWith('|')) ? tableAt(lines, at) : undefined;
      if (table) readGrid(ledger, table.rows, captionScope(ledger, flush().slice(-MAX_CAPTION), scope), false);
      else if (record !== line) readJson(record, scope);
      else prose.push(line);
      at = Math.max(at + 1, table?.end ?? 0);
    }
    flush();
  }
}
