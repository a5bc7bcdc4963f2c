import { unitOf } from '../evidence/fact';
import { roleOf } from '../evidence/record-scope';
import type { Figure } from '../figures/figures';
import type { Points } from '../points';
import type { Entry } from './catalog';
import type { Standing } from './lineup';
import type { Sense } from './sense';
import type { Setting } from './setting';
import { scaleOf } from './value-fit';

const SPANS = ['year', 'quarter', 'month', 'week', 'day'];
const COMMON_KINDS = new Set(['unknown', 'count', 'money', 'percent', 'time']);

function sizeOf({ fact }: Entry): string {
  const size = Math.abs(fact.value * scaleOf(fact));
  if (!size) return 'zero';
  if (fact.value > 1980 && fact.value < 2060 && Number.isInteger(fact.value)) return 'like a year';
  if (size >= 300) return size >= 10_000 ? 'ten thousands' : 'hundreds';
  return Number.isInteger(size) ? 'small and whole' : size <= 2 ? 'a fraction' : 'small';
}

/** Whether a figure cannot be meant as a fact, since each has a unit and they measure different things. */
export function isOfAnotherKind({ unit }: Figure, { fact }: Entry): boolean {
  return unit !== undefined && fact.unit !== undefined && unit.dimension !== fact.unit.dimension;
}

function addUnitClues(points: Points, { unit: said, per }: Figure, { topics, lentUnit }: Sense, entry: Entry): void {
  const { fact, kind, metric } = entry;
  const name = COMMON_KINDS.has(kind) ? kind : kind !== said?.dimension ? 'other' : kind === 'multiple' ? kind : 'same';
  points.add(fact.unit ? topics.unit : topics.guess, name);
  if (!fact.unit) points.add(fact.scope.scaleUnknown ? topics.openSize : topics.size, sizeOf(entry));
  const unit = unitOf(fact);
  if (unit && unit.dimension === said?.dimension && unit.name !== '$' && said.name !== '$')
    points.add('unit', unit.name === said.name ? 'same' : 'converted');
  if (unit && lentUnit) points.add('unit lent by the figure before', unit === lentUnit ? unit.dimension : 'other');
  const span = per && SPANS.find((it) => metric.terms.includes(it));
  if (span) points.add('unit', span === per ? 'same span' : 'other span');
}

function addSignClues(points: Points, { figure, role }: Setting, { fact: { value }, metric }: Entry): void {
  const { direction, side, outcome } = figure;
  if (value < 0) {
    points.add('negative told as', direction === -1 ? 'a fall' : direction ? 'a rise' : side ? 'a gap' : role);
    points.add('negative told as', 'a loss', outcome === -1);
  } else if (!value) points.add('fact', 'zero');
  else if (direction === -1 && metric.change) points.add('positive told as', 'a fall');
}

/** Adds what a figure's unit and role say for and against a fact. */
export function addKindClues(
  points: Points,
  setting: Setting,
  sense: Sense,
  entry: Entry,
  { extreme, first, move }: Standing,
): void {
  const { figure, role, link } = setting;
  const { fact, metric } = entry;
  const { superlative, way } = sense;
  if (figure.date) return;
  addUnitClues(points, figure, sense, entry);
  addSignClues(points, setting, entry);
  if (metric.change) points.add('change told as', role);
  if (metric.terms.includes('target')) points.add('plan told as', role);
  const use = fact.scope.prose || fact.unit ? undefined : roleOf(fact.key.text);
  if (use === 'id' || use === 'noise') points.add('fact', 'an id or a code');
  if (first) points.add('fact', link === 'start' ? 'first of its record, told first' : 'first of its record');
  if (link === 'start' && entry.place === 0) points.add('fact', 'first of all, told first');
  if (extreme && role === 'extreme') points.add('superlative', 'end of a range');
  if (extreme && superlative) points.add('superlative', superlative === extreme ? 'fits' : 'misfits');
  if (way && move && role !== 'origin' && role !== 'comparison')
    points.add('its own move', way === move ? 'as the words say' : 'against the words');
}
