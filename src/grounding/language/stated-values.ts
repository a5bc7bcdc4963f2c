import { readQuantities } from './quantities';
import { readTimeMentions } from './time-mentions';
import { isoCode } from './units';

/** A number as a text states it. `start` and `end` index the text, end exclusive. */
export interface StatedNumber {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** With its scale applied; 12.3% is 12.3. */
  readonly value: number;
  /** Half a unit of the last stated digit, with the scale applied. */
  readonly precision: number;
  /** An ISO currency code, or `%`. */
  readonly unit?: string;
}

/** A month or a day as a text states it. */
export interface StatedDate {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly year?: number;
  readonly month: number;
  readonly day?: number;
}

/** The numbers that a text states. Dates, years, ids and list markers are left out. */
export function statedNumbers(text: string): StatedNumber[] {
  return readQuantities(text, readTimeMentions(text))
    .filter(({ date }) => !date)
    .map(({ start, end, digits, precision, scale = 1, unit, bracketed }) => {
      const written = text.slice(start, end);
      const factor = unit?.dimension === 'percent' ? scale * unit.size : scale;
      const negated = bracketed && digits > 0 && written.includes('(');
      const name = unit?.dimension === 'money' ? isoCode(unit) : unit?.dimension === 'percent' ? '%' : undefined;
      const value = Number(((negated ? -digits : digits) * factor).toPrecision(15));
      return { text: written, start, end, value, precision: precision * factor, ...(name && { unit: name }) };
    });
}

/** The months and days that a text states. */
export function statedDates(text: string): StatedDate[] {
  return readTimeMentions(text).flatMap(({ start, end, period: { year, month, day } }) =>
    month ? [{ text: text.slice(start, end), start, end, month, ...(year && { year }), ...(day && { day }) }] : [],
  );
}
