import { isRecord, unwrapJson } from '../../model/json';
import { bareResult } from '../language/bare-text';
import { captionNote } from '../language/unit-notes';
import { cellFact, cellValue, isPlainNumber } from './cells';
import { innerScope, type Ledger, LimitError, type Scope } from './fact';
import { readGrid } from './grid-facts';
import { NO_LABEL } from './label';
import { asFields, asRows, columnsIn, isNested } from './record-forms';
import { describingFields, isBreakdown, keyScope } from './record-keys';
import { type Field, numberedPeriod, recordScope, roleOf } from './record-scope';
import { mayHoldFacts, readText } from './text-facts';

const MAX_DEPTH = 64;
const MAX_TEXT_LENGTH = 20_000_000;
const MAX_FACTS = 2_000_000;
const MAX_NOTE_LENGTH = 200;
const MEASURE_KEYS = /^(?:metrics|measures|kpis|(?:metric|measure)_?(?:names|headers))$/i;
const AXIS_KEYS = /^(?:labels|categories|x|index|dates|periods|months|quarters|years|times?|timestamps)$/i;
const TYPED_CELL = /^(?:(?:string|long|double|boolean|varchar|scalar|integer|number)Value|isNull|[SNv])$/i;

/** What the columns, the measures and the axis of a result are called; they reach the lists nested beside them. */
interface Frame {
  readonly depth: number;
  readonly columns?: readonly string[];
  readonly measures?: readonly string[];
  readonly axis?: { readonly key: string; readonly ticks: readonly unknown[]; readonly indexes: boolean };
}

/** The value inside a typed cell such as `{ "longValue": 3 }`. */
function untyped(value: unknown): unknown {
  if (!isRecord(value)) return value;
  for (const key in value) return TYPED_CELL.test(key) && Object.keys(value).length === 1 ? value[key] : value;
  return value;
}

/** Whether a field lists the periods or names that the lists beside it run along. */
function isAxis([key, value]: Field): boolean {
  return (
    Array.isArray(value) &&
    value.length > 1 &&
    (AXIS_KEYS.test(key) || value.every((item) => typeof item === 'string' && !isPlainNumber(item)))
  );
}

function readRecord(ledger: Ledger, fields: readonly Field[], parent: Scope, path: string, outer: Frame): void {
  if (isBreakdown(ledger, fields, parent)) {
    for (const [key, value] of fields)
      readValue(ledger, '', value, recordScope(ledger, [['name', key]], parent, path ? `${path}.${key}` : key), outer);
    return;
  }
  if (!fields.some((field) => typeof field[1] === 'object')) {
    const scope = recordScope(ledger, fields, parent, path);
    for (const field of fields) readValue(ledger, field[0], field[1], scope, outer);
    return;
  }
  const scope = recordScope(ledger, [...fields, ...describingFields(fields)], parent, path);
  const heading = fields.find(columnsIn);
  const measures = fields.find((field) => MEASURE_KEYS.test(field[0]) && isAxis(field));
  const axis = fields.find((field) => field !== measures && isAxis(field));
  const columns = heading && columnsIn(heading);
  const frame = {
    depth: outer.depth,
    columns: columns ?? outer.columns,
    measures: (measures?.[1] as string[] | undefined) ?? outer.measures,
    axis:
      axis && axis !== heading
        ? {
            key: AXIS_KEYS.test(axis[0]) ? 'period' : axis[0],
            ticks: axis[1] as unknown[],
            indexes: axis[0] === 'index' && (axis[1] as unknown[]).every((it) => typeof it === 'string'),
          }
        : outer.axis,
  };
  for (const field of fields) if (field !== heading) readValue(ledger, field[0], field[1], scope, frame);
}

