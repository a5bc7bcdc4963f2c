import { inside, type Span } from '../language/outline';
import type { Passage } from '../language/passage';
import { calendarAgreement, filled, type Grain, isDated, NO_PERIOD, type Period, within } from '../language/period';
import type { TimeMention } from '../language/time-mentions';
import { gather } from '../lists';
import {
  basisOf,
  carries,
  datesAnAside,
  datesAnEvent,
  governing,
  governs,
  isBase,
  isDeadline,
  leadOf,
  periodOfStep,
  placesTime,
} from './period-roles';
import type { Phrase } from './phrases';
import type { Wording } from './wording';

/** The time that a figure is said to belong to. */
export interface Timing {
  /** The readings that the text allows; empty when it names no period. */
  readonly periods: readonly Period[];
  /** The period stands with the figure, rather than in a heading or an earlier sentence. */
  readonly explicit: boolean;
  /** It dates an earlier part of the figure's sentence ("In Q3, …"). */
  readonly inSentence?: boolean;
  /** The figure is told as one step before the period under discussion, which `periods` then holds. */
  readonly back?: Grain | 'period';
  /** What a change is said to be measured against. */
  readonly basis?: Grain;
}

const MOVES_ON =
  /\b(?:then|later|most recent|latest|following|next|subsequently|since|earlier|before|eventually|originally|initially|afterwards?|(?:year|quarter|month|week)s? on(?=,)|(?:open|start|finish|land|settl)(?:ed|ing) (?:at|with|on)|began)\b/i;

const DATES_CLAUSE = /(?:^|[\n.,;:]|\b(?:in|for|during|of|at|ended|ending|through))(?: the| fiscal)*[ *]*$/i;

/** In "5% above the $4M of June", June is the base. */
const COMPARES_WITH_FIGURE = /^\** (?:above|below|ahead of|behind) (?:the )?\**(?!(?:19|20)\d\d)[$€£\d]/;

const UNDATED: Timing = { periods: [], explicit: false };

/** The timing of a figure in a list that could not be paired with the sentence's periods. */
export const UNPLACED: Timing = { periods: [], explicit: false, back: 'period' };

/** The period in the phrase after a figure: "$82K, in March", also past an aside as in "$82K, or 5%, in March". */
export function mentionsAfter({ text, mentions }: Passage, after: readonly Phrase[]): TimeMention[] | undefined {
  const next = after.find(({ start }) => !/^,? ?or\b/.test(text.slice(start, start + 6)));
  const found = next?.quantities.every(({ date }) => date) ? inside(mentions, next) : [];
  if (found[0] && /^ ?[–:] ?[$€£]/.test(text.slice(found[0].end, found[0].end + 4))) return undefined;
  const link = next && found[0] ? text.slice(next.start, found[0].start) : '';
  return /^[(,)\s]+(?:(?:in|for|during|as of|at|an?) (?:the )?(?:(?:fiscal )?year ended )?)?$/.test(link)
    ? found
    : undefined;
}

/** The phrase of a change, with the next one if that only gives its base: "9% more than in the previous quarter". */
export function withBase(text: string, phrase: Phrase, next?: Phrase): Span {
  const isBase =
    next &&
    !next.quantities.length &&
    /^(?:than|from|versus|vs|compared)\b/.test(text.slice(next.start, next.start + 9));
  return isBase ? { start: phrase.start, end: next.end } : phrase;
}

/** What a change is measured against: a base after it comes first, then a step back. */
function baseAmong(bases: readonly TimeMention[], start: number): TimeMention | undefined {
  const after = bases.filter((it) => it.start > start);
  const own = after.length ? after : bases;
  return own.find(({ period }) => period.back) ?? own[0];
}

/** Mentions that complete each other are one reading; those that contradict each other are several. */
function readingsOf(mentions: readonly TimeMention[]): Period[] {
  const readings: Period[] = [];
  for (const { period } of mentions.slice(0, 8)) {
    const last = readings.at(-1);
    const fits =
      last && calendarAgreement(last, period) >= 0 && !(last.window && period.window && last.window !== period.window);
    if (last && fits)
      readings[readings.length - 1] =
        isDated(last) && isDated(period) ? filled(last, within(last, period)) : within(last, period);
    else readings.push(period);
  }
  return readings;
}

