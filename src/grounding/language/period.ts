/** A step of the calendar. */
export type Grain = 'year' | 'quarter' | 'month' | 'week' | 'day';

/** The time that a value belongs to, as far as it is known. */
export interface Period {
  readonly year?: number;
  readonly half?: number;
  readonly quarter?: number;
  readonly month?: number;
  readonly day?: number;
  /** The span covered: `year`, `quarter` or `month` to date, or a trailing one such as `3 months`. */
  readonly window?: string;
  /** The window comes from loose words such as "this year". */
  readonly loose?: boolean;
  /** What a change is measured against: `year` for year over year. */
  readonly basis?: Grain;
  /** One step before the period under discussion. */
  readonly back?: Grain | 'period';
}

/**
 * A period with the fields of another where it has none. Periods are made here so that they have one shape: on Node 20
 * a spread that adds a field makes a new shape each time, which slows every later look-up.
 */
export function filled(own: Period, other: Period = own): Period {
  return {
    year: own.year ?? other.year,
    half: own.half ?? other.half,
    quarter: own.quarter ?? other.quarter,
    month: own.month ?? other.month,
    day: own.day ?? other.day,
    window: own.window ?? other.window,
    loose: own.loose ?? other.loose,
    basis: own.basis ?? other.basis,
    back: own.back ?? other.back,
  };
}

/** The period of a value that has none. */
export const NO_PERIOD: Period = filled({});

/** Whether a period names a place in the calendar. */
export function isDated({ year, half, quarter, month }: Period): boolean {
  return (year ?? half ?? quarter ?? month) !== undefined;
}

/** An inner period with what it leaves open taken from the outer one: "Q3" under "2026". */
export function within(outer: Period, inner: Period): Period {
  if (inner === NO_PERIOD) return outer;
  if (outer === NO_PERIOD) return inner;
  const last = nestings.get(inner);
  if (last?.outer === outer) return last.period;
  const period = nested(outer, inner);
  nestings.set(inner, { outer, period });
  return period;
}

/** Row after row nests the same two periods; giving them one object lets later steps compare by identity. */
const nestings = new WeakMap<Period, { outer: Period; period: Period }>();

function nested(outer: Period, inner: Period): Period {
  if (!isDated(inner)) return filled(inner, inner.window && outer.loose ? { ...outer, loose: undefined } : outer);
  const partOfYear = (inner.half ?? inner.quarter ?? inner.month) !== undefined;
  // A day that lacks its year takes it ("June 30" over "2024"); one that has its own lends only the month.
  const { year, half, quarter, month, day, window, loose, basis } = outer;
  if (partOfYear) return filled(inner, { year, window, loose, basis });
  return filled(inner, {
    half,
    quarter,
    month,
    day: year && year !== inner.year ? undefined : day,
    window,
    loose,
    basis,
  });
}

/** The calendar place of a period that is told as one step back from its own date. */
export function resolved(period: Period): Period {
  if (!period.back) return period;
  const { back, year, half, quarter, month, day, window, loose, basis } = period;
  const at = (place: Period): Period => filled(place, { window, loose, basis, back });
  if (back === 'period' && half) return at({ half: 3 - half, year: year && year + half - 2 });
  const grain = back !== 'period' ? back : quarter ? 'quarter' : month && !day ? 'month' : month ? undefined : 'year';
  const yearBefore = year && year - 1;
  if (grain === 'year') return at({ year: yearBefore, half, quarter, month, day });
  if (grain === 'quarter' && quarter) {
    return at({ quarter: ((quarter + 2) % 4) + 1, year: quarter === 1 ? yearBefore : year });
  }
  if (grain === 'month' && month) {
    return at({ month: ((month + 10) % 12) + 1, year: month === 1 ? yearBefore : year });
  }
  if ((grain === 'week' || grain === 'day') && month && day) {
    const date = new Date(Date.UTC(year ?? 2001, month - 1, day - (grain === 'week' ? 7 : 1)));
    return at({ year: year && date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() });
  }
  return at({});
}

/** One field that differs outweighs all that agree. */
const agreement = (a?: number, b?: number): number => (a === undefined || b === undefined ? 0 : a === b ? 1 : -9);

/** How many calendar fields two periods share, or -1 when one of them differs. */
export function calendarAgreement(said: Period, actual: Period): number {
  const { year, half, quarter, month, day } = said;
  // A fiscal year that ends in January or February usually bears the name of the year before.
  const spillsOver = !month && actual.day && (actual.month ?? 12) <= 2 && year === (actual.year ?? 0) - 1;
  // A year of 52 weeks ends a few days off the date of the one before.
  const drifts = said.back === 'year' && Math.abs((day ?? 0) - (actual.day ?? 0)) < 7;
  const shared =
    (spillsOver ? 1 : agreement(year, actual.year)) +
    agreement(half, actual.half) +
    agreement(quarter, actual.quarter) +
    agreement(month, actual.month) +
    (drifts ? Math.abs(Math.sign(agreement(day, actual.day))) : agreement(day, actual.day));
  return Math.max(shared, -1);
}

/** Whether a day is the one that is said, or lies in the month that is. */
export function isDayOf(said: Period, day: Period): boolean {
  return said.month !== undefined && calendarAgreement(said, day) > 0;
}

/** The months, in order. */
export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');

/** A period in words, such as `Q2 2026` or `year to date`; empty when nothing is known. */
export function describePeriod(period: Period): string {
  const { year, half, quarter, month, day, window, basis, back } = period;
  return [
    back && (!isDated(period) || (back === 'year' && !year)) && `the prior ${back}`,
    window && (/\d/.test(window) ? window : `${window} to date`),
    half && `H${half}`,
    quarter && `Q${quarter}`,
    day,
    month && MONTH_NAMES[month - 1],
    year,
    basis && `${basis} over ${basis}`,
  ]
    .filter(Boolean)
    .join(' ');
}

const grainsOf = ({ year, half, quarter, month, day }: Period): number =>
  (year ? 16 : 0) + (half ? 8 : 0) + (quarter ? 4 : 0) + (month ? 2 : 0) + (day ? 1 : 0);
const placeOf = ({ year = 0, half = 0, quarter = 0, month = 0, day = 0 }: Period): number =>
  (((year * 3 + half) * 5 + quarter) * 13 + month) * 32 + day;

/** Whether one period comes after another of the same grain. */
export function isLater(a: Period, b: Period): boolean {
  return placeOf(a) > placeOf(b) && grainsOf(a) === grainsOf(b);
}
