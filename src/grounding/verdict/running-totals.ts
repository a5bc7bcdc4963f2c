import type { Fact } from '../evidence/fact';
import { isDated, isLater } from '../language/period';
import { fromMany, type Offer, type Operand } from './derivations';

const MAX_FACTS = 1000;
const MAX_SERIES = 4;
const [SHORTEST, LONGEST] = [3, 12];

/** The records that hold one measure for several periods, as in `q1_revenue` to `q4_revenue`, each in order of time. */
function seriesIn(facts: readonly Fact[]): Fact[][] {
  const series: Fact[][] = [];
  for (const fact of facts) {
    const { key, scope, date } = fact;
    if (date || scope.prose || !isDated(key.period)) continue;
    const known = series.findLast(([it]) => it?.scope === scope && it.key.terms.join() === key.terms.join());
    if (known) known.push(fact);
    else series.push([fact]);
  }
  return series
    .filter(({ length }) => length >= SHORTEST && length <= LONGEST)
    .map((members) => members.sort((a, b) => (isLater(a.key.period, b.key.period) ? 1 : -1)));
}

/** Offers what a series comes to up to each period, and from each period on. Among many series, any number would be reached. */
export function runningTotals(facts: readonly Fact[], operandFor: (fact: Fact) => Operand, offer: Offer): void {
  const series = facts.length <= MAX_FACTS ? seriesIn(facts) : [];
  const sums: Offer = (operation, ...rest) => operation === 'sum' && offer(operation, ...rest);
  for (const members of series.length <= MAX_SERIES ? series : []) {
    const operands = members.map(operandFor);
    for (let length = 2; length < operands.length; length++) {
      fromMany(operands.slice(0, length), sums);
      fromMany(operands.slice(-length), sums);
    }
  }
}
