import type { Operation } from '../../model/vocabulary';
import type { Description } from '../attribution/description';
import { rangeOf } from '../attribution/value-fit';
import { type Fact, metricOf, unitOf } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { termsIn } from '../language/terms';
import { SECONDS_A_DAY } from '../language/units';
import { type Derivation, fromMany, fromOne, fromTwo, type Operand, shareOf } from './derivations';
import { operandOf } from './operands';

/** The numbers that a calculation may have used. */
export interface Material {
  /** What the answer or the question states, nearest to the figure first. */
  readonly stated: readonly Operand[];
  /** Those of them that stand in its sentence, list or table, and are of its kind. */
  readonly listed: readonly Operand[];
  /** The facts that the figure's words describe best. */
  readonly relevant: readonly Fact[];
  readonly facts: readonly Fact[];
  readonly allows?: (derivation: Derivation) => boolean;
}

const CUES: Readonly<Record<Operation, RegExp>> = {
  sum: /total|combined|together|\bsum|in all|across|overall|cumulative|aggregate|brings|giving|add(?:s|ed)? up|-wide|merged|between them|\bplus\b|\+|collectively|\bboth\b/,
  difference:
    /differen|\bgap|\bmore\b|\bless\b|fewer|short|ahead|behind|\bleav|left|remain|above|below|exceed|\bby\b|sav(?:e|ing)|extra|additional|refund|chang|delay|overrun|still have|\bnet\b|away|apart|available|until|\bto go/,
  product: /total|times|×|\bx\b|each|\bper\b|weighted|would|comes to/,
  ratio:
    /% of|percent of|share|ratio|\brate\b|margin|\bper\b|\beach\b|averag|apiece|coverage|times|accounts? for|makes? up|represent|conver/,
  growth: /grow|discount|% off|grew|chang|[ymq]o[ymq]|-over-/,
  average: /averag|\bmean\b|\bavg|\bper\b|\ba (?:month|quarter)|typical/,
  annualisation: /annual|run[- ]rate|\barr\b|(?:a|per|full)[- ]year|yearly|pace|\bacv\b/,
};
/** How far off, as a logarithm, a figure can be and still count as a slip in a calculation. */
const NEAR_MISS = 0.4;
const PHYSICAL = new Set(['temperature', 'length', 'mass', 'volume', 'power']);
const MAX_OPERANDS = 12;
const MAX_SERIES = 8;
const MAX_SUBSET_SERIES = 8;
const MAX_COINCIDENCES = 1;
/** The rounds that are tried only when the sentence has a word for some operation. */
const FAR_FETCHED = new Set(['subset', 'distant unrelated pair']);
const MAX_EXACT = 6;

/** The operations that a figure's sentence has a word for. */
export function cuedOperations(figure: Figure, sentence: string): Set<Operation> {
  const words = `${sentence} ${figure.layers[1]?.words.map(({ text }) => text).join(' ')}`.toLowerCase();
  const cued = (Object.keys(CUES) as Operation[]).filter((operation) => CUES[operation].test(words));
  return new Set(figure.change ? [...cued, 'difference', 'growth'] : cued);
}

const metricKeys = new WeakMap<Fact, string>();

function metricKey(fact: Fact): string {
  const key = metricKeys.get(fact) ?? `${fact.scope.tool}|${termsIn(metricOf(fact))}`;
  metricKeys.set(fact, key);
  return key;
}

function related({ fact: a }: Operand, { fact: b }: Operand): boolean {
  return (
    !a ||
    !b ||
    a.scope === b.scope ||
    (a.scope.prose === true && a.scope.parent === b.scope.parent) ||
    metricKey(a) === metricKey(b) ||
    (a.key === b.key && a.scope.tool === b.scope.tool)
  );
}

