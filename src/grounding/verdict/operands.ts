import { kindOf, scaleOf } from '../attribution/value-fit';
import { type Fact, rootScope, unitOf } from '../evidence/fact';
import { NO_LABEL } from '../evidence/label';
import type { Period } from '../language/period';
import type { Quantity } from '../language/quantities';
import type { Operand } from './derivations';

const FACTORS = [1, 100, 0.01, 1e3, 1e6, 1e9];

/** A day as the start of a calculation. */
export function dayOperand(date: Period): Operand {
  const { month = 1, day = 1 } = date;
  return operandOf({ value: month * 100 + day, date, key: NO_LABEL, scope: rootScope('', []) });
}

/** A fact as the start of a calculation. */
function operandOf(fact: Fact): Operand {
  const { date, value, unit } = fact;
  if (date) return { value: Date.UTC(date.year ?? 2001, (date.month ?? 1) - 1, date.day) / 1000, kind: 'date', fact };
  const kind = kindOf(fact);
  const size =
    kind === 'percent' && !unit && Math.abs(value) <= 1 ? 100 : unit?.dimension === 'percent' ? unit.size : 1;
  return {
    value: value * size * (kind === 'count' ? (fact.scale ?? 1) : scaleOf(fact)),
    kind: kind === 'time' ? 'count' : kind,
    fact,
  };
}

/** A number of the question as the start of a calculation. */
export function askedOperand({ digits, scale = 1, unit }: Quantity): Operand {
  return { value: digits * scale, kind: unit?.dimension === 'time' || !unit ? 'count' : unit.dimension };
}

/** A fact's value in the terms of a figure: 12.3 for 0.123 beside a percentage, and with a scale that it leaves open. */
export function valueAsTold(fact: Fact, { digits, scale = 1, unit }: Quantity): number {
  const { value } = operandOf(fact);
  const told = Math.abs(digits * scale * (unit?.dimension === 'percent' ? unit.size : 1));
  const factor = FACTORS.find((it) => Math.abs(Math.log((Math.abs(value) * it) / told)) < 1);
  return value * (factor ?? 1);
}

/** A fact as the answer tells it, which settles its kind and scale where the evidence does not. */
export function toldOperand(fact: Fact, figure: Quantity): Operand {
  const operand = operandOf(fact);
  const dimension = figure.unit?.dimension;
  // A name such as `credits` only suggests money.
  if (!dimension && operand.kind === 'money' && !unitOf(fact)) return { ...operand, kind: 'count' };
  if (dimension !== 'money' && dimension !== 'percent')
    return { ...operand, kind: operand.kind ?? (dimension === 'multiple' ? dimension : undefined) };
  return { value: valueAsTold(fact, figure), kind: dimension, fact };
}

/** Whether the keys of two facts name one measure, as `clicks` and `prev_clicks` do. */
export function haveLikeKeys({ key: a }: Fact, { key: b }: Fact): boolean {
  const [few, more] = a.terms.length < b.terms.length ? [a.terms, b.terms] : [b.terms, a.terms];
  return a.unit === b.unit && more.length - few.length < 2 && few.every((term) => more.includes(term));
}

/** A fact in the kind and scale that the answer gives to another of its row or column. */
export function operandLike(fact: Fact, stated: readonly Operand[]): Operand {
  const operand = operandOf(fact);
  const isSibling = (other: Fact): boolean =>
    other.scope.tool === fact.scope.tool &&
    !other.scope.prose &&
    other.unit === fact.unit &&
    (fact.scope.subjects.length
      ? other.scope.subjects[0] === fact.scope.subjects[0]
      : other.key === fact.key || other.scope === fact.scope) &&
    haveLikeKeys(fact, other);
  const model = stated.find((it) => it.fact?.value && !it.fact.date && isSibling(it.fact));
  if (!model?.fact || fact.date) return operand;
  return { value: (operand.value * model.value) / operandOf(model.fact).value, kind: model.kind, fact };
}
