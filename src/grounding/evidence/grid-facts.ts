import { isDated, NO_PERIOD, type Period, within } from '../language/period';
import { cellPeriod, cellValue } from './cells';
import { innerScope, type Ledger, ROW_TITLE, type Scope } from './fact';
import { readCells, type Table } from './grid-cells';
import { closingPeriods, readColumns } from './grid-columns';
import { isAmount, isUnitNote, type Row, textOf } from './grid-header';
import { type Block, hasAmounts, isHeading, layOut } from './grid-layout';
import { blockScope } from './grid-scope';
import { balanceDay, isLineItem, isOwnerName, isPlace, TOTAL, titlesOf } from './grid-titles';
import { CHANGE, NO_LABEL } from './label';
import { readProse } from './prose-facts';

const MAX_TITLE_LENGTH = 100;
/** A row that says something of the one above it. */
const DEPENDENT = /^(?:as a )?(?:%|percent(?:age)?) (?:of|change|growth)\b/i;

/** What the title of a report's row makes of its values: their period, their owner or their metric. */
function titledScope(ledger: Ledger, title: string, table: Table, parent: Scope, closing?: Period): Scope {
  const label = ledger.label(title);
  const named = cellPeriod(title);
  if (label.period.day) ledger.dates.push(label.period);
  if (named) return innerScope(parent, { period: within(parent.period, named), incidental: false });
  const isOwner =
    table.titles === 'owners'
      ? TOTAL.test(title) || !(isLineItem(label) || label.scale)
      : isPlace(label) && !TOTAL.test(title);
  if (isOwner) {
    const name = { field: ROW_TITLE, text: TOTAL.exec(title)?.[0] ?? title };
    ledger.names.push(name);
    const rest = name.text === title ? undefined : [...parent.surroundings, label];
    return innerScope(parent, { names: [name], surroundings: rest });
  }
  // Beside dated columns, "prior year" and "due 2027" are part of an item's name.
  const own = closing ?? (table.dated && (label.period.year || !label.period.day) ? NO_PERIOD : label.period);
  return innerScope(parent, {
    subjects: [{ ...label, period: own }],
    period: within(parent.period, own),
    incidental: own === NO_PERIOD ? undefined : !closing && /\b(?:due|matur|expir)/i.test(title),
  });
}

/** The scope under the heading of a section, which may be a period, an owner of the items below or a part of their metric. */
function sectionScope(ledger: Ledger, title: string, parent: Scope, ownsItems: boolean): Scope {
  const label = ledger.label(title.replace(/:$/, ''));
  if (label.period.day) ledger.dates.push(label.period);
  if (ownsItems && (isOwnerName(label) || isPlace(label)))
    return innerScope(parent, { names: [{ field: 'section', text: label.text }] });
  return innerScope(parent, {
    sections: label.terms.length ? [...parent.sections, label] : undefined,
    period: within(parent.period, label.period),
    incidental: isDated(label.period) ? false : undefined,
    scale: label.scale,
  });
}

/** Whether a title states figures of its own, as "5.375% notes" and "Over 60 days" do. */
function statesFigures(ledger: Ledger, title: string): boolean {
  if (title.length > MAX_TITLE_LENGTH) return true;
  return /\d ?%|[$€£]\d|\b\d{1,3}\b/.test(title) && !cellPeriod(title) && !ledger.label(title).period.day;
}