function* pairs(operands: readonly Operand[], wanted: (a: Operand, b: Operand) => boolean): Generator<Derivation> {
  for (const [index, b] of operands.entries()) {
    for (const a of operands.slice(0, index)) {
      if (!wanted(a, b)) continue;
      yield* fromTwo(a, b, true);
      yield* fromTwo(b, a, false);
    }
  }
}

/** The columns and rows that some operands stand in. */
function seriesAround(operands: readonly Operand[], facts: readonly Fact[]): Operand[][] {
  const series: Fact[][] = [];
  for (const { fact } of operands) {
    if (!fact || fact.date || series.length >= MAX_SERIES) continue;
    if (fact.scope.prose) {
      const alike = (other: Fact): boolean =>
        other.scope.parent === fact.scope.parent && other.unit === fact.unit && metricKey(other) === metricKey(fact);
      if (!series.some((known) => known.includes(fact))) series.push(facts.filter(alike));
      continue;
    }
    if (!series.some((known) => known[0]?.key === fact.key && known.includes(fact))) {
      const sameSubject = (other: Fact): boolean => other.scope.subjects[0] === fact.scope.subjects[0];
      const column = facts.filter((other) => other.key === fact.key && other.scope.tool === fact.scope.tool);
      const own = column.filter(sameSubject);
      series.push(own.length > 1 ? own : column);
    }
    if (fact.scope.subjects.length && !series.some((known) => known[1]?.scope === fact.scope)) {
      series.push(
        facts.filter((other) => other.scope === fact.scope && other.key.terms.join() === fact.key.terms.join()),
      );
    }
  }
  return series.filter(({ length }) => length > 1).map((members) => members.map(operandOf));
}

function* wholes(
  series: readonly Operand[][],
  stated: readonly Operand[],
  { ownersOf, rankOf }: Description,
): Generator<Derivation> {
  for (const members of series) {
    yield* fromMany(members);
    const shown = members.filter(({ fact }) => stated.some((operand) => operand.fact === fact));
    const named = members.filter(
      ({ fact }) =>
        fact && ownersOf(fact.scope).some(({ terms }) => terms.length && terms.every((term) => rankOf(term) > 8)),
    );
    for (const part of [shown, named]) {
      if (part.length > 1 && part.length < members.length) yield* fromMany(part);
      if (part.length && part.length < members.length) yield shareOf(part, members);
    }
    for (const member of shown.length > 1 ? shown : []) yield shareOf([member], members);
  }
}

function* subsets(series: readonly Operand[][]): Generator<Derivation> {
  for (const members of series.filter(({ length }) => length <= MAX_SUBSET_SERIES)) {
    for (let mask = 3; mask < 2 ** members.length - 1; mask++) {
      const part = members.filter((_, index) => mask & (1 << index));
      if (part.length > 1) yield* fromMany(part);
    }
  }
}

function* singles(operands: readonly Operand[]): Generator<Derivation> {
  for (const operand of operands) yield* fromOne(operand);
}

/** The value of a derivation in a figure's unit, under each scale that it may have. */
function valuesFor({ unit, change }: Figure, { value, kind, operands, operation }: Derivation): number[] {
  const size = Math.abs(value);
  const dimension = unit?.dimension;
  if (kind === 'time') return dimension === 'time' ? [size / (unit?.size ?? SECONDS_A_DAY)] : [];
  const areTimes = (): boolean => operands.every(({ fact }) => !fact || unitOf(fact)?.dimension === 'time');
  if (dimension === 'time' && operation !== 'ratio' && !areTimes()) return [];
  // A length or a temperature comes from its like.
  if (
    dimension &&
    PHYSICAL.has(dimension) &&
    (operation === 'annualisation' || kind === 'money' || kind === 'multiple')
  )
    return [];
  if (dimension === 'percent')
    return kind === 'percent' && (operation !== 'growth' || unit?.name === '%' || change)
      ? [size / (unit?.size ?? 1)]
      : [];
  if (kind === 'percent' && (unit || operation !== 'difference')) return [];
  if (
    dimension === 'multiple'
      ? kind !== 'multiple'
      : dimension === 'money'
        ? kind === 'count' || kind === 'multiple'
        : false
  )
    return [];
  return operands[0]?.fact?.scope.scaleUnknown ? [size, size * 1e3, size * 1e6] : [size];
}