/** A short block of text can give the scale of the blocks beside it: "All amounts are in USD millions." */
function notedScope(list: readonly unknown[], scope: Scope): Scope {
  if (list.length < 2) return scope;
  for (const block of [list[0], list.at(-1)]) {
    const text = isRecord(block) && typeof block.text === 'string' ? block.text : '';
    if (text.length > MAX_NOTE_LENGTH || !/\bin\b/.test(text) || /[{|\n]/.test(text)) continue;
    const note = captionNote(text);
    if (note.scale || (note.unit && !/\d/.test(text))) return innerScope(scope, note);
  }
  return scope;
}

function readList(ledger: Ledger, key: string, list: readonly unknown[], parent: Scope, frame: Frame): void {
  if (
    frame.measures?.length === list.length &&
    frame.axis?.ticks.length !== list.length &&
    list.some((it) => typeof it === 'number')
  ) {
    for (const [at, measure] of frame.measures.entries())
      readValue(ledger, measure, list[at], parent, deeper({ depth: frame.depth }));
    return;
  }
  const scope = notedScope(list, keyScope(ledger, key, parent, isRecord(list[0])));
  ledger.lists.push({ length: list.length, scope });
  const { columns, axis } = frame;
  const rows = list.map((row) => (isRecord(row) && Array.isArray(row.Data ?? row.f) ? (row.Data ?? row.f) : row));
  const cells = rows.length && rows.every(Array.isArray) ? rows.map((row) => row.map(untyped)) : undefined;
  if (cells && !cells.some((row) => row.some(isNested))) {
    // A data frame keeps the titles of its rows in a list of their own.
    const titles = axis?.ticks.length === cells.length && axis.indexes ? axis.ticks : undefined;
    const titled = titles && columns && [['name', ...columns], ...cells.map((row, at) => [titles[at], ...row])];
    readGrid(ledger, titled || (columns ? [columns, ...cells] : cells), scope, Boolean(columns));
    return;
  }
  const tickAt = (index: number): Field[] =>
    axis?.ticks.length === list.length && axis.ticks !== list ? [[axis.key, axis.ticks[index]]] : [];
  list.forEach((item, index) => {
    const path = `${scope.path}[${index}]`;
    const named = columns && cells?.[index]?.map((cell, at): Field => [columns[at] ?? '', cell]);
    if (named) readRecord(ledger, named, scope, path, deeper({ depth: frame.depth }));
    else if (isRecord(item)) readRecord(ledger, fieldsOf(item), scope, path, deeper(frame));
    else if (typeof item === 'object') readValue(ledger, '', item, innerScope(scope, { path }), frame);
    else readValue(ledger, key, item, recordScope(ledger, tickAt(index), parent, path), frame);
  });
}

function fieldsOf(record: Record<string, unknown>): Field[] {
  return Object.keys(record).map((key) => [key, untyped(record[key])]);
}

function deeper(frame: Frame): Frame {
  if (frame.depth >= MAX_DEPTH) throw new LimitError(`A tool result is nested more than ${MAX_DEPTH} levels deep.`);
  return { depth: frame.depth + 1, columns: frame.columns, measures: frame.measures, axis: frame.axis };
}

function jsonReader(ledger: Ledger, frame: Frame): (json: unknown, scope: Scope) => void {
  return (json, scope) => readValue(ledger, '', json, scope, deeper(frame));
}

/** Adds the facts of any JSON value, or of the JSON, table or prose inside a string. */
export function readValue(ledger: Ledger, key: string, raw: unknown, scope: Scope, frame: Frame = { depth: 0 }): void {
  if (typeof raw === 'string' && raw.length > MAX_TEXT_LENGTH)
    throw new LimitError(`A tool result holds a text of more than ${MAX_TEXT_LENGTH} characters.`);
  if (ledger.facts.length > MAX_FACTS) throw new LimitError(`The tool results hold more than ${MAX_FACTS} values.`);
  const given =
    typeof raw === 'bigint'
      ? Number(raw)
      : raw instanceof Date
        ? raw.toJSON()
        : unwrapJson(typeof raw === 'string' ? bareResult(raw) : raw);
  const value = Array.isArray(given) ? asFields(given) : isRecord(given) ? asRows(given) : given;
  if (Array.isArray(value)) {
    readList(ledger, key, value, scope, deeper(frame));
  } else if (isRecord(value)) {
    const inner = keyScope(ledger, key, scope);
    if (Object.values(value).every(isRecord)) ledger.lists.push({ length: Object.keys(value).length, scope: inner });
    readRecord(ledger, fieldsOf(value), inner, inner.path, deeper(frame));
  } else {
    const cell = cellValue(ledger.dayFirst(value));
    if (cell && !numberedPeriod(key, cell.digits) && !/^status_?code$/i.test(key)) {
      const label = key ? ledger.label(key) : NO_LABEL;
      if (label.period.day) ledger.dates.push(label.period);
      ledger.facts.push(cellFact(cell, label, scope));
    } else if (!cell && typeof value === 'string' && mayHoldFacts(value)) {
      const role = roleOf(key);
      if (role !== 'noise' && role !== 'id') readText(ledger, key, value, scope, jsonReader(ledger, frame));
    }
  }
}
