import { NO_PERIOD, type Period, within } from '../language/period';
import { isMeasure, spaced } from '../language/terms';
import { jointPeriod, readTimeMentions } from '../language/time-mentions';
import { captionNote, type UnitNote } from '../language/unit-notes';
import { remembered } from '../remembered';
import { cellPeriod, cellValue, isPlainNumber } from './cells';
import { innerScope, type Ledger, type Name, type Scope } from './fact';
import { type Label, namesMetric } from './label';
import { spanning } from './label-periods';
import { type KeyedNote, merged, reachOf, soleCurrency, unitsIn } from './record-units';

/** A field of a record, or a cell of a row under its column's name. */
export type Field = readonly [key: string, value: unknown];

const ROLES = [
  [
    'unit',
    /(?:^|(?<!business|org|organi[sz]ational) )(?:currency|ccy|units?|scale|uom|denomination|(?:amounts|values) in|^amounts)(?: (?:iso )?code)?$/,
  ],
  [
    'metric',
    /^(?:metric|measure|kpi|indicator|line item|criteri(?:on|a)|field|stat|statistic|series)(?: name| key| id)?$/,
  ],
  ['caption', /^(?:caption|title|heading|note|notes|description|footnote|sql|soql|query|task|statement)$/],
  [
    'period',
    /^(?:(?:fiscal|reporting|calendar|report|snapshot|time|date|contract) )?(?:periode?|per|year|yr|season|half|quarter|qtr|month|mth|week|wk|window|range|fy|date|dt|day|timeframe|frame|snap|snapshot)(?: (?:end|ending|ended|start|starting|commencing|label|name))?$|^as ?of/,
  ],
  [
    'noise',
    /^(?:url|uri|href|logo|icon|object|mime type|email|timestamp|cursor|status code|(?:total )?num rows)$|token$/,
  ],
  ['id', /(?:^| )(?:id|ids|uuid|code|number|no|zip|phone|last ?(?:four|4))$/],
  ['name', /(?:^| )name$|^(?:customer|account|company|client|entity|org|organi[sz]ation)$/],
] as const;
type Role = (typeof ROLES)[number][0];

