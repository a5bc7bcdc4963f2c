import type { Description } from '../attribution/description';
import type { Case } from './case';
import type { Explanation } from './explanation';
import { type Bound, reversedArrival, reversedMove, reversedSide } from './movements';
import { onTheWrongSide, reversed } from './reasons';

/** The figure at `index` is right, and is told as having moved, or as standing to a mark, the wrong way round. */
export function reversalOf(
  description: Description,
  bound: readonly Bound[],
  index: number,
  { answer, ledger, scoring }: Case,
): Explanation | undefined {
  const { figure } = description;
  const fact = bound[index]?.fact;
  if (!fact) return undefined;
  const later = reversedMove(answer, bound, index);
  const isAlone =
    !later &&
    bound
      .slice(Math.max(0, index - 2), index + 3)
      .every((it) => !it.figure.baseline || it.figure.sentence !== figure.sentence);
  const earlier = isAlone ? reversedArrival(answer, figure, fact, ledger.facts) : undefined;
  const mark = reversedSide(answer, figure, fact, ledger.facts);
  const finding = later
    ? reversed(description, fact, later)
    : earlier
      ? reversed(description, earlier, fact)
      : mark && onTheWrongSide(description, mark);
  return finding && { outcome: 'wrong', type: finding.type, points: scoring(), finding: () => finding };
}
