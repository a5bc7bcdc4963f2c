import { type Fact, metricOf, unitOf } from '../evidence/fact';
import { CHANGE, type Label } from '../evidence/label';
import { hintedScale } from '../evidence/scale-hints';
import type { Figure } from '../figures/figures';
import { leadingDigitsTest, rangeOf, SLACK, significantDigits } from '../figures/precision';
import { spaced } from '../language/terms';
import { BASIS_POINTS, PERCENT, speedIn, type Unit, unitAmong, unitNamed } from '../language/units';
import { remembered } from '../remembered';
import { symbolsFit } from './fact-symbols';

export { isChange } from './fact-symbols';

/** How a fact's value relates to a figure: the same, or the same digits under the wrong symbol. */
export type Fit = 'same' | 'scale' | 'currency' | 'unit' | 'direction' | 'year' | 'span';

const MAX_PERCENT = 300;
/** Shares that are hardly ever a percent or two, so that a small value is a fraction. */
const LARGE_SHARE =
  /^(?!.*(?:change|delta|growth|diff|pts|points)).*(?:adoption|activation|attain|probability|confidence|retention|utili[sz]ation|occupancy|win.?rate)/i;
const BOUNDS = {
  about: undefined,
  over: /\b(?:above|over|exceed\w*|threshold)(?: [$€£]?\d|$| [a-z]+ (?:pct|usd)$| pct$| usd$)/i,
  under: /\b(?:below|under|within) [$€£]?\d/i,
};
const SLIPS = [0.01, 0.1, 10, 100];
const THOUSANDS = [1e-9, 1e-6, 1e-3, 1, 1e3, 1e6, 1e9];

/** `prices: { basic }` and `seats: { basic }` differ in kind; a list called `orders` says nothing of its fields. */
function sectionSuggests({ scope }: Fact): Label['suggests'] {
  return scope.path.endsWith(']') || scope.names.length ? undefined : scope.sections.at(-1)?.suggests;
}

/** What kind of number a fact is, by its unit or else by its words. */
export function kindOf(fact: Fact): Unit['dimension'] | 'count' | undefined {
  const { key, scope, value } = fact;
  const suggests =
    key.suggests ??
    scope.subjects[0]?.suggests ??
    (scope.sections.length && !scope.prose ? sectionSuggests(fact) : undefined);
  const unit = fact.unit ?? ((suggests && suggests !== 'plural') || scope.unit === PERCENT ? unitOf(fact) : undefined);
  if (unit) return unit.dimension;
  // A plural may be a count ("clicks") or a kind of spending ("groceries").
  if (suggests === 'plural') return scope.unit || scope.scale || !Number.isInteger(value) ? undefined : 'count';
  // A rate in the hundreds is a price.
  return suggests === 'rate'
    ? Math.abs(value) > MAX_PERCENT || key.terms.includes(CHANGE)
      ? undefined
      : 'percent'
    : suggests;
}

/** The factor that a fact's own scale, or else its table's, puts on its value. */
export function scaleOf(fact: Fact): number {
  const isShare = fact.key.suggests === 'rate' && Math.abs(fact.value) < 2 && !fact.scope.subjects.length;
  const applies = !fact.scope.prose && (fact.unit ? fact.unit.dimension === 'money' : !isShare);
  return fact.scale ?? (applies ? fact.scope.scale : undefined) ?? 1;
}

/** Whether a fact may stand under a scale that was not read with it, as one in a footnote is. */
export function mayLackScale({ unit }: Figure, fact: Fact): boolean {
  const kind = kindOf(fact);
  return (
    (scaleOf(fact) === 1 || (!fact.scale && !unit)) &&
    (!fact.key.unit || hintedScale(fact.key.text) !== undefined) &&
    kind !== 'percent' &&
    (kind !== 'count' || unit?.dimension === 'money')
  );
}

/** The factors that turn a fact's value into a faithful percentage. */
function percentFactors(fact: Fact, unit: Unit): number[] {
  const size = Math.abs(fact.value);
  const own = unitOf(fact);
  if (own?.dimension === 'percent') {
    // A key that ends in "pct" holds a fraction often enough.
    return own === PERCENT && size <= 1 && fact.key.unit === own
      ? [1 / unit.size, 100 / unit.size]
      : [own.size / unit.size];
  }
  const fraction =
    (size < 1 && (/ratio|fraction/i.test(fact.key.text) || size !== Number(size.toFixed(2)))) ||
    (size < 2 && !fact.scope.prose && LARGE_SHARE.test(fact.key.text));
  return (fraction ? [100] : size <= 10 ? [1, 100] : [1]).map((factor) => factor / unit.size);
}

