import type { ErrorType, Finding } from '../../model/score';
import type { Referent, Source } from '../attribution/attribution';
import type { Entry } from '../attribution/catalog';
import type { Company } from '../attribution/company-clues';
import type { Crossing } from '../attribution/crossings';
import type { Description } from '../attribution/description';
import type { Fit } from '../attribution/value-fit';
import type { Fact } from '../evidence/fact';
import type { Points } from '../points';
import type { Operand } from './derivations';

/** A figure with the facts that it may be meant as. */
export interface Inquiry {
  readonly description: Description;
  /** Likeliest first. */
  readonly referents: readonly Referent[];
  /** Those of them that have its value. */
  readonly holders: readonly Referent[];
  readonly fits: ReadonlyMap<Fact, Fit>;
  readonly company: Company;
  readonly crossing?: Crossing;
  /** The share of the answer's other figures that are plainly what their words say. */
  readonly plainness: number;
  /** The most points that any of them has from each source. */
  readonly bests: Readonly<Record<Source, number>>;
}

/** One account of how a figure came to be written. `excused` is for numbers that claim nothing about the evidence. */
export type Explanation = {
  readonly points: Points;
  /** The fact that the figure then stands for. */
  readonly meant?: Entry;
  /** The result of a calculation, on which another may build. */
  readonly operand?: Operand;
} & (
  | { readonly outcome: 'grounded' | 'excused' | 'unsettled' }
  | {
      readonly outcome: 'wrong';
      readonly type: ErrorType;
      /** The types that a swap was chosen among. */
      readonly types?: readonly { readonly type: ErrorType; readonly points: Points }[];
      readonly finding: () => Finding;
      /** It rests on the value being nowhere in the evidence. */
      readonly unfound?: boolean;
    }
);

/** A chance as points, with a floor, since no reading of words is that sure. */
export function logOf(chance: number): number {
  return Math.log(chance + 1e-5) / 4;
}
