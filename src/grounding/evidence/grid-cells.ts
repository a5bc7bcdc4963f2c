import { isDated, isLater } from '../language/period';
import { PERCENT } from '../language/units';
import { type CellValue, cellFact, cellValue, isCode } from './cells';
import { type Fact, innerScope, type Ledger, type Scope } from './fact';
import type { Column } from './grid-columns';
import { isAmount, type Row, textOf } from './grid-header';
import { MAX_REPORT_WIDTH } from './grid-layout';
import type { Titles } from './grid-titles';
import { CHANGE, type Label, NO_LABEL } from './label';
import { readProse } from './prose-facts';
import { type Field, numberedPeriod, recordScope } from './record-scope';

const NO_VALUE = /^(?:[$€£]? ?[-–—]+ ?%?|n\/?[am]|null|\*|)$/i;
const ZERO = /^[$€£]? ?[-–—]+$/;
const PER_UNIT = /\bper (?!cent)|\beps\b|\bprice\b|average.*value/i;

/** What the rows of a block have in common. */
export interface Table {
  readonly columns: readonly Column[];
  /** The titles and the dated columns: all that a row which lost its empty cells can be taken to fill. */
  readonly levels: readonly Column[];
  readonly titles: Titles;
  /** Its columns tell periods apart. */
  readonly dated: boolean;
}

/**
 * Whether the sign of a report's change says which way the item went. It does not where the row holds negatives, or where
 * the change goes against the row's own values, as a "favourable" variance on costs does.
 */
function signsTell(values: readonly (CellValue | undefined)[], columns: readonly Column[], index: number): boolean {
  if (columns.length > MAX_REPORT_WIDTH || !columns[index]?.label.terms.includes(CHANGE)) return false;
  const levels = columns.flatMap(({ label: { terms, period } }, at) =>
    values[at] && !terms.includes(CHANGE) ? [{ period, value: values[at].digits }] : [],
  );
  if (levels.some(({ value }) => value < 0)) return false;
  const sign = Math.sign(values[index]?.digits ?? 0);
  const steps = levels.flatMap((a) =>
    levels.filter((b) => isLater(a.period, b.period)).map((b) => Math.sign(a.value - b.value)),
  );
  return steps.length
    ? steps.includes(sign)
    : sign < 0 || levels.length < 2 || levels.every(({ period }) => !isDated(period));
}

/** A value of a report with the unit and scale that its row gives it. Amounts per share are not in the table's thousands. */
function underTitle(fact: Fact, cell: unknown, value: CellValue, subject: Label = NO_LABEL): Fact {
  const { key, scope, unit } = fact;
  if (value.scale || (unit && unit.dimension !== 'money')) return fact;
  if (subject.scale) return { ...fact, scale: subject.scale };
  // "Price (EUR)" has a note of its own, beside one that gives the others a scale.
  const isExcepted = subject.unit?.dimension === 'money' && !scope.unit && !key.unit && subject.text.endsWith(')');
  if (isExcepted && scope.surroundings.concat(key).some(({ text }) => /except/i.test(text)))
    return { ...fact, scale: 1 };
  const perUnit = ({ text, scale }: Label): boolean => !scale && PER_UNIT.test(text);
  const unscaled =
    (fact.scale ?? scope.scale ?? 1) > 1 &&
    /\.\d\d/.test(textOf(cell)) &&
    [subject, key, ...scope.sections.slice(-1)].some(perUnit);
  return unscaled ? { ...fact, scale: 1 } : fact;
}

/** Adds the facts of a row from the cell at `from` on: 1 where its title is already in the scope. */
export function readCells(ledger: Ledger, row: Row, table: Table, parent: Scope, path: string, from: number): void {
  const columns =
    row.length === table.columns.length ? table.columns : row.length === table.levels.length ? table.levels : [];
  const fields: Field[] = [];
  row.forEach((cell, at) => {
    const describes = !from || !isAmount(cell);
    if (at >= from && describes && !(typeof cell === 'string' && NO_VALUE.test(cell)))
      fields.push([columns[at]?.title ?? '', cell]);
  });
  if (!from && /^(?:19|20)\d\d$/.test(textOf(row[0]))) fields.push(['year', row[0]]);
  const scope = recordScope(ledger, fields, parent, path);
  const subject = from ? parent.subjects[0] : undefined;
  const values = row.map((cell) => cellValue(ledger.dayFirst(cell)));
  // A row's title may merely mention a unit, as "Euro notes" and "Days past due" do.
  const noted =
    subject &&
    (subject.unit === PERCENT || /\([^)]*(?:[$€£]|[A-Z]{3}|\bin |(?:day|month|year|hour)s\))|_/.test(subject.text));
  const timed =
    subject?.unit?.dimension === 'time' &&
    !scope.unit &&
    !scope.scale &&
    (subject.text.endsWith(subject.unit.name) || /^\w+s to /.test(subject.text));
  const rowUnit =
    (noted || timed ? subject.unit : undefined) ?? (subject?.suggests === 'rate' ? values[1]?.unit : undefined);
  let owned = scope;
  for (let at = from; at < row.length; at++) {
    const [cell, value, column] = [row[at], values[at], columns[at]];
    const key = column?.label ?? NO_LABEL;
    if (column?.owner !== columns[at - 1]?.owner)
      owned = column?.owner ? innerScope(scope, { names: [{ field: 'column', text: column.owner }] }) : scope;
    if (!value) {
      if (typeof cell !== 'string') continue;
      if (/\d/.test(cell) && !isCode(cell)) readProse(ledger, key, cell, scope);
      if (at > 0 && ZERO.test(cell)) ledger.facts.push(cellFact({ digits: 0 }, key, owned));
    } else if (!numberedPeriod(key.text, value.digits)) {
      // A currency reaches the rows of metrics through the table, which spares counts and rates.
      const down = column?.unit === PERCENT || !(subject && scope.unit) ? column?.unit : undefined;
      const implied = value.unit || key.unit ? undefined : (rowUnit ?? down);
      const fact = cellFact(
        implied ? { digits: value.digits, unit: implied, scale: value.scale, date: value.date } : value,
        key,
        owned,
      );
      const scaled = from || scope.scale ? underTitle(fact, cell, value, subject) : fact;
      ledger.facts.push(subject ? { ...scaled, signed: signsTell(values, columns, at) } : scaled);
    }
  }
}
