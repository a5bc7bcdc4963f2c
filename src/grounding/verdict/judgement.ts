import { chancesOf } from '../points';
import type { Explanation } from './explanation';

/** What is concluded of one figure. */
export interface Judgement {
  readonly outcome: Explanation['outcome'];
  /** The likeliest explanation of its sort. */
  readonly explanation: Explanation;
  /** That the figure is wrong. */
  readonly risk: number;
}

/** A figure is called wrong from this risk on, and is left unsettled from the lower one. */
const [WRONG, UNSETTLED] = [0.65, 0.3];

/** Of two like accounts of one error, a swap says more: it names the value that was meant. */
const meritOf = (it: Explanation): number => it.points.total + (it.outcome === 'wrong' && it.types ? 1 : 0);

/** Weighs the explanations of a figure against each other. */
export function judge(explanations: readonly Explanation[]): Judgement {
  const [only] = explanations;
  if (only && explanations.length === 1)
    return { explanation: only, outcome: only.outcome, risk: Number(only.outcome === 'wrong') };
  const chances = chancesOf(explanations.map(({ points }) => points.total));
  const sortOf = (it: Explanation): string => (it.outcome === 'wrong' ? it.type : it.outcome);
  const chanceOf = (test: (it: Explanation) => boolean): number =>
    explanations.reduce((sum, it, at) => sum + (test(it) ? (chances[at] ?? 0) : 0), 0);
  const risk = chanceOf(({ outcome }) => outcome === 'wrong');
  const ranked = explanations
    .filter(({ outcome }) => (outcome === 'wrong') === risk >= WRONG)
    .map((it) => ({ it, chance: chanceOf((other) => sortOf(other) === sortOf(it)) }))
    .sort((a, b) => b.chance - a.chance || meritOf(b.it) - meritOf(a.it));
  const explanation = ranked[0]?.it as Explanation;
  return { explanation, risk, outcome: risk < WRONG && risk >= UNSETTLED ? 'unsettled' : explanation.outcome };
}
