import { createDirectory, type Directory, type Owner } from '../evidence/directory';
import { type Fact, type Ledger, periodOf, type Scope } from '../evidence/fact';
import { CHANGE, type Label } from '../evidence/label';
import { describePeriod, NO_PERIOD, type Period } from '../language/period';
import { hintOf, isMeasure, spaced, termsIn } from '../language/terms';
import { gather } from '../lists';
import { cached, remembered } from '../remembered';
import { stageOf, stageOfField } from './stages';
import { kindOf } from './value-fit';

/** What some facts measure. */
export interface Metric {
  /** Whether it is named by a field, by the title of a report's row, or by the words of a sentence. */
  readonly style: 'field' | 'title' | 'prose';
  /** The labels that name it, and their terms. */
  readonly labels: readonly Label[];
  readonly terms: readonly string[];
  /** The terms of the keys and sections that lead to it. */
  readonly sections: readonly string[];
  /** The terms of captions, tool names and neighbouring sentences. */
  readonly surroundings: readonly string[];
  /** Equal for two metrics that measure the same. */
  readonly identity: number;
  /** Its terms without those that only make it a change or a share. */
  readonly subject: readonly string[];
  readonly change: boolean;
  readonly stage?: string;
  /** Its labels as they are written, in lower case. */
  readonly wording: string;
}

/** Whose some facts are. Facts with the same names share one. */
export interface Ownership {
  readonly owners: readonly Owner[];
  readonly names: readonly string[];
  /** The names that are no stage of time, and the place in time of one that is. */
  readonly parties: readonly string[];
  readonly stage?: number;
}

/** A fact with its labels, made ready to be compared. */
export interface Entry {
  readonly fact: Fact;
  readonly metric: Metric;
  readonly ownership: Ownership;
  readonly period: Period;
  readonly days: readonly Period[];
  /** Equal for two facts of the same period. */
  readonly time: number;
  /** Its place among the facts of the evidence, or -1 where that is too large to be told in order. */
  readonly place: number;
  /** The place of its record among the others. */
  readonly record: number;
  /** How it stands to other entries, as far as that has been worked out. */
  readonly relations: Map<Entry, string>;
  readonly kind: NonNullable<ReturnType<typeof kindOf>> | 'unknown';
}

/** The entries of some evidence, each made when it is first needed. */
export interface Catalog {
  readonly entryOf: (fact: Fact) => Entry;
  readonly ownersOf: Directory;
  /** The days in the date fields of a record and of those that it is part of. */
  readonly daysOf: (scope: Scope) => readonly Period[];
}

const NO_DAYS: readonly Period[] = [];
const CURRENT = 'current';
const NUMBER_IN_A_NAME = /(?<!\d)\d{1,3}(?!\d)/g;
/** Small words that tell one field from another. */
const PARTICLE = /\b(?:before|after|through|our|us|their|declined|delivered|reported|over|now)\b/g;
const MAX_SURROUNDINGS = 40;
const MAX_ORDERED = 1000;

const particlesOf = remembered((key) =>
  (spaced(key).toLowerCase().match(PARTICLE) ?? []).map((word) => hintOf(word === 'us' ? 'our' : word)),
);

const numbersOf = remembered((key): readonly string[] => key.match(NUMBER_IN_A_NAME) ?? []);

/** Adds to a list those of some terms that neither it nor `besides` has. The lists are too short to gain from a set. */
function withNew(list: string[], terms: readonly string[], besides = list): string[] {
  for (const term of terms) if (!list.includes(term) && !besides.includes(term)) list.push(term);
  return list;
}

const isWorded = ({ terms, aliases }: Label): boolean => terms.length + aliases.length > 0;

/** The sections that say whose their values are, as `direct` and `partner` do when both hold the same fields. */
function holdingSections(facts: readonly Fact[]): Set<Label> {
  const firsts = new Map<Label, Label>();
  const holders = new Set<Label>();
  const isName = ({ terms, period }: Label): boolean =>
    terms.length > 0 && period === NO_PERIOD && !terms.some((term) => isMeasure(term) || term === CURRENT);
  for (const { key, scope } of facts) {
    const section = scope.sections.at(-1);
    // The rows of two lists may share a field and be different things, as deals and invoices are.
    const isRow = scope.names.length > 0 && (scope.path.endsWith(']') || !scope.path.endsWith(section?.text ?? ''));
    if (!section || isRow || scope.subjects.length || !key.terms.length || !isName(section)) continue;
    const first = firsts.get(key) ?? section;
    firsts.set(key, first);
    if (first !== section) holders.add(first).add(section);
  }
  return holders;
}

