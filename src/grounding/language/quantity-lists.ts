import type { Quantity } from './quantities';
import { unitNamed } from './units';

const RANGE = /^(?: ?[-–—] ?| to | and | or | ?(?:→|->) ?)$/;

/** Lends the units of "$55–65M" to both of its ends. */
export function joinRange(text: string, low: Quantity, high: Quantity): [Quantity, Quantity] | undefined {
  const link = high.start - low.end <= 5 ? text.slice(low.end, high.start) : 'far';
  if (/^-(?:of|for)-$/.test(link))
    return [
      { ...low, paired: true },
      { ...high, paired: true },
    ];
  if (!RANGE.test(link)) return undefined;
  const dashed = !/[a-z→>]/.test(link);
  const moves = /[→>]/.test(link);
  const [from, to] = [Math.abs(low.digits), Math.abs(high.digits)];
  const alike = from < to * 4 && to < from * 4;
  // An arrow may also lead from a count to its value: "12 → $3.4M".
  if (moves && (!alike || (!low.unit && /^\D/.test(text.charAt(high.start))))) return undefined;
  const opened = moves || /(?:between|from) $/i.test(text.slice(Math.max(0, low.start - 8), low.start));
  if ((link === ' and ' && !opened) || (dashed && link.length > 1 && low.unit && high.unit)) return undefined;
  const bare = !low.scale && low.unit?.dimension !== 'percent' && (!low.unit || !high.unit || low.unit === high.unit);
  const sharesScale = bare && (from <= to ? !low.unit || !high.unit || alike : opened && alike);
  if (!dashed && !opened && !low.unit && high.unit?.dimension === 'money') return undefined;
  return [
    { ...low, paired: dashed, unit: low.unit ?? high.unit, scale: low.scale ?? (sharesScale ? high.scale : undefined) },
    { ...high, paired: dashed, unit: high.unit ?? (dashed || (high.scale && bare) ? low.unit : undefined) },
  ];
}

/** "1 h 47 min" or "7h 30m" as one length of time. Only after hours is a bare `m` sure to mean minutes. */
export function joinDuration(text: string, hours: Quantity, minutes: Quantity): [Quantity] | undefined {
  if (hours.unit?.name !== 'hours' || minutes.digits >= 60) return undefined;
  const letter =
    minutes.unit || minutes.scale ? undefined : /^ ?m\b/.exec(text.slice(minutes.end, minutes.end + 3))?.[0];
  if (!letter && minutes.unit?.name !== 'minutes') return undefined;
  if (!/^(?: | and )?$/.test(text.slice(hours.end, minutes.start))) return undefined;
  const end = minutes.end + (letter?.length ?? 0);
  return [
    { ...minutes, start: hours.start, end, unit: unitNamed('minutes'), digits: hours.digits * 60 + minutes.digits },
  ];
}

/** Gives the scale word of "$5.8, $6.9 and $7.7 million" to the whole list. */
export function lendScale(text: string, found: Quantity[]): void {
  const last = found.at(-1) as Quantity;
  if (found.length < 2 || (!text.endsWith('illion', last.end) && !text.endsWith('thousand', last.end))) return;
  for (let at = found.length - 2; at >= 0; at--) {
    const [item, next] = [found[at], found[at + 1]] as [Quantity, Quantity];
    const isAlike =
      !item.scale &&
      item.precision === last.precision &&
      (item.unit === last.unit || last.bracketed) &&
      Math.abs(Math.log(Math.abs(item.digits / last.digits))) < 1;
    const link = text.slice(item.end, next.start);
    if (!isAlike || !item.unit || !(/^(?:, |,? and )$/.test(link) || (link === ' (' && last.bracketed))) return;
    found[at] = { ...item, scale: last.scale };
  }
}
