import { isRecord } from '../../model/json';
import type { Finding } from '../../model/score';
import { type Fact, periodOf } from '../evidence/fact';
import { phrasesOf } from '../figures/phrases';
import { isAdvice } from '../figures/wording';
import { inside, type Span, sentencesOf } from '../language/outline';
import type { Passage } from '../language/passage';
import { calendarAgreement, type Period } from '../language/period';
import { spaced } from '../language/terms';
import { readTimeMentions, type TimeMention } from '../language/time-mentions';
import { gather } from '../lists';
import { unsourced } from './reasons';

/** A month or year without a day, in the phrase that it dates. */
interface LonePeriod {
  readonly mention: TimeMention;
  readonly phrase: Span;
}

const MAX_MENTIONS = 50;
/** Past this many characters of sources, a lone month or year is let be. */
const MAX_SOURCES = 100_000;
const DATES_AN_EVENT = /\b(?:in|since|until|through|from|for|on|by) (?:early |mid-|late )?\**$|: \**$/i;
/** An event whose year cannot be told from the calendar alone. */
const MILESTONE = /\b(?:found|acquir|sign|join|expir|matur|since|until|end(?:s|ing)\b|dating)[^,;\d]{0,25}$/i;
/** Saying that something is missing, or what may yet happen, claims no date. */
const NO_CLAIM = /\b(?:no|not|cannot|unable|only|if|would|could|should|might|may|before|next)\b|n['’]t\b|\?/;

/** The keys and plain values of some data as one text; `undefined` when that is too long. */
function textOf(sources: readonly unknown[]): string | undefined {
  const queue = [...sources];
  let text = '';
  for (const value of queue) {
    if (Array.isArray(value)) for (const item of value) queue.push(item);
    else if (isRecord(value)) for (const [key, item] of Object.entries(value)) queue.push(spaced(key), item);
    else text += `${value instanceof Date ? value.toJSON() : String(value)} ; `;
    if (text.length + queue.length > MAX_SOURCES) return undefined;
  }
  return text.replaceAll('\\n', ' ');
}

/** The phrase of a mention that dates an event. */
function eventPhrase(passage: Passage, mention: TimeMention): Span | undefined {
  const { text } = passage;
  const { start, period } = mention;
  const isLone = !period.day && !period.quarter && !period.half && (period.month ?? period.year) !== undefined;
  if (!isLone || !DATES_AN_EVENT.test(text.slice(Math.max(0, start - 16), start))) return undefined;
  const from = Math.max(0, start - 600);
  const window = text.slice(from, start + 600);
  const end = window.indexOf('\n', start - from);
  const line = {
    start: from + window.lastIndexOf('\n', start - from) + 1,
    end: from + (end < 0 ? window.length : end),
  };
  const sentence = sentencesOf(text, line).find((it) => it.end > start) ?? line;
  const phrase = phrasesOf(passage, sentence).find((it) => it.end > start) ?? sentence;
  const claims =
    !NO_CLAIM.test(text.slice(phrase.start, phrase.end)) && !isAdvice(text.slice(sentence.start, start), '');
  return claims ? phrase : undefined;
}

/** Whether a text has a year or a neighbour of it, since fiscal years and "last year" shift it by one. */
function hasYear(text: string, known: readonly Period[], year: number, isMilestone: boolean): boolean {
  const years = known.flatMap((period) => period.year ?? []);
  return (!years.length && !isMilestone) || years.some((it) => Math.abs(it - year) <= 1) || text.includes(String(year));
}

/** Whether a month is named, or lies in a stretch of time that the sources speak of. */
function hasMonth(known: readonly Period[], said: Period, isOfDateField: () => boolean): boolean {
  if (known.some((period) => period.month && calendarAgreement(said, period) >= 0)) return true;
  if (isOfDateField()) return false;
  const spans = known.some(({ quarter, half, window, back, basis }) => quarter ?? half ?? window ?? back ?? basis);
  return spans || !said.year || !known.some(({ month }) => month);
}

/** The months and years that an answer gives to events: "a customer since 2012". */
export function lonePeriodsIn(passage: Passage): LonePeriod[] {
  return gather(passage.mentions.slice(0, MAX_MENTIONS), (mention) => {
    const phrase = eventPhrase(passage, mention);
    return phrase ? [{ mention, phrase }] : [];
  });
}

/** The findings on lone periods that none of the sources has. */
export function inventedPeriods(
  passage: Passage,
  lone: readonly LonePeriod[],
  sources: readonly unknown[],
  facts: readonly Fact[],
): Finding[] {
  // Most are the period of some value, which spares reading the sources again.
  const claims = lone.filter(
    ({ mention: { period } }) =>
      !facts.some(
        (fact) => calendarAgreement(period, fact.date ?? periodOf(fact)) >= (period.month && period.year ? 2 : 1),
      ),
  );
  const text = claims.length ? textOf(sources) : undefined;
  if (text === undefined) return [];
  const known = readTimeMentions(text).map(({ period }) => period);
  return claims.flatMap(({ mention: { start, end, period }, phrase }) => {
    const said = inside(passage.words, { start: Math.max(phrase.start, start - 40), end: start }).map(
      ({ term }) => term,
    );
    const isOfDateField = (): boolean =>
      !inside(passage.quantities, phrase).length &&
      facts.some(
        ({ date, key, scope }) =>
          date && !scope.prose && key.terms.some((term) => term !== 'dat' && said.includes(term)),
      );
    const isMilestone = MILESTONE.test(passage.text.slice(Math.max(phrase.start, start - 40), start));
    const found =
      (!period.year || hasYear(text, known, period.year, isMilestone)) &&
      (!period.month || hasMonth(known, period, () => (isMilestone && period.year !== undefined) || isOfDateField()));
    return found ? [] : [unsourced({ text: passage.text.slice(start, end), start, end })];
  });
}