/** Rows under titles of their own. A period heads them until the next, any other heading until its total. */
function readReport(ledger: Ledger, { rows, sample, offset }: Block, table: Table, scope: Scope): void {
  const titles = rows.map(([title]) => textOf(title));
  const balances = titles.map((title) => (/\d{4}$/.test(title) ? balanceDay(ledger.label(title)) : undefined));
  const closing = table.dated ? balances : closingPeriods(balances);
  const items = sample.map(([title]) => ledger.label(textOf(title))).filter(isLineItem);
  const ownsItems = new Set(items.map(({ text }) => text)).size < items.length;
  let era = scope;
  let section = scope;
  let above: Scope | undefined;

  function open(title: string, nested: boolean): void {
    const { sections, names } = section;
    if (cellPeriod(title)) section = era = sectionScope(ledger, title, scope, false);
    else if (title.startsWith('(') && isUnitNote(title))
      section = innerScope(era, { sections, names, scale: ledger.label(title).scale });
    else if (title.length <= MAX_TITLE_LENGTH) section = sectionScope(ledger, title, nested ? section : era, ownsItems);
  }

  rows.forEach((row, index) => {
    const title = titles[index] || (above && hasAmounts(row) ? 'Total' : '');
    const path = `${scope.path}[${offset + index}]`;
    if (cellValue(title) && !cellPeriod(title) && (isAmount(title) || !isHeading(row))) {
      readCells(ledger, row, table, section, path, 0);
      return;
    }
    if (statesFigures(ledger, title)) readProse(ledger, NO_LABEL, title, innerScope(section, { path }));
    if (isHeading(row)) open(title, isHeading(rows[index - 1] ?? []) && section.parent === era);
    else if (!title) readCells(ledger, row, table, section, path, 1);
    else if (above && DEPENDENT.test(title)) {
      const under = innerScope(above, { sections: [...above.sections, ...above.subjects] });
      readCells(ledger, row, table, titledScope(ledger, title, { ...table, titles: 'metrics' }, under), path, 1);
    } else {
      above = titledScope(ledger, title, table, section, closing[index]);
      readCells(ledger, row, table, above, path, 1);
      if (TOTAL.test(title)) section = era;
    }
  });
}

/** Rows that are records. In a table written for people, a lone cell may head those below and a last row may sum them. */
function readRecords(ledger: Ledger, { rows, offset, sample }: Block, table: Table, scope: Scope): void {
  const written = offset > 0 && sample.length > 0;
  let section = scope;
  rows.forEach((row, index) => {
    const title = typeof row[0] === 'string' ? row[0] : '';
    const heads = written && !row[1] && isHeading(row) && (title.endsWith(':') || !index || cellPeriod(title));
    const cells = written && row[0] === '' && index === rows.length - 1 ? ['Total', ...row.slice(1)] : row;
    if (heads) section = sectionScope(ledger, title, scope, false);
    else readCells(ledger, cells, table, section, `${scope.path}[${offset + index}]`, 0);
  });
}

/** Adds the facts of a table. `declared` says that its first row is known to name the columns. */
export function readGrid(ledger: Ledger, cells: readonly Row[], parent: Scope, declared: boolean): void {
  let outer = parent;
  for (const block of layOut(cells, declared)) {
    const titles = titlesOf(ledger, block, parent);
    const columns = readColumns(ledger, block, titles === 'metrics');
    const scope = blockScope(ledger, block, columns, titles, outer);
    const levels = columns.filter(({ label }, at) => !at || (label.period.year && !label.terms.includes(CHANGE)));
    const table = {
      columns,
      levels,
      titles,
      dated: columns.slice(1).filter(({ label }) => label.period.year).length > 1,
    };
    if (outer === parent) {
      const length = cells.length - (declared ? 1 : block.offset);
      ledger.lists.push({ length, scope: innerScope(parent, { subjects: [columns[0]?.label ?? NO_LABEL] }) });
      outer = innerScope(parent, { unit: scope.unit, scale: scope.scale });
    }
    for (const { label, owner } of columns) {
      if (label.period.day) ledger.dates.push(label.period);
      if (owner) ledger.names.push({ field: 'column', text: owner });
    }
    for (const text of new Set([...block.notes, ...block.tiers.flat()]))
      if (text.length > 60) readProse(ledger, NO_LABEL, text, parent);
    if (titles !== 'fields') readReport(ledger, block, table, scope);
    else readRecords(ledger, block, table, scope);
  }
}
