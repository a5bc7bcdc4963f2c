import type { Span } from './outline';
import { filled, NO_PERIOD, type Period, within } from './period';
import { RULES } from './time-rules';

/** A date or period as a text words it. */
export interface TimeMention {
  readonly start: number;
  readonly end: number;
  readonly period: Period;
  /** It is a step back that something is compared with ("versus last year"), not the time under discussion. */
  readonly compared?: boolean;
}

const COMPARES_WITH =
  /\b(?:vs\.?|versus|than|since|against|compare[ds]?|from|on|of|to|with|and|beat\w*|behind|above|below)(?: in)?(?: the| a)? $/i;

// A pattern is compiled when it first runs, and most answers pass few of the gates.
const rules = RULES.map(([gate, source, read]) => ({
  gate,
  pattern: new RegExp(`${source.includes("['’]") ? "(?:\\b|(?=['’]))" : '\\b'}(?:${source})\\b`, 'gi'),
  read,
}));

/** Every date and period in a text, in order. */
export function readTimeMentions(text: string): TimeMention[] {
  const mentions: TimeMention[] = [];
  let taken: Uint8Array | undefined;
  let gate: RegExp | undefined;
  let open = false;
  for (const rule of rules) {
    if (rule.gate !== gate) open = rule.gate.test(text);
    gate = rule.gate;
    if (!open) continue;
    const { pattern, read } = rule;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const start = match.index;
      const end = pattern.lastIndex;
      const period = taken?.[start] || taken?.[end - 1] ? undefined : read(match.slice(1));
      if (!period) continue;
      taken ??= new Uint8Array(text.length);
      taken.fill(1, start, end);
      const compared = period.back && COMPARES_WITH.test(text.slice(Math.max(0, start - 20), start));
      mentions.push({ start, end, period: period === NO_PERIOD ? period : filled(period), compared });
    }
  }
  return mentions.length > 1 ? mentions.sort((a, b) => a.start - b.start) : mentions;
}

/** The one period that several mentions describe together, such as "YTD" and "Sep 2025". */
export function jointPeriod(mentions: readonly TimeMention[]): Period {
  return mentions.reduce((period, mention) => within(period, mention.period), NO_PERIOD);
}

/** A text with some mentions, such as its dates, blanked out, so that every offset stays true. */
export function withoutMentions(text: string, mentions: readonly Span[]): string {
  let rest = '';
  for (const { start, end } of mentions) rest += text.slice(rest.length, start) + ' '.repeat(end - start);
  return rest + text.slice(rest.length);
}
