import { bareText } from '../language/bare-text';
import type { Period } from '../language/period';
import { dateQuantity, type Quantity, readQuantities } from '../language/quantities';
import { jointPeriod, readTimeMentions, withoutMentions } from '../language/time-mentions';
import { PERCENT, sameCurrency, type Unit } from '../language/units';
import { remembered } from '../remembered';
import type { Fact, Scope } from './fact';
import { CHANGE, type Label } from './label';
import { spanning, spelledOut } from './label-periods';
import { noteOn } from './record-units';

const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;
const ISO_DAY = /^(\d{4})-(\d\d)-(\d\d)(?:[T ]\d\d:[\d:.+Z-]*)?$/;
const LETTER_OR_DIGIT = /[\p{L}\d]/u;
const DATE_KEY =
  /(?<![Tt]o[_ -]?)(?:(?<![a-z])date|Date|DATE)$|_at$|[a-z]At$|^expires$|period_(?:start|end)$|^valid_?(?:[Tt]o|[Ff]rom|[Uu]ntil)$|_dt$|ed_on$/;
const QUANTITY = /^(?:qty|quantity|count|number)$/i;
const MAX_CELL_LENGTH = 40;

/** What a cell holds. */
export type CellValue = Pick<Quantity, 'digits' | 'unit' | 'scale' | 'date'>;

/** Whether a cell is a number and nothing else. */
export function isPlainNumber(cell: string | number): boolean {
  return typeof cell === 'number' || PLAIN_NUMBER.test(cell);
}

/** The number or the day that a cell holds, when it holds nothing else. */
export function cellValue(cell: unknown): CellValue | undefined {
  if (typeof cell === 'number') return Number.isFinite(cell) ? { digits: cell } : undefined;
  if (typeof cell !== 'string' || cell.length > MAX_CELL_LENGTH || !/[\d０-９]/.test(cell)) return undefined;
  return PLAIN_NUMBER.test(cell) ? { digits: Number(cell) } : writtenValue(bareText(cell));
}

const writtenValue = remembered((cell): CellValue | undefined => {
  const day = ISO_DAY.exec(cell);
  if (day)
    return dateQuantity({
      start: 0,
      end: 0,
      period: { year: Number(day[1]), month: Number(day[2]), day: Number(day[3]) },
    });
  if (/^[A-Za-z_]+[-_]?\d+$/.test(cell)) return undefined;
  const text = cell
    .replace(/(?<=[\d%)]) ?\([a-z\d]\)$|\*/g, '')
    .replace(/\s+/g, ' ')
    .replace(/^-0-$/, '0')
    .replace(/^(-?\d{1,3}) (\d{3})(?: (\d{3}))?$/, '$1$2$3')
    .replace(/\) ?(bps?|pp|p?pts?)$/, ' $1)')
    .replace(/(?<=[.(+−-]\d+) ?pts?\b/, ' pp')
    .trim();
  const [quantity, second] = readQuantities(
    text,
    /[a-z]{3}|\d[-/.]\d+[-/.]\d|^\d{4}-\d\d$/i.test(text) ? readTimeMentions(text) : [],
  );
  if (!quantity || second || LETTER_OR_DIGIT.test(text.slice(0, quantity.start) + text.slice(quantity.end)))
    return undefined;
  const negative = /^[^\d]*\(|^[-−–] |-$|[▼↓]/.test(text) && !quantity.date;
  return negative ? { ...quantity, digits: -Math.abs(quantity.digits) } : quantity;
});

/** The period that a cell names, when it names nothing else. */
export const cellPeriod = remembered((cell): Period | undefined => {
  if (cell.length > MAX_CELL_LENGTH) return undefined;
  const text = spelledOut(cell);
  const mentions = readTimeMentions(text);
  if (!mentions.length) return undefined;
  const rest = withoutMentions(text, mentions).replace(
    /\b(?:as|of|at|the|to|through|ended|ending|commencing|weeks?|years?|fiscal|calendar)\b/gi,
    '',
  );
  const [first, last] = [mentions[0]?.period ?? {}, mentions.at(-1)?.period ?? {}];
  if (LETTER_OR_DIGIT.test(rest)) return undefined;
  if (mentions.length > 1 && first.month && last.month) return spanning(first, last);
  return jointPeriod(mentions);
});

/** The day that a date field keeps as a number: 20251212, a spreadsheet's count of days, or seconds or milliseconds since 1970. */
function numberedDay({ digits, unit }: CellValue, key: Label): CellValue | undefined {
  const isSerial = digits > 36_500 && digits < 55_000 && Number.isInteger(digits) && !key.suggests;
  if ((digits < 19_000_000 && !isSerial) || unit || key.unit?.dimension === 'money' || !DATE_KEY.test(key.text))
    return undefined;
  const compact = /^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)$/.exec(String(digits));
  if (compact) return writtenValue(compact.slice(1).join('-'));
  const time = isSerial
    ? Date.UTC(1899, 11, 30 + digits)
    : [digits * 1000, digits].find((it) => it > 5e11 && it < 4e12);
  return time ? writtenValue(new Date(time).toISOString().slice(0, 10)) : undefined;
}

/** The measure in brackets after the name of a row, as in "Latency (ms)". It does not reach counts and changes. */
function unitOfRow(key: Label, { subjects: [subject] }: Scope): Unit | undefined {
  if (!subject?.unit || subject.unit.dimension === 'money' || !subject.text.endsWith(')')) return undefined;
  return key.suggests || key.terms.includes(CHANGE) ? undefined : subject.unit;
}

/** The fact of a cell's value under a key. */
export function cellFact(cell: CellValue, key: Label, scope: Scope): Fact {
  const value = numberedDay(cell, key) ?? cell;
  const measured = (value.unit?.dimension ?? 'money') === 'money';
  // Under `growth_pct`, the key `usd` says in which currency the growth is reckoned.
  const isCurrency = key.unit?.dimension === 'money' && (!key.terms.length || key.unit.name === key.text.toUpperCase());
  const named = scope.unit === PERCENT && isCurrency ? PERCENT : key.unit;
  const note = noteOn(key, scope);
  const unit =
    value.unit?.name === '$' && named && sameCurrency(value.unit, named)
      ? named
      : (value.unit ?? named ?? note?.unit ?? unitOfRow(key, scope));
  // The millions of a record's currency do not reach the field that counts its customers.
  const counted =
    scope.scale && !unit && key.suggests === 'count' && scope.unit?.dimension === 'money' && /^[a-z]/.test(key.text);
  const isApart =
    scope.scaled !== undefined &&
    !key.terms.includes(scope.scaled) &&
    (unit || (key.suggests === 'count' && !QUANTITY.test(key.text) && Number.isInteger(value.digits)));
  return {
    value: value.digits,
    key,
    scope,
    unit,
    scale: value.scale ?? (measured ? key.scale : undefined) ?? note?.scale ?? (counted || isApart ? 1 : undefined),
    signed: true,
    date: value.date,
  };
}

/** Whether a text is an id or a period, which label values and hold none. */
export function isCode(text: string): boolean {
  const period = cellPeriod(text);
  return period ? !period.day && text.length < 12 : /^[A-Z]+-?\d+$/.test(text);
}
