import type { Referent } from '../attribution/attribution';
import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { CONFLICT } from '../attribution/period-fit';
import { calendarAgreement, describePeriod, isDayOf, type Period } from '../language/period';
import { readTimeMentions } from '../language/time-mentions';
import type { Case } from './case';
import type { Inquiry } from './explanation';
import type { Mislabel } from './mislabel';

const MAX_FACTS = 1000;
const DURING = /(?<!\b(?:end|start|clos)\w* )\b(?:in|for|during)(?: the)? \**$/i;
const OPENS_RANGE = /^(?: ?[-–] ?| through | to | and |, )[A-Z]/;

/** The month or quarter right beside a figure whose fact covers more: "in March", of a quarter's value. */
export function narrowerPeriod(
  { figure, setting, hearing }: Description,
  { period: { month, quarter, half, window, basis }, days }: Entry,
): Period | undefined {
  const isLong = window === 'year' || window === '12 months' || half !== undefined;
  const isNarrowed = figure.timing.periods.some((said) =>
    said.month ? isLong || quarter : said.quarter && isLong && !quarter,
  );
  // A month beside a record with dates of its own may be one of those.
  if (basis || (month && !window) || !isNarrowed || days.length) return undefined;
  const times = setting.sense().times.filter(({ near }) => near);
  const [{ mention } = { mention: undefined }] = times;
  if (!mention || times.length > 1 || mention.period.day || mention.period.window) return undefined;
  const isNarrower = mention.period.month ? isLong || quarter : mention.period.quarter && isLong && !quarter;
  const { text } = hearing;
  const isDuring =
    DURING.test(text.slice(Math.max(0, mention.start - 24), mention.start)) &&
    !OPENS_RANGE.test(text.slice(mention.end, mention.end + 12));
  return isNarrower && isDuring ? mention.period : undefined;
}

/** The figure is told of a period that none of the facts with its value has. */
export function ofPeriod(
  { description, holders, referents, company }: Inquiry,
  { entry }: Referent,
  { ledger }: Case,
): Mislabel | undefined {
  const { figure, periodFit } = description;
  const { fact, period, metric, ownership } = entry;
  const { periods, basis, back } = figure.timing;
  const [said] = periods;
  if (holders.some(({ entry }) => periodFit(entry.fact) !== CONFLICT)) {
    const narrower = holders.every((it) => narrowerPeriod(description, it.entry)) && narrowerPeriod(description, entry);
    if (!narrower) return undefined;
    const signs = {
      'a month': narrower.month !== undefined,
      'of a window': period.window !== undefined,
      'that the fact ends in': calendarAgreement(narrower, period) > 0,
      change: figure.change,
      'of the question': description.setting
        .sense()
        .times.some(
          ({ place, mention }) => place.startsWith('question') && calendarAgreement(mention.period, narrower) > 0,
        ),
    };
    return { type: 'wrong_period', toldAs: describePeriod(narrower), signs, topic: 'narrower period' };
  }
  if (!(said ?? basis ?? back)) return undefined;
  const otherBasis = Boolean(basis && period.basis && basis !== period.basis);
  const signs = {
    [description.setting.sense().dating]: true,
    'looks ahead': metric.terms.some((term) => term === 'next' || term === 'forecast'),
    'a year off':
      said?.year !== undefined &&
      said.year !== period.year &&
      calendarAgreement({ ...said, year: undefined }, period) >= 0,
    'other quarter': said?.quarter !== undefined && period.quarter !== undefined && said.quarter !== period.quarter,
    'other month': said?.month !== undefined && period.month !== undefined && said.month !== period.month,
    'two windows': Boolean(said?.window && period.window && !said.loose),
    'told as a day': Boolean(said?.day),
    'a period that the evidence has': referents.some(({ entry }) => periodFit(entry.fact) > 0),
    'another figure fits it': company.others.some(({ fact: other }) => periodFit(other) > 0),
    'the only period of the answer': description.setting
      .sense()
      .times.every(
        ({ mention, place }) => place.startsWith('question') || calendarAgreement(mention.period, period) <= 0,
      ),
    'other basis': otherBasis,
    'right beside it': description.setting
      .sense()
      .times.some(({ near, mention }) => near && calendarAgreement(mention.period, period) < 0),
    'named by a label of the fact':
      said !== undefined &&
      ownership.names.some((name) => readTimeMentions(name).some((it) => calendarAgreement(said, it.period) > 0)),
    'of the question': description.setting
      .sense()
      .times.some(
        ({ place, mention }) => place.startsWith('question') && said && calendarAgreement(mention.period, said) > 0,
      ),
    'date of the record': fact.scope.incidental,
    'a day': Boolean(period.day),
    'a day for a day': Boolean(period.day && said?.day),
    'a date of the evidence':
      said !== undefined &&
      ledger.facts.length < MAX_FACTS &&
      ledger.facts.some(({ date }) => date && isDayOf(said, date)),
    'a window': Boolean(period.window),
    'told as a window': Boolean(said?.window),
    'a step back': Boolean(period.back ?? back),
    'two steps back': Boolean(period.back && back),
    comparison: figure.baseline,
    change: figure.change,
  };
  return { type: 'wrong_period', toldAs: describePeriod(otherBasis ? { basis } : (said ?? { basis, back })), signs };
}
