import { isRecord } from '../../model/json';
import { isAmount } from './grid-header';
import { type Field, numberedPeriod, roleOf } from './record-scope';

type Tree = Record<string, unknown>;

const isNumbered = (value: unknown): value is Tree =>
  isRecord(value) && '0' in value && Object.keys(value).every((key) => /^\d+$/.test(key));

/** Whether a column tells rows apart, as names and years do. */
function labelsRows([key, [first]]: readonly [string, unknown[]]): boolean {
  return typeof first === 'number'
    ? numberedPeriod(key, first) !== undefined
    : typeof first === 'string' && !isAmount(first);
}

/** The rows that a data frame keeps by column or by row number. Any other record comes back unchanged. */
export function asRows(record: Tree): unknown {
  if ('0' in record && isRecord(record[0]) && isNumbered(record)) return Object.values(record);
  for (const key in record) if (!Array.isArray(record[key]) && !isNumbered(record[key])) return record;
  const columns = Object.entries(record).map(([key, it]) => [key, Object.values(it as Tree)] as const);
  const [, first = []] = columns[0] ?? [];
  const even = columns.every(([, list]) => list.length === first.length && !(list[0] && typeof list[0] === 'object'));
  const framed =
    columns.length > 1 &&
    even &&
    (Object.values(record).every(isRecord) ||
      (columns.some(labelsRows) && columns.some(([key, [it]]) => isAmount(it) || roleOf(key) === 'id')));
  return framed ? first.map((_, at) => Object.fromEntries(columns.map(([key, list]) => [key, list[at]]))) : record;
}

/** The record that a list spells out as `{ name: "open_cases", value: 13 }`. Any other list comes back unchanged. */
export function asFields(list: readonly unknown[]): unknown {
  const fields = new Map<string, unknown>();
  for (const item of list) {
    const key =
      isRecord(item) && 'value' in item && Object.keys(item).length === 2 && (item.name ?? item.key ?? item.field);
    if (typeof key !== 'string' || !/^\w+$/.test(key) || fields.has(key)) return list;
    fields.set(key, (item as Tree).value);
  }
  return [...fields.keys()].some((key) => /^[a-z]+[A-Z]|_/.test(key)) ? Object.fromEntries(fields) : list;
}

/** Whether a cell holds data of its own, as a column of JSON does. */
export const isNested = (cell: unknown): boolean =>
  typeof cell === 'string' ? cell.startsWith('{"') || cell.startsWith('[{') : typeof (cell ?? 0) === 'object';

const COLUMN_KEYS = /^(?:columns?|cols|headers?|fields|schema|row_?type|column_?(?:metadata|names|info))$/i;
const METADATA_KEYS = /^(?:meta|manifest)|meta_?data$/i;

/** The names of the columns that a field declares, itself or inside a result's metadata. */
export function columnsIn([key, value]: Field): string[] | undefined {
  if (typeof value !== 'object') return undefined;
  if (!COLUMN_KEYS.test(key)) {
    const inner =
      isRecord(value) && METADATA_KEYS.test(key) && Object.entries(value).find(([it]) => COLUMN_KEYS.test(it));
    return inner ? columnsIn(inner) : undefined;
  }
  const list = isRecord(value) ? Object.values(value).find(Array.isArray) : value;
  if (!Array.isArray(list)) return undefined;
  const names = list.map((column) =>
    isRecord(column) ? (column.name ?? column.Name ?? column.label ?? column.title) : column,
  );
  return names.every((name) => typeof name === 'string') ? names : undefined;
}