/** The catalog of some evidence. */
export function createCatalog(ledger: Ledger): Catalog {
  const ownersOf = createDirectory(ledger);
  const [entries, metrics, ownerships] = [cached<Fact, Entry>(), cached<string, Metric>(), cached<string, Ownership>()];
  const [ownershipsByList, times] = [cached<readonly Owner[], Ownership>(), cached<Period, number>()];
  const numbers = cached<string, number>();
  let count = 0;
  const numbered = (text: string): number => numbers(text, () => count++);
  const latest = new Map<Label, Entry>();

  const ordered = ledger.facts.length <= MAX_ORDERED ? ledger.facts : [];
  const records = [...new Set(ordered.map(({ scope }) => scope))];
  const holders = holdingSections(ordered);

  function metricOf({ key, scope }: Fact): Metric {
    const outer = holders.size ? scope.sections.filter((label) => !holders.has(label)) : scope.sections;
    const own = [...scope.subjects, key].filter(isWorded);
    // A key as bare as `value` leaves the naming to its section.
    const labels = own.length ? own : outer.filter(isWorded).slice(-1);
    const style = scope.prose ? 'prose' : scope.subjects.length ? 'title' : 'field';
    const terms = withNew([], termsIn(labels));
    // "30-day revenue" names `revenue_30d` by its number.
    if (style === 'field' && (key.period === NO_PERIOD || /\dd\b/.test(key.text))) withNew(terms, numbersOf(key.text));
    if (style === 'field') withNew(terms, particlesOf(key.text));
    const sections: string[] = [];
    for (const { terms: theirs, text } of outer)
      withNew(sections, text.length < 20 ? [...theirs, ...particlesOf(text)] : theirs, terms);
    const all = [...sections, ...terms];
    const surroundings = withNew([], termsIn(scope.surroundings).slice(0, 4 * MAX_SURROUNDINGS), all).slice(
      0,
      MAX_SURROUNDINGS,
    );
    const aliases = gather(labels, (label) => label.aliases).join();
    return metrics(`${style}|${terms.join()}|${sections.join()}|${surroundings.join()}|${aliases}`, () => ({
      style,
      labels,
      terms,
      sections,
      surroundings,
      identity: numbered(`${all.filter((term) => term !== CURRENT).join()}|${aliases}`),
      subject: terms.filter((term) => term !== CHANGE && term !== 'percent' && term !== CURRENT),
      change: all.includes(CHANGE),
      stage: scope.prose
        ? undefined
        : (stageOfField(key.text) ?? stageOfField((scope.subjects[0] ?? scope.sections.at(-1) ?? key).text)),
      wording: labels.map(({ text }) => text.toLowerCase()).join(' '),
    }));
  }

  function ownershipOf(owners: readonly Owner[]): Ownership {
    const names = [...new Set(owners.map(({ text }) => text))];
    return ownerships(names.join('|'), () => ({
      owners,
      names,
      parties: names.filter((name) => stageOf(name) === undefined),
      stage: names.map(stageOf).find((it) => it !== undefined),
    }));
  }

  function entryOf(fact: Fact): Entry {
    const { key, scope } = fact;
    const above = latest.get(key);
    const sameColumn =
      above?.fact.scope.subjects === scope.subjects &&
      above.fact.scope.sections === scope.sections &&
      above.fact.scope.surroundings === scope.surroundings;
    const [owners, period] = [ownersOf(scope), periodOf(fact)];
    const named = holders.size ? scope.sections.filter((label) => holders.has(label)) : [];
    const sides = named.map(({ text, terms }) => ({ field: 'section', text, terms }));
    const entry: Entry = {
      fact,
      metric: sameColumn ? above.metric : metricOf(fact),
      ownership: named.length
        ? ownershipOf(scope.names.length ? [...owners, ...sides] : [...sides, ...owners])
        : ownershipsByList(owners, () => ownershipOf(owners)),
      period,
      days: daysOf(scope),
      time: times(period, () => numbered(describePeriod(period.loose ? { ...period, window: undefined } : period))),
      place: ordered.indexOf(fact),
      record: records.indexOf(scope),
      relations: new Map(),
      kind: kindOf(fact) ?? 'unknown',
    };
    latest.set(key, entry);
    return entry;
  }

  let days: Map<Scope, Period[]> | undefined;
  function daysOf(scope: Scope): readonly Period[] {
    if (!days) {
      days = new Map();
      for (const { date, scope } of ordered)
        if (date && !scope.prose) days.set(scope, [...(days.get(scope) ?? []), date]);
    }
    return days.size && !scope.prose ? (days.get(scope) ?? (scope.parent && daysOf(scope.parent)) ?? NO_DAYS) : NO_DAYS;
  }

  return { ownersOf, daysOf, entryOf: (fact) => entries(fact, () => entryOf(fact)) };
}
