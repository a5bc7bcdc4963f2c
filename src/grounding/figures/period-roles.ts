import { inside, type Span } from '../language/outline';
import type { Passage } from '../language/passage';
import { type Grain, isDated, isLater, type Period } from '../language/period';
import type { TimeMention } from '../language/time-mentions';
import type { Wording } from './wording';

const AGAINST =
  /\b(?:from|on|vs\.?|versus|than|over|of|above|below|against|since|compared (?:to|with))(?: in)?(?: the)?(?: [a-z]+ (?:periods? )?ended| a| one| last)? $/i;
const COMPARED =
  /\b(?:vs\.?|versus|than|since|against|compared (?:to|with)|(?:up|down) (?:from|on))\b(?:(?![a-z]{3}\. )[^,;$€£%\n]){0,45}$/i;
const AFTER_A_MOVE =
  /(?:\d(?:%|[KMB]| ?bps| points?)\** (?:on|from)|\d%\** over|\b(?:above|below|behind|ahead of|level with))(?: the| an?| last)? $/;
const OF_A_BASELINE =
  /\b(?:from|vs\.?|versus|than|since|against|after|compared (?:to|with))\b(?:(?! to |\band\b|[;:]|[,.] ).){0,50}$/i;
const DEADLINE =
  /\b(?:until|till|ahead of(?= the)|(?:expir|renew|laps|matur)(?:e?s|e|ing|al)?|runs? (?:to|out|through)|(?<!(?:year|quarter|months?|weeks?|period) )end(?:s|ing))(?: is)?(?: on| in| the)? \**$/i;
