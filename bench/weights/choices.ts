import { type Clue, chancesOf, type Weights } from '../../src/grounding/points';

/** One of the readings of a figure, and whether the labels make it a true one. */
export interface Option {
  readonly clues: readonly Clue[];
  readonly right: boolean;
}

/** How a fit proceeds. */
export interface Schedule {
  readonly rounds: number;
  /** How hard every weight is pulled towards zero. */
  readonly shrinkage: number;
}

interface Packed {
  readonly clues: Int32Array;
  readonly amounts: Float32Array;
  /** Where each option's clues end. */
  readonly ends: Int32Array;
  readonly right: readonly boolean[];
  readonly fold: number;
  /** How many times it counts. */
  readonly weight: number;
}

const BATCH = 64;
const STEP = 0.03;
/** A weight smaller than this is left out. */
const LEAST = 0.05;

/** Labelled choices among readings, from which the clues' points are fitted by conditional logistic regression. */
export class Choices {
  private readonly ids = new Map<string, Map<string, number>>();
  private readonly packed: Packed[] = [];
  private size = 0;

  get length(): number {
    return this.packed.length;
  }

  /** Keeps a choice that has both a right and a wrong option. */
  add(options: readonly Option[], { fold, weight }: Pick<Packed, 'fold' | 'weight'>): void {
    const right = options.map((option) => option.right);
    if (!right.includes(true) || !right.includes(false)) return;
    const ends = new Int32Array(options.length);
    const clues: Clue[] = [];
    for (const [at, option] of options.entries()) ends[at] = clues.push(...option.clues);
    const amounts = Float32Array.from(clues.map(({ amount }) => amount));
    this.packed.push({
      clues: Int32Array.from(clues.map((clue) => this.idOf(clue))),
      amounts,
      ends,
      right,
      fold,
      weight,
    });
  }

  /** The points under which the right options are likeliest, found by Adam (Kingma and Ba, 2015) in a fixed order. */
  fit({ rounds, shrinkage }: Schedule, leftOut?: number): Weights {
    const choices = this.packed.filter(({ fold }) => fold !== leftOut);
    const [weights, slope, mean, variance] = [0, 1, 2, 3].map(() => new Float64Array(this.size)) as [
      Float64Array,
      Float64Array,
      Float64Array,
      Float64Array,
    ];
    const batches = Math.ceil(choices.length / BATCH);
    for (let step = 0; step < rounds * batches; step++) {
      slope.fill(0);
      for (let at = step % batches; at < choices.length; at += batches) addSlope(choices[at] as Packed, weights, slope);
      const pace = STEP * (1 - step / (rounds * batches));
      const bias = 1 - 0.999 ** (step + 1);
      for (let id = 0; id < weights.length; id++) {
        const weight = weights[id] ?? 0;
        const gradient = (slope[id] ?? 0) + (shrinkage * weight) / batches;
        const m = 0.9 * (mean[id] ?? 0) + 0.1 * gradient;
        const v = 0.999 * (variance[id] ?? 0) + 0.001 * gradient * gradient;
        mean[id] = m;
        variance[id] = v;
        weights[id] = weight - (pace * m) / (Math.sqrt(v / bias) + 1e-3);
      }
    }
    const sorted = <Value>(map: Map<string, Value>): [string, Value][] => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
    const topics = sorted(this.ids).map(([topic, names]) => {
      const points = sorted(names).map(([name, id]) => [name, Number((weights[id] ?? 0).toFixed(2))] as const);
      return [topic, Object.fromEntries(points.filter(([, value]) => Math.abs(value) >= LEAST))] as const;
    });
    return Object.fromEntries(topics.filter(([, points]) => Object.keys(points).length));
  }

  private idOf({ topic, name }: Clue): number {
    const names = this.ids.get(topic) ?? new Map<string, number>();
    this.ids.set(topic, names);
    if (!names.has(name)) names.set(name, this.size++);
    return names.get(name) as number;
  }
}

/** Adds the slope of one choice's loss: the negative logarithm of the chance of its right options. */
function addSlope({ clues, amounts, ends, right, weight }: Packed, weights: Float64Array, slope: Float64Array): void {
  const totals: number[] = [];
  let at = 0;
  for (const end of ends) {
    let total = 0;
    for (; at < end; at++) total += (weights[clues[at] as number] as number) * (amounts[at] as number);
    totals.push(total);
  }
  const chances = chancesOf(totals);
  const ofRight = chancesOf(totals.map((total, option) => (right[option] ? total : Number.NEGATIVE_INFINITY)));
  ends.forEach((end, option) => {
    const pull = weight * ((chances[option] as number) - (ofRight[option] as number));
    if (Math.abs(pull) < 1e-4) return;
    for (let at = ends[option - 1] ?? 0; at < end; at++)
      (slope[clues[at] as number] as number) += pull * (amounts[at] as number);
  });
}
