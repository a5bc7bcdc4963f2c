import { NO_PERIOD, type Period } from '../language/period';
import { spaced } from '../language/terms';

const GRAINS: Readonly<Record<string, string>> = { y: 'year', q: 'quarter', m: 'month', w: 'week', d: 'day' };
const grainOf = (letter: string): string => GRAINS[letter.toLowerCase()] ?? '';

/** The first day of an ISO week. The first week of a year is the one that holds 4 January. */
function mondayOf(year: number, week: number): string {
  const weekday = (new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % 7;
  return new Date(Date.UTC(year, 0, 4 - weekday + (week - 1) * 7)).toISOString().slice(0, 10);
}

/** Shorthand that means a period in a header or a field's name, though it may not in a sentence. */
const SHORTHAND: readonly (readonly [RegExp, (found: string, first: string, second: string) => string])[] = [
  [/\b(20\d\d)-?W([0-5]\d)\b/g, (_, year, week) => mondayOf(Number(year), Number(week))],
  [/\b(\d\d?),(\d{4})\b/g, (_, day, year) => `${day}, ${year}`],
  [/\bF(\d\d)\b/g, (_, year) => `FY${year}`],
  [/\b([HQ][1-4])[- ]([23]\d)\b/g, (_, part, year) => `${part} FY${year}`],
  [/(?<![\d./-])(0?[1-9]|1[0-2])[./](20\d\d)\b/g, (_, month, year) => `${year}-${month.padStart(2, '0')}`],
  [/\b(?:stly|sply|lytd|pytd)\b/gi, (found) => (/td$/i.test(found) ? 'prior year ytd' : 'prior year')],
  [
    /\b(last|past|trailing|rolling) (\d+) ?([dwm])\b/gi,
    (found, word, count) => `${word} ${count} ${grainOf(found.slice(-1))}s`,
  ],
  [
    /(?<!(?:last|past|next|over|due|inactive|idle|late|in) )\b(7|14|28|30|60|90|180|365)d\b(?! ago)/g,
    (_, count) => `last ${count} days`,
  ],
  [/(?<!\d )\bP([QW])\b/g, (_, grain) => `prior ${grainOf(grain)}`],
  [/\bquarters? end(ed|ing)\b/gi, () => 'three months ended'],
  [/\b(?:twenty[- ]six|26) weeks(?= ended)/gi, () => 'six months'],
  [/\b(?:thirty[- ]nine|39) weeks(?= ended)/gi, () => 'nine months'],
  [/\blast (?:full|completed?|closed) (?=[ymqw])/gi, () => 'last '],
  [/\b(?:12 ?m(?:o|onths)?|1 ?yr?) ago\b/gi, () => 'prior year'],
  [/\b\d+[dwm] ago\b/gi, () => 'prior'],
  [/\b(?:5[23]|fifty[- ](?:two|three)) weeks\b(?: (?:to|ended|ending)\b)?/gi, () => ''],
  [
    /\b(?:\d+|thirty|sixty|ninety) (?:days|weeks|months) ago\b/gi,
    (found) => `${found.replace(/ \w+ ago$/i, '')} prior`,
  ],
  [/\bMay(?= (?:yet|be|not)\b)/gi, () => 'can'],
];
const MAY_HOLD_SHORTHAND = /\d|ly\b|\bp[qw]\b|ytd|quarter|weeks|last|ago|may/i;

/** The words of a header, cell or field name, with its shorthand for periods written out. */
export function spelledOut(text: string): string {
  let words = spaced(text.replace(/(?<=[a-z]\d{1,3})(?=[A-Z][a-z])/g, ' '));
  if (text.includes('_')) words = words.replace(/\bmay\b/, 'May');
  // After a price, `pm` is "per month".
  if (text.includes('_') && !/price|rent|fee/i.test(text))
    words = words.replace(/\b[pl]([qmw])\b/i, (_, grain) => `prior ${grainOf(grain)}`);
  if (!MAY_HOLD_SHORTHAND.test(words)) return words;
  for (const [pattern, write] of SHORTHAND) words = words.replace(pattern, write);
  return words;
}

/** What the two ends of a range share. One that stops on the first of the next month stays in its own. */
export function spanning(first: Period, last: Period): Period {
  const year = first.year ?? last.year;
  const monthsApart = ((last.year ?? year ?? 0) - (year ?? 0)) * 12 + (last.month ?? Number.NaN) - (first.month ?? 0);
  if (monthsApart === 0) return first.day && first.day === last.day ? last : { year, month: first.month };
  if (monthsApart === 1 && first.day === 1 && last.day === 1) return { year, month: first.month };
  return year && year === (last.year ?? year) ? { year } : NO_PERIOD;
}
