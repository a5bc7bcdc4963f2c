import type { Owner } from '../evidence/directory';
import type { Prompt } from '../figures/figures';
import type { Lineup } from './lineup';
import { type Sighting, sightingsIn } from './trail';

/** Whom the question and the text before it leave under discussion when the answer begins. */
export interface Antecedents {
  /** For each sort of owner that the question leaves open, the last one named before. "It" or "she" may stand for it. */
  readonly latest: readonly { readonly sighting: Sighting; readonly clue: string }[];
  /** Those of earlier turns that the question turns away from, as "And Globex?" does from Acme. */
  readonly replaced: readonly Owner[];
}

const NONE: Antecedents = { latest: [], replaced: [] };
/** More owners of one sort than this are members, such as people, rather than the groups they belong to. */
const FEW = 3;

/** The antecedents among the owners of a lineup. */
export function antecedentsIn({ question, context }: Prompt, lineup: Lineup): Antecedents {
  if (!context.length) return NONE;
  const asked = new Set(sightingsIn(question.words, lineup).flatMap(({ owner, oblique }) => (oblique ? [] : owner)));
  const ofSort = (owners: Iterable<Owner>, { field }: Owner): Owner[] => [...owners].filter((it) => it.field === field);
  const latest = new Map<string, Sighting>();
  const replaced: Owner[] = [];
  for (const sighting of sightingsIn(context, lineup)) {
    const { owner, oblique } = sighting;
    const [named, another] = ofSort(asked, owner);
    if (named && !another) replaced.push(...(named === owner ? [] : [owner]));
    else if (!oblique) latest.set(owner.field, sighting);
  }
  return {
    replaced,
    latest: [...latest.values()].map((sighting) => ({
      sighting,
      clue: ofSort(lineup.tellingOwners, sighting.owner).length > FEW ? 'one of many' : 'one of few',
    })),
  };
}