/** The calculations to try, in rounds from the simplest and nearest to the most far-fetched. */
function roundsFor(
  description: Description,
  { stated, listed, relevant, facts }: Material,
): Record<string, () => Generator<Derivation>> {
  const shown = stated.slice(0, MAX_OPERANDS);
  const unshown = relevant.filter((fact) => !shown.some((operand) => operand.fact === fact)).map(operandOf);
  const near = [...unshown.slice(0, 4), ...shown];
  const all = [...near, ...unshown.slice(4)];
  const series = seriesAround([...unshown.slice(0, 2), ...shown, ...unshown.slice(2)], facts);
  const isNear = (a: Operand, b: Operand): boolean => near.includes(a) && near.includes(b);
  const ofItsKind = shown.filter(({ kind }) => kind === description.figure.unit?.dimension);
  return {
    list: () => (listed.length > 2 ? fromMany(listed) : singles([])),
    pair: () => pairs(near, related),
    series: () => wholes(series, shown, description),
    single: () => singles(near),
    'unrelated pair': () => pairs(near, (a, b) => !related(a, b)),
    'distant pair': () => pairs(all, (a, b) => !isNear(a, b) && related(a, b)),
    subset: () => subsets([...series, ofItsKind.slice(0, MAX_SUBSET_SERIES)]),
    'distant unrelated pair': () => pairs(all, (a, b) => !isNear(a, b) && !related(a, b)),
  };
}

/** A calculation that gives a figure. */
export interface Reckoning {
  readonly derivation: Derivation;
  /** Its operation has a word in the sentence. */
  readonly cued: boolean;
  /** The round of the search that found it. */
  readonly round: string;
  /** How many coincidences the search could be expected to find up to here. */
  readonly coincidences: number;
}

/** The calculations that give a figure, and else the one that the sentence has a word for and that comes closest. */
export interface Reckonings {
  readonly exact: readonly Reckoning[];
  readonly nearest?: Derivation;
}

/**
 * Searches for the calculation behind a figure. Enough arithmetic reaches any number, so the search counts the
 * candidates of about the figure's size, and stops once a coincidence would be no surprise.
 */
export function reckon(description: Description, cues: ReadonlySet<Operation>, material: Material): Reckonings {
  const { figure } = description;
  const { low, high } = rangeOf(figure);
  // Values within a factor of three either way spread over 2.2 units of logarithm.
  const width = low > 0 ? Math.log(high / low) / 2.2 : 1;
  const exact: Reckoning[] = [];
  let nearest: Derivation | undefined;
  let [coincidences, leastError] = [0, NEAR_MISS];
  for (const [round, derivations] of Object.entries(roundsFor(description, material))) {
    if (!cues.size && FAR_FETCHED.has(round)) break;
    for (const derivation of derivations()) {
      const cued = cues.has(derivation.operation);
      for (const value of valuesFor(figure, derivation)) {
        if (value > low / 3 && value < high * 3) coincidences += cued ? width : width / 2;
        if (value >= low && value <= high) exact.push({ derivation, cued, round, coincidences });
        if (coincidences > MAX_COINCIDENCES || exact.length >= MAX_EXACT) return { exact, nearest };
        const error = Math.abs(Math.log(value / high));
        if (cued && error < leastError && (round === 'pair' || round === 'series'))
          [nearest, leastError] = [derivation, error];
      }
    }
    const isSettled = ({ cued, derivation }: Reckoning): boolean =>
      (cued || coincidences < 0.02) && material.allows?.(derivation) !== false;
    if (exact.some(isSettled)) break;
  }
  return { exact, nearest };
}
