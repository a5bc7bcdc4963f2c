import { chancesOf, type Points, type Scoring } from '../points';
import type { Entry } from './catalog';
import { addCompanyClues, type Company } from './company-clues';
import type { Description } from './description';
import { withoutNames } from './hearing';
import { addKindClues } from './kind-clues';
import type { Lineup, Standing } from './lineup';
import { addMetricClues, leadOf } from './metric-clues';
import { addOwnerClues, namingsOf } from './owner-clues';
import { addPeriodClues } from './period-clues';
import { addTrailClues, type Trail } from './trail';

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
  const best = (source: Source): number =>
    referents.reduce((most, it) => Math.max(most, it[source].total), Number.NEGATIVE_INFINITY);
  return {
    metric: best('metric'),
    owner: best('owner'),
    period: best('period'),
    kind: best('kind'),
    company: best('company'),
  };
}

/** Scores each fact of a lineup by the words around a figure. */
export function suspectsOf(description: Description, lineup: Lineup, trail: Trail, scoring: Scoring): Suspect[] {
  const { hearing, setting, periodFit } = description;
  const words = lineup.longNames.length ? withoutNames(hearing, lineup.longNames) : hearing;
  const [lead, namings] = [leadOf(words, lineup, setting.figure), namingsOf(hearing, lineup)];
  const scored = (add: (points: Points) => void): Points => {
    const points = scoring();
    add(points);
    return points;
  };
  const metrics = new Map(
    lineup.metrics.map((it) => [it, scored((points) => addMetricClues(points, it, words, lead, lineup))]),
  );
  const owners = new Map(
    lineup.ownerships.map((it) => [
      it,
      scored((points) => {
        addOwnerClues(points, it, hearing, namings, lineup, setting.turn);
        addTrailClues(points, it, trail);
      }),
    ]),
  );
  return lineup.entries.map((entry, at) => ({
    entry,
    metric: metrics.get(entry.metric) as Points,
    owner: owners.get(entry.ownership) as Points,
    period: scored((points) =>
      addPeriodClues(points, setting, entry, lineup.standings[at] as Standing, periodFit(entry.fact)),
    ),
    kind: scored((points) => addKindClues(points, setting, entry, lineup.standings[at] as Standing)),
  }));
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
