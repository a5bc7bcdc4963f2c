import type { Glossary } from '../language/glossary';
import { NO_PERIOD, type Period, resolved, within } from '../language/period';
import type { UnitNote } from '../language/unit-notes';
import type { Unit } from '../language/units';
import { CHANGE, type Label } from './label';

/** A name that says whose a value is, such as the text of a `customer` field. */
export interface Name {
  readonly field: string;
  readonly text: string;
}

/** The field of a name that is the title of a report's row. */
export const ROW_TITLE = 'row';

/** The unit of the fields that have some term in their names. */
export interface FieldNote extends UnitNote {
  readonly term: string;
}

/** A record, row or sentence of a tool's result: what its values have in common. */
export interface Scope extends UnitNote {
  readonly tool: string;
  readonly path: string;
  readonly parent?: Scope;
  /** Its own names; those of its parents apply too. */
  readonly names: readonly Name[];
  /** The metric, where a field or row title gives it rather than the key. */
  readonly subjects: readonly Label[];
  /** The keys and sections that lead here. */
  readonly sections: readonly Label[];
  /** Words nearby, such as a caption. They can speak for a value, never against another. */
  readonly surroundings: readonly Label[];
  readonly period: Period;
  /** The period is that of a date field, which may be a deadline rather than when the values held. */
  readonly incidental?: boolean;
  /** The term of the fields that its scale is declared for, as by `token_unit`. */
  readonly scaled?: string;
  /** The units of single fields, where a record declares several. */
  readonly notes?: readonly FieldNote[];
  /** A report table that does not say whether it counts in thousands or millions. */
  readonly scaleUnknown?: boolean;
  readonly prose?: boolean;
}

/** A value that a tool returned. */
export interface Fact {
  /** As written, before any scale. A date is its month times 100, plus its day. */
  readonly value: number;
  readonly key: Label;
  readonly scope: Scope;
  /** The unit and scale written on the value itself or in its key. */
  readonly unit?: Unit;
  readonly scale?: number;
  /** Whether the source says which way a change went. */
  readonly signed?: boolean;
  readonly date?: Period;
}

/** The facts of one answer's evidence, and the tools for reading more. */
export interface Ledger {
  readonly facts: Fact[];
  /** Every list and table, since an answer may count rows. */
  readonly lists: { readonly length: number; readonly scope: Scope }[];
  /** Dates that label values or frame a request. */
  readonly dates: Period[];
  /** Every name, including those of records that hold no value. */
  readonly names: Name[];
  /** The name behind each id, so that results of different calls can be joined. */
  readonly namesById: Map<string, string>;
  /** The scales that the results declare in notes, whichever values those mean. */
  readonly declaredScales: () => readonly number[];
  /** A cell, with a date such as 09/07/2026 made plain where the other dates put the day first. */
  readonly dayFirst: (cell: unknown) => unknown;
  /** Each result as one text. */
  readonly texts: () => readonly string[];
  /** The numbers that the calls were given. */
  readonly arguments: number[];
  readonly glossary: Glossary;
  /** Shortens long prose to what can bear on the answer. */
  readonly excerpt: (text: string) => string;
  readonly label: (text: string) => Label;
}

/** Evidence past a limit of size or depth. */
export class LimitError extends Error {}

const NONE: readonly never[] = [];

/** The scope of a whole call. */
export function rootScope(tool: string, surroundings: readonly Label[]): Scope {
  return { tool, path: '', names: NONE, subjects: NONE, sections: NONE, surroundings, period: NO_PERIOD };
}

/** A scope inside another, with some things changed. Every scope has the same shape, which keeps scans fast. */
export function innerScope(parent: Scope, own: Partial<Scope>): Scope {
  return {
    tool: parent.tool,
    path: own.path ?? parent.path,
    parent,
    names: own.names ?? NONE,
    subjects: own.subjects ?? parent.subjects,
    sections: own.sections ?? parent.sections,
    surroundings: own.surroundings ?? parent.surroundings,
    period: own.period ?? parent.period,
    incidental: own.incidental ?? parent.incidental,
    unit: own.unit ?? parent.unit,
    scale: own.scale ?? parent.scale,
    scaled: own.scale ? own.scaled : parent.scaled,
    notes: own.notes ?? parent.notes,
    scaleUnknown: own.scaleUnknown ?? parent.scaleUnknown,
    prose: own.prose,
  };
}

/** The period of a label inside another. On the last day of a month, "last month" is the one that closes. */
export function periodUnder(outer: Period, { period, text }: Label): Period {
  const closes = period.back === 'month' && (outer.day ?? 0) >= (outer.month === 2 ? 28 : 30) && /^last/i.test(text);
  return closes ? { year: outer.year, month: outer.month } : within(outer, period);
}

/** The period of a fact, from its record and its key. */
export function periodOf({ scope, key }: Fact): Period {
  return resolved(periodUnder(scope.period, key));
}

/** The unit of a fact. That of its record or table does not reach counts and rates. */
export function unitOf({ unit, key, scope }: Fact): Unit | undefined {
  // Under a currency of the whole, a key that is only another's code may say where the amount arose.
  if (scope.unit?.dimension === 'money' && key.unit?.name === key.text && scope.unit.name !== key.text)
    return undefined;
  const suggests = key.suggests ?? scope.subjects[0]?.suggests;
  const exempt =
    scope.unit?.dimension === 'money'
      ? suggests === 'count' || (suggests === 'rate' && !scope.subjects.length && !key.terms.includes(CHANGE))
      : key.suggests === 'count' && scope.unit === scope.subjects[0]?.unit;
  return unit?.name === '$' && scope.unit?.dimension === 'money' && scope.unit.name.length === 3 && !scope.prose
    ? scope.unit
    : (unit ?? (exempt || scope.prose ? undefined : scope.unit));
}

/** The labels that say what a fact measures, outermost first. */
export function metricOf({ key, scope }: Fact): Label[] {
  return [...scope.sections, ...scope.subjects, key];
}
