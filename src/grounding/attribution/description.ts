import type { Directory } from '../evidence/directory';
import type { Fact, Scope } from '../evidence/fact';
import type { Label } from '../evidence/label';
import { CLOSENESS, type Figure } from '../figures/figures';
import { isSmallCount } from '../figures/precision';
import { isDayOf, NO_PERIOD, type Period, resolved, within } from '../language/period';
import { gather } from '../lists';
import type { Catalog } from './catalog';
import { type Hearing, IN_SENTENCE } from './hearing';
import { CONFLICT, periodFit } from './period-fit';
import type { Setting } from './setting';
import { kindOf } from './value-fit';

/** What an answer says a figure is, ready to be held against facts. */
export interface Description {
  readonly figure: Figure;
  readonly ownersOf: Directory;
  readonly setting: Setting;
  readonly hearing: Hearing;
  /** How near a term stands to the figure, in any spelling; 0 when it is not said. */
  readonly rankOf: (term: string) => number;
  /** Whether a term is said in the figure's sentence, in any spelling. */
  readonly isInSentence: (term: string) => boolean;
  readonly periodFit: (fact: Fact) => number;
  /** A quick measure of how well its words describe a fact, by which large evidence is narrowed down. */
  readonly relevance: (fact: Fact) => number;
}

/** More than a word of a heading adds to a fact's relevance. */
const PLAIN_LEAD = 0.3;
const PER_KEY = 3;
const MAX_PERIODS = 1000;

/** The description of a figure. `anchor` is the period of the figure before it in its sentence. */
export function describe(
  setting: Setting,
  hearing: Hearing,
  { ownersOf, daysOf }: Catalog,
  anchor?: Period,
): Description {
  const { figure } = setting;
  const rankOf = (term: string): number => hearing.mentionOf(term)?.rank ?? 0;
  const weight = (term: string): number => ((hearing.said.get(term)?.rank ?? 0) / CLOSENESS.own) ** 2;

  const labelScores = new Map<Label, number>();
  function labelScore(label: Label): number {
    let score = labelScores.get(label);
    if (score === undefined) {
      let total = 0;
      for (const term of label.terms) total += weight(term);
      score = total && total * 0.5 + total / label.terms.length;
      for (const alias of label.aliases) score = Math.max(score, weight(alias) * 2);
      labelScores.set(label, score);
    }
    return score;
  }

  // Facts come scope by scope, so remembering the last one is enough.
  let lastScope: Scope | undefined;
  let lastScore = 0;
  function scopeScore(scope: Scope): number {
    if (lastScope === scope) return lastScore;
    let score = 0;
    for (const { terms } of ownersOf(scope)) for (const term of terms) score += weight(term) / Math.sqrt(terms.length);
    for (const label of scope.subjects) score += labelScore(label);
    for (const label of scope.sections) score += labelScore(label) / 2;
    lastScope = scope;
    lastScore = score;
    return score;
  }

  const { explicit, inSentence, periods } = figure.timing;
  const carriedDay =
    !explicit &&
    !inSentence &&
    figure.layers.some(({ closeness }) => closeness === CLOSENESS.paragraph) &&
    periods.some(({ month }) => month);
  const fits = new Map<Period, number>();
  const namesMonth = periods.some(({ month }) => month);
  // "7-day revenue" gives a window, though "30-day notice" does not.
  const spans = setting.numerals.filter(({ text, start }) => start > figure.start - 40 && /^\d+-day$/.test(text));
  const days = spans.findLast(({ term }) => term !== 'day')?.term;
  function fitOf(fact: Fact): number {
    const { window } = fact.key.period;
    if (days && window?.endsWith(' days')) return window === `${days} days` ? 1 : CONFLICT;
    const fit = fitOfPeriod(fact);
    if (fit > 0 || !namesMonth || fact.key.period !== NO_PERIOD) return fit;
    const { period } = fact.scope;
    if (period.month && !period.day) return fit;
    // "Acme follows on May 1 with $5M" gives one of the record's dates, and not the day on which it was read.
    const isOfRecord = daysOf(fact.scope).some((day) => periods.some((said) => isDayOf(said, day)));
    return isOfRecord ? Number(explicit || inSentence === true) : fit;
  }

  function fitOfPeriod({ scope, key }: Fact): number {
    // A deadline that was named for an earlier record says nothing of the next.
    if (carriedDay && scope.incidental && key.period === NO_PERIOD && scope.period.day && !scope.prose) return 0;
    const period = within(scope.period, key.period);
    const known = fits.get(period);
    if (known !== undefined) return known;
    const fit = periodFit(figure, resolved(period), anchor);
    if (fits.size < MAX_PERIODS) fits.set(period, fit);
    return fit;
  }

  return {
    figure,
    setting,
    hearing,
    ownersOf,
    rankOf,
    // Most terms are said as they are spelled, which spares the search for other spellings.
    isInSentence: (term) => (hearing.said.get(term)?.rank ?? 0) > IN_SENTENCE || rankOf(term) > IN_SENTENCE,
    periodFit: fitOf,
    relevance(fact) {
      const fit = fitOf(fact);
      return scopeScore(fact.scope) + labelScore(fact.key) + (fit === CONFLICT ? -0.5 : fit * 0.3);
    },
  };
}

