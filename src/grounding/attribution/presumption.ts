import type { Ledger } from '../evidence/fact';
import type { Figure, Prompt } from '../figures/figures';
import type { Passage } from '../language/passage';
import type { Period } from '../language/period';
import type { Scoring } from '../points';
import { attribute, pointsOf, type Suspect, suspectsOf } from './attribution';
import { type Candidates, candidateSearch } from './candidates';
import { createCatalog, type Entry } from './catalog';
import { type Company, companyOf } from './company-clues';
import { type Description, describe, isPlain } from './description';
import { hear } from './hearing';
import { likenessesIn } from './likenesses';
import type { Lineup } from './lineup';
import { settingsOf } from './setting';
import { type Sighting, sightingsIn, trailTo } from './trail';

/** A figure with the facts that it could be. */
export interface Search extends Candidates {
  readonly description: Description;
  /** Each of those facts, scored by the figure's words. Most figures are settled without. */
  readonly suspects: () => readonly Suspect[];
  /** The only fact with its value, when its words plainly describe that one best. */
  readonly plain?: Entry;
}

/** A first reading of an answer, figure by figure. */
export interface Presumption {
  readonly searches: readonly Search[];
  /** The fact that each figure is taken to be, until it is found wrong. */
  readonly presumed: (Entry | undefined)[];
}

/** By how many points a fact may lag the best described, and still be presumed. */
const MAX_LAG = 2;

/**
 * The best described of some holders, unless the words point elsewhere. A figure may equal a value by chance, and two
 * figures that have each other's value would vouch for each other.
 */
function likeliest(
  holders: readonly Entry[],
  suspects: readonly Suspect[],
  company: Company,
  scoring: Scoring,
): Entry | undefined {
  const [holder] = attribute(
    suspects.filter(({ entry }) => holders.includes(entry)),
    company,
    scoring,
  );
  return holder && Math.max(...suspects.map(pointsOf)) - pointsOf(holder) <= MAX_LAG ? holder.entry : undefined;
}

/** Takes each figure for the best described of the facts that have its value. */
export function presume(
  figures: readonly Figure[],
  ledger: Ledger,
  { answer, prompt }: { answer: Passage; prompt: Prompt },
  scoring: Scoring,
): Presumption {
  const catalog = createCatalog(ledger);
  const candidatesFor = candidateSearch(ledger.facts, catalog);
  const likenessesOf = likenessesIn([...answer.words, ...prompt.question.words]);
  const settings = settingsOf(figures, answer, prompt.question);
  const presumed: (Entry | undefined)[] = [];
  let anchor: { sentence: Figure['sentence']; period: Period } | undefined;
  let seen: { lineup: Lineup; sightings: Sighting[] } | undefined;
  const searches = settings.map((setting, index) => {
    const { figure } = setting;
    const period = anchor?.sentence === figure.sentence ? anchor.period : undefined;
    const description = describe(setting, hear(setting, answer.text, likenessesOf), catalog.ownersOf, period);
    const { lineup, fits } = candidatesFor(description);
    let scored: Suspect[] | undefined;
    function suspects(): Suspect[] {
      if (seen?.lineup !== lineup) seen = { lineup, sightings: sightingsIn(answer, lineup) };
      scored ??= suspectsOf(description, lineup, trailTo(setting, answer, seen.sightings), scoring);
      return scored;
    }
    const holders = lineup.entries.filter(({ fact }) => fits.get(fact) === 'same');
    const plain =
      holders.length === 1 && holders[0] && isPlain(description, holders[0], lineup) ? holders[0] : undefined;
    const entry =
      plain ??
      (holders.length ? likeliest(holders, suspects(), companyOf(settings, presumed, index), scoring) : undefined);
    presumed.push(entry);
    if (entry && !figure.date && !figure.baseline && !figure.timing.back && !entry.period.back)
      anchor = { sentence: figure.sentence, period: entry.period };
    return { description, lineup, fits, suspects, plain };
  });
  return { searches, presumed };
}
