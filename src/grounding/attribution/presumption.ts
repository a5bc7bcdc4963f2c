import type { Ledger } from '../evidence/fact';
import type { Figure, Prompt } from '../figures/figures';
import { isSmallCount, significantDigits } from '../figures/precision';
import type { Passage } from '../language/passage';
import type { Period } from '../language/period';
import { chancesOf, type Scoring } from '../points';
import { type Antecedents, antecedentsIn } from './antecedents';
import { attribute, pointsOf, type Suspect, suspectsOf } from './attribution';
import { type Candidates, candidateSearch } from './candidates';
import { createCatalog, type Entry } from './catalog';
import { type Company, companyOf } from './company-clues';
import { type Crossing, crossingsOf } from './crossings';
import { type Description, describe, isPlain, mayBePlain } from './description';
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
  /** The fact with its value that its words plainly describe best. */
  readonly plain?: Entry;
}

/** A first reading of an answer, figure by figure. */
export interface Presumption {
  readonly searches: readonly Search[];
  /** The fact that each figure is taken to be, until it is found wrong. */
  readonly presumed: (Entry | undefined)[];
  readonly crossings: readonly (Crossing | undefined)[];
}

/** By how many points a fact may lag the best described, and still be presumed of a small count or a short number. */
const [LAG_OF_A_COUNT, LAG_OF_A_NUMBER] = [2, 5];

/** From this lag on, a figure may have the value of another that also lags. */
const LAG_OF_AN_EXCHANGE = 1.5;

/** From this chance on, the facts with a figure's value are taken to be meant. */
const SURE = 0.7;

function isShort(figure: Figure): boolean {
  const dimension = figure.unit?.dimension;
  return significantDigits(figure) < 3 && dimension !== 'money' && dimension !== 'percent';
}

/** The best described of some holders. A short number may only happen to equal one that nothing in its words points to. */
function likeliest(
  description: Description,
  holders: readonly Entry[],
  suspects: readonly Suspect[],
  company: Company,
  scoring: Scoring,
): Entry | undefined {
  const { figure } = description;
  const [holder] = attribute(
    suspects.filter(({ entry }) => holders.includes(entry)),
    company,
    scoring,
  );
  const lag = holder && isShort(figure) ? Math.max(...suspects.map(pointsOf)) - pointsOf(holder) : 0;
  return lag > (isSmallCount(figure) || figure.spelled ? LAG_OF_A_COUNT : LAG_OF_A_NUMBER) ? undefined : holder?.entry;
}

/** Whether the words alone make some facts so likely that the other figures need not be heard. */
function standOut(holders: readonly Entry[], suspects: readonly Suspect[]): boolean {
  const chances = chancesOf(suspects.map(pointsOf));
  return suspects.reduce((sum, { entry }, at) => sum + (holders.includes(entry) ? (chances[at] ?? 0) : 0), 0) > SURE;
}

/** The fact that a figure's words describe clearly better than the one it is presumed to be. */
function preferredTo(entry: Entry | undefined, { plain, suspects }: Search): Entry | undefined {
  if (plain || !entry) return undefined;
  const best = suspects().reduce((a, b) => (pointsOf(b) > pointsOf(a) ? b : a));
  const own = suspects().find((it) => it.entry === entry);
  return own && pointsOf(best) - pointsOf(own) > LAG_OF_AN_EXCHANGE ? best.entry : undefined;
}

/** Presumes nothing of figures that seem to have each other's values, since each would vouch for the other. */
function withoutExchanges(
  searches: readonly Search[],
  presumed: readonly (Entry | undefined)[],
): (Entry | undefined)[] {
  const preferred = searches.map((search, at) => preferredTo(presumed[at], search));
  const [wanted, mistold] = [new Set(preferred), new Set(presumed.filter((_, at) => preferred[at]))];
  return presumed.map((entry, at) =>
    preferred[at] && (mistold.has(preferred[at]) || wanted.has(entry)) ? undefined : entry,
  );
}

/** Takes each figure for the best described of the facts that have its value. */
export function presume(
  figures: readonly Figure[],
  ledger: Ledger,
  { answer, prompt }: { answer: Passage; prompt: Prompt },
  scoring: Scoring,
): Presumption {
  const catalog = createCatalog(ledger);
  const candidatesFor = candidateSearch(ledger, catalog);
  const likenessesOf = likenessesIn(answer.words, prompt.question.words);
  const settings = settingsOf(figures, answer, prompt.question);
  const presumed: (Entry | undefined)[] = [];
  let anchor: { sentence: Figure['sentence']; period: Period } | undefined;
  let seen: { lineup: Lineup; sightings: Sighting[]; antecedents: Antecedents } | undefined;
  const searches = settings.map((setting, index) => {
    const { figure } = setting;
    const period = anchor?.sentence === figure.sentence ? anchor.period : undefined;
    const description = describe(setting, hear(setting, answer.text, likenessesOf), catalog, period);
    const { facts, lineup, fits, assumesScale } = candidatesFor(description);
    let scored: Suspect[] | undefined;
    function suspects(): Suspect[] {
      if (scored) return scored;
      const own = lineup();
      if (seen?.lineup !== own)
        seen = { lineup: own, sightings: sightingsIn(answer.words, own), antecedents: antecedentsIn(prompt, own) };
      scored = suspectsOf(
        description,
        own,
        fits,
        trailTo(setting, answer, seen.sightings, seen.antecedents.latest),
        seen.antecedents.replaced,
        scoring,
      );
      return scored;
    }
    const holders = facts.filter((fact) => fits.get(fact) === 'same').map(catalog.entryOf);
    const [first, second] = holders;
    const isObvious =
      first && !second && mayBePlain(description, first.fact) && isPlain(description, first.fact, facts);
    const entry =
      isObvious || !first || (!second && !isShort(figure))
        ? first
        : likeliest(
            description,
            holders,
            suspects(),
            companyOf(settings, presumed, index, description.hearing),
            scoring,
          );
    const plain =
      isObvious || (entry && mayBePlain(description, entry.fact) && standOut(holders, suspects())) ? entry : undefined;
    presumed.push(entry);
    if (entry && !figure.date && !figure.baseline && !figure.timing.back && !entry.period.back)
      anchor = { sentence: figure.sentence, period: entry.period };
    return { description, facts, lineup, fits, assumesScale, suspects, plain };
  });
  return { searches, presumed: withoutExchanges(searches, presumed), crossings: crossingsOf(searches, presumed) };
}
