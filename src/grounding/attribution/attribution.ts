import type { Owner } from '../evidence/directory';
import type { Fact } from '../evidence/fact';
import { chancesOf, type Points, type Scoring } from '../points';
import type { Entry, Metric, Ownership } from './catalog';
import { addCompanyClues, type Company } from './company-clues';
import type { Description } from './description';
import { withoutNames } from './hearing';
import { addKindClues, isOfAnotherKind } from './kind-clues';
import type { Lineup, Standing } from './lineup';
import { addMetricClues, leadOf } from './metric-clues';
import { addOwnerClues, namingsOf } from './owner-clues';
import { addPeriodClues } from './period-clues';
import { addTrailClues, type Trail } from './trail';
import type { Fit } from './value-fit';

/** A fact that a figure may be meant as, with the points for that by where they come from. */
export interface Suspect {
  readonly entry: Entry;
  readonly metric: Points;
  readonly owner: Points;
  readonly period: Points;
  readonly kind: Points;
}

/** A suspect in the light of the other figures. */
export interface Referent extends Suspect {
  readonly company: Points;
  /** That the figure is meant as this fact, going by everything but its value. */
  readonly chance: number;
}

/** Where a referent's points come from. */
export const SOURCES = ['metric', 'owner', 'period', 'kind', 'company'] as const;
export type Source = (typeof SOURCES)[number];

/** The most points that any of some referents has from each source. */
export function bestsOf(referents: readonly Referent[]): Record<Source, number> {
  const least = Number.NEGATIVE_INFINITY;
  const bests = { metric: least, owner: least, period: least, kind: least, company: least };
  for (const { metric, owner, period, kind, company } of referents) {
    bests.metric = Math.max(bests.metric, metric.total);
    bests.owner = Math.max(bests.owner, owner.total);
    bests.period = Math.max(bests.period, period.total);
    bests.kind = Math.max(bests.kind, kind.total);
    bests.company = Math.max(bests.company, company.total);
  }
  return bests;
}

/** Scores the facts of a lineup by the words around a figure. Those of another kind count only if they `fit` its value. */
export function suspectsOf(
  description: Description,
  lineup: Lineup,
  fits: ReadonlyMap<Fact, Fit>,
  trail: Trail,
  replaced: readonly Owner[],
  scoring: Scoring,
): Suspect[] {
  const { hearing, figure, periodFit } = description;
  const sense = description.setting.sense();
  const words = lineup.longNames.length ? withoutNames(hearing, lineup.longNames) : hearing;
  const [lead, namings] = [leadOf(words, lineup, figure), namingsOf(hearing, lineup, replaced)];
  const sheets = new Map<Metric | Ownership, Points>();
  const suspects: Suspect[] = [];
  lineup.entries.forEach((entry, at) => {
    if (isOfAnotherKind(figure, entry) && !fits.has(entry.fact)) return;
    let metric = sheets.get(entry.metric);
    if (!metric) {
      metric = scoring();
      addMetricClues(metric, entry.metric, words, lead, lineup);
      sheets.set(entry.metric, metric);
    }
    let owner = sheets.get(entry.ownership);
    if (!owner) {
      owner = scoring();
      addOwnerClues(owner, entry.ownership, hearing, namings, lineup, sense.turn);
      addTrailClues(owner, entry.ownership, trail);
      sheets.set(entry.ownership, owner);
    }
    const standing = lineup.standings[at] as Standing;
    const suspect = { entry, metric, owner, period: scoring(), kind: scoring() };
    addPeriodClues(suspect.period, description.setting, sense, entry, standing, periodFit(entry.fact));
    addKindClues(suspect.kind, description.setting, sense, entry, standing);
    suspects.push(suspect);
  });
  return suspects;
}

/** The points of a suspect before the other figures are heard. */
export function pointsOf({ metric, owner, period, kind }: Suspect): number {
  return metric.total + owner.total + period.total + kind.total;
}

/** Which fact a figure is meant as: the chance of each suspect, likeliest first. */
export function attribute(suspects: readonly Suspect[], company: Company, scoring: Scoring): Referent[] {
  const sheets = suspects.map(({ entry }) => {
    const points = scoring();
    addCompanyClues(points, entry, company);
    return points;
  });
  const chances = chancesOf(suspects.map((suspect, at) => pointsOf(suspect) + (sheets[at]?.total ?? 0)));
  return suspects
    .map(({ entry, metric, owner, period, kind }, at) => ({
      entry,
      metric,
      owner,
      period,
      kind,
      company: sheets[at] as Points,
      chance: chances[at] ?? 0,
    }))
    .sort((a, b) => b.chance - a.chance);
}
