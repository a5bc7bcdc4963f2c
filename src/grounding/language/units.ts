/** What a number measures. `size` converts to the base of its dimension, such as percent, seconds or bytes. */
export interface Unit {
  readonly dimension:
    | 'money'
    | 'percent'
    | 'time'
    | 'data'
    | 'length'
    | 'speed'
    | 'mass'
    | 'volume'
    | 'energy'
    | 'power'
    | 'temperature'
    | 'multiple'
    | 'date';
  /** For money an ISO code, or a sign such as `$` that several currencies share. */
  readonly name: string;
  readonly size: number;
  /** The reading at the base unit's zero, for a scale that starts elsewhere. */
  readonly zero?: number;
}

/** Units that the rules compare by identity. */
export const PERCENT: Unit = { dimension: 'percent', name: '%', size: 1 };
export const PERCENTAGE_POINTS: Unit = { dimension: 'percent', name: 'percentage points', size: 1 };
export const BASIS_POINTS: Unit = { dimension: 'percent', name: 'basis points', size: 0.01 };
export const DATE: Unit = { dimension: 'date', name: 'date', size: 1 };
export const SECONDS_A_DAY = 86_400;

/** ISO codes of the currencies that are recognised, as alternatives for a pattern. */
export const CURRENCY_CODES =
  'USD|EUR|GBP|JPY|CNY|RMB|INR|CAD|AUD|NZD|CHF|SEK|NOK|DKK|SGD|HKD|KRW|BRL|MXN|ZAR|PLN|AED|SAR|ILS|TWD|THB|IDR|MYR|CZK|HUF|COP|CLP|VND|NGN|KES|EGP|QAR|PKR';

const SHARED_SIGNS: Readonly<Record<string, readonly string[]>> = {
  $: ['USD', 'CAD', 'AUD', 'NZD', 'SGD', 'HKD', 'MXN', 'TWD', 'BRL', 'CLP', 'COP'],
  '¥': ['JPY', 'CNY'],
};

const MONEY =
  '$ dollar dollars|USD us$ u.s.$|EUR € euro euros|GBP £ sterling|¥|JPY yen|CNY rmb yuan|INR ₹ rupees|KRW ₩|CAD c$ ca$|' +
  'AUD a$ au$|NZD nz$|SGD s$|HKD hk$|BRL r$|MXN mx$|TWD nt$|CHF francs franc|ILS ₪|THB ฿|VND ₫|NGN ₦|₺|₱';

const MEASURES: readonly (readonly [Unit['dimension'], number, string])[] = [
  ['time', 0.001, 'milliseconds millisecond ms millis'],
  ['time', 1, 'seconds second secs sec'],
  ['time', 60, 'minutes minute mins min'],
  ['time', 3600, 'hours hour hrs hr h'],
  ['time', SECONDS_A_DAY, 'days day'],
  ['time', 7 * SECONDS_A_DAY, 'weeks week wks wk'],
  ['time', 30.4375 * SECONDS_A_DAY, 'months month mo mos mths'],
  ['time', 365.25 * SECONDS_A_DAY, 'years year yrs yr'],
  ['data', 1, 'bytes'],
  ['data', 1e3, 'kB kib kilobytes'],
  ['data', 1e6, 'MB mib megabytes'],
  ['data', 1e9, 'GB gib gigabytes gigabyte'],
  ['data', 1e12, 'TB tib terabytes terabyte'],
  ['data', 1e15, 'PB pib petabytes'],
  ['length', 0.01, 'cm centimetres centimeters'],
  ['length', 0.0254, 'inches inch'],
  ['length', 0.3048, 'feet ft'],
  ['length', 1, 'metres meters'],
  ['length', 1000, 'km kilometres kilometers kilometre kilometer'],
  ['length', 1609.344, 'miles mile mi'],
  ['speed', 1, 'km/h kmh kph kmph'],
  ['speed', 1.609_344, 'mph'],
  ['speed', 1.852, 'knots knot kts'],
  ['speed', 3.6, 'm/s'],
  ['mass', 1e-6, 'mcg micrograms'],
  ['mass', 0.001, 'mg milligrams'],
  ['mass', 1, 'grams gram g'],
  ['mass', 453.592, 'lb lbs'],
  ['mass', 1000, 'kg kilograms kilogram kilos'],
  ['mass', 1e6, 'tonnes tonne tons'],
  ['mass', 1e9, 'kilotonnes kt'],
  ['volume', 1, 'litres litre liters liter'],
  ['volume', 3.785_41, 'gallons gallon'],
  ['power', 1e3, 'kW kilowatts'],
  ['power', 1e6, 'MW megawatts'],
  ['power', 1e9, 'GW gigawatts'],
  ['energy', 1e3, 'kWh'],
  ['energy', 1e6, 'MWh'],
  ['energy', 1e9, 'GWh'],
  ['energy', 1e12, 'TWh'],
  ['temperature', 1, '°C celsius'],
  ['multiple', 1, 'x ×'],
];

