import type { Figure } from './figures';

/** The magnitudes that a figure can stand for, with its scale applied. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

/** Up to this, a bare number is a small count. */
export const MAX_SMALL_COUNT = 12;
/** Room for the errors of floating point. */
export const SLACK = 1 + 1e-9;

/** How many digits of a figure carry information. */
export function significantDigits({ digits, precision, date }: Figure): number {
  if (date) return 3;
  let written = Math.round(Math.abs(digits) / (precision * 2));
  if (precision >= 0.5) while (written && written % 10 === 0) written /= 10;
  return written ? Math.floor(Math.log10(written)) + 1 : Number(precision < 0.5);
}

/** Whether a figure is a bare small number, which more often counts things in view than reports a value. */
export function isSmallCount({ unit, scale, digits, precision, spelled, sign }: Figure): boolean {
  return (
    !scale &&
    !sign &&
    precision === 0.5 &&
    (unit ? spelled === true && unit.dimension === 'time' : spelled === true || Math.abs(digits) <= MAX_SMALL_COUNT)
  );
}

/** What a figure can be a rounding of. Trailing zeros and hedges such as "about" or "over" widen it. */
export function rangeOf(figure: Figure): Range {
  const { digits, precision, hedge, close, scale = 1 } = figure;
  const size = Math.abs(digits);
  const zeros = precision < 0.5 || !size ? precision : 10 ** (String(size).length - significantDigits(figure)) / 2;
  const rounded = size * scale >= 1000 ? Math.min(zeros, size * 0.02) : 0;
  const slack = Math.max(precision, hedge ? Math.max(Math.min(zeros, size * 0.1), size * 0.01) : rounded);
  const bound = Math.max(slack, Math.min(zeros * 2, size * (close ? 0.12 : 0.5)), size * 0.03);
  const below = hedge === 'over' ? precision : hedge === 'under' ? bound : slack;
  const above = hedge === 'over' ? bound : hedge === 'under' ? precision : slack;
  return { low: ((size - below) * scale) / SLACK, high: (size + above) * scale * SLACK };
}

/** A cheap test of whether a number has the leading digits of a range under some power of ten. Most have not. */
export function leadingDigitsTest({ low, high }: Range): (size: number) => boolean {
  const lowest = Math.log10(low);
  const spread = Math.log10(high / low);
  return (size) => {
    const offset = Math.log10(size) - lowest;
    return !(low > 0) || offset - Math.floor(offset) <= spread;
  };
}
