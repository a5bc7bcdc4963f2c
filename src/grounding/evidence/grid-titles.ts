import { NO_PERIOD, type Period } from '../language/period';
import { classOf, hasCapital, isMeasure, termOf } from '../language/terms';
import { cellPeriod, cellValue } from './cells';
import type { Ledger, Scope } from './fact';
import { isUnitNote, textOf } from './grid-header';
import { type Block, isHeading } from './grid-layout';
import { CHANGE, type Label, namesMetric } from './label';
import { roleOf } from './record-scope';

/** What the first column of a table holds: fields of records under a name of their own, owners, or metrics. */
export type Titles = 'fields' | 'owners' | 'metrics';

/** The title of a row or column that sums the others. */
export const TOTAL = /^(?:(?:grand |sub-?)?totals?\b|(?:consolidated|group)$)/i;

const OWNERS =
  '(?:account|customer|client|compan(?:y|ie)|entit(?:y|ie)|name|region|segment|division|countr(?:y|ie)|geograph\\w+|team|rep|owner|product|brand|vendor|store|market|site|location|subsidiar(?:y|ie)|associate|territor(?:y|ie)|channel|business)s?\\b';
const OWNER_HEADING = new RegExp(`\\b${OWNERS}`, 'i');
const OWNER_CAPTION = new RegExp(
  `\\b(?:by (?!(?:\\w+ )?(?:the|an?|type|nature|function|category|class|component|period|year|quarter|month|maturity|\\w+ing activities)\\b)[a-z]|(?:each|per)(?: \\w+){0,2} ${OWNERS}|(?:segment|division|region)al\\b)`,
  'i',
);
const METRIC_HEADING = /^(?:line|item|component|description|particulars)s?$/i;
const BALANCE_DATE = /^(?:.*(?:\bat|\bof|\bon|balances?|,) +)?(?:\d\d? \w+\.?|\w+\.? \d\d?,?) ?\d{4}$/i;

/** Whether a title names a place or a part of a business. */
export const isPlace = ({ terms }: Label): boolean =>
  terms.length > 0 && terms.every((term) => classOf(term) === 'entity');

/** Whether a title is an item of accounts, as "Net revenue" is and "Open Road" is not. */
export const isLineItem = (label: Label): boolean =>
  namesMetric(label) &&
  (label.aliases.length > 0 || label.terms.some((term) => classOf(term) !== 'measure' && classOf(term)));

/** Whether a title is written as a name is, and holds no word for a measure or a time. */
export const isOwnerName = ({ text, terms, period, unit, scale }: Label): boolean =>
  terms.length > 0 &&
  period === NO_PERIOD &&
  !(unit ?? scale) &&
  !terms.some(isMeasure) &&
  text.split(' ').every((word) => hasCapital(word) || /^(?:&|and|of|\W*)$/.test(word));

/** The day of a balance in a roll-forward, such as "Balance at June 30, 2019". */
export function balanceDay({ text, period }: Label): Period | undefined {
  return period.day && period.year && text.length < 100 && BALANCE_DATE.test(text) ? period : undefined;
}

/** Decides what the titles of a block's rows are, from its corner, its caption, its columns and the titles themselves. */
export function titlesOf(ledger: Ledger, { tiers, rows, sample }: Block, { surroundings }: Scope): Titles {
  const corner = tiers
    .map(([cell]) => cell)
    .join(' ')
    .trim();
  const written = sample.map(([title]) => textOf(title));
  const titles = written
    .filter((title) => /\p{L}{2}/u.test(title) && !cellValue(title) && !cellPeriod(title) && !TOTAL.test(title))
    .map(ledger.label);
  const most = (test: (label: Label) => unknown): boolean => titles.filter(test).length * 2 > titles.length;
  const named =
    corner !== '' && !isUnitNote(corner) && !/ ended\b/i.test(corner) && ledger.label(corner).period === NO_PERIOD;
  const role = roleOf(corner);
  if (!titles.length) return named && role !== 'caption' ? 'fields' : 'metrics';
  const across = tiers.every((tier) => tier.slice(1).every((cell) => cellPeriod(cell)));
  if (role === 'period' && !across && !written.some((title) => /^\d{4}$/.test(title))) return 'fields';
  if (role === 'metric' || role === 'period') return 'metrics';
  if (most(isLineItem) || titles.some(balanceDay)) return 'metrics';
  const headings = tiers
    .flatMap((tier) => tier.slice(1))
    .filter(Boolean)
    .map(ledger.label);
  const metricColumns = headings.some(
    ({ terms, text }) => !isUnitNote(text) && terms.some((term) => term !== CHANGE && isMeasure(term)),
  );
  if (METRIC_HEADING.test(corner) && !metricColumns) return 'metrics';
  const measured = ({ terms }: Label): boolean => terms.some(isMeasure);
  if (headings.length > 1 && headings.every(isOwnerName) && !metricColumns && most(measured) && !most(isOwnerName))
    return 'metrics';
  // A report's corner may hold a title of its own, such as "Deferred tax assets".
  const namesColumn =
    metricColumns || OWNER_HEADING.test(corner.replaceAll('_', ' ')) || (!corner.includes(' ') && !most(measured));
  if (named && namesColumn) return 'fields';
  if (most(measured) && !most(isOwnerName)) return 'metrics';
  const sections = rows
    .slice(0, 50)
    .filter(isHeading)
    .map(([title]) => ledger.label(textOf(title)));
  const repeats = new Set(titles).size < titles.length - 1 && sections.some(measured);
  const captioned = surroundings.some(({ text }) => OWNER_CAPTION.test(text.slice(-200).replaceAll('_', ' ')));
  // Sales are divided by what is sold and where; costs and assets, by their kind.
  const sells = surroundings.slice(1).some(({ terms }) => terms.length < 8 && terms.includes(termOf('sales')));
  const proper =
    most(isOwnerName) && (metricColumns || sells || titles.some((it) => isOwnerName(it) && it.text.includes(' ')));
  const dataColumns = headings.length > 0 && headings.every(({ text }) => /^[a-z][\w.]*$/.test(text));
  return repeats || captioned || proper || dataColumns || titles.filter(isPlace).length * 3 >= titles.length
    ? 'owners'
    : 'metrics';
}
