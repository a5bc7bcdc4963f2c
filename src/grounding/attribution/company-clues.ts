import type { Points } from '../points';
import type { Entry } from './catalog';
import type { Hearing } from './hearing';
import { relationOf } from './relations';
import type { Setting } from './setting';
import { scaleOf } from './value-fit';

/** Another figure's fact, and the topic under which it bears on this figure. */
interface Companion {
  readonly entry: Entry;
  readonly topic: string;
  /** For the figure next to it: what the later of the two brings in, and which way the words say it differs. */
  readonly news?: string;
  readonly trend?: number;
}

/** What the other figures of an answer are taken to be, as far as that bears on one of them. */
export interface Company {
  readonly companions: readonly Companion[];
  /** The facts of the other figures of its sentence. */
  readonly mates: readonly Entry[];
  /** Where the words stand that name the metrics of those facts. */
  readonly spent: ReadonlyMap<string, string>;
  /** Where each fact is told by another figure, at the nearest. */
  readonly told: ReadonlyMap<Entry, string>;
  /** Those facts. */
  readonly others: readonly Entry[];
}

/** Another figure that has a fact, so many figures away. */
interface Neighbour {
  readonly setting: Setting;
  readonly entry: Entry;
  readonly distance: number;
  readonly isMate: boolean;
  /** No other amount stands between the two. */
  readonly isNext: boolean;
}

const NEAR = 8;
const FAR = 60;

/** The figures with a fact on one side of a figure, nearest first. */
function neighboursOf(
  settings: readonly Setting[],
  presumed: readonly (Entry | undefined)[],
  index: number,
  step: number,
): Neighbour[] {
  const neighbours: Neighbour[] = [];
  let amounts = 0;
  for (let distance = 1; distance <= FAR; distance++) {
    const at = index + step * distance;
    const setting = at < 0 ? undefined : settings[at];
    if (!setting) break;
    if (!setting.figure.date) amounts++;
    const entry = presumed[at];
    const isMate = setting.figure.sentence === settings[index]?.figure.sentence;
    const isEcho = step > 0 && setting.refersBack && entry === presumed[index];
    if (entry && !isEcho) neighbours.push({ setting, entry, distance, isMate, isNext: amounts === 1 });
  }
  return neighbours;
}

const isAside = ({ role, link }: Setting): boolean =>
  role === 'origin' || role === 'comparison' || link === 'bracket' || link === 'of';

function companionsAmong(own: Setting, neighbours: readonly Neighbour[], isBefore: boolean): Companion[] {
  const { figure, pattern, wording } = own;
  const companions: Companion[] = [];
  const note = (neighbour: Neighbour | undefined, topic: string, apart = `${topic}, apart`): void => {
    if (neighbour) companions.push({ entry: neighbour.entry, topic: neighbour.isMate ? topic : apart });
  };
  const [first] = neighbours;
  if (first?.distance === 1 && (figure.date ?? first.setting.figure.date))
    note(first, isBefore ? 'date pair, second' : 'date pair, first', 'date pair, apart');
  note(wording ? neighbours.find(({ setting }) => setting.wording === wording) : undefined, 'same words', 'same words');
  const amounts = figure.date
    ? []
    : neighbours.filter(({ setting, distance }) => distance <= NEAR && !setting.figure.date);
  const [next] = amounts;
  if (next?.isNext) {
    const { link, news, trend } = isBefore ? own : next.setting;
    companions.push({
      entry: next.entry,
      topic: `${isBefore ? 'after' : 'before'} ${link}`,
      news: figure.column === undefined ? `${isBefore ? 'bringing' : 'before one with'} ${news}` : undefined,
      trend: next.isMate && (isBefore ? own : next.setting).role !== 'change' ? (isBefore ? trend : -trend) : 0,
    });
  }
  const main = isBefore ? amounts.find(({ setting }) => !isAside(setting)) : undefined;
  if (!main?.isNext) note(main, 'last main figure');
  const parallel = amounts.find(({ setting }) => setting.pattern === pattern);
  if (figure.column === undefined) note(parallel, 'parallel clause', 'parallel sentence');
  else note(parallel, 'same cell', 'same column');
  return companions;
}

