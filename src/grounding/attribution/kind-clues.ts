import { unitOf } from '../evidence/fact';
import { roleOf } from '../evidence/record-scope';
import type { Points } from '../points';
import type { Entry } from './catalog';
import type { Standing } from './lineup';
import type { Setting } from './setting';
import { scaleOf } from './value-fit';

const SPANS = ['year', 'quarter', 'month', 'week', 'day'];

function sortOf({ figure: { unit, scale } }: Setting): string {
  if (!unit) return scale ? 'scaled number' : 'number';
  return ['money', 'percent', 'time', 'multiple', 'date'].includes(unit.dimension) ? unit.dimension : 'measure';
}

function sizeOf({ fact }: Entry): string {
  const size = Math.abs(fact.value * scaleOf(fact));
  if (!size) return 'zero';
  if (fact.value > 1980 && fact.value < 2060 && Number.isInteger(fact.value)) return 'like a year';
  if (size >= 300) return size >= 10_000 ? 'ten thousands' : 'hundreds';
  return Number.isInteger(size) ? 'small and whole' : size <= 2 ? 'a fraction' : 'small';
}

/** Adds what a figure's unit and role say for and against a fact. */
export function addKindClues(points: Points, setting: Setting, entry: Entry, { extreme, first, move }: Standing): void {
  const { figure, role, superlative } = setting;
  const { fact, kind, metric } = entry;
  if (figure.date) return;
  const sort = sortOf(setting);
  const isOwn =
    kind === figure.unit?.dimension ||
    kind === 'unknown' ||
    kind === 'count' ||
    kind === 'money' ||
    kind === 'percent' ||
    kind === 'time';
  points.add(
    fact.unit ? `${sort} for a unit` : `${sort} for a guess`,
    !isOwn ? 'other' : sort === 'measure' && kind === figure.unit?.dimension ? 'same' : kind,
  );
  if (!fact.unit)
    points.add(fact.scope.scaleUnknown ? `${sort} for an open size` : `${sort} for a size`, sizeOf(entry));
  const unit = unitOf(fact);
  if (unit && unit.dimension === figure.unit?.dimension && unit.name !== '$' && figure.unit.name !== '$')
    points.add('unit', unit.name === figure.unit.name ? 'same' : 'converted');
  if (unit && setting.lentUnit)
    points.add('unit lent by the figure before', unit === setting.lentUnit ? unit.dimension : 'other');
  points.add('change told as', role, metric.change);
  points.add('plan told as', role, metric.terms.includes('target'));
  points.add(
    'negative told as',
    figure.direction === -1 ? 'a fall' : figure.direction ? 'a rise' : figure.side ? 'a gap' : role,
    fact.value < 0,
  );
  points.add('positive told as', 'a fall', figure.direction === -1 && fact.value > 0 && metric.change);
  points.add('negative told as', 'a loss', fact.value < 0 && figure.outcome === -1);
  points.add('fact', 'zero', !fact.value);
  points.add(
    'fact',
    'an id or a code',
    !fact.scope.prose && (roleOf(fact.key.text) === 'id' || roleOf(fact.key.text) === 'noise'),
  );
  points.add('fact', setting.link === 'start' ? 'first of its record, told first' : 'first of its record', first);
  points.add('fact', 'first of all, told first', setting.link === 'start' && entry.place === 0);
  points.add('superlative', 'end of a range', role === 'extreme' && extreme !== 0);
  if (setting.way && move && role !== 'origin' && role !== 'comparison')
    points.add('its own move', setting.way === move ? 'as the words say' : 'against the words');
  if (superlative && extreme) points.add('superlative', superlative === extreme ? 'fits' : 'misfits');
  const span = figure.per && SPANS.find((it) => metric.terms.includes(it));
  if (span) points.add('unit', span === figure.per ? 'same span' : 'other span');
}
