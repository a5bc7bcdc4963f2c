import { sameCurrency } from '../language/units';
import { pointsOf } from './attribution';
import type { Entry } from './catalog';
import type { Description } from './description';
import type { Search } from './presumption';

/** Two figures whose words fit better if their values change places. */
export interface Crossing {
  /** The fact that has the figure's value, and the one that has its partner's. */
  readonly held: Entry;
  readonly meant: Entry;
  readonly partner: Description;
  /** The points that the figure and its partner gain by the change. */
  readonly gains: readonly [own: number, partners: number];
}

/** Values change places among so many neighbouring figures. */
const NEAR = 6;
const [LEAST_GAIN, MOST_LOSS] = [0.5, 3];

/** Whether two figures can be of one kind. A bare amount may borrow the unit of the other. */
function areAlike({ description: { figure: a } }: Search, { description: { figure: b } }: Search): boolean {
  if (!a.unit || !b.unit) return !a.date && !b.date;
  return a.unit.dimension === b.unit.dimension && (a.unit.dimension !== 'money' || sameCurrency(a.unit, b.unit));
}

function gainOf({ suspects }: Search, from: Entry, to: Entry): number {
  const [before, after] = [from, to].map((entry) => suspects().find((it) => it.entry === entry));
  return before && after ? pointsOf(after) - pointsOf(before) : Number.NEGATIVE_INFINITY;
}

/** For each figure, the crossing that gains most. Each of the two alone may look like a loose paraphrase. */
export function crossingsOf(
  searches: readonly Search[],
  presumed: readonly (Entry | undefined)[],
): (Crossing | undefined)[] {
  return searches.map((first, at) => {
    const held = presumed[at];
    if (!held || first.plain) return undefined;
    let best: Crossing | undefined;
    let bar = LEAST_GAIN;
    for (let other = Math.max(0, at - NEAR); other <= at + NEAR; other++) {
      const [second, meant] = [searches[other], presumed[other]];
      if (!second || !meant || first.fits.has(meant.fact) || !areAlike(first, second)) continue;
      const own = gainOf(first, held, meant);
      // A partner that is plainly what it says loses by any change.
      if (own < (second.plain ? LEAST_GAIN : -MOST_LOSS)) continue;
      const partners = gainOf(second, meant, held);
      if (own + partners <= bar) continue;
      bar = own + partners;
      best = { held, meant, partner: second.description, gains: [own, partners] };
    }
    return best;
  });
}