function placeOf({ figure }: Setting, { setting, distance, isMate }: Neighbour): string {
  if (isMate || distance <= 3) return isMate ? 'same sentence' : 'close by';
  return (setting.figure.column === undefined) === (figure.column === undefined) ? 'further off' : 'table and text';
}

/** The company of the figure at `index`. `presumed` holds the fact of each figure that has one. */
export function companyOf(
  settings: readonly Setting[],
  presumed: readonly (Entry | undefined)[],
  index: number,
  { said }: Hearing,
): Company {
  const own = settings[index] as Setting;
  const [before, after] = [neighboursOf(settings, presumed, index, -1), neighboursOf(settings, presumed, index, 1)];
  const all = [...before, ...after];
  const told = new Map<Entry, string>();
  for (const it of all) if (it.isMate || !told.has(it.entry)) told.set(it.entry, placeOf(own, it));
  const mates = all
    .filter(({ isMate, setting, distance }) => isMate && !setting.figure.date && distance <= NEAR)
    .map(({ entry }) => entry);
  const spent = new Map<string, string>();
  for (const { metric } of mates) for (const term of metric.terms) spent.set(term, said.get(term)?.zone ?? 'unsaid');
  return {
    companions: [...companionsAmong(own, before, true), ...companionsAmong(own, after, false)],
    mates,
    spent,
    told,
    others: [...told.keys()],
  };
}

/** Answers tend to go through their evidence in order. */
function stepOf(entry: Entry, other: Entry): string {
  const step = entry.place - other.place;
  if (Math.abs(step) === 1) return step > 0 ? 'next value' : 'value before';
  if (entry.fact.scope === other.fact.scope) return step > 0 ? 'later in the record' : 'earlier in the record';
  const rows = entry.record - other.record;
  return Math.abs(rows) === 1
    ? rows > 0
      ? 'next record'
      : 'record before'
    : step > 0
      ? 'later value'
      : 'earlier value';
}

/** Adds what the other figures say for and against a fact. */
export function addCompanyClues(
  points: Points,
  entry: Entry,
  { companions, mates, told, others, spent }: Company,
): void {
  const { scope } = entry.fact;
  if (mates.some((it) => it !== entry && it.fact.scope === scope))
    points.add('record of a neighbour', entry.ownership.owners[0] && scope.names.length ? 'named' : 'nameless');
  const { terms } = entry.metric;
  for (const term of spent.size ? terms : []) {
    const zone = spent.get(term);
    if (zone) points.add('word of a neighbour', zone, 1 / Math.sqrt(terms.length));
  }
  for (const { entry: other, topic, news, trend } of companions) {
    const relation = relationOf(entry, other);
    points.add(topic, relation);
    if (entry.place !== other.place && entry.place >= 0) points.add(topic, stepOf(entry, other));
    if (trend === undefined) continue;
    const ratio = Math.abs((entry.fact.value * scaleOf(entry.fact)) / (other.fact.value * scaleOf(other.fact)));
    if (entry.kind === other.kind && ratio !== 1)
      points.add(topic, ratio > 3 ? 'much larger' : ratio > 1 ? 'larger' : ratio > 1 / 3 ? 'smaller' : 'much smaller');
    if (trend && entry.kind === other.kind && ratio !== 1)
      points.add('size beside it', ratio > 1 === trend > 0 ? 'as the words say' : 'against the words');
    if (news) points.add(news, relation);
  }
  let metrics = 0;
  let owners = 0;
  let periods = 0;
  for (const { metric, ownership, time } of others) {
    if (metric === entry.metric) metrics++;
    if (ownership === entry.ownership) owners++;
    if (time === entry.time) periods++;
  }
  if (metrics) points.add('elsewhere in the answer', 'same metric', metrics / others.length);
  if (owners) points.add('elsewhere in the answer', 'same owner', owners / others.length);
  if (periods) points.add('elsewhere in the answer', 'same period', periods / others.length);
  const place = told.get(entry);
  if (place) points.add('told elsewhere', place);
}