/** A field that names some other time than that of its record's values. */
const isOtherTime = remembered((key) =>
  /last|prior|prev|next|since|start|compar|base|expir|renew|founded|launch|matur|peak/i.test(key),
);
const isBirthday = remembered((key) => /^dob$|birth/i.test(key));
/** A field whose text may be a metric as well as a name. */
const isOpenKey = remembered((key) => /^(?:|name|label|key|item|category)$/i.test(key));
/** A field that says whether its record's values are real or expected, as `type: "forecast"` does. */
const isScenarioKey = remembered((key) => /type|kind|scenario|version|status|basis/i.test(key));
const SCENARIO = /^(?:actuals?|forecast|projected|estimated?|budget|target|plan(?:ned)?)$/i;
/** Words of a protocol or of the user that name nobody. */
const NO_NAME =
  /^(?:(?:text|json|csv|list|object|ok|success|true|false|yes|no|me|mine|nan|n\/a|null|none|#\S+[!?]|)$|\d+(?:\.\d+)?%? |https?:|[[{])/i;
const SENTENCE = /^ *(?:(?:\S+ +){8}|(?:\S+ +){3,}\S+[a-z]{4}[.!]$)/i;
const BOUND = /^(?:(from|start|since|begin)|to|end|until|through)(?:_?date)?$/i;
const GRAINS = ['year', 'half', 'quarter', 'month', 'day', 'window'] as const;
const MAX_NAMES = 20;
const MAX_NAME_LENGTH = 80;
const MAX_CAPTION = 400;
/** A number whose key leaves it to another field to say what it measures. */
const isBare = ([key, value]: Field): boolean => typeof value === 'number' && /^(?:value|amount)$/i.test(key);

/** Whether a text with a unit in brackets is a metric. With a currency it may be a name, as "Acme (USD)" is. */
const isMeasured = ({ unit, suggests }: Label, fields: readonly Field[]): boolean =>
  unit !== undefined && (unit.dimension !== 'money' || suggests === 'money' || fields.some(isBare));

/** Whether the field that opens a row is its number, as `truck: 12` is and `stops: 58` is not. */
function numbersRow({ label }: Ledger, [key, value]: Field): boolean {
  if (!/^[a-z]*[^\Ws]$/i.test(key) || !/^\d{1,6}$/.test(String(value))) return false;
  const { terms, suggests, unit } = label(key);
  return terms.length === 1 && !terms.some(isMeasure) && !suggests && !unit;
}

/** The key of a record about another company than the one around it. */
export const RELATIVE =
  /(?:parent|subsidiar|child|affiliate|sibling|sister|competitor|rival|peer|winner|guarantor)[^.]*$/i;

/** What a field is for, by its name. */
export const roleOf = remembered((key): Role | undefined => {
  const words = spaced(key.slice(0, MAX_NAME_LENGTH)).toLowerCase().replaceAll('-', ' ');
  return ROLES.find(([, pattern]) => pattern.test(words))?.[0];
});

/** The period of `fiscal_year: 2025` or `quarter: 3`. */
export function numberedPeriod(key: string, value: number): Period | undefined {
  if (!Number.isInteger(value) || roleOf(key) !== 'period') return undefined;
  if (value >= 1900 && value <= 2100) return { year: value };
  if (/quarter|qtr/i.test(key) && value <= 4) return { quarter: value };
  return /month/i.test(key) && value <= 12 ? { month: value } : undefined;
}

/** The period that the bounds of a range lie in, such as `from` and `to`. */
export function boundedPeriod(fields: readonly Field[]): Period | undefined {
  const [first, last] = [true, false].map((opens) => {
    const value = fields.find(([key]) => BOUND.test(key) && Boolean(BOUND.exec(key)?.[1]) === opens)?.[1];
    return typeof value === 'string' ? (cellValue(value)?.date ?? cellPeriod(value)) : undefined;
  });
  return first && last && spanning(first, last);
}

/** The one period that a caption or query names, unless it is a base of comparison. */
export function soleMention(text: string): Period {
  const mentions = readTimeMentions(text).filter(({ period }) => !period.loose && !period.back && !period.basis);
  const grains = mentions.flatMap(({ period }) => GRAINS.filter((grain) => period[grain]));
  const isBase = mentions.some(({ start }) =>
    /(?:\b(?:vs\.?|versus|compared \w+|since|from|before|after|between|of|on)|[<>]=?) ?'?$/i.test(
      text.slice(Math.max(0, start - 16), start).replace(/\bas of /i, ''),
    ),
  );
  return isBase || new Set(grains).size < grains.length ? NO_PERIOD : jointPeriod(mentions);
}

/** The scope of a record: the names, period, metric and units that its text fields give to its numbers. */
export function recordScope(ledger: Ledger, fields: readonly Field[], parent: Scope, path: string): Scope {
  const names: Name[] = [];
  const subjects: Label[] = [];
  const days: Period[] = [];
  let { surroundings, sections } = parent;
  let period = NO_PERIOD;
  let note: UnitNote = {};
  const notes: KeyedNote[] = [];
  for (const { 0: key, 1: value } of fields) {
    if (typeof value !== 'string' && typeof value !== 'number') continue;
    const role = roleOf(key);
    if (role === 'id' && !/^\d+[.,]\d+$/.test(String(value)))
      names.push({ field: key, text: String(value).slice(0, MAX_NAME_LENGTH) });
    if (role === 'id' || role === 'noise' || (typeof value === 'number' && role !== 'period')) continue;
    if (role !== 'period' && isPlainNumber(value)) continue;
    // "CNY 10k" under a key for units is no amount.
    const cell = role === 'unit' && /\b10+ ?[km]/.test(String(value)) ? undefined : cellValue(ledger.dayFirst(value));
    if (cell?.date && isBirthday(key)) continue;
    if (cell?.date && role !== 'period') days.push(cell.date);
    else if (cell) period = within(period, cell.date ?? numberedPeriod(key, cell.digits) ?? NO_PERIOD);
    // The fourth week of something is no place in the calendar, but tells its record from the others.
    if (role === 'period' && cell && !cell.date && !numberedPeriod(key, cell.digits) && cell.digits < 100)
      names.push({ field: key, text: `${key} ${value}` });
    if (cell || typeof value === 'number') continue;
    if (role === 'caption') {
      surroundings = [...surroundings, ledger.label(value)];
      note = merged(note, captionNote(value));
      const mentioned = /title|caption|heading/i.test(key) ? soleMention(value.slice(0, MAX_CAPTION)) : NO_PERIOD;
      if (/title/i.test(key)) period = within(period, mentioned);
      else if (mentioned !== NO_PERIOD) days.unshift(mentioned);
      // The description of a line with one amount is all the name that it has.
      if (!/title/i.test(key) && !(/description/i.test(key) && fields.some(isBare))) continue;
    }
    if (value.length > MAX_NAME_LENGTH || value.includes('\n')) continue;
    const named = role === 'period' || /\d|^[A-Za-z]{3,9}$|_/.test(value) ? cellPeriod(value) : undefined;
    // Of "Fall 2026" the year is a period, and the whole still a name.
    if (role === 'period' && !named) period = within(period, ledger.label(value).period);
    const units = unitsIn(value, role === 'unit');
    if (units) notes.push([key, units, value]);
    if (named) period = isOtherTime(key) ? period : within(period, named);
    else if (units) note = merged(note, units);
    else if (isScenarioKey(key) && SCENARIO.test(value)) sections = [...sections, ledger.label(value)];
    else if (
      role === 'metric' ||
      (isOpenKey(key) && namesMetric(ledger.label(value))) ||
      (value.endsWith(')') && isMeasured(ledger.label(value), fields))
    ) {
      subjects.push(ledger.label(value));
    } else if (!NO_NAME.test(value) && !SENTENCE.test(value)) {
      names.push({ field: key, text: value });
      if (role === 'name' && / 20\d\d$/.test(value)) days.push({ year: Number(value.slice(-4)) });
    }
  }
  const [first] = fields;
  if (first && !names.length && period === NO_PERIOD && path.endsWith(']') && numbersRow(ledger, first))
    names.push({ field: first[0], text: first.join(' ') });
  // The `parent` of `parent: { name, revenue }` says whose the revenue is, and is no part of the metric.
  const relation = names.length > 0 && sections.at(-1);
  if (relation && !relation.terms.some(isMeasure) && RELATIVE.test(relation.text)) {
    names.push({ field: 'relation', text: relation.text });
    sections = sections.slice(0, -1);
  }
  if (names.length > 1) linkIds(ledger, names);
  ledger.names.push(...(names.length > MAX_NAMES ? names.slice(0, MAX_NAMES) : names));
  // "Last month" in a key does not count from a deadline beside it.
  const guessed = parent.incidental === true && parent.period.day !== undefined;
  const keyed =
    (days.length > 0 || guessed) &&
    fields.some(([key, value]) => typeof value === 'number' && ledger.label(key).period !== NO_PERIOD);
  const outer = guessed && (keyed || period !== NO_PERIOD) ? NO_PERIOD : parent.period;
  const incidental = period === NO_PERIOD && days.length > 0 && !keyed && (outer === NO_PERIOD || parent.incidental);
  if (!note.unit) note = merged(note, soleCurrency(fields));
  const reach = notes.length ? reachOf(ledger, notes, fields) : undefined;
  for (const subject of subjects) {
    note = merged(subject, note);
    period = within(period, subject.period);
  }
  return innerScope(parent, {
    path,
    // A copy is only as long as its content, which counts over many rows.
    names: names.slice(),
    subjects: subjects.length ? subjects : undefined,
    sections,
    surroundings,
    period: within(outer, incidental ? (days[0] ?? period) : period),
    incidental: incidental || (period === NO_PERIOD && outer !== NO_PERIOD && parent.incidental === true),
    unit: note.unit,
    scale: note.scale,
    scaled: reach?.scaled,
    notes: reach?.notes,
  });
}

function linkIds({ namesById }: Ledger, names: readonly Name[]): void {
  const id = names.find(({ field }) => roleOf(field) === 'id');
  const name = id && names.find(({ field }) => roleOf(field) === 'name');
  if (id && name && !namesById.has(id.text)) namesById.set(id.text, name.text);
}
