import type { Operation } from '../../model/vocabulary';
import type { Description } from '../attribution/description';
import { unitOf } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { rangeOf } from '../figures/precision';
import { PERCENTAGE_POINTS } from '../language/units';
import { type Material, roundsOf } from './derivation-rounds';
import type { Derivation, Offer, Operand } from './derivations';

const CUES: Readonly<Record<Operation, RegExp>> = {
  sum: /total|combined|together|\bsum|in all|across|overall|cumulative|aggregate|brings|giving|add(?:s|ed)? up|-wide|merged|between them|\bplus\b|\+|collectively|make up|account for|\bboth\b/,
  difference:
    /differen|\bgap|\bmore\b|\bless\b|fewer|short|ahead|behind|\bleav|left|remain|above|below|exceed|\bby\b|sav(?:e|ing)|extra|additional|refund|chang|delay|overrun|still have|\bnet\b|away|apart|available|until|\bto go|\blater|too (?:many|few|much)|\bshy\b|\b(?:slip|drop|gain|loss) of|from now|\banother|\bneed|trail|beyond|spare|\bstill\b/,
  product: /total|times|×|\bx\b|each|\bper\b|weighted|would|comes to|worth|yield/,
  ratio:
    /% of|percent of|share|ratio|\brate\b|margin|\bper\b|\beach\b|averag|apiece|coverage|times|accounts? for|makes? up|represent|conver/,
  growth:
    /grow|discount|% off|grew|chang|[ymq]o[ymq]|-over-|% (?:below|above|less|more|fewer|higher|lower|cheaper)|lift/,
  average: /averag|\bmean\b|\bavg|\bper\b|\ba (?:month|quarter)|typical|midpoint/,
  annualisation: /annual|run[- ]rate|\barr\b|(?:a|per|full)[- ]year|yearly|pace|\bacv\b/,
};
/** How far off, as a logarithm, a figure can be and still count as a slip in a calculation. */
const NEAR_MISS = 0.4;
const PHYSICAL = new Set(['temperature', 'speed', 'length', 'mass', 'volume', 'power']);
const MAX_COINCIDENCES = 1;
const MAX_EXACT = 6;
/** The rounds whose closest result may be what a slip was aiming at. */
const PLAIN_ROUNDS = new Set(['sentence', 'twin', 'pair', 'series']);
const OPEN_SCALES = [1, 1e3, 1e6];
const NO_SCALE = [1];

/** The operations that a figure's sentence has a word for. */
export function cuedOperations(figure: Figure, sentence: string): Set<Operation> {
  const words = `${sentence} ${figure.layers[1]?.words.map(({ text }) => text).join(' ')}`.toLowerCase();
  const cued = (Object.keys(CUES) as Operation[]).filter((operation) => CUES[operation].test(words));
  return new Set(figure.change ? [...cued, 'difference', 'growth'] : cued);
}

/** Whether a figure is a number of points, which a move in a score is as well as one in a percentage. */
export function isInPoints({ unit, layers }: Figure): boolean {
  return unit ? unit === PERCENTAGE_POINTS : /^(?:points?|pts)$/.test(layers[0]?.words[0]?.text ?? '');
}

const isTime = ({ fact }: Operand): boolean => !fact || unitOf(fact)?.dimension === 'time';

/** The size of a figure's unit in the terms of a result; 0 when such a result cannot be told in that unit. */
function unitSize(figure: Figure, operation: Operation, kind: Operand['kind'], operands: readonly Operand[]): number {
  const { unit, change, layers } = figure;
  const dimension = unit?.dimension;
  if (kind === 'time') return unit?.dimension === 'time' ? unit.size : 0;
  if (unit?.dimension === 'percent') {
    const isMove = operation === 'difference' && unit === PERCENTAGE_POINTS && kind !== 'money';
    return isMove || (kind === 'percent' && (operation !== 'growth' || unit.name === '%' || change)) ? unit.size : 0;
  }
  if (kind === 'percent')
    return Number(!unit && operation === 'difference' && (!layers[0]?.words.length || isInPoints(figure)));
  if (dimension === 'time') return Number(operation === 'ratio' || operands.some(isTime));
  if (dimension === 'multiple') return Number(kind === 'multiple');
  if (dimension === 'money') return Number(kind !== 'count' && kind !== 'multiple');
  // A length or a temperature comes from its like.
  const isUnlike = operation === 'annualisation' || kind === 'money' || kind === 'multiple';
  return Number(!(dimension && PHYSICAL.has(dimension) && isUnlike));
}

