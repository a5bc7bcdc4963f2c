import type { Operation } from '../../model/vocabulary';
import { type Fact, metricOf, periodOf } from '../evidence/fact';
import type { Unit } from '../language/units';

/** A number that a calculation can start from. */
export interface Operand {
  /** With its scale applied. */
  readonly value: number;
  readonly kind?: Unit['dimension'] | 'count';
  readonly fact?: Fact;
}

/** One way to arrive at a number. */
export interface Derivation {
  readonly operation: Operation;
  readonly operands: readonly Operand[];
  readonly value: number;
  readonly kind: Operand['kind'];
  /** The arithmetic, with `#` for each operand in turn. */
  readonly formula: string;
}

/** Takes the parts of a derivation. Nearly all are turned down, so no object is made of them beforehand. */
export type Offer = (
  operation: Operation,
  formula: string,
  value: number,
  kind: Operand['kind'],
  operands: readonly Operand[],
) => void;

const PERIODS_A_YEAR: Readonly<Record<string, number>> = { month: 12, quarter: 4, week: 52, day: 365 };
const MAX_SHOWN = 6;
/** Rounded shares can add up to a little over 100%. */
const WHOLE = 101;

/** A number of unknown kind may go with any other, but not with a percentage. */
const alike = (a: Operand, b: Operand): boolean =>
  a.kind === b.kind || ((!a.kind || !b.kind) && (a.kind ?? b.kind) !== 'percent');

/** Growth is that of one thing, or a comparison of two in one respect. */
function comparable({ fact: a }: Operand, { fact: b }: Operand): boolean {
  const first = a?.scope.names[0];
  const second = b?.scope.names[0];
  return !first || !second || first.text === second.text || a.key === b.key || /\d/.test(first.text);
}

/** The factors that can make a year of a value: that of the span its name or period gives, or else any. */
function timesAYear({ fact }: Operand): number[] {
  const any = Object.values(PERIODS_A_YEAR);
  if (!fact) return any;
  const terms = metricOf(fact).flatMap((label) => label.terms);
  const named = Object.keys(PERIODS_A_YEAR).find((grain) => terms.includes(grain));
  const { quarter, month, day, window } = periodOf(fact);
  const span = named ?? (window || day ? undefined : month ? 'month' : quarter && 'quarter');
  return span ? [PERIODS_A_YEAR[span] ?? 1] : terms.includes('year') ? [] : any;
}

/** What can be worked out from one number. */
export function fromOne(a: Operand, offer: Offer): void {
  const { value, kind } = a;
  if (kind === 'date') return;
  const operands = [a];
  const factors = timesAYear(a);
  if (kind === 'percent') offer('difference', '100 − #', 100 - value, kind, operands);
  if (kind !== 'percent' || factors.length === 1)
    for (const times of factors) offer('annualisation', `# × ${times}`, value * times, kind, operands);
  if (kind !== 'percent')
    for (const parts of [12, 4, 3]) offer('average', `# ÷ ${parts}`, value / parts, kind, operands);
}

