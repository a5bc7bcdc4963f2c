import { isRecord } from '../../model/json';
import { describePeriod, NO_PERIOD, within } from '../language/period';
import { hasCapital } from '../language/terms';
import { gather } from '../lists';
import { cellPeriod, cellValue, isPlainNumber } from './cells';
import { innerScope, type Ledger, periodUnder, type Scope } from './fact';
import { isOwnerName, isPlace } from './grid-titles';
import { namesMetric } from './label';
import { boundedPeriod, type Field, roleOf } from './record-scope';

const DESCRIBING_KEYS = /^(?:meta|metadata|context|filters?|params|parameters|period|units?|info|header)$/i;
const WRAPPER_KEYS =
  /^(?:(?:structured_?)?content|text|body|data|(?:retrieval_?)?results?(?:_?set)?|rows|records|items|table|output|response|payload|edges|nodes?|metrics|list|json|properties|subject|history|series|timeline|entries|hits|passages|articles|documents|chunks|matches|attributes|results_?by_?time)$/i;
const PART_OF_A_NAME = /^(?:first|last|given|family)(?:_?name)?$/i;
const NAME_KEY = /^\p{Lu}|\d{3}/u;

/** The fields of nested objects that describe their neighbours, such as `customer: { name }` or `metadata`. */
export function describingFields(fields: readonly Field[]): Field[] {
  return gather(fields, ([key, value]): Field[] => {
    if (Array.isArray(value) && /^(?:k|keys?|dimensions|members)$/i.test(key))
      return value.slice(0, 5).map((it, at) => [`${key} ${at}`, it]);
    if (!isRecord(value)) return [];
    const entries = Object.entries(value);
    const range = roleOf(key) === 'period' && boundedPeriod(entries);
    if (range) return [['period', describePeriod(range)]];
    if (DESCRIBING_KEYS.test(key)) return entries;
    const person = entries.filter(([name, it]) => PART_OF_A_NAME.test(name) && typeof it === 'string');
    if (person.length === 2) return [[key, person.map(([, it]) => it).join(' ')]];
    const onlyNames = entries.every(
      ([name, it]) => (typeof it === 'string' && !isPlainNumber(it)) || roleOf(name) === 'id',
    );
    return onlyNames ? entries.filter(([name]) => roleOf(name) === 'name').map(([, name]) => [key, name]) : [];
  });
}

/** The scope under a key, which may be a period ("Q3"), a name ("EMEA", "A-1093") or a part of the metric. */
export function keyScope(ledger: Ledger, key: string, parent: Scope, listsRecords = false): Scope {
  if (!key) return parent;
  const path = parent.path ? `${parent.path}.${key}` : key;
  if (WRAPPER_KEYS.test(key) || /^(?:Groups|TimePeriod)$/.test(key)) return innerScope(parent, { path });
  const named = cellPeriod(key);
  const outer = parent.incidental ? NO_PERIOD : parent.period;
  const label = ledger.label(key);
  if (named)
    return innerScope(parent, { path, period: periodUnder(outer, { ...label, period: named }), incidental: false });
  // The year in `baseline2024` is no id.
  const isName =
    NAME_KEY.test(key) &&
    !(label.period.year && /^\p{Ll}/u.test(key)) &&
    label.terms.length > 0 &&
    !namesMetric(label) &&
    !(/[a-z][A-Z]/.test(key) && label.suggests);
  if (isName)
    return innerScope(parent, {
      path,
      names: [{ field: 'name', text: key }],
      period: key.includes(' ') && label.period.year ? within(outer, label.period) : undefined,
    });
  const { unit, scale, period } = label;
  return innerScope(parent, {
    path,
    sections: [...parent.sections, label],
    period: period === NO_PERIOD ? undefined : periodUnder(outer, label),
    incidental: period === NO_PERIOD && undefined,
    // A list called `months` is not measured in them.
    unit:
      unit?.dimension === 'time' && (!/.[ _A-Z]/.test(key) || (listsRecords && /(?:year|month|week)s$/i.test(key)))
        ? undefined
        : unit,
    scale,
  });
}

/** Whether the keys of some amounts are their owners, as under `revenue_by_region`. */
export function isBreakdown(
  ledger: Ledger,
  fields: readonly Field[],
  { sections, surroundings, tool }: Scope,
): boolean {
  if (
    !fields.length ||
    !fields.every(([key, value]) => hasCapital(key) && cellValue(Array.isArray(value) ? value[0] : value))
  )
    return false;
  const labels = fields.map(([key]) => ledger.label(key));
  const section = sections.at(-1);
  const divided =
    (section?.terms.length && /^[a-z]/.test(section.text)) ||
    /(?:[_ ]b|[a-z]B)y(?![a-z])/.test((section ?? surroundings.at(-1))?.text ?? tool);
  return labels.every((it) => isPlace(it) || (divided && isOwnerName(it)));
}
