import { kindOf, leadingDigitsTest, rangeOf, scaleOf, significantDigits } from '../attribution/value-fit';
import type { Fact, Ledger } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { spaced } from '../language/terms';
import { unitNamed } from '../language/units';

/** Among more values than this, a short one turns up by chance. */
const CROWD = 200;
/** Endings of a field's name that may stand for a unit of time, or for something else. */
const SHORT_UNITS: Readonly<Record<string, string>> = { s: 'sec', min: 'min', h: 'hour', d: 'day', wk: 'week' };

/** The seconds in a value that has no unit, if it is a length of time. A term is most often kept in months. */
function secondsOf({ key, value }: Fact): number {
  const ending = spaced(key.text).toLowerCase().split(' ').at(-1) ?? '';
  return value * (unitNamed(Object.hasOwn(SHORT_UNITS, ending) ? (SHORT_UNITS[ending] ?? '') : 'month')?.size ?? 0);
}

/** Whether a figure is a value without a scale under one that a note elsewhere in the evidence declares. */
export function hasDeclaredScale(figure: Figure, lookalikes: Iterable<Fact>, ledger: Ledger): boolean {
  const { low, high } = rangeOf(figure);
  return [...lookalikes].some(
    (fact) =>
      scaleOf(fact) === 1 &&
      !fact.key.unit &&
      kindOf(fact) !== 'percent' &&
      kindOf(fact) !== 'count' &&
      ledger
        .declaredScales()
        .some((scale) => Math.abs(fact.value) * scale >= low && Math.abs(fact.value) * scale <= high),
  );
}

/**
 * Whether a figure that matches no fact could be one under a reading that the texts leave open: a unit that the answer
 * does not repeat, a kind that was only guessed from a field's name, an amount kept in cents, a time without its unit.
 */
export function hasOpenReading(figure: Figure, facts: readonly Fact[]): boolean {
  const { unit, scale, date, precision } = figure;
  if (scale || date || facts.length > CROWD) return false;
  const size = Math.abs(figure.digits);
  const { low, high } = rangeOf(figure);
  const hasDigits = leadingDigitsTest(figure);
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
