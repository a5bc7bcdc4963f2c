import { isLater } from '../language/period';
import type { Entry, Metric, Ownership } from './catalog';

/** How a fact stands to another in time. */
export function orderOf(entry: Entry, other: Entry): 'same' | 'earlier' | 'later' | 'other' {
  const stages = (entry.ownership.stage ?? Number.NaN) - (other.ownership.stage ?? Number.NaN);
  if (stages) return stages < 0 ? 'earlier' : 'later';
  if (entry.time === other.time) return 'same';
  const [a, b] = [entry.period, other.period];
  if (isLater(b, a) || (a.back && !b.back)) return 'earlier';
  if (isLater(a, b) || (b.back && !a.back)) return 'later';
  return entry.fact.scope === other.fact.scope && (a.basis ?? b.basis) && !(a.basis && b.basis) ? 'same' : 'other';
}

/** How one fact's owner stands to another's. A `part` has all the other's names and more. */
export function kinshipOf(one: Ownership, other: Ownership): 'same' | 'part' | 'whole' | 'other' {
  if (one === other) return 'same';
  const isWhole = one.parties.every((name) => other.parties.includes(name));
  if (other.parties.every((name) => one.parties.includes(name))) return isWhole ? 'same' : 'part';
  return isWhole ? 'whole' : 'other';
}

const isChangeOf = (change: Metric, level: Metric): boolean =>
  change.change && change.subject.every((term) => level.subject.includes(term));

const SAME_METRIC = {
  same: 'same labels',
  earlier: 'same series, earlier',
  later: 'same series, later',
  other: 'same series',
  part: 'same metric, part',
  whole: 'same metric, whole',
} as const;

/** How a fact stands to another, in a word or two. */
export function relationOf(entry: Entry, other: Entry): string {
  let relation = entry.relations.get(other);
  if (!relation) {
    relation = relationBetween(entry, other);
    entry.relations.set(other, relation);
  }
  return relation;
}

function relationBetween(entry: Entry, other: Entry): string {
  if (entry === other) return 'same fact';
  const [metric, theirs] = [entry.metric, other.metric];
  const kinship = kinshipOf(entry.ownership, other.ownership);
  const order = orderOf(entry, other);
  if (metric.identity === theirs.identity) {
    if (kinship === 'same') return SAME_METRIC[order];
    if (order !== 'same' && !entry.fact.scope.incidental) return 'same metric, other owner and period';
    return kinship === 'other' ? 'same metric, other owner' : SAME_METRIC[kinship];
  }
  if (kinship === 'other') return 'unrelated';
  if (kinship !== 'same') return kinship === 'part' ? 'other metric, part' : 'other metric, whole';
  if (order !== 'earlier' && isChangeOf(metric, theirs)) return 'its change';
  if (isChangeOf(theirs, metric)) return order === 'earlier' ? 'its earlier level' : 'its level';
  if (order !== 'same') return order === 'other' ? 'other metric and period' : `other metric, ${order}`;
  return metric.subject.some((term) => theirs.subject.includes(term)) ? 'kindred metric' : 'other metric';
}