/** Whether a fact is the kind of number that a figure is: money for money, a date for a date. */
function sameKind({ unit }: Figure, fact: Fact): boolean {
  if (Boolean(fact.date) !== (unit?.dimension === 'date')) return false;
  const kind = kindOf(fact);
  if (!unit || fact.scope.subjects[0]?.unit?.dimension === unit.dimension) return true;
  // In a report any line can be money, whatever its title suggests.
  if (unit.dimension === 'money' && fact.scope.subjects.length && !fact.unit && fact.scope.unit?.dimension === 'money')
    return true;
  const symbolic = unit.dimension === 'money' || unit.dimension === 'percent';
  return (
    kind === unit.dimension ||
    (kind === undefined && !(fact.scope.prose && symbolic)) ||
    (kind === 'count' && !symbolic)
  );
}

/** A small count, or a fact of another period than the one said, always gets a closer look. */
export function mayBePlain({ figure, periodFit }: Description, holder: Fact): boolean {
  return periodFit(holder) !== CONFLICT && !isSmallCount(figure);
}

/** Whether a figure's words describe a fact so much better than any other of its kind that no closer look is needed. */
export function isPlain({ figure, relevance }: Description, holder: Fact, facts: readonly Fact[]): boolean {
  const bar = relevance(holder) - PLAIN_LEAD;
  return facts.every(
    (fact) => fact === holder || relevance(fact) < bar || (kindOf(fact) !== kindOf(holder) && !sameKind(figure, fact)),
  );
}

/** The best few of many facts, kept in one pass. */
function podium(limit: number): {
  offer: (fact: Fact, score: number) => void;
  beats: (score: number) => boolean;
  facts: () => Fact[];
} {
  const best: { fact: Fact; score: number }[] = [];
  let floor = Number.NEGATIVE_INFINITY;
  return {
    beats: (score) => score > floor,
    offer(fact, score) {
      let at = best.length;
      for (let above = best.at(-1); above && !(above.score >= score); above = at ? best[at - 1] : undefined)
        best[at--] = above;
      best[at] = { fact, score };
      if (best.length > limit) floor = best.pop()?.score ?? floor;
    },
    facts: () => best.map(({ fact }) => fact),
  };
}

/** The facts of the figure's kind that its words describe best, best first, then the best under each of some keys. */
export function bestDescribed(
  { figure, relevance }: Description,
  facts: readonly Fact[],
  limit: number,
  keys: readonly Label[] = [],
): Fact[] {
  const overall = podium(limit);
  const byKey = new Map(keys.map((key) => [key, podium(PER_KEY)]));
  for (const fact of facts) {
    const score = relevance(fact);
    const column = byKey.get(fact.key);
    if (column?.beats(score)) column.offer(fact, score);
    if (overall.beats(score) && (column || sameKind(figure, fact))) overall.offer(fact, score);
  }
  return [...new Set(gather([overall, ...byKey.values()], (best) => best.facts()))];
}
