import { NO_PERIOD, within } from '../language/period';
import { moneyNote, type UnitNote } from '../language/unit-notes';
import { CURRENCY_CODES, PERCENT } from '../language/units';
import { cellValue } from './cells';
import { innerScope, type Ledger, type Scope } from './fact';
import type { Column } from './grid-columns';
import { isAmount, isUnitNote, textOf } from './grid-header';
import { type Block, isHeading } from './grid-layout';
import { balanceDay, type Titles, TOTAL } from './grid-titles';

const CODE = new RegExp(`\\b(?:${CURRENCY_CODES})\\b|[a-z]_[a-z]`);

/** Whether a table without a scale shows that it needs none: by a currency code or database names, by cents throughout, or by sheer size. */
function statedInFull({ tiers, notes, sample }: Block, { surroundings }: Scope): boolean {
  const amounts = sample.flatMap((row) => row.filter(isAmount));
  const inCents =
    amounts.filter((cell) => typeof cell === 'number' || /\d\.\d\d\)?$/.test(textOf(cell))).length * 2 > amounts.length;
  const huge = amounts.filter((cell) => Math.abs(cellValue(cell)?.digits ?? 0) >= 1e7).length * 4 > amounts.length;
  return (
    inCents ||
    huge ||
    CODE.test([tiers, notes, sample.map(([title]) => title)].join()) ||
    surroundings.slice(1).some(({ text }) => text.length < 100 && CODE.test(text))
  );
}

/** The currency and scale of a whole table: from its header, a note among its rows, its total, or all its dated columns. */
function noteOf({ tiers, notes, rows, sample }: Block, columns: readonly Column[], titles: Titles): UnitNote {
  const corners = tiers.map(([cell = '']) => cell).filter((cell) => titles !== 'fields' || /^\(|\bin\b/i.test(cell));
  const edges = [rows[0] ?? [], rows.at(-1) ?? []];
  const among = edges.flatMap((row) =>
    isHeading(row) ? row.map(textOf).filter((cell) => /^\(/.test(cell) && isUnitNote(cell)) : [],
  );
  const last = textOf(edges[1]?.[0]);
  const stated = moneyNote(
    [...notes, ...corners, ...among, TOTAL.test(last) ? (/\(.*\)/.exec(last)?.[0] ?? '') : ''].join(' ; '),
  );
  const [first, ...rest] = columns
    .slice(1)
    .flatMap(({ label }) => (label.period.year && label.unit !== PERCENT ? label : []));
  const shared =
    rest.length &&
    rest.every(({ unit, scale }) => unit === first?.unit && scale === first?.scale) &&
    first?.unit?.dimension === 'money'
      ? first
      : undefined;
  // A sign down every column of amounts is the table's.
  const signs = columns
    .filter(({ unit, label }, at) => at && isAmount(sample[0]?.[at]) && (unit ?? label.unit) !== PERCENT)
    .map(({ unit }) => unit);
  const sign = signs.every((unit) => unit === signs[0]) ? signs[0] : undefined;
  return { unit: stated.unit ?? shared?.unit ?? sign, scale: stated.scale ?? shared?.scale };
}

/** The scope of a block: what its header and corner say of all its values. */
export function blockScope(
  ledger: Ledger,
  block: Block,
  columns: readonly Column[],
  titles: Titles,
  parent: Scope,
): Scope {
  const { unit, scale } = noteOf(block, columns, titles);
  const corner = columns[0]?.label;
  const isReport = block.offset > 0 ? titles !== 'fields' || block.tiers.length > 1 : !block.tiers.length;
  // A date in the caption is only a guess at the period, which a table with dates of its own does not need.
  const selfDated =
    columns.filter(({ label }) => label.period.year).length > 1 ||
    block.sample.some(
      ([title]) => /^\d{4}$/.test(textOf(title)) || (titles === 'metrics' && balanceDay(ledger.label(textOf(title)))),
    );
  const outer = parent.incidental && selfDated ? NO_PERIOD : parent.period;
  const own = titles !== 'fields' && corner?.period.year && !selfDated ? corner.period : NO_PERIOD;
  const words = [...block.notes, titles === 'fields' ? '' : (corner?.text ?? '')].filter(
    (text) => text && !isUnitNote(text),
  );
  return innerScope(parent, {
    unit: unit?.name === '$' && parent.unit?.dimension === 'money' ? parent.unit : unit,
    scale,
    scaleUnknown:
      isReport && !scale && !parent.scale && !columns.some(({ label }) => label.scale) && !statedInFull(block, parent),
    period: within(outer, own),
    incidental: parent.incidental === true && !selfDated && own === NO_PERIOD,
    surroundings: words.length ? [...parent.surroundings, ledger.label(words.join(' '))] : undefined,
  });
}
