/** The points that each clue is worth, by topic and name. A clue that is not listed is worth none. */
export type Weights = Readonly<Record<string, Readonly<Record<string, number>>>>;

/** Something that speaks for or against a reading. */
export interface Clue {
  readonly topic: string;
  readonly name: string;
  readonly amount: number;
}

/** Whether, or how far, each of some clues holds. */
export type Signs = Readonly<Record<string, boolean | number | undefined>>;

/** Opens an empty sheet of points. */
export type Scoring = () => Points;

/** The case for one reading of a figure: the sum of its clues' points. */
export class Points {
  total = 0;
  private topic = '';
  private names: ReadonlyMap<string, number> | undefined = undefined;

  constructor(
    private readonly weights: ReadonlyMap<string, ReadonlyMap<string, number>>,
    /** Kept only while the weights are fitted. */
    readonly clues: Clue[] | undefined,
  ) {}

  add(topic: string, name: string, amount: number | boolean = 1): void {
    if (!amount) return;
    // Clues come topic by topic, so one look-up serves several.
    if (topic !== this.topic) {
      this.topic = topic;
      this.names = this.weights.get(topic);
    }
    this.total += (this.names?.get(name) ?? 0) * (amount === true ? 1 : amount);
    this.clues?.push({ topic, name, amount: Number(amount) });
  }

  addAll(topic: string, signs: Signs): void {
    for (const name in signs) this.add(topic, name, signs[name] ?? 0);
  }

  include(other: Points): void {
    this.total += other.total;
    this.clues?.push(...(other.clues ?? []));
  }
}

/** Scores by some weights. `keepClues` lists the clues on each sheet. */
export function scoringBy(weights: Weights, keepClues = false): Scoring {
  const topics = new Map(Object.entries(weights).map(([topic, names]) => [topic, new Map(Object.entries(names))]));
  return () => new Points(topics, keepClues ? [] : undefined);
}

/** The chance of each of some readings, of which exactly one is true. A point multiplies the odds by e. */
export function chancesOf(totals: readonly number[]): number[] {
  let best = Number.NEGATIVE_INFINITY;
  let all = 0;
  for (const total of totals) if (total > best) best = total;
  const chances = totals.slice();
  for (let at = 0; at < chances.length; at++) {
    chances[at] = Math.exp((chances[at] as number) - best);
    all += chances[at] as number;
  }
  for (let at = 0; at < chances.length; at++) (chances[at] as number) /= all;
  return chances;
}
