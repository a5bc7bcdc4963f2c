import type { Fact } from '../evidence/fact';
import { cached } from '../remembered';
import type { Catalog } from './catalog';
import { bestDescribed, type Description } from './description';
import { type Lineup, lineupOf } from './lineup';
import { type Fit, fitTo, significantDigits } from './value-fit';

/** The facts that a figure could be. */
export interface Candidates {
  readonly facts: readonly Fact[];
  /** Those facts, ready to be compared. Most figures are settled without. */
  readonly lineup: () => Lineup;
  /** How the values of some of them relate to the figure. Those that are the `same` hold it. */
  readonly fits: ReadonlyMap<Fact, Fit>;
}

/** Up to so many facts, every one is weighed. */
const WEIGH_ALL = 64;
const MAX_ALIKE = 8;
const MAX_RIVALS = 24;

/** Searches some evidence for figures, once by value and once by their words. */
export function candidateSearch(
  facts: readonly Fact[],
  { entryOf }: Catalog,
): (description: Description) => Candidates {
  type Field = Omit<Candidates, 'fits'>;
  function fieldOf(among: readonly Fact[], ofDates: boolean): Field {
    const own = among.filter(({ date }) => Boolean(date) === ofDates);
    let lineup: Lineup | undefined;
    return { facts: own, lineup: () => (lineup ??= lineupOf(own.map(entryOf))) };
  }
  const wholes = cached<boolean, Field>();
  const whole = (ofDates: boolean): Field => wholes(ofDates, () => fieldOf(facts, ofDates));
  const withFits = ({ facts, lineup }: Field, fits: Candidates['fits']): Candidates => ({ facts, lineup, fits });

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
    if (facts.length <= WEIGH_ALL) return withFits(whole(Boolean(figure.date)), fits);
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
    return withFits(fieldOf([...chosen], Boolean(figure.date)), fits);
  };
}