/** A calculation that gives a figure. */
export interface Reckoning {
  readonly derivation: Derivation;
  /** Its operation has a word in the sentence. */
  readonly cued: boolean;
  /** It gives the figure only if its last zeros are rounding. */
  readonly loose: boolean;
  /** The round of the search that found it. */
  readonly round: string;
  /** How many coincidences the search could be expected to find up to here. */
  readonly coincidences: number;
}

/** The calculations that give a figure, and else the one that the sentence has a word for and that comes closest. */
export interface Reckonings {
  readonly exact: readonly Reckoning[];
  readonly nearest?: Derivation;
  /** All that come near enough to be what a slip was aiming at, closest first. */
  readonly misses: readonly Derivation[];
}

/** How far a search goes: the round that it stops before, and the calculations that settle it. */
export interface Bounds {
  readonly cues: ReadonlySet<Operation>;
  readonly stopAt?: string;
  readonly allows?: (derivation: Derivation) => boolean;
  /** The figure's words ask for another calculation, so the search goes on. */
  readonly isDoubted: (derivation: Derivation) => boolean;
}

/**
 * Searches for the calculation behind a figure. Enough arithmetic reaches any number, so the search counts the
 * candidates of about the figure's size, and stops once a coincidence would be no surprise.
 */
export function reckon(
  description: Description,
  material: Material,
  { cues, stopAt, allows, isDoubted }: Bounds,
): Reckonings {
  const { figure } = description;
  const { low, high } = rangeOf(figure);
  // Values within a factor of three either way spread over 2.2 units of logarithm.
  const width = low > 0 ? Math.log(high / low) / 2.2 : 1;
  const written = Math.abs(figure.digits) * (figure.scale ?? 1);
  const slack = figure.hedge ? high : figure.precision * (figure.scale ?? 1) * 1.001;
  const exact: Reckoning[] = [];
  const near: { derivation: Derivation; error: number }[] = [];
  let [round, coincidences] = ['', 0];
  const isSpent = (): boolean => coincidences > MAX_COINCIDENCES || exact.length >= MAX_EXACT;
  const offer: Offer = (operation, formula, value, kind, operands) => {
    const size = Math.abs(value) / unitSize(figure, operation, kind, operands);
    const isOpen = kind !== 'percent' && kind !== 'time' && operands[0]?.fact?.scope.scaleUnknown;
    for (const scale of isOpen ? OPEN_SCALES : NO_SCALE) {
      const told = size * scale;
      if (!(told > low / 3 && told < high * 3) || isSpent()) continue;
      const cued = cues.has(operation);
      // An average without a word for it is a coincidence, unless the contract expects one.
      if (operation === 'average' && !cued && !figure.per && !allows?.({ operation, formula, value, kind, operands }))
        return;
      coincidences += cued ? width : width / 2;
      const error = Math.abs(Math.log(told / high));
      const isExact = told >= low && told <= high;
      const isNear = cued && error < NEAR_MISS && PLAIN_ROUNDS.has(round);
      if ((!isExact && !isNear) || operands.some((it) => !Number.isFinite(it.value))) continue;
      const derivation = { operation, formula, value, kind, operands };
      if (isExact) exact.push({ derivation, cued, round, coincidences, loose: Math.abs(told - written) > slack });
      if (isNear) near.push({ derivation, error });
    }
  };
  const isSettled = ({ cued, derivation, loose }: Reckoning): boolean =>
    !loose && (cued || coincidences < 0.02) && allows?.(derivation) !== false && !isDoubted(derivation);
  for (round of roundsOf(description, material, offer))
    if (round === stopAt || isSpent() || exact.some(isSettled)) break;
  const misses = near.sort((a, b) => a.error - b.error).map(({ derivation }) => derivation);
  return { exact, nearest: misses[0], misses };
}