let lastBeyond: { mentions: readonly TimeMention[][]; periods: Period[] } | undefined;

/** The periods that reach into a sentence from outside. Its figures follow each other, so the last result is kept. */
function periodsBeyond(text: string, beyond: readonly TimeMention[][]): Period[] {
  if (lastBeyond?.mentions === beyond) return lastBeyond.periods;
  // The last are the question's, whose places are not in this text.
  const reaches = (index: number) => (it: TimeMention) =>
    index === beyond.length - 1 ? placesTime(it) : carries(text, it) && !datesAnEvent(text, it);
  const periods = gather(beyond, (found, index) => (found.length ? readingsOf(found.filter(reaches(index))) : []));
  lastBeyond = { mentions: beyond, periods };
  return periods;
}

/** The periods that reach a figure from earlier in its sentence, or else from further out. */
function periodsAround(
  { text, mentions, quantities }: Passage,
  sentence: readonly Span[],
  beyond: readonly TimeMention[][],
): { outer: Period[]; near?: TimeMention[]; trails?: boolean } {
  const earlier: TimeMention[][] = [];
  for (const span of sentence) {
    const found = inside(mentions, span);
    const carried = found.length ? found.filter((it) => carries(text, it)) : found;
    if (carried.length) earlier.push(carried);
  }
  const [near] = earlier;
  if (!near) return { outer: periodsBeyond(text, beyond) };
  // A period that follows its own figure ("$4M in 2023") does not put an end to those before it.
  const trails = near.every(({ start }) =>
    sentence.some(
      (span) => start < span.end && inside(quantities, { start: span.start, end: start }).some(({ date }) => !date),
    ),
  );
  return { outer: gather(trails ? earlier : [near], readingsOf), near, trails };
}

/** The year of figures that are set against an aside on their line, as in "$5M (2018: $4M)". */
function yearAfterAside({ text, mentions }: Passage, { start, end }: Span): Period[] {
  const aside = inside(mentions, { start: start - 200, end: end + 40 }).findLast(
    (it) =>
      it.end - it.start === 4 &&
      text.startsWith(':', it.end) &&
      datesAnAside(text, it) &&
      !/\n|\. /.test(text.slice(Math.min(it.end, end), Math.max(it.start, start))),
  );
  return aside?.period.year ? [{ year: aside.period.year + 1 }] : [];
}

/**
 * Works out a figure's period from the mentions that stand with it, or else from those further out.
 * `sentence` holds the spans before it in its sentence, nearest first; `beyond`, the periods of headings and the question.
 */
