import { type StatedNumber, statedNumbers } from '../grounding/language/stated-values';
import type { Expectation } from '../model/golden-case';
import type { Assessment } from '../model/score';
import { compared, listed } from './assessments';
import { fieldsOf } from './tool-results';

type ExpectedFigures = NonNullable<Expectation['figures']>;
type ExpectedFigure = Exclude<ExpectedFigures[number], number>;
type Figure = Pick<StatedNumber, 'text' | 'value' | 'precision' | 'unit'>;

const FALL_BEFORE =
  /\b(?:down|fell|fallen|dropped|declined|decreased|shrank|lost|(?:loss|drop|decline|decrease|fall) (?:of|was))(?: by)?(?: about| roughly)?[\s*]+$/i;
const FALL_AFTER = /^[\s*]+(?:loss|drop|decline|decrease|lower|less|below)\b/i;
const DOLLARS = /^(?:USD|CAD|AUD|NZD|SGD|HKD|MXN)$/;
const FLOAT_NOISE = 4 * Number.EPSILON;

/** The figures of an answer. "Fell 5%" states both 5% and -5%. */
export function figuresOfAnswer(answer: string): Figure[] {
  return statedNumbers(answer).flatMap((figure) => {
    const { start, end, value } = figure;
    const isFall = FALL_BEFORE.test(answer.slice(Math.max(0, start - 40), start)) || FALL_AFTER.test(answer.slice(end));
    return isFall && value > 0 ? [figure, { ...figure, value: -value }] : [figure];
  });
}

/** The figures of a tool's result. Its numbers are exact, so none gets an allowance for rounding. */
export function figuresOfResult(result: unknown): Figure[] {
  const fields = fieldsOf(result);
  const currencies = new Set(fields.filter(({ key }) => /^currency/i.test(key)).map(({ value }) => String(value)));
  const units = currencies.size > 0 ? [...currencies, '%'] : ['%', undefined];
  return fields.flatMap(({ value }): Figure[] => {
    const text = String(value);
    if (typeof value !== 'number' && !/^-?\d+(?:\.\d+)?$/.test(text)) return figuresOfAnswer(text);
    return units.map((unit) => ({
      text: unit && unit !== '%' ? `${text} ${unit}` : text,
      value: Number(value),
      precision: 0,
      unit,
    }));
  });
}

/** Passes when every expected figure is among those stated. */
export function assessFigures(stated: readonly Figure[], figures: ExpectedFigures): Assessment {
  const missing = figures
    .map((figure) => (typeof figure === 'number' ? { value: figure } : figure))
    .filter((expected) => !stated.some((figure) => isSameUnit(figure, expected) && isNear(figure, expected)));
  if (missing.length === 0) return { outcome: 'pass' };
  const found = listed([...new Set(stated.map(({ text }) => text))], 'no figure');
  return compared(false, missing.map(describe).join(', '), found);
}

function isSameUnit({ text, unit }: Figure, expected: ExpectedFigure): boolean {
  const wanted = expected.unit?.toUpperCase();
  if (!wanted || wanted === unit) return true;
  // A table may name the currency once, in its heading; a percentage has to say that it is one.
  if (!unit) return wanted !== '%';
  const isBareDollar = text.includes('$') && !/[A-Z]\$|[A-Z]{3}/.test(text);
  return wanted === '$' ? DOLLARS.test(unit) : isBareDollar && DOLLARS.test(wanted);
}

function isNear({ value, precision }: Figure, expected: ExpectedFigure): boolean {
  const { tolerance, tolerancePercent } = expected;
  const size = Math.abs(expected.value);
  const hasTolerance = tolerance !== undefined || tolerancePercent !== undefined;
  const allowance = hasTolerance ? Math.max(tolerance ?? 0, (size * (tolerancePercent ?? 0)) / 100) : precision;
  // Zero says "none", which is no rounding of "a little".
  if (!hasTolerance && value === 0) return size === 0;
  return Math.abs(value - expected.value) <= allowance + Math.max(size, 1) * FLOAT_NOISE;
}

function describe({ value, unit, tolerance, tolerancePercent }: ExpectedFigure): string {
  return [String(value), unit, tolerance && `± ${tolerance}`, tolerancePercent && `± ${tolerancePercent}%`]
    .filter(Boolean)
    .join(' ');
}