/** "Will be paid $5K on…" and "revised from $5K on…" give the day of the deed. */
const DAY_OF_A_DEED =
  /(?:(?:\bwill|['’]ll) [^;]{1,40} on|\b(?:revised|changed|amended|updated|raised|cut|lowered) from \S+ on|\bdue(?: on| by)?|\bpay(?:able)? by) $/;
const AS_OF = /\b(?:as (?:of|at)|at|through|ended|ending|to|week of)(?: the)? \**$/i;
const ARROW = /^\W{0,2}(?: ?[a-z/]{1,8})? ?(?:→|->) ?\W{0,2}$/i;
const MAX_STEPS = 12;

/** The words before a span. */
export const leadOf = (text: string, { start }: Span): string => text.slice(Math.max(0, start - 60), start);

/** Whether a mention names a place in the calendar or a window. */
export const placesTime = ({ period }: TimeMention): boolean => isDated(period) || period.window !== undefined;

/** Whether a period is what a figure is compared with. `change` says that the figure is the size of a move. */
export function isBase(text: string, mention: Span, change: boolean): boolean {
  const lead = leadOf(text, mention);
  return COMPARED.test(lead) || (change ? AGAINST : AFTER_A_MOVE).test(lead) || (change && AFTER_A_MOVE.test(lead));
}

/** Whether a period is when something runs out, falls due or is done, which is not when its figures held. */
export function isDeadline(text: string, mention: TimeMention): boolean {
  const lead = leadOf(text, mention);
  return DEADLINE.test(lead.slice(-30)) || (mention.period.day !== undefined && DAY_OF_A_DEED.test(lead));
}

/** Whether a period stands in brackets with a figure of its own, as in "(Q2: $5M)". */
export function datesAnAside(text: string, mention: Span): boolean {
  const before = /\([^()]*$/.exec(leadOf(text, mention))?.[0];
  const after = before && /^[^()]*\)/.exec(text.slice(mention.end, mention.end + 40))?.[0];
  return Boolean(after) && /\d|nil/.test(`${before}${after}`);
}

const carried = new WeakMap<TimeMention, boolean>();

/** Whether a period also dates the figures that follow it. A base, a deadline and an aside do not. */
export function carries(text: string, mention: TimeMention): boolean {
  let known = carried.get(mention);
  if (known !== undefined) return known;
  const { start, end } = mention;
  const lead = leadOf(text, mention);
  // "Acme, the 2024 leader, slipped" only says who Acme was.
  const isEpithet = text.endsWith(', the ', start) && /^(?: [a-z]+){1,2},/.test(text.slice(end, end + 30));
  known =
    placesTime(mention) &&
    !isEpithet &&
    !OF_A_BASELINE.test(lead) &&
    !AFTER_A_MOVE.test(lead) &&
    !isDeadline(text, mention) &&
    !datesAnAside(text, mention);
  carried.set(mention, known);
  return known;
}

/** Whether a mention is the day of one event ("signed on May 6"), rather than the day of a report or a heading. */
export function datesAnEvent(text: string, mention: TimeMention): boolean {
  if (!mention.period.day || AS_OF.test(leadOf(text, mention).slice(-16))) return false;
  return (
    !/^[^.\n]{0,40}(?::|\*\*)\W{0,4}\n/.test(text.slice(mention.end, mention.end + 50)) &&
    !/(?:^|\n)#[^\n]*$/.test(leadOf(text, mention))
  );
}

/** The step from a base to the period under discussion: a month, in "August was up 9% from July". */
function stepBetween(base: Period, current: Period): Grain | undefined {
  if (base.day) return undefined;
  const years = base.year && current.year ? current.year - base.year : undefined;
  for (const [grain, count] of [
    ['month', 12],
    ['quarter', 4],
  ] as const) {
    const [from, to] = [base[grain], current[grain]];
    if (!from) continue;
    const steps = to && (years === undefined ? ((to - from + count - 1) % count) + 1 : to - from + years * count);
    return steps === 1 ? grain : steps === count ? 'year' : undefined;
  }
  return years === 1 && base.half === current.half ? 'year' : undefined;
}

/** Whether a period belongs to the figure right after it: "last year's $5M", "vs Q2 ($5M)". */
export function governs(text: string, { end }: Span, start: number): boolean {
  return start > end && start - end < 8 && /^(?:['’]s \**|\** \()$/.test(text.slice(end, start));
}

/** The mentions beside a figure, without those that belong to the next figure. */
export function governing(
  { text, quantities }: Passage,
  own: readonly TimeMention[],
  { start, end, change }: Wording & Span,
): readonly TimeMention[] {
  const governor = own.findLast((it) => governs(text, it, start));
  // "…in 2024 ($4M in 2023)" has a period of its own.
  const isDatedAside =
    governor &&
    text[start - 1] === '(' &&
    own.some((it) => it.start > end && /^[^()]{1,20}$/.test(text.slice(end, it.start)));
  if (governor) return own.filter((it) => (isDatedAside ? it.start > end : it.start <= governor.start));
  const ownsNext = ({ end }: Span): boolean =>
    end > start &&
    /^['’]s/.test(text.slice(end, end + 2)) &&
    inside(quantities, { start: end, end: end + 6 }).length > 0;
  return change ? own : own.filter((it) => !ownsNext(it));
}

/** What a change is measured against: as it says, or as follows from its base and the period under discussion. */
export function basisOf(
  text: string,
  own: readonly TimeMention[],
  base: TimeMention | undefined,
  others: () => TimeMention[],
): Grain | undefined {
  const said = own.find(({ period }) => period.basis)?.period.basis;
  if (said || !base) return said;
  const { back, month, quarter } = base.period;
  if (back) return back === 'period' ? undefined : back;
  const current = others().find(({ period }) => (month ? period.month : quarter ? period.quarter : period.year));
  if (current) return stepBetween(base.period, current.period);
  // The month before goes by its bare name; "last December" is a year back.
  return (month ?? quarter) && text.endsWith('last ', base.start) ? 'year' : undefined;
}

const areSteps = (text: string, a?: Span, b?: Span): boolean =>
  Boolean(a && b && b.start - a.end < 16 && ARROW.test(text.slice(a.end, b.start)));

/** A figure's place in "a → b → c", and the number of places. */
export function stepOf({ text, quantities }: Passage, { start }: Span): { at: number; count: number } {
  const near = inside(quantities, { start: start - MAX_STEPS * 20, end: start + MAX_STEPS * 20 });
  const at = near.findIndex((it) => it.start === start);
  let [first, last] = [at, at];
  while (areSteps(text, near[first - 1], near[first])) first--;
  while (areSteps(text, near[last], near[last + 1])) last++;
  return { at: at - first, count: last - first + 1 };
}

/** The period of one step of "a → b", under a heading that names as many: "Q1 → Q2", "October vs September". */
export function periodOfStep(
  passage: Passage,
  figure: Span,
  headings: readonly (readonly TimeMention[])[],
): TimeMention | undefined {
  const { text } = passage;
  const { at, count } = stepOf(passage, figure);
  const named = count > 1 ? headings.find(({ length }) => length)?.filter(({ period }) => !period.basis) : undefined;
  if (!named) return undefined;
  // "Last year → now" names its start alone.
  if (named.length === 1) return at === 0 && named[0]?.period.back ? named[0] : undefined;
  const [a, b] = named;
  if (!a || !b || named.length !== count) return undefined;
  if (areSteps(text, a, b)) return named[at];
  const isPair =
    named.length === 2 && /^ (?:vs\.?|versus|to|and|against|compared \w+) $/.test(text.slice(a.end, b.start));
  const isTurned = b.period.back || isLater(a.period, b.period);
  return isPair ? named[isTurned ? 1 - at : at] : undefined;
}
