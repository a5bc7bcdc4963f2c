import type { Figure } from '../figures/figures';
import { inside } from '../language/outline';
import type { Passage } from '../language/passage';
import { describePeriod, type Period } from '../language/period';
import type { TimeMention } from '../language/time-mentions';

/** A period in the answer or the question, and where it stands to a figure. */
export interface NearbyTime {
  readonly place: string;
  readonly mention: TimeMention;
  /** No other figure stands between the two, and it is not what the figure is compared with. */
  readonly near: boolean;
}

const BASE = /\b(?:from|vs\.?|versus|than|since|against|on|over|compared (?:to|with))(?: in)?(?: the)? $/i;
const NEAR_PLACES = new Set(['opening', 'just before', 'just after']);

/** In "Nantes, the 2024 leader, cost $4" the year describes the subject, and does not date the figure. */
function isEpithet(text: string, { start, end }: TimeMention): boolean {
  return text.startsWith(', the ', start - 6) && /^ [a-z]+,/.test(text.slice(end, end + 20));
}

/** The nearest periods on either side of a figure, then those that open the answer and stand in the question. */
export function timesAround(
  { text, mentions }: Passage,
  figure: Figure,
  question: Passage,
  opening: number,
  previous?: Figure,
  next?: Figure,
): NearbyTime[] {
  const { sentence, start, end } = figure;
  const times: NearbyTime[] = [];
  const [from, to] = [
    Math.max(sentence.start, previous?.end ?? 0),
    Math.min(sentence.end, next?.start ?? sentence.end),
  ];
  const note = (mention: TimeMention | undefined, place: string, base = ''): void => {
    const isBase = base && mention && BASE.test(text.slice(Math.max(0, mention.start - 24), mention.start));
    if (mention && !isEpithet(text, mention))
      times.push({
        mention,
        place: isBase ? base : place,
        near: !isBase && NEAR_PLACES.has(place),
      });
  };
  const base = figure.change ? 'base of its change' : figure.baseline ? '' : 'base';
  note(inside(mentions, { start: from, end: start }).at(-1), from === sentence.start ? 'opening' : 'just before', base);
  const [after, further] = inside(mentions, { start: end, end: to });
  note(after, after && after.start < figure.reach.end ? 'just after' : 'after its phrase', base);
  if (after && further && further.start - after.end < 25) note(further, 'second after', base);
  const passed = inside(mentions, { start: sentence.start, end: from });
  const opener = passed[0] && passed[0].start < opening ? passed[0] : undefined;
  note(opener, times.length ? 'opening, overridden' : 'opening, past a figure', 'earlier base');
  if (passed.at(-1) !== opener) note(passed.at(-1), 'earlier in the sentence', 'earlier base');
  note(inside(mentions, { start: to, end: sentence.end })[0], 'later in the sentence', 'later base');
  const earlier = inside(mentions, { start: Math.max(0, sentence.start - 1500), end: sentence.start });
  note(
    earlier.at(-1),
    times.length ? 'before the sentence, overridden' : 'before the sentence',
    'base before the sentence',
  );
  if (earlier.length > 1) note(earlier[0], 'first of the answer');
  note(question.mentions[0], times.length ? 'question, overridden' : 'question');
  return times;
}

/** "Q1" in the question and "Q1 2026" in a heading are one period. */
function areSeveral(periods: readonly Period[]): boolean {
  const years = new Set(periods.map(({ year }) => year).filter(Boolean));
  return years.size > 1 || new Set(periods.map((period) => describePeriod({ ...period, year: undefined }))).size > 1;
}

/** Where a figure's period comes from. */
export function datingOf({ timing, heading }: Figure, times: readonly NearbyTime[], { mentions }: Passage): string {
  if (timing.back) return timing.explicit ? 'period a step back' : 'period perhaps a step back';
  if (!timing.periods.length) return 'no period';
  if (timing.explicit || timing.inSentence) return timing.explicit ? 'own period' : 'period of the sentence';
  if (areSeveral(timing.periods)) return 'periods from further out';
  if (heading && inside(mentions, heading).length) return 'period of the heading';
  return times.every(({ place }) => place === 'question') ? 'period of the question' : 'period from further out';
}
