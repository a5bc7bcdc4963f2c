import type { Owner } from '../evidence/directory';
import type { Grain, Period } from '../language/period';
import { termsIn } from '../language/terms';
import { gather } from '../lists';
import type { Entry, Metric, Ownership } from './catalog';
import { kinshipOf, orderOf } from './relations';

/** Where a fact stands among its like. */
export interface Standing {
  /** Among those of the same metric and owner. */
  readonly recency: 'only' | 'latest' | 'previous' | 'earliest' | 'middle' | 'undated';
  /** How far it lies before the latest of those, if that is one step of the calendar. */
  readonly gap?: Grain;
  /** Whether it is the largest (1) or the smallest (-1) of its metric. */
  readonly extreme: number;
  /** Whether it rose (1) or fell (-1) from the value before it. */
  readonly move: number;
  /** For a figure of running text, how it stands in time to those of its like. */
  readonly succession?: string;
  /** It is the first of its kind in its record. */
  readonly first: boolean;
}

/** The facts that a figure is held against, with what tells them apart. */
export interface Lineup {
  readonly entries: readonly Entry[];
  readonly metrics: readonly Metric[];
  readonly ownerships: readonly Ownership[];
  /** One for each entry. */
  readonly standings: readonly Standing[];
  /** The terms that some of the metrics have, and others lack. */
  readonly tellingTerms: readonly string[];
  /** How well each term of a metric or section tells that from the others. */
  readonly rarity: ReadonlyMap<string, number>;
  /** The terms of all the metrics, sections and owners. */
  readonly terms: ReadonlySet<string>;
  /** The names of several words. */
  readonly longNames: readonly string[];
  /** The owners that some of the entries have, and others lack. */
  readonly tellingOwners: readonly Owner[];
  readonly tellingOwnersOf: ReadonlyMap<Ownership, readonly Owner[]>;
}

const RECALLS = /\b(?:was|were|had|previous\w*|earlier|original\w*|started|old|first|before)\b/i;
const REVISES = /\b(?:now|revised|current\w*|latest|new|today|updated)\b/i;

function countsOf(items: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function gapBetween({ year, quarter, month }: Period, latest: Period): Grain | undefined {
  const years = year && latest.year ? latest.year - year : 0;
  if (years === 1 && quarter === latest.quarter && month === latest.month) return 'year';
  if (quarter && latest.quarter && years * 4 + latest.quarter - quarter === 1) return 'quarter';
  const months = month && latest.month ? years * 12 + latest.month - month : 0;
  return months === 1 ? 'month' : months === 3 ? 'quarter' : undefined;
}

/** Two statements of a like amount in like words are often one thing at two times, and the later replaces the earlier. */
function successionOf(entry: Entry, all: readonly Entry[]): string | undefined {
  const sizeOf = ({ fact }: Entry): number => fact.value * (fact.scale ?? 1);
  const kin = all.filter(
    (it) =>
      it !== entry &&
      it.fact.scope.prose &&
      it.fact.unit === entry.fact.unit &&
      Math.abs(Math.log(sizeOf(it) / sizeOf(entry))) < 1.6 &&
      it.fact.key.terms.some((term) => entry.fact.key.terms.includes(term)),
  );
  if (!kin.length) return undefined;
  const orders = kin.map((it) => orderOf(it, entry));
  if (orders.includes('later')) return 'replaced';
  if (orders.includes('earlier')) return 'replacing';
  if (RECALLS.test(entry.fact.key.text) || (entry.period.year && kin.some(({ period }) => !period.year)))
    return 'recalled';
  return REVISES.test(entry.fact.key.text)
    ? 'revised'
    : kin.some((it) => it.place > entry.place)
      ? 'said first'
      : 'said last';
}

function standingOf(entry: Entry, alike: readonly Entry[], record: readonly Entry[], all: readonly Entry[]): Standing {
  const { fact, kind, place } = entry;
  let [earlier, later, others, larger, smaller] = [0, 0, 0, 0, 0];
  let latest = entry;
  let before: Entry | undefined;
  for (const other of alike) {
    if (other.fact.value > fact.value) larger++;
    if (other.fact.value < fact.value) smaller++;
    const isStaged = entry.ownership.stage !== undefined && kinshipOf(other.ownership, entry.ownership) === 'same';
    const order = isStaged || other.ownership === entry.ownership ? orderOf(other, entry) : 'same';
    if (order === 'same') continue;
    if (order === 'earlier') earlier++;
    else if (order === 'later') later++;
    else others++;
    if (order === 'earlier' && (!before || orderOf(other, before) === 'later')) before = other;
    if (order === 'later' && orderOf(other, latest) === 'later') latest = other;
  }
  const older = later === 1 ? 'previous' : earlier ? 'middle' : 'earliest';
  return {
    recency: later ? older : earlier ? 'latest' : others ? 'undated' : 'only',
    gap: later ? gapBetween(entry.period, latest.period) : undefined,
    extreme: Number(!larger) - Number(!smaller),
    move: before ? Math.sign(fact.value - before.fact.value) : 0,
    succession: fact.scope.prose && !fact.date ? successionOf(entry, all) : undefined,
    first: !record.some((it) => it.kind === kind && it.place < place),
  };
}

function groupedBy<Key>(entries: readonly Entry[], keyOf: (entry: Entry) => Key): (entry: Entry) => Entry[] {
  const groups = new Map<Key, Entry[]>();
  for (const entry of entries) groups.get(keyOf(entry))?.push(entry) ?? groups.set(keyOf(entry), [entry]);
  return (entry) => groups.get(keyOf(entry)) ?? [];
}

/** The lineup of some entries. */
export function lineupOf(entries: readonly Entry[]): Lineup {
  const metrics = [...new Set(entries.map(({ metric }) => metric))];
  const ownerships = [...new Set(entries.map(({ ownership }) => ownership))];
  const [alike, record] = [
    groupedBy(entries, ({ metric }) => metric.identity),
    groupedBy(entries, ({ fact }) => fact.scope),
  ];
  const termCounts = countsOf(
    gather(metrics, ({ terms, labels }) => [...terms, ...gather(labels, (it) => it.aliases)]),
  );
  const uses = countsOf(gather(metrics, ({ terms, sections }) => terms.concat(sections)));
  const nameCounts = countsOf(gather(ownerships, ({ names }) => names));
  const isTelling = ({ text }: Owner): boolean => (nameCounts.get(text) ?? 0) < ownerships.length;
  const owners = new Map(gather(ownerships, (it) => it.owners).map((owner) => [owner.text, owner]));
  return {
    entries,
    metrics,
    ownerships,
    standings: entries.map((entry) => standingOf(entry, alike(entry), record(entry), entries)),
    tellingTerms: [...termCounts.keys()].filter((term) => (termCounts.get(term) ?? 0) < metrics.length),
    rarity: new Map([...uses].map(([term, count]) => [term, Math.log(metrics.length / count) / 2])),
    terms: new Set([
      ...termCounts.keys(),
      ...gather(metrics, ({ sections }) => sections),
      ...termsIn([...owners.values()]),
    ]),
    longNames: [...owners.keys()].filter((text) => text.includes(' ')),
    tellingOwners: [...owners.values()].filter(isTelling),
    tellingOwnersOf: new Map(ownerships.map((it) => [it, it.owners.filter(isTelling)])),
  };
}