/** The scale that a fact's key or the title of its row hints at. */
function hintedScaleOf({ key, scope }: Fact): number | undefined {
  const title = scope.subjects[0] ?? (key.terms.length ? undefined : scope.sections.at(-1));
  return hintedScale(key.text) ?? (title && hintedScale(title.text));
}

/** The factors that turn a fact's value into the figure's unit without changing what it says. */
function faithfulFactors(figure: Figure, fact: Fact): number[] {
  const { unit, scale = 1, impliedScale } = figure;
  const own = fact.unit ?? (fact.scope.unit?.dimension === 'money' ? undefined : unitOf(fact));
  if (unit?.dimension === 'percent') return own && own.dimension !== 'percent' ? [] : percentFactors(fact, unit);
  if (unit && own && unit.dimension !== own.dimension) return [];
  if (unit && own && unit.dimension !== 'money') {
    const factor = (own.size / unit.size) * (fact.scale ?? 1);
    return unit.dimension === 'data' ? [factor, 1024 ** (Math.log10(factor) / 3)] : [factor];
  }
  const { scaleUnknown, prose } = fact.scope;
  // A table in thousands does not round its millions to thousands again.
  const isWhole = fact.value > 1e6 && fact.value % 1000 === 0 && fact.value % 25_000 !== 0;
  const factors =
    scaleUnknown && !isWhole && !fact.scale && (prose || !fact.scope.scale) ? [1, 1e3, 1e6] : [scaleOf(fact)];
  const perUnit = (): boolean =>
    (!Number.isInteger(fact.value * 10) &&
      (scaleOf(fact) === 1e3 || (fact.scope.subjects.length > 0 && Math.abs(fact.value) < 100))) ||
    metricOf(fact).some(({ text }) =>
      /per[ _A-Z]|price|\beps\b|average/.test(text.replace(/Per|Price|EPS/, (it) => it.toLowerCase())),
    );
  if (!figure.scale && (!unit || (perUnit() && !fact.scale) || unit.dimension !== 'money')) factors.push(1);
  // A plural column may count things, which the scale of the amounts beside it does not reach.
  const mayCount = fact.key.suggests === 'plural' && !fact.unit && !fact.scale && Number.isInteger(fact.value);
  if (!unit && mayCount) factors.push(1);
  // The `m` of `commit_m` may be metres or months, so the value passes with and without that scale.
  const hinted = (fact.scale ?? 1) === 1 && !prose && (unit || !own) ? hintedScaleOf(fact) : undefined;
  if (hinted) factors.push(hinted);
  if (prose && !fact.scale && fact.scope.scale) factors.push(fact.scope.scale);
  // Reports give amounts per share in cents or pence, whatever the scale of the table.
  if (scale === 0.01 && (fact.scope.prose || fact.scope.subjects.length)) factors.push(0.01);
  if (impliedScale && scale !== 1 && (!unit || perUnit()) && (perUnit() || kindOf(fact) !== 'money'))
    factors.push(scale);
  return factors;
}

const wordsOf = remembered(
  (text) =>
    spaced(text.slice(0, 80))
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [],
);

/** A fact without a unit, with the one that its name hints at for a figure in such units. */
function withHintedUnit(fact: Fact, { dimension, name }: Unit): Fact {
  // `kt` is read as kilotonnes, and is short for knots too.
  if (name === 'kilotonnes' && fact.unit?.name === 'knots') return { ...fact, unit: unitNamed(name) };
  // A unit written on the value outranks that of the key.
  const hasOwnUnit = fact.scope.prose || fact.unit !== fact.key.unit;
  const speed = dimension === 'speed' && !hasOwnUnit ? speedIn(wordsOf(fact.key.text).join(' ')) : undefined;
  if (speed) return { ...fact, unit: speed };
  if (fact.unit || fact.scope.prose || (dimension === 'time' && fact.key.period.window)) return fact;
  const section = fact.scope.sections.at(-1)?.text;
  // A list called `weeks` is not measured in them.
  const mayBeUnit = section && !/ |^(?:day|week|month|year)s$/i.test(section);
  const unit =
    unitAmong(wordsOf(fact.key.text), dimension) ?? (mayBeUnit ? unitAmong(wordsOf(section), dimension) : undefined);
  return unit ? { ...fact, unit } : fact;
}

