import type { Description } from '../attribution/description';
import type { Fact } from '../evidence/fact';
import { rangeOf } from '../figures/precision';
import type { Derivation, Offer, Operand } from './derivations';
import type { Columns } from './operand-rows';

/** What an answer says around a calculated figure. */
export interface Telling {
  readonly description: Description;
  /** Its sentence, on either side of it. */
  readonly before: string;
  readonly after: string;
  /** The numbers that the answer or the question states. */
  readonly stated: readonly Operand[];
  readonly facts: readonly Fact[];
  readonly columns: Columns;
  readonly operandFor: (fact: Fact) => Operand;
}

/** Why a calculation that gives a figure is not the one that its words ask for. */
export interface Objection {
  readonly fault: 'operands' | 'direction';
  readonly meant: Derivation;
}

/** The result of one operation among those that `work` offers. */
export function worked(like: Derivation, work: (offer: Offer) => void): Derivation | undefined {
  let found: Derivation | undefined;
  work((operation, formula, value, kind, operands) => {
    if (operation === like.operation && Number.isFinite(value)) found ??= { operation, formula, value, kind, operands };
  });
  return found;
}

/** The objection that another calculation was meant, unless that gives the figure too. */
export function wrongOperands(meant: Derivation | undefined, { description }: Telling): Objection | undefined {
  if (!meant) return undefined;
  const { low, high } = rangeOf(description.figure);
  const size = Math.abs(meant.value);
  return size >= low && size <= high ? undefined : { fault: 'operands', meant };
}