/** What can be worked out from two numbers, `a` being the later or the part. `both` adds what needs no order. */
export function fromTwo(a: Operand, b: Operand, both: boolean, offer: Offer): void {
  const operands = [a, b];
  const kind = a.kind ?? b.kind;
  const x = a.value;
  const y = b.value;
  if (a.kind === 'date' || b.kind === 'date') {
    if (a.kind === b.kind && x > y) offer('difference', '# − #', x - y, 'time', operands);
    return;
  }
  if (alike(a, b)) {
    if (both) offer('difference', '# − #', x - y, kind, operands);
    if (both && (kind !== 'percent' || a.fact?.key === b.fact?.key || a.fact?.scope === b.fact?.scope))
      offer('sum', '# + #', x + y, kind, operands);
    if (both) offer('average', '(# + #) ÷ 2', (x + y) / 2, kind, operands);
    if (comparable(a, b)) offer('growth', '# ÷ # − 1', (x / y - 1) * 100, 'percent', operands);
    if (kind !== 'percent') offer('ratio', '# ÷ #', (x / y) * 100, 'percent', operands);
    offer('ratio', '# ÷ #', x / y, 'multiple', operands);
  }
  if (a.kind === 'percent') return;
  if (b.kind === 'percent') {
    offer('product', '# × #', (x * y) / 100, a.kind, operands);
    offer('product', '# × (1 + #)', x * (1 + y / 100), a.kind, operands);
    offer('product', '# × (1 − #)', x * (1 - y / 100), a.kind, operands);
  } else if (b.kind !== 'money') {
    offer('ratio', '# ÷ #', x / y, a.kind, operands);
    if (a.kind !== 'money') return;
    offer('product', '# × #', x * y, a.kind, operands);
    if (b.fact?.unit?.name !== 'months') return;
    offer('annualisation', '# ÷ # × 12', (x / y) * 12, a.kind, operands);
    offer('product', '# × # ÷ 12', (x * y) / 12, a.kind, operands);
  }
}

/** What can be worked out in two steps from two like numbers and a factor: a gap to a multiple, or the cost of an excess. */
export function fromThree(a: Operand, b: Operand, factor: Operand, offer: Offer): void {
  const kind = a.kind ?? b.kind;
  const isMoney = kind === 'money';
  if (!alike(a, b) || kind === 'percent' || kind === 'date' || factor.kind === 'date') return;
  if (isMoney === (factor.kind === 'money')) return;
  const by = factor.kind === 'percent' ? factor.value / 100 : factor.value;
  if (isMoney) offer('difference', '# × # − #', a.value * by - b.value, 'money', [a, factor, b]);
  if (a.value > b.value) offer('product', '(# − #) × #', (a.value - b.value) * by, 'money', [a, b, factor]);
}

/** The operations that a contract must allow for a derivation. */
export function stepsOf({ operation, formula }: Derivation): Operation[] {
  if (formula === '(# − #) × #') return ['difference', 'product'];
  if (operation !== 'sum' && operation !== 'difference') return [operation];
  if (formula.includes('×')) return ['product', operation];
  return formula.includes('+') ? ['sum', operation] : [operation];
}

const sumOf = (operands: readonly Operand[]): number => operands.reduce((sum, { value }) => sum + value, 0);

/** The sum and the average of a series. Percentages add up only as shares of one whole. */
export function fromMany(operands: readonly Operand[], offer: Offer): void {
  const { length } = operands;
  const kind = operands[0]?.kind;
  if (kind === 'date') return;
  const value = sumOf(operands);
  const terms = length > MAX_SHOWN ? `# + # + … (${length} values)` : `#${' + #'.repeat(length - 1)}`;
  if (kind !== 'percent' || value <= WHOLE) offer('sum', terms, value, kind, operands);
  offer('average', `(${terms}) ÷ ${length}`, value / length, kind, operands);
}

/** The gap between one of a short series and all the others together. */
export function againstTheRest(member: Operand, series: readonly Operand[], offer: Offer): void {
  const rest = series.filter((it) => it !== member);
  if (rest.length < 2 || rest.length > MAX_SHOWN || member.kind === 'percent') return;
  const formula = `# − (#${' + #'.repeat(rest.length - 1)})`;
  offer('difference', formula, member.value - sumOf(rest), member.kind, [member, ...rest]);
}

/** The share that some of a series have of its sum. */
export function shareOf(part: readonly Operand[], whole: readonly Operand[], offer: Offer): void {
  if (whole[0]?.kind === 'percent') return;
  const a = { ...part[0], value: sumOf(part) };
  const b = { ...whole[0], value: sumOf(whole) };
  offer('ratio', '# ÷ #', (a.value / b.value) * 100, 'percent', [a, b]);
}