/** A test of how each fact's value relates to a figure; `undefined` for a value that has nothing to do with it. */
export function fitTo(figure: Figure): (fact: Fact) => Fit | undefined {
  const { date } = figure;
  if (date) {
    return (fact) => {
      if (!fact.date || fact.value !== figure.digits) return undefined;
      return date.year && fact.date.year && date.year !== fact.date.year ? 'year' : 'same';
    };
  }
  const loosely = fitWithin(figure);
  const bound = figure.hedge && BOUNDS[figure.hedge];
  if (!bound || figure.close) return loosely;
  // "Above 10%" does not restate a rule that says "above 15%".
  const strictly = fitWithin({ ...figure, hedge: undefined });
  return (fact) => {
    const fit = loosely(fact);
    return fit && bound.test(spaced(fact.key.text)) ? strictly(fact) : fit;
  };
}

function fitWithin(figure: Figure): (fact: Fact) => Fit | undefined {
  const { unit, scale = 1, alternative, precision } = figure;
  const { low, high } = rangeOf(figure);
  const written = Math.abs(figure.digits);
  const holds = (size: number): boolean =>
    (size >= low && size <= high) || size === (alternative ?? Number.NaN) * scale;
  const converts = unit && unit.dimension !== 'money' && unit.dimension !== 'percent';
  const near = leadingDigitsTest({ low, high });
  // A zero too many or too few shows only in an amount that is long enough not to match by chance.
  const maySlip = written * scale >= 1000 && (significantDigits(figure) > 1 || unit?.dimension === 'money');
  return (given) => {
    const fact = converts ? withHintedUnit(given, unit) : given;
    const size = Math.abs(fact.value);
    if (fact.date || !(near(size) || (converts && fact.unit))) return undefined;
    const degrees =
      unit?.dimension === 'temperature' && fact.unit?.dimension === unit.dimension && fact.unit !== unit && fact.unit;
    if (degrees)
      return holds(Math.abs(((fact.value - (degrees.zero ?? 0)) * degrees.size) / unit.size + (unit.zero ?? 0)))
        ? 'same'
        : holds(size)
          ? 'unit'
          : undefined;
    // A whole count is not a rounding of a fraction.
    const isCount = !unit || (figure.spelled && !fact.unit);
    const exact = isCount && !figure.scale && !figure.hedge && precision === 0.5 && written < 10;
    if (faithfulFactors(figure, fact).some((factor) => (exact ? size * factor === written : holds(size * factor)))) {
      return symbolsFit(figure, fact);
    }
    const sameDigits = size > 0 && Math.abs(size - written) <= precision * SLACK;
    const own = unitOf(fact);
    const otherUnit = unit && own && (unit.dimension !== own.dimension || unit.size !== own.size);
    if (otherUnit) {
      // 1,640 GB told as "1.64 PB" has the digits of a right conversion.
      const isConverted =
        converts && unit.dimension === own.dimension && written !== Math.round(written) && holds(size / 1000);
      return sameDigits || isConverted || (own === BASIS_POINTS && size === written * 10) ? 'unit' : undefined;
    }
    if (unit?.dimension === 'percent')
      return sameDigits || [1000, ...SLIPS].some((by) => Math.abs(size * by - written) < 1e-9) ? 'scale' : undefined;
    const shifted =
      size > 0 &&
      ((unit && unit.dimension !== 'time' && (own || unit.dimension === 'money')) || scale > 1 || written >= 1000) &&
      THOUSANDS.some((by) => holds(size * by) || holds(size * by * scaleOf(fact)));
    const otherScale = sameDigits && ((scale > 1 && scaleOf(fact) > 1) || (scale < 1 && precision < 0.5));
    const centsAsWhole = unit?.dimension === 'money' && written >= 10 && Math.abs(size * 100 - written) < 1e-6;
    const slipped = maySlip && SLIPS.some((by) => Math.abs(size * scaleOf(fact) * by - written * scale) < 1e-6);
    return shifted || otherScale || centsAsWhole || slipped ? 'scale' : undefined;
  };
}
