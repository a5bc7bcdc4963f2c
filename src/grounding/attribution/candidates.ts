import type { Fact, Ledger } from '../evidence/fact';
import { significantDigits } from '../figures/precision';
import { cached } from '../remembered';
import type { Catalog } from './catalog';
import { bestDescribed, type Description } from './description';
import { type Lineup, lineupOf } from './lineup';
import { type Fit, fitTo, mayLackScale } from './value-fit';

/** The facts that a figure could be. */
export interface Candidates {
  readonly facts: readonly Fact[];
  /** Those facts, ready to be compared. Most figures are settled without. */
  readonly lineup: () => Lineup;
  /** How the values of some of them relate to the figure. Those that are the `same` hold it. */
  readonly fits: ReadonlyMap<Fact, Fit>;
  /** They hold it only under a scale that a note declares, and that note may be about other values. */
  readonly assumesScale: boolean;
}

/** Up to so many facts, every one is weighed. */
const WEIGH_ALL = 64;
const MAX_ALIKE = 8;
const MAX_RIVALS = 24;

/** Holds the lookalikes of a figure against it again, under each scale that the results declare. Says whether one then fits. */
function refitted({ figure }: Description, fits: Map<Fact, Fit>, { declaredScales }: Ledger): boolean {
  const found = [...fits.values()];
  if (!found.includes('scale') || found.includes('same')) return false;
  const fitOf = fitTo(figure);
  let isRefitted = false;
  for (const [fact, fit] of fits) {
    const scales = fit === 'scale' && mayLackScale(figure, fact) ? declaredScales() : [];
    const better = scales.map((scale) => fitOf({ ...fact, scale })).find((it) => it && it !== 'scale');
    if (better) fits.set(fact, better);
    isRefitted ||= better === 'same';
  }
  return isRefitted;
}

/** Searches some evidence for figures, once by value and once by their words. */
export function candidateSearch(ledger: Ledger, { entryOf }: Catalog): (description: Description) => Candidates {
  const { facts } = ledger;
  type Field = Pick<Candidates, 'facts' | 'lineup'>;
  function fieldOf(among: readonly Fact[], ofDates: boolean): Field {
    const own = among.filter(({ date }) => Boolean(date) === ofDates);
    let lineup: Lineup | undefined;
    return { facts: own, lineup: () => (lineup ??= lineupOf(own.map(entryOf))) };
  }
  const wholes = cached<boolean, Field>();
  const whole = (ofDates: boolean): Field => wholes(ofDates, () => fieldOf(facts, ofDates));

  return (description) => {
    const { figure, relevance } = description;
    const fitOf = fitTo(figure);
    const fits = new Map<Fact, Fit>();
    const { dimension } = figure.unit ?? {};
    const isShortAmount =
      (dimension === 'money' || dimension === 'percent') &&
      !figure.scale &&
      Math.abs(figure.digits) < 100 &&
      significantDigits(figure) < 3;
    // "$5" is not the five of "five guests".
    const isPlainCount = (fact: Fact): boolean =>
      fact.scope.prose === true && !fact.unit && Number.isInteger(fact.value);
    for (const fact of facts) {
      const fit = fitOf(fact);
      if (fit && !(isShortAmount && isPlainCount(fact))) fits.set(fact, fit);
    }
    const assumesScale = refitted(description, fits, ledger);
    const among = ({ facts, lineup }: Field): Candidates => ({ facts, lineup, fits, assumesScale });
    if (facts.length <= WEIGH_ALL) return among(whole(Boolean(figure.date)));
    const ranked = [...fits]
      .map(([fact, fit]) => ({ fact, fit, score: relevance(fact) }))
      .sort((a, b) => b.score - a.score);
    const best = (holding: boolean): Fact[] =>
      ranked
        .filter(({ fit }) => (fit === 'same') === holding)
        .slice(0, MAX_ALIKE)
        .map(({ fact }) => fact);
    const holders = best(true);
    const rivals = bestDescribed(
      description,
      facts,
      MAX_RIVALS,
      holders.map(({ key }) => key),
    );
    const chosen = new Set([...holders, ...best(false), ...rivals]);
    return among(fieldOf([...chosen], Boolean(figure.date)));
  };
}
