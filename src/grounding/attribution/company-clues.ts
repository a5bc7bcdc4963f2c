import type { Points } from '../points';
import type { Entry } from './catalog';
import { relationOf } from './relations';
import type { Setting } from './setting';

/** Another figure's fact, and the topic under which it bears on this figure. */
interface Companion {
  readonly entry: Entry;
  readonly topic: string;
  /** Only how the two facts stand to each other counts. */
  readonly brief?: boolean;
}

/** What the other figures of an answer are taken to be, as far as that bears on one of them. */
export interface Company {
  readonly companions: readonly Companion[];
  /** The facts of the other figures of its sentence. */
  readonly mates: readonly Entry[];
  /** Where each fact is told by another figure, at the nearest. */
  readonly told: ReadonlyMap<Entry, string>;
  /** The share of the other figures that have each metric, owner and period. */
  readonly shares: ReadonlyMap<unknown, number>;
}

const NEAR = 8;
const FAR = 60;

/** The company of the figure at `index`. `presumed` holds the fact of each figure that has one. */
export function companyOf(
  settings: readonly Setting[],
  presumed: readonly (Entry | undefined)[],
  index: number,
): Company {
  const { figure, link, news, pattern, wording } = settings[index] as Setting;
  const companions: Companion[] = [];
  const mates: Entry[] = [];
  const told = new Map<Entry, string>();
  for (const step of [-1, 1]) {
    let [amounts, paralleled, echoed, anchored] = [0, false, false, step > 0];
    for (let at = index + step; at >= 0 && at < settings.length && Math.abs(at - index) <= FAR; at += step) {
      const [other, entry, distance] = [settings[at] as Setting, presumed[at], Math.abs(at - index)];
      if (!other.figure.date) amounts++;
      if (!entry) continue;
      const isMate = other.figure.sentence === figure.sentence;
      if (isMate || !told.has(entry))
        told.set(
          entry,
          isMate
            ? 'same sentence'
            : distance <= 3
              ? 'close by'
              : (other.figure.column === undefined) === (figure.column === undefined)
                ? 'further off'
                : 'table and text',
        );
      if (!echoed && wording && other.wording === wording) echoed = companions.push({ entry, topic: 'same words' }) > 0;
      if (distance > NEAR) continue;
      if (figure.date || other.figure.date) {
        if (distance === 1)
          companions.push({
            entry,
            topic: isMate ? (step < 0 ? 'date pair, second' : 'date pair, first') : 'date pair, apart',
          });
        continue;
      }
      if (isMate) mates.push(entry);
      if (amounts === 1) companions.push({ entry, topic: step < 0 ? `after ${link}` : `before ${other.link}` });
      if (amounts === 1 && figure.column === undefined)
        companions.push({ entry, topic: step < 0 ? `bringing ${news}` : `before one with ${other.news}`, brief: true });
      if (amounts === 1) companions.push({ entry, topic: isMate ? 'next to it' : 'next to it, apart', brief: true });
      const isAside =
        other.role === 'origin' || other.role === 'comparison' || other.link === 'bracket' || other.link === 'of';
      if (!anchored && !isAside && amounts > 1)
        companions.push({ entry, topic: isMate ? 'last main figure' : 'last main figure, apart' });
      anchored ||= !isAside;
      if (paralleled || other.pattern !== pattern) continue;
      paralleled = true;
      companions.push({
        entry,
        topic:
          figure.column !== undefined
            ? isMate
              ? 'same cell'
              : 'same column'
            : isMate
              ? 'parallel clause'
              : 'parallel sentence',
      });
    }
  }
  const shares = new Map<unknown, number>();
  for (const { metric, ownership, time } of told.keys())
    for (const key of [metric, ownership, time]) shares.set(key, (shares.get(key) ?? 0) + 1 / told.size);
  return { companions, mates, told, shares };
}

/** Adds what the other figures say for and against a fact. */
export function addCompanyClues(
  points: Points,
  { role }: Setting,
  entry: Entry,
  { companions, mates, told, shares }: Company,
): void {
  for (const { entry: other, topic, brief } of companions) {
    points.add(topic, relationOf(entry, other));
    if (brief) continue;
    points.add(topic, 'same record', entry.fact.scope === other.fact.scope);
    const step = entry.place - other.place;
    if (step)
      points.add(
        topic,
        step === 1 ? 'next value' : step === -1 ? 'value before' : step > 0 ? 'later value' : 'earlier value',
      );
    points.add(topic, 'same tool', entry.fact.scope.tool === other.fact.scope.tool);
    points.add(topic, 'a plan', entry.metric.terms.includes('target') && entry.ownership === other.ownership);
  }
  const topic = `${role} beside`;
  for (const relation of new Set(mates.map((mate) => relationOf(entry, mate)))) points.add(topic, relation);
  points.add('elsewhere in the answer', 'same metric', shares.get(entry.metric) ?? 0);
  points.add('elsewhere in the answer', 'same owner', shares.get(entry.ownership) ?? 0);
  points.add('elsewhere in the answer', 'same period', shares.get(entry.time) ?? 0);
  const place = told.get(entry);
  if (place) points.add('told elsewhere', place);
}
