import { unitOf } from './fact';
import type { Bound } from './movements';
import { sameCurrency, type Unit } from './units';

/** The currency that an answer gives to a value whose source names none. */
function guessed({ figure: { unit, scale }, fact }: Bound): Unit | undefined {
  return fact && unit?.dimension === 'money' && scale !== 0.01 && !unitOf(fact) ? unit : undefined;
}

/** The currency of an answer's other amounts from the same tool, when the source names none and this figure alone has another. */
export function strayCurrency(all: readonly Bound[], index: number): Unit | undefined {
  const own = all[index];
  const unit = own && guessed(own);
  if (!own || !unit) return undefined;
  let usual: Unit | undefined;
  let count = 0;
  for (const other of all) {
    const theirs = other !== own && other.fact?.scope.tool === own.fact?.scope.tool && guessed(other);
    if (!theirs) continue;
    usual ??= theirs;
    if (sameCurrency(theirs, unit) || !sameCurrency(theirs, usual)) return undefined;
    count++;
  }
  return count > 1 ? usual : undefined;
}
