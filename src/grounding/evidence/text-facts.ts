import { isRecord, unwrapJson } from '../../model/json';
import { NO_PERIOD, within } from '../language/period';
import { captionNote } from '../language/unit-notes';
import { isCode } from './cells';
import { innerScope, type Ledger, type Scope } from './fact';
import { readGrid } from './grid-facts';
import { isAmount } from './grid-header';
import { fromKeyLines } from './key-lines';
import { type Label, NO_LABEL } from './label';
import { LITERAL_START, literalAt } from './literals';
import { fromXml, withoutMarkup } from './markup';
import { readProse } from './prose-facts';
import { isNested } from './record-forms';
import { type Field, recordScope, roleOf, soleMention } from './record-scope';
import { tableAt } from './text-tables';

const MAX_CAPTION = 400;
const MAX_PREAMBLE = 120;

type DataReader = (data: unknown, scope: Scope) => void;

/** The scope of a table under the text that introduces it. */
function captionScope(ledger: Ledger, caption: string, parent: Scope): Scope {
  const heading =
    caption
      .trim()
      .split('\n')
      .findLast((line) => /^#|^\*\*/.test(line)) ?? '';
  const period = soleMention(caption);
  const { unit, scale } = captionNote(caption);
  const name = heading.replace(/[#*]|\(.*/g, '').trim();
  return innerScope(parent, {
    unit,
    scale,
    names: name ? [{ field: 'heading', text: name }] : [],
    surroundings: [...parent.surroundings, ledger.label(caption)],
    ...(period !== NO_PERIOD && { period: within(parent.period, period), incidental: true }),
  });
}

/** Whether a string is more than a short name, an id or a period. */
export function mayHoldFacts(text: string): boolean {
  return /\d/.test(text) ? !isCode(text) : text.length >= 24;
}

/** The record that a table of two columns lists field by field, as it does where names and periods stand among its values. */
function listedRecord(rows: readonly string[][]): unknown {
  if (rows.some(({ length }) => length !== 2) || new Set(rows.map(([key]) => key)).size < rows.length) return undefined;
  const headed = /^(?:values?|details?)$/i.test(rows[0]?.[1] ?? '');
  const fields = rows.slice(headed ? 1 : 0);
  const describes = ([key = '', value = '']: readonly string[], at: number): boolean =>
    value.length > 2 &&
    !isAmount(value) &&
    (headed || (at ? roleOf(key) !== undefined : /^[a-z]\S* \p{Lu}/u.test(`${key} ${value}`)));
  const coded = isAmount(fields[0]?.[1]) && fields.every(([key = '']) => /^[a-z]\w*$/.test(key));
  return coded || fields.some(describes) ? Object.fromEntries(fields) : undefined;
}

/** The fields of some data that describe all of it, through any title that it stands under. */
function describing(data: unknown): Field[] {
  if (!isRecord(data)) return [];
  const fields = Object.entries(data);
  const inner = fields.length === 1 ? [fields[0]?.[1]].flat() : [data.data];
  return [...fields.filter(([key]) => key !== 'caption'), ...(inner.length === 1 ? describing(inner[0]) : [])];
}

/** Adds the facts of a text without fences: its tables and literals, and the fields or prose between them. */
function readLines(ledger: Ledger, label: Label, text: string, scope: Scope, readData: DataReader): void {
  const lines = text.split('\n');
  let passed: string[] = [];
  let outer = scope;
  /** The scope of the latest literal, which those right after it share. */
  let listed: Scope | undefined;
  let columns: unknown;

  /** Reads the lines passed over, and gives the scope of what they introduce. */
  function flush(introduces: boolean): Scope {
    const [before, passage] = [passed, passed.join('\n')];
    passed = [];
    if (!passage.trim()) return outer;
    const data = fromKeyLines(before, introduces);
    if (data) readData(data, scope);
    else readProse(ledger, label, passage, scope);
    if (!introduces) return outer;
    if (data) outer = recordScope(ledger, describing(data), scope, scope.path);
    const caption = before.filter((line) => !isAmount(line.slice(line.indexOf(': ') + 1 || line.length).trim()));
    return captionScope(ledger, caption.join('\n').slice(-MAX_CAPTION), outer);
  }

  for (let at = 0, offset = 0; at < lines.length; ) {
    const line = lines[at] ?? '';
    const start =
      /^\s*(?:- )?[a-z]\w*: /.test(line) && lines.length > 1 ? -1 : line.slice(0, MAX_PREAMBLE).search(LITERAL_START);
    const json = unwrapJson(line);
    const literal =
      json !== line
        ? { value: json, end: offset + line.length }
        : start < 0
          ? undefined
          : literalAt(text, offset + start);
    if (literal) {
      passed.push(line.slice(0, Math.max(0, start)));
      if (!listed || passed.some((it) => /\w/.test(it))) listed = flush(true);
      passed = [];
      // A cursor's rows may follow the list of its columns.
      readData(columns && Array.isArray(literal.value) ? { columns, rows: literal.value } : literal.value, listed);
      columns = /^(?:columns|fields|headers?)\b/i.test(line) ? literal.value : undefined;
      while (offset + (lines[at]?.length ?? Number.POSITIVE_INFINITY) < literal.end)
        offset += (lines[at++]?.length ?? 0) + 1;
      lines[at] = (lines[at] ?? '').slice(literal.end - offset);
      offset = literal.end;
      continue;
    }
    const table = lines.length > 1 || line.startsWith('|') ? tableAt(lines, at) : undefined;
    const record = table && listedRecord(table.rows);
    if (record) readData(record, flush(true));
    else if (table && (table.rows[1]?.some(isNested) || table.rows.every(({ length }) => length === 1)))
      readData({ columns: table.rows[0], rows: table.rows.slice(1) }, flush(true));
    else if (table) readGrid(ledger, table.rows, flush(true), false);
    else passed.push(line);
    for (const end = Math.max(at + 1, table?.end ?? 0); at < end; at++) offset += (lines[at]?.length ?? 0) + 1;
  }
  flush(false);
}

/** Adds the facts of a string, in whatever form it holds them. */
export function readText(ledger: Ledger, key: string, text: string, scope: Scope, readData: DataReader): void {
  const label = key ? ledger.label(key) : NO_LABEL;
  if (!/[\n\r:=|<[{]/.test(text)) {
    readProse(ledger, label, /\s/.test(text) ? text : text.replaceAll('_', ' '), scope);
    return;
  }
  // JSON that was encoded twice is a string in quotes.
  const encoded = /^"[[{]/.test(text) ? unwrapJson(`[${text}]`) : undefined;
  for (const part of Array.isArray(encoded) ? [String(encoded[0])] : withoutMarkup(text).split(/```\w*/)) {
    const data = fromXml(part) ?? unwrapJson(part);
    if (data === part) readLines(ledger, label, part, scope, readData);
    else readData(data, scope);
  }
}
