import type { Figure } from '../figures/figures';
import { calendarAgreement, filled, isDated, type Period, resolved } from '../language/period';

/** The score of a period that contradicts what the answer says. */
export const CONFLICT = -9;

const ALIKE = new Set([
  'quarter 3 months',
  'quarter 13 weeks',
  'year 12 months',
  'month 30 days',
  'year 9 months',
  'year 6 months',
  '3 months 90 days',
  '3 months 13 weeks',
  '30 days 4 weeks',
  '30 days 28 days',
  '30 days 1 months',
  'week 7 days',
  '12 months 365 days',
  '12 months 52 weeks',
  '12 months 4 quarters',
]);

function windowAgreement(said: Period, actual: Period): number {
  if (!actual.window) return 0;
  // The name of a month or quarter also stands for what it has brought so far.
  if (!said.window && actual.window === (said.month ? 'month' : said.quarter && 'quarter')) return 0.5;
  if (!said.window) return isDated(said) && (said.month ?? said.quarter) && !said.day && !actual.loose ? -1 : 0;
  if (said.window === actual.window) return said.loose || actual.loose ? 0.5 : 1;
  if (ALIKE.has(`${said.window} ${actual.window}`) || ALIKE.has(`${actual.window} ${said.window}`)) return 0;
  return (said.loose && /\d/.test(actual.window)) || actual.loose ? 0 : CONFLICT;
}

/** Whether two periods are both the one under way, at different grains: "this month" for `this_week`. */
function isOtherCurrentSpan(said: Period, actual: Period): boolean {
  return Boolean(said.loose && actual.loose) && said.window !== actual.window;
}

function agreement(said: Period, actual: Period, { baseline, arrival, timing }: Figure): number {
  const calendar = calendarAgreement(said, actual);
  const window = windowAgreement(said, actual);
  if (
    calendar < 0 ||
    window === CONFLICT ||
    (timing.explicit && isOtherCurrentSpan(said, actual)) ||
    (actual.back && !baseline && (!isDated(said) || (arrival && !timing.explicit && !isDated(actual))))
  )
    return CONFLICT;
  // A whole year is not one of its quarters.
  const partOfIt =
    said.year &&
    !(said.half ?? said.quarter ?? said.month ?? said.window) &&
    (actual.quarter ?? actual.month) &&
    !actual.day;
  return calendar + window - (partOfIt ? 1 : 0);
}

function agreementOneBack({ timing: { back, periods } }: Figure, actual: Period, anchor?: Period): number {
  if (actual.back) return actual.back === back || actual.back === 'period' || back === 'period' ? 2 : CONFLICT;
  const anchors = anchor && isDated(anchor) && !anchor.back ? [anchor] : periods;
  const expected = anchors.map((period) => resolved(filled({ back }, period)));
  const scores = expected.map((period) => (isDated(period) ? calendarAgreement(period, actual) : 0));
  const best = scores.length ? Math.max(...scores) : 0;
  return best < 0 ? CONFLICT : best;
}

/**
 * How well a fact's period agrees with what is said of a figure: `CONFLICT`, about 0 when nothing is known, or more.
 * `anchor` is the period of the figure before it, from which "a year earlier" counts.
 */
export function periodFit(figure: Figure, actual: Period, anchor?: Period): number {
  const { timing, baseline, date } = figure;
  if (date) return 0;
  if (timing.basis && actual.basis && timing.basis !== actual.basis) return CONFLICT;
  const basis = timing.basis && timing.basis === actual.basis ? 1 : 0;
  if (timing.back && timing.explicit) return basis + agreementOneBack(figure, actual, anchor);
  if (timing.back) {
    // "Last month" may be the month asked about, but it is neither "this month" nor last year's.
    const named = timing.back !== 'period' && actual.back !== 'period';
    if (named && (actual.back ? actual.back !== timing.back : actual.loose && actual.window === timing.back))
      return CONFLICT;
    if (timing.back !== 'year' && named && actual.window === '12 months') return CONFLICT;
    return basis + (named && actual.back && !isDated(actual) ? 0.5 : 0);
  }
  if (!timing.periods.length) return actual.back && !baseline && !figure.extreme ? CONFLICT : basis;
  let best = CONFLICT;
  for (const said of timing.periods) best = Math.max(best, agreement(said, actual, figure));
  return best === CONFLICT ? best : best + basis;
}
