import type { Figure } from '../figures/figures';
import { inside } from '../language/outline';
import type { Passage } from '../language/passage';
import { filled, isDated, NO_PERIOD, type Period, within } from '../language/period';
import type { TimeMention } from '../language/time-mentions';

const FROM = /\b(?:from|was) (?:about )?$/;
const TWO_SPANS = /\b(three|six) and (six|nine) months ended/;
const MONTHS: Readonly<Record<string, number>> = { three: 3, six: 6, nine: 9 };
const LOOKS_AHEAD = /\b(?:by|until|through|due|before|within) $/i;
const STAMP_ENDS = /^(?: \([^()]+\)|, \p{Lu}[\p{L} ]+|\])?:|^\] /u;
const MAX_REACH = 600;

const around = ({ start, end, sentence }: Figure): { start: number; end: number } => ({
  start: Math.max(sentence.start, start - MAX_REACH),
  end: Math.min(sentence.end, end + MAX_REACH),
});

/** The one reading of a figure's period. Those that only add the window of an earlier sentence do not count. */
function readingOf({ timing: { periods, explicit, back } }: Figure): Period | undefined {
  const [first] = periods;
  const isAlike = (it: Period): boolean =>
    (['year', 'half', 'quarter', 'month', 'day'] as const).every((part) => it[part] === first?.[part]);
  return (explicit || !back) && periods.every(isAlike) ? first : undefined;
}

/** The period of a listed figure in "for the three and nine months ended June 30" or "ended June 30, 2024 and 2023". */
function listedPeriod({ text, mentions }: Passage, figure: Figure, place: number): Period | undefined {
  const own = readingOf(figure);
  const span = around(figure);
  const all = inside(mentions, span);
  const days = all.filter(({ period }) => period.day);
  const spans = TWO_SPANS.exec(text.slice(span.start, span.end));
  if (spans) {
    const day = days.find(({ start }) => start > figure.start) ?? days.at(-1);
    const months = MONTHS[spans[place + 1] ?? ''];
    const oneYear = all.every(({ period }) => period.day || !period.year);
    return day && months && oneYear ? filled({ window: `${months} months` }, day.period) : own;
  }
  const windows = all.filter(({ period }) => period.window && !period.loose);
  return own?.year && days.length === 1 && windows.length < 2
    ? filled(own, filled(windows[0]?.period ?? NO_PERIOD, days[0]?.period))
    : own;
}

/** Whether a period that a figure takes from elsewhere was only a deadline or a loose word there. */
function isBorrowed({ text, mentions }: Passage, figure: Figure, period: Period): boolean {
  const { timing, start } = figure;
  if (timing.explicit || timing.inSentence) return false;
  if (!isDated(period)) return !inside(mentions, around(figure)).length;
  const source = inside(mentions, { start: start - MAX_REACH, end: start }).findLast((it) => isDated(it.period));
  return source !== undefined && LOOKS_AHEAD.test(text.slice(Math.max(0, source.start - 9), source.start));
}

/** The day that heads a sentence or its line, as in "Signed 5 March 2026: …". It dates all that follows, whatever days are named there. */
function headingDay({ text, mentions }: Passage, figure: Figure): Period | undefined {
  if (figure.timing.explicit || figure.baseline || figure.date) return undefined;
  const from = Math.max(0, figure.start - MAX_REACH);
  const line = from + text.slice(from, figure.start).lastIndexOf('\n') + 1;
  const heads = ({ period, start, end }: TimeMention): boolean =>
    period.day !== undefined &&
    (start >= figure.sentence.start || start - line < 4) &&
    STAMP_ENDS.test(text.slice(end, end + 44));
  return inside(mentions, { start: line, end: figure.start }).findLast(heads)?.period;
}

/** The period of a figure of running text, inside that of the text. `place` is its place in a list, or -1. */
export function periodInProse(passage: Passage, figure: Figure, outer: Period, place: number): Period {
  const { text, mentions } = passage;
  const { timing, baseline, start, end } = figure;
  // "Gold: from $5M" gives a threshold.
  const follows =
    FROM.test(text.slice(Math.max(0, start - 12), start)) &&
    /\d|\b(?:up|down|[a-z]+ed|rose|fell|grew) /.test(text.slice(around(figure).start, start));
  // A date before "from $5 to $6" is that of the move, and so not of where it began.
  if (text.endsWith('from ', start) && !figure.date && text.startsWith(' to ', end)) return { back: 'period' };
  const read = place < 0 ? readingOf(figure) : listedPeriod(passage, figure, place);
  const period = headingDay(passage, figure) ?? (read && !isBorrowed(passage, figure, read) ? read : undefined);
  // In "up to 7% from 5%" the second figure is the earlier one, though no period says so.
  const former = !period && baseline && follows;
  const stepped = timing.back && (timing.explicit || inside(mentions, figure.reach).some((it) => it.period.back));
  const own = filled({ back: stepped ? timing.back : former ? 'period' : undefined, basis: timing.basis }, period);
  if (!period && !own.back && (baseline || timing.back || (timing.explicit && timing.periods.length > 1)))
    return NO_PERIOD;
  // A note of 12 November lends its year to "October", but not its month to "2026".
  const lendsYear = outer.day && (isDated(own) || own.window);
  return within(former || figure.date ? NO_PERIOD : lendsYear ? { year: outer.year } : outer, own);
}
