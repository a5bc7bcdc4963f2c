import { calendarAgreement, type Grain, isDated, isDayOf, type Period } from '../language/period';
import type { Points } from '../points';
import type { Entry } from './catalog';
import type { Standing } from './lineup';
import { CONFLICT } from './period-fit';
import type { Sense } from './sense';
import type { Setting } from './setting';

/** What a period in the text can say of a fact's, for (1) or against (-1). */
const BEARINGS = {
  agrees: 1,
  conflicts: -1,
  'a date of its record': 1,
  'same basis': 1,
  'other basis': -1,
  'same window': 1,
  'other window': -1,
  'that step back': 1,
  'a step back': 1,
  'another step back': -1,
  'no step back': -1,
  'this one': 1,
  'not this one': -1,
  'grain of its basis': 1,
  'other grain': 0,
  'a month of its quarter': 0,
  'the end of its quarter': 0,
  'a month of another quarter': 0,
  'no window': 0,
  'a window': 0,
} as const;
type Bearing = keyof typeof BEARINGS;

const grainOf = ({ month, day, quarter }: Period): Grain =>
  day ? 'day' : month ? 'month' : quarter ? 'quarter' : 'year';

function bearingOfStep(
  back: NonNullable<Period['back']>,
  actual: Period,
  { recency, gap }: Standing,
): Bearing | undefined {
  if (actual.basis) return back === actual.basis ? 'same basis' : back === 'period' ? undefined : 'other basis';
  const step = actual.back && actual.back !== 'period' ? actual.back : gap;
  if (step && back !== 'period') return step === back ? 'that step back' : 'another step back';
  if (recency === 'previous' || actual.back) return 'a step back';
  return recency === 'latest'
    ? 'no step back'
    : recency === 'only' || recency === 'undated'
      ? undefined
      : 'another step back';
}

function bearingOf(said: Period, actual: Period, standing: Standing): Bearing | undefined {
  const { recency, gap } = standing;
  if (said.basis) return actual.basis && (said.basis === actual.basis ? 'same basis' : 'other basis');
  if (said.back) return bearingOfStep(said.back, actual, standing);
  if (said.window && actual.window)
    return said.window !== actual.window
      ? 'other window'
      : actual.back || (said.loose && gap)
        ? 'not this one'
        : 'same window';
  if (said.loose)
    return recency === 'latest' ? 'this one' : recency === 'only' || recency === 'undated' ? undefined : 'not this one';
  if (said.window) return 'no window';
  const shared = calendarAgreement(said, actual);
  if (actual.basis && shared <= 0)
    return grainOf(said) === actual.basis ? 'grain of its basis' : shared ? 'conflicts' : 'other grain';
  // A fiscal quarter may lie anywhere in the calendar, so a month outside it is no conflict.
  if (shared >= 0 && said.quarter && actual.month && !actual.quarter && !actual.day) {
    if (Math.ceil(actual.month / 3) !== said.quarter) return 'a month of another quarter';
    return actual.month % 3 ? 'a month of its quarter' : 'the end of its quarter';
  }
  if (shared) return shared > 0 ? 'agrees' : 'conflicts';
  return actual.window ? 'a window' : isDated(actual) ? 'other grain' : undefined;
}

/** Adds what the periods around a figure say for and against a fact's. `fit` is how well that agrees with the figure's timing. */
export function addPeriodClues(
  points: Points,
  { figure, role, tense }: Setting,
  { times, when, dating: source, topics }: Sense,
  entry: Entry,
  standing: Standing,
  fit: number,
): void {
  const { period, fact } = entry;
  const { recency, succession } = standing;
  const { stage } = entry.metric;
  if (stage) points.add(`${stage} field`, when || (figure.date ? `${tense} date` : role));
  if (figure.date) {
    points.add(`${tense} date`, fact.key.period.back ? 'a step back' : recency);
    if (when) points.add(`told as ${when}`, recency);
    return;
  }
  const isDeadline = fact.scope.incidental === true && recency === 'only';
  if (fit === CONFLICT)
    points.add(
      source,
      isDeadline ? 'conflicts with a date of the record' : period.back ? 'conflicts, a step back' : 'conflicts',
    );
  else if (fit)
    points.add(
      source,
      isDeadline ? 'fits a date of the record' : fit < 0 ? 'misfits' : 'fits',
      Math.min(Math.abs(fit), 2),
    );
  let isPlaced =
    fit !== 0 &&
    figure.timing.periods.length > 0 &&
    source !== 'periods from further out' &&
    source !== 'period of the question';
  if (!isPlaced) points.add(source, recency);
  for (const { place, mention, near } of times) {
    const ofPeriod = bearingOf(mention.period, period, standing);
    const isOfRecord = ofPeriod !== 'agrees' && entry.days.some((day) => isDayOf(mention.period, day));
    const bearing = isOfRecord ? 'a date of its record' : ofPeriod;
    if (!bearing) continue;
    const side = BEARINGS[bearing];
    points.add(near ? 'period nearby' : 'period further off', bearing, isDeadline ? 0.5 : 1);
    if (side) points.add(side > 0 ? 'period in favour' : 'period against', place, isDeadline ? 0.5 : 1);
    if (mention.period.back && !figure.baseline && !mention.compared)
      points.add(period.back ? 'last, for a step back' : 'last, for a date', bearing);
    if (place.startsWith('base')) points.add('period as a base', bearing);
    isPlaced ||= near && side !== 0;
  }
  if (!isPlaced) points.add(topics.time, recency);
  if (succession && !isPlaced)
    points.add(
      when || role === 'origin' || role === 'past' ? `statement told as ${when || 'past'}` : 'statement',
      succession,
    );
  if (when) points.add(`told as ${when}`, period.window && !/\d/.test(period.window) ? 'to date' : recency);
  if (when && !isPlaced && !period.back && entry.ownership.stage === undefined)
    points.add(`told as ${when}`, 'dated', isDated(period));
  points.add(topics.time, 'a step back', period.back !== undefined);
}
