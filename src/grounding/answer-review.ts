import { attribute, bestsOf } from './attribution/attribution';
import type { Entry } from './attribution/catalog';
import { companyOf } from './attribution/company-clues';
import type { Description } from './attribution/description';
import { presume, type Search } from './attribution/presumption';
import type { Ledger } from './evidence/fact';
import type { Figure } from './figures/figures';
import type { Scoring } from './points';
import { caseOf, type Exchange } from './verdict/case';
import type { Operand } from './verdict/derivations';
import type { Explanation, Inquiry } from './verdict/explanation';
import { explanationsOf } from './verdict/explanations';
import { type Judgement, judge } from './verdict/judgement';
import { reversalOf } from './verdict/reversals';

/** How one figure was weighed, and what came of it. */
export interface Review {
  readonly description: Description;
  /** The facts that it may be meant as, worked out when asked for. */
  readonly inquire: () => Inquiry;
  readonly explanations: readonly Explanation[];
  readonly judgement: Judgement;
}

/** A wrong figure misleads about so many on either side of it. */
const NEAR = 8;
/** Within so many figures, a value that is told again is looked at closely. */
const ECHO = 3;

/** Judges every figure of an answer. Each is first presumed to be a fact that has its value, which informs the rest. */
export function reviewAnswer(
  figures: readonly Figure[],
  ledger: Ledger,
  exchange: Exchange,
  scoring: Scoring,
): Review[] {
  const { searches, presumed, crossings } = presume(figures, ledger, exchange, scoring);
  const settings = searches.map(({ description }) => description.setting);
  const derived: (Operand | undefined)[] = [];
  const about = caseOf(exchange, ledger, scoring, { searches, presumed, crossings, derived });

  const plainness = searches.filter(({ plain }) => plain).length / Math.max(1, searches.length - 1);

  function inquiryOf(index: number): Inquiry {
    const { description, suspects, fits } = searches[index] as Search;
    const company = companyOf(settings, presumed, index, description.hearing);
    const referents = attribute(suspects(), company, scoring);
    const holders = referents.filter(({ entry }) => fits.get(entry.fact) === 'same');
    const crossing = crossings[index];
    return { description, referents, holders, fits, company, crossing, bests: bestsOf(referents), plainness };
  }

  /** Of two figures in a row with one value, one may have taken the other's. */
  function isEcho(index: number, entry: Entry): boolean {
    return (
      presumed.slice(Math.max(0, index - ECHO), index + ECHO + 1).filter((it) => it === entry).length > 1 &&
      !settings[index]?.refersBack
    );
  }

  function review(index: number): Review {
    const { description, plain, assumesScale } = searches[index] as Search;
    const inquire = (): Inquiry => inquiryOf(index);
    const explanations = explanationsOf(
      description,
      plain && !isEcho(index, plain) ? plain : undefined,
      inquire,
      about,
    );
    const weighed = judge(explanations);
    const judgement: Judgement =
      assumesScale && weighed.outcome === 'grounded' ? { ...weighed, outcome: 'unsettled' } : weighed;
    derived[index] = judgement.explanation.operand;
    return { description, inquire, explanations, judgement };
  }

  const reviews = figures.map((_, index) => review(index));
  // The surest error is set right first, since its neighbours may look wrong only beside it.
  const accused = reviews
    .map(({ judgement }, index) => ({ judgement, index }))
    .filter(({ judgement }) => judgement.outcome === 'wrong');
  const corrected: number[] = [];
  for (const { index } of accused.sort((a, b) => b.judgement.risk - a.judgement.risk)) {
    if (corrected.some((other) => Math.abs(other - index) <= NEAR)) reviews[index] = review(index);
    const { outcome, explanation } = (reviews[index] as Review).judgement;
    if (outcome !== 'wrong' || presumed[index] === explanation.meant) continue;
    presumed[index] = explanation.meant;
    corrected.push(index);
  }
  const bound = reviews.map(({ judgement: { outcome, explanation } }, index) => ({
    figure: figures[index] as Figure,
    fact: outcome === 'grounded' ? explanation.meant?.fact : undefined,
  }));
  return reviews.map((it, index) => {
    const explanation = reversalOf(it.description, bound, index, about);
    return explanation ? { ...it, judgement: { outcome: 'wrong', risk: 1, explanation } } : it;
  });
}
