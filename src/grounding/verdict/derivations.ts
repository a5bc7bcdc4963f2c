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

const PERIODS_A_YEAR: Readonly<Record<string, number>> = { month: 12, quarter: 4, week: 52, day: 365 };
const MAX_SHOWN = 6;

/** A number of unknown kind may go with any other, but not with a percentage. */
const alike = (a: Operand, b: Operand): boolean =>
  a.kind === b.kind || ((!a.kind || !b.kind) && (a.kind ?? b.kind) !== 'percent');

/** Growth is that of one thing, so two values of different owners have none. */
function sameOwner({ fact: a }: Operand, { fact: b }: Operand): boolean {
  const first = a?.scope.names[0];
  const second = b?.scope.names[0];
  return !first || !second || first.text === second.text || /\d/.test(first.text);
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
export function* fromOne(a: Operand): Generator<Derivation> {
  const { value, kind } = a;
  if (kind === 'percent')
    yield { operation: 'difference', operands: [a], value: 100 - value, kind, formula: '100 − #' };
  if (kind === 'percent' && timesAYear(a).length === 1)
    yield* timesAYear(a).map(
      (times): Derivation => ({
        operation: 'annualisation',
        operands: [a],
        value: value * times,
        kind,
        formula: `# × ${times}`,
      }),
    );
  if (kind === 'percent' || kind === 'date') return;
  for (const times of timesAYear(a)) {
    yield { operation: 'annualisation', operands: [a], value: value * times, kind, formula: `# × ${times}` };
  }
  for (const parts of [12, 4, 3])
    yield { operation: 'average', operands: [a], value: value / parts, kind, formula: `# ÷ ${parts}` };
}

/** What can be worked out from two numbers, `a` being the later or the part. */
export function* fromTwo(a: Operand, b: Operand, both: boolean): Generator<Derivation> {
  const operands = [a, b];
  const kind = a.kind ?? b.kind;
  const x = a.value;
  const y = b.value;
  if (a.kind === 'date' || b.kind === 'date') {
    if (a.kind === b.kind && x > y)
      yield { operation: 'difference', operands, value: x - y, kind: 'time', formula: '# − #' };
    return;
  }
  if (alike(a, b)) {
    if (both) yield { operation: 'difference', operands, value: x - y, kind, formula: '# − #' };
    if (both && (kind !== 'percent' || a.fact?.key === b.fact?.key || a.fact?.scope === b.fact?.scope))
      yield { operation: 'sum', operands, value: x + y, kind, formula: '# + #' };
    if (both) yield { operation: 'average', operands, value: (x + y) / 2, kind, formula: '(# + #) ÷ 2' };
    if (sameOwner(a, b))
      yield { operation: 'growth', operands, value: (x / y - 1) * 100, kind: 'percent', formula: '# ÷ # − 1' };
    if (kind !== 'percent')
      yield { operation: 'ratio', operands, value: (x / y) * 100, kind: 'percent', formula: '# ÷ #' };
    yield { operation: 'ratio', operands, value: x / y, kind: 'multiple', formula: '# ÷ #' };
  }
  if (a.kind === 'percent') return;
  if (b.kind === 'percent') {
    yield { operation: 'product', operands, value: (x * y) / 100, kind: a.kind, formula: '# × #' };
    yield { operation: 'product', operands, value: x * (1 + y / 100), kind: a.kind, formula: '# × (1 + #)' };
    yield { operation: 'product', operands, value: x * (1 - y / 100), kind: a.kind, formula: '# × (1 − #)' };
  } else if (b.kind !== 'money') {
    yield { operation: 'ratio', operands, value: x / y, kind: a.kind, formula: '# ÷ #' };
    if (a.kind === 'money') yield { operation: 'product', operands, value: x * y, kind: a.kind, formula: '# × #' };
    if (a.kind !== 'money' || b.fact?.unit?.name !== 'months') return;
    yield { operation: 'annualisation', operands, value: (x / y) * 12, kind: a.kind, formula: '# ÷ # × 12' };
    yield { operation: 'product', operands, value: (x * y) / 12, kind: a.kind, formula: '# × # ÷ 12' };
  }
}

/** The sum and the average of a series. */
export function* fromMany(operands: readonly Operand[]): Generator<Derivation> {
  const kind = operands[0]?.kind;
  if (kind === 'date') return;
  const value = operands.reduce((sum, operand) => sum + operand.value, 0);
  const terms =
    operands.length > MAX_SHOWN ? `# + # + … (${operands.length} values)` : operands.map(() => '#').join(' + ');
  yield { operation: 'sum', operands, value, kind, formula: terms };
  yield {
    operation: 'average',
    operands,
    value: value / operands.length,
    kind,
    formula: `(${terms}) ÷ ${operands.length}`,
  };
}

/** The share that one number, or one series' sum, has of a series' sum. */
export function shareOf(part: readonly Operand[], whole: readonly Operand[]): Derivation {
  const sum = (operands: readonly Operand[]): Operand => ({
    ...operands[0],
    value: operands.reduce((total, { value }) => total + value, 0),
  });
  const a = sum(part);
  const b = sum(whole);
  return { operation: 'ratio', operands: [a, b], value: (a.value / b.value) * 100, kind: 'percent', formula: '# ÷ #' };
}
