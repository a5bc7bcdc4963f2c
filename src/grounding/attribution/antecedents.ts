import type { Owner } from '../evidence/directory';
import type { Prompt } from '../figures/figures';
import type { Lineup } from './lineup';
import { SUPERLATIVE } from './sense';
import { type Sighting, sightingsIn } from './trail';

/** Whom the question and the text before it leave under discussion when the answer begins. */
export interface Antecedents {
  /** For each sort of owner, the one that the question names, or else the last one before. "She" may stand for it. */
  readonly latest: readonly { readonly sighting: Sighting; readonly clue: string }[];
  /** Those of earlier turns that the question turns away from, as "And Globex?" or "And the smallest?" does. */
  readonly replaced: readonly Owner[];
}

/** More owners of one sort than this are members, such as people, rather than the groups they belong to. */
const FEW = 3;
/** A question that picks its owner by a description, unless it points back as "its largest deal" does. */
const PICKS = new RegExp(
  `${SUPERLATIVE.source}|\\b(?:(?:an)?others?|next|else|rest|runner-up|former|which|who|any|fewest|cheapest)\\b`,
  'i',
);
const POINTS_BACK = /\b(?:it|its|they|their|he|his|she|her(?= \w))\b/i;

/** The antecedents among the owners of a lineup. */
export function antecedentsIn({ question, context }: Prompt, lineup: Lineup): Antecedents {
  const ofSort = (owners: Iterable<Owner>, { field }: Owner): Owner[] => [...owners].filter((it) => it.field === field);
  const inQuestion = sightingsIn(question.words, lineup).filter(({ oblique }) => !oblique);
  const asked = new Set(inQuestion.map(({ owner }) => owner));
  const picksAnew = PICKS.test(question.text) && !POINTS_BACK.test(question.text);
  const latest = new Map<string, Antecedents['latest'][number]>();
  for (const sighting of picksAnew ? [] : inQuestion)
    if (ofSort(asked, sighting.owner).length === 1)
      latest.set(sighting.owner.field, { sighting, clue: 'in the question' });
  const replaced: Owner[] = [];
  for (const sighting of context.length ? sightingsIn(context, lineup) : []) {
    const { owner, oblique } = sighting;
    const [named, another] = ofSort(asked, owner);
    if (named ? !another : picksAnew) replaced.push(...(named === owner ? [] : [owner]));
    else if (!oblique) {
      const clue = ofSort(lineup.tellingOwners, owner).length > FEW ? 'one of many' : 'one of few';
      latest.set(owner.field, { sighting, clue });
    }
  }
  return { replaced, latest: [...latest.values()] };
}