export function timingOf(
  passage: Passage,
  beside: readonly TimeMention[],
  sentence: readonly Span[],
  beyond: readonly TimeMention[][],
  figure: Wording & Span,
): Timing {
  const { text, mentions } = passage;
  const { change, baseline, extreme, arrival, present, start } = figure;
  if (!mentions.length && !beyond.at(-1)?.length) return UNDATED;
  const inLine = gather(sentence, (span) => inside(mentions, span));
  const ofStep =
    !beside.length && (baseline || arrival) && periodOfStep(passage, figure, [inLine, ...beyond.slice(0, -1)]);
  // "…behind last year, when it was $5M" goes on about that base.
  const recalled = beside.length ? undefined : inLine.find(({ end }) => /^,? when\b/.test(text.slice(end, end + 7)));
  const lent = ofStep || (recalled && isBase(text, recalled, false) ? recalled : undefined);
  const own = lent
    ? [lent]
    : governing(passage, [...inLine.filter((it) => governs(text, it, start)), ...beside], figure).filter(
        (it) => !isDeadline(text, it),
      );
  const comparesWithFigure = change && COMPARES_WITH_FIGURE.test(text.slice(figure.end, figure.end + 24));
  const isItsBase = (mention: TimeMention): boolean =>
    !baseline &&
    mention !== lent &&
    (change || !governs(text, mention, start)) &&
    ((comparesWithFigure && mention.start > start) || isBase(text, mention, change));
  const bases = own.filter(isItsBase);
  const step = own.find(({ period }) => period.back);
  const compares = change || (bases[0] !== undefined && /^\W* on /.test(text.slice(figure.end, figure.end + 8)));
  const basis = basisOf(text, own, compares ? baseAmong(bases, start) : undefined, () =>
    [...own, ...inLine, ...beyond.slice(0, -1).flat()]
      .filter((it) => !bases.includes(it) && carries(text, it))
      .concat(beyond.at(-1) ?? []),
  );
  // "Down on last year ($102K)" gives last year's value to the figure in the brackets.
  if (step && !change && bases.includes(step) && text.startsWith(' (', step.end)) return UNPLACED;
  // "The year before that" is more than one step back.
  if (step && !change && /^ that\b/.test(text.slice(step.end, step.end + 6))) return UNPLACED;
  const placed = readingsOf(own.filter((mention) => placesTime(mention) && !bases.includes(mention)));
  const { outer, near, trails } = periodsAround(passage, sentence, beyond);
  const back = step && !change && !bases.includes(step) && !placed.some(isDated) ? step.period.back : undefined;
  if (back) {
    // "Last quarter" may be the very period asked about; only a comparison makes it the one before.
    const relative = baseline || Boolean(step?.compared) || !/^(?:last|past)/i.test(text.slice(step?.start, step?.end));
    return { periods: relative ? outer.filter(isDated) : [], explicit: relative, back, basis };
  }
  if (placed.length) {
    const years = new Set(outer.map(({ year }) => year).filter(Boolean));
    const year = years.size === 1 && !baseline ? { year: [...years][0] } : NO_PERIOD;
    const periods = placed.map((period) => (isDated(period) && !period.loose ? filled(period, year) : period));
    // "Through August" under a "YTD" heading may be either.
    const windows = gather(beyond, (found) => found.filter(({ period }) => period.window)).slice(0, 4);
    const windowed = gather(windows, ({ period: { window } }) => periods.map((period) => filled(period, { window })));
    return { periods: [...periods, ...windowed], explicit: true, basis };
  }
  const recalls = (mention: TimeMention): boolean =>
    !isItsBase(mention) || /^(?:,? wh(?:en|ich)|['’]s)/.test(text.slice(mention.end, mention.end + 8));
  const steppedBack = inLine.some((it) =>
    it.period.back
      ? !datesAnAside(text, it) && (recalls(it) || /^ ?\(/.test(text.slice(it.end, it.end + 2)))
      : placesTime(it) && isItsBase(it) && recalls(it),
  );
  if (steppedBack && !near) return { periods: [], explicit: false, back: 'period', basis };
  // "Up 5% on a year earlier" names what it is measured against, and has not moved on.
  const since = text.slice(
    near?.at(-1)?.end ?? sentence.at(-1)?.start,
    Math.min(
      (sentence[0]?.end ?? 0) + 60,
      ...own.filter((it) => change && it.period.back && it.start > start).map((it) => it.start),
    ),
  );
  // "$4M in 2023, rising to $5M" has moved on from that year.
  const inSentence = !trails && near?.some((it) => DATES_CLAUSE.test(leadOf(text, it)));
  const movedOn =
    (arrival || present) &&
    (near ? present || !inSentence : outer.filter(isDated).length > 1 && (beyond[0]?.length ?? 0) > 1);
  const adrift =
    baseline ||
    beside.some((it) => isDeadline(text, it)) ||
    extreme ||
    movedOn ||
    (sentence.length > 0 && MOVES_ON.test(since));
  if (adrift || outer.length) return { periods: adrift ? [] : outer, explicit: false, inSentence, basis };
  // An answer to "How was last week?" need not repeat the week.
  const asked = beyond.at(-1)?.find(({ period, compared }) => period.back && !compared)?.period.back;
  return { periods: asked ? [] : yearAfterAside(passage, figure), explicit: false, back: asked, inSentence, basis };
}