const UNITS = new Map<string, Unit>();
function define(unit: Unit, spellings: string): void {
  for (const spelling of spellings.toLowerCase().split(' ')) UNITS.set(spelling, unit);
}
for (const names of [...CURRENCY_CODES.split('|'), ...MONEY.split('|')]) {
  define({ dimension: 'money', name: names.split(' ')[0] ?? names, size: 1 }, names);
}
for (const [dimension, size, names] of MEASURES) define({ dimension, name: names.split(' ')[0] ?? names, size }, names);
define({ dimension: 'temperature', name: '°F', size: 5 / 9, zero: 32 }, '°F fahrenheit');
define(PERCENT, '% percent pct percentage');
define(PERCENTAGE_POINTS, 'pp ppt ppts');
define(BASIS_POINTS, 'bp bps');

const SCALES = new Map<string, number>();
for (const [scale, names] of [
  [0.01, 'cent cents ¢ pence minor'],
  [1e3, 'k thousand thousands tsd tausend mila mille milliers milhares 000 000s'],
  [1e5, 'lakh lakhs'],
  [1e6, 'm mm mn mil mln mio million millions millionen millones miljoen milioni milione miljoner'],
  [1e7, 'crore crores'],
  [1e9, 'b bn bln billion billions mrd md mds milliard milliards milliarde milliarden miljard miliardi miliardo'],
  [1e12, 't tn trn trillion trillions'],
] as const) {
  for (const name of names.split(' ')) SCALES.set(name, scale);
}

/** The unit that a word or sign stands for. */
export function unitNamed(word: string): Unit | undefined {
  return UNITS.get(word.toLowerCase());
}

const SHORT_UNITS: Readonly<Record<string, string>> = { s: 'seconds', d: 'days', m: 'metres', c: '°C', f: '°F' };

/** The unit of some dimension among the words of a field's name, as in `km_driven` and `lead_time_d`. */
export function unitAmong(words: readonly string[], dimension: Unit['dimension']): Unit | undefined {
  for (const [at, word] of words.entries()) {
    // A span ("per day", "last month") and a count of days ("90 days") say when, and "min" may open "minimum".
    const isWhen = /^(?:per|\d+)$/.test(words[at - 1] ?? '') || /^(?:year|yr|month|mo|week|wk|day|hour)$/.test(word);
    const isShort = word.length === 1 || word === 'min';
    if (isWhen || (isShort && (at === 0 || at < words.length - 1))) continue;
    const unit = unitNamed(word.length === 1 ? (SHORT_UNITS[word] ?? word) : word);
    if (unit?.dimension === dimension) return unit;
  }
  return undefined;
}

const SPEEDS: readonly (readonly [RegExp, string])[] = [
  [/\b(?:km|kilomet(?:re|er)s?)(?:\/| per | an | )h(?:ou)?r?\b/i, 'km/h'],
  [/\b(?:mi|miles?)(?:\/| per | an | )h(?:ou)?r?\b/i, 'mph'],
  [/\b(?:m|met(?:re|er)s?)(?:\/| per | )s(?:ec(?:ond)?)?\b|\bmp?s$/i, 'm/s'],
  [/\bk[tn]$/i, 'knots'],
];

/** The unit in some words that are known to give a speed. Elsewhere `ms` is a time and `kt` a mass. */
export function speedIn(words: string): Unit | undefined {
  return unitNamed(SPEEDS.find(([pattern]) => pattern.test(words))?.[1] ?? '');
}

/** The factor that a scale word such as `million` stands for. */
export function scaleNamed(word: string): number | undefined {
  return SCALES.get(word.toLowerCase());
}

/** Whether two currencies can be the same one, as `$` and `CAD` can. */
export function sameCurrency({ name: a }: Unit, { name: b }: Unit): boolean {
  return a === b || Boolean(SHARED_SIGNS[a]?.includes(b) || SHARED_SIGNS[b]?.includes(a));
}

/** The ISO code of a currency; for a shared sign, that of its commonest user. */
export function isoCode({ name }: Unit): string {
  return SHARED_SIGNS[name]?.[0] ?? name;
}
