import { type Fit, kindOf, scaleOf } from '../attribution/value-fit';
import { type Fact, type Ledger, unitOf } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { leadingDigitsTest, rangeOf, significantDigits } from '../figures/precision';
import { calendarAgreement, type Period } from '../language/period';
import { spaced } from '../language/terms';
import { readTimeMentions } from '../language/time-mentions';
import { unitNamed } from '../language/units';

/** Among more values than this, a short one turns up by chance. */
const CROWD = 200;
const MAX_REREAD = 20_000;
/** Endings of a field's name that may stand for a unit of time, or for something else. */
const SHORT_UNITS: Readonly<Record<string, string>> = { s: 'sec', min: 'min', h: 'hour', d: 'day', wk: 'week' };

/** The seconds in a value that has no unit, if it is a length of time. A term is most often kept in months. */
function secondsOf({ key, value }: Fact): number {
  const ending = spaced(key.text).toLowerCase().split(' ').at(-1) ?? '';
  return value * (unitNamed(Object.hasOwn(SHORT_UNITS, ending) ? (SHORT_UNITS[ending] ?? '') : 'month')?.size ?? 0);
}

/** Whether an amount may be one that the evidence keeps in cents, without saying so. */
function isInCents({ unit, scale, digits }: Figure, fits: ReadonlyMap<Fact, Fit>, { texts }: Ledger): boolean {
  // Payment systems that write the currency in lower case count in its smallest unit.
  const isOpen = (fact: Fact): boolean =>
    !unitOf(fact) || (!fact.unit && texts().some((text) => /currency\W{2,6}[a-z]{3}\b/.test(text)));
  return (
    unit?.dimension === 'money' &&
    !scale &&
    [...fits.keys()].some((fact) => scaleOf(fact) === 1 && fact.value === Math.round(digits * 100) && isOpen(fact))
  );
}

/** Whether an exact figure stands in a result just as the answer writes it, though no fact was read from it. */
function standsUnread(figure: Figure, { texts }: Ledger): boolean {
  const [numeral = ''] = /\d[\d,.]*\d/.exec(figure.text) ?? [];
  if (figure.date || figure.scale || numeral.length < 5) return false;
  return texts().some((text) => {
    const at = text.indexOf(numeral);
    return (
      at >= 0 &&
      !/[\w.,-]/.test(text.charAt(at - 1)) &&
      !/^[.,]?\d/.test(text.slice(at + numeral.length, at + numeral.length + 2))
    );
  });
}

/** Whether a bare run of digits is the number in an id, as in "certificate 4615129" for `certificate_4615129`. */
function isPartOfId({ text, unit, layers }: Figure, { texts }: Ledger): boolean {
  if (unit || !/^\d{5,}$/.test(text) || layers[0]?.words.some(({ text }) => text.endsWith('s'))) return false;
  const id = new RegExp(`[a-z][_#-]?${text}(?!\\d)`, 'i');
  return texts().some((result) => result.includes(text) && id.test(result));
}

/** Whether a short result has a date, or a length of time as the name of a step ("after month 18"), of which no fact was made. */
function isMentioned({ date, unit, digits }: Figure, { texts, facts }: Ledger): boolean {
  if (!date && unit?.dimension !== 'time') return false;
  const text = texts().join('\n');
  if (text.length > MAX_REREAD) return false;
  if (!date) return new RegExp(`\\b${unit?.name.slice(0, -1)} ${Math.round(digits)}\\b`, 'i').test(text);
  // A balance at the start of 1 July is that at the end of 30 June. A date field means its very day.
  const isEve = ({ month = 0, day }: Period): boolean =>
    day === 1 &&
    (date.day ?? 0) >= 30 &&
    month === (date.month ?? 0) + 1 &&
    !facts.some((it) => it.date?.month === month && it.date.day === day && !it.scope.prose);
  return readTimeMentions(text.replaceAll('\\n', ' ')).some(
    ({ period }) => period.day && calendarAgreement(date, isEve(period) ? { year: period.year } : period) >= 0,
  );
}

/** Whether the evidence has a figure that no fact holds: in an open unit, unread, or as a call's setting. */
export function isLeftOpen(figure: Figure, fits: ReadonlyMap<Fact, Fit>, ledger: Ledger): boolean {
  // An amount that was passed to a tool may be the agent's invention. A window or a limit only says what was asked.
  const isSetting =
    !figure.scale && (!figure.unit || figure.unit.dimension === 'time') && ledger.arguments.includes(figure.digits);
  return (
    isSetting ||
    isPartOfId(figure, ledger) ||
    (fits.size
      ? isInCents(figure, fits, ledger)
      : standsUnread(figure, ledger) || isMentioned(figure, ledger) || hasOpenReading(figure, ledger.facts))
  );
}

/**
 * Whether a figure that matches no fact could be one under a reading that the texts leave open: a unit that the answer
 * does not repeat, a kind that was only guessed from a field's name, an amount kept in cents, a time without its unit.
 */
function hasOpenReading(figure: Figure, facts: readonly Fact[]): boolean {
  const { unit, scale, date, precision } = figure;
  if (scale || date || facts.length > CROWD) return false;
  const size = Math.abs(figure.digits);
  const { low, high } = rangeOf(figure);
  const hasDigits = leadingDigitsTest({ low, high });
  return facts.some((fact) => {
    const [value, kind] = [Math.abs(fact.value), kindOf(fact)];
    if (fact.date) return false;
    if (!unit && precision < 0.5) return significantDigits(figure) > 2 && hasDigits(value);
    if (fact.unit) return false;
    const isPlainAmount = unit?.dimension !== 'money' || scaleOf(fact) === 1;
    if (value === size) return size > 12 && kind !== 'count' && isPlainAmount;
    if (unit?.dimension === 'money') return kind === 'money' && isPlainAmount && value === Math.round(size * 100);
    const converted = unit?.dimension === 'time' ? secondsOf(fact) / unit.size : 0;
    return converted === size || (size > 12 && unit?.name !== 'days' && converted >= low && converted <= high);
  });
}
