import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { reachOfRank, type Zone } from '../attribution/hearing';
import { CONFLICT } from '../attribution/period-fit';
import { orderOf } from '../attribution/relations';
import { termsIn } from '../language/terms';
import { gather } from '../lists';
import type { Points } from '../points';

/** How near the words stand that speak for the rival alone, and for the holder alone. */
export function addContestClues(
  points: Points,
  { hearing, periodFit, figure }: Description,
  held: Entry,
  meant: Entry,
): void {
  const labels = {
    metric: ({ metric }: Entry): string[] => [
      ...metric.terms,
      ...metric.sections,
      ...gather(metric.labels, ({ aliases }) => aliases),
    ],
    owner: ({ ownership }: Entry): string[] => termsIn(ownership.owners),
  };
  const nearest = (terms: readonly string[], loosely: boolean): string => {
    const ranks = terms.map((term) =>
      Math.max(hearing.mentionOf(term)?.rank ?? 0, (loosely && hearing.relativeOf(term)?.rank) || 0),
    );
    const rank = Math.max(0, ...ranks);
    return !terms.length ? 'no words' : rank ? reachOfRank(rank) : 'unsaid';
  };
  const isOnlyIn = (zone: Zone, term: string): boolean => hearing.said.get(term)?.zone === zone;
  for (const [label, termsOf] of Object.entries(labels)) {
    const [mine, theirs] = [termsOf(held), termsOf(meant)];
    const accusation = nearest(
      theirs.filter((term) => !mine.includes(term)),
      false,
    );
    // An owner of an earlier turn is no defence once the question has named the rival.
    const isTurnedFrom = label === 'owner' && theirs.some((term) => !mine.includes(term) && isOnlyIn('question', term));
    const own = mine.filter((term) => !theirs.includes(term));
    const isForgotten = isTurnedFrom && own.some((term) => isOnlyIn('context', term));
    const defence = isForgotten ? 'unsaid' : nearest(own, true);
    if (accusation === 'no words' && defence === 'no words') continue;
    points.add(`contest of ${label}`, `rival ${accusation}`);
    points.add(`contest of ${label}`, `holder ${defence}`);
    points.add('contest', `rival ${accusation}, holder ${defence}`);
  }
  if (orderOf(held, meant) === 'same') return;
  const fitOf = ({ fact }: Entry): string =>
    periodFit(fact) === CONFLICT ? 'conflicts' : periodFit(fact) > 0 ? 'fits' : 'is open';
  points.add(
    figure.timing.explicit ? 'contest of own period' : 'contest of period',
    `rival ${fitOf(meant)}, holder ${fitOf(held)}`,
  );
}
