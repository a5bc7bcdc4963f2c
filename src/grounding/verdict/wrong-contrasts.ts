import { IN_SENTENCE } from '../attribution/hearing';
import { type Fact, metricOf, periodOf } from '../evidence/fact';
import { isLater, type Period } from '../language/period';
import { termOf, termsIn } from '../language/terms';
import { type Derivation, fromTwo, type Operand } from './derivations';
import { type Column, rowsNamedIn, tokensOf } from './operand-rows';
import { type Objection, type Telling, worked, wrongOperands } from './telling';

const COMPARISON =
  /^\W{0,2}(?: [a-z]+)?? (?:(more|higher|greater|larger|bigger)|less|fewer|lower|smaller)((?: [a-z]+){0,2}) than ((?:[^,;:(.]|\.\S)*)/i;
/** In "the one after North", the name is not the subject. */
const POINTS_PAST =
  /\b(?:after|before|behind|ahead|next|below|above|following|unlike|like|besides?|without|except|it|they)\b/i;
const COMPARES = /\b(?:than|more|less|fewer|higher|lower|above|below|ahead|behind)\b/i;
/** A move that has yet to happen may lead back to an earlier value. */
const SUPPOSES = /\b(?:would|if|need\w*|must|should|could|will|ha(?:s|ve) to|expect\w*)\b/i;
const ONE_MOVE = /\bfrom \S+(?: \d+)? to \S+(?: \d+)?\W*$/i;
/** With these, more of what the sentence tells may be less of the field. */
const INVERTS = /\b(?:sav\w+|los[ste]\w*|discount\w*|gap|rank\w*|position|place|not|never)\b|n['’]t\b/i;
const STARTS_AT = /\b(?:from|since|versus|vs\.?|against|compared (?:to|with)|on|over) (\S+(?: \d{4})?)/gi;

/** Without years, December may come before January. */
function surelyFollows(a: Period, b: Period): boolean {
  const months = (a.month ?? (a.quarter ?? 0) * 3) - (b.month ?? (b.quarter ?? 0) * 3);
  return isLater(a, b) && a.window === b.window && (a.year !== undefined || (!a.half && months < 6));
}

/** Two rows as a sentence sets one against the other, and the way that it says the first lies from the second. */
interface Contrast {
  readonly subject: Fact;
  readonly base: Fact;
  readonly way: number;
}

/** The contrast of "A made 5 more than B". */
function comparisonOf(used: readonly Fact[], column: Column, { before, after }: Telling): Contrast | undefined {
  const [, up, between = '', rest = ''] = COMPARISON.exec(after.replaceAll('*', '')) ?? [];
  const [base, another] = rowsNamedIn(rest, column);
  // In "than the one behind North", the name is not the base.
  if (!base || another || !rowsNamedIn(tokensOf(rest)[0] ?? '', column).length) return undefined;
  // "More efficient" may be less of the field.
  const metric = termsIn(metricOf(base));
  if (tokensOf(between).some((token) => termOf(token) && !metric.includes(termOf(token)))) return undefined;
  const clause = before.split(/[,;:(]|\b(?:and|but|while|which|whose|who)\b/).at(-1) ?? '';
  const named = POINTS_PAST.test(clause) ? [] : rowsNamedIn(clause, column);
  const subject = named.length === 1 ? named[0] : used.includes(base) ? used.find((it) => it !== base) : undefined;
  return subject && subject !== base ? { subject, base, way: up ? 1 : -1 } : undefined;
}

/** The contrast of "rose 5%": one owner's later value against its earlier one. */
function moveOf(
  [a, b]: readonly Fact[],
  column: Column,
  { description, before, after }: Telling,
): Contrast | undefined {
  const { figure, ownersOf } = description;
  const sentence = `${before} ${after}`;
  if (!a || !b || !figure.direction || figure.sign || COMPARES.test(sentence) || SUPPOSES.test(sentence))
    return undefined;
  // Spending rises as a balance falls, so the move must be told of the field itself.
  if (!termsIn(metricOf(a)).some((term) => description.rankOf(term) > IN_SENTENCE)) return undefined;
  const [subject, base] = surelyFollows(periodOf(a), periodOf(b)) ? [a, b] : [b, a];
  const namesOf = ({ scope }: Fact): string => `${ownersOf(scope).map(({ text }) => text)}`;
  if (!surelyFollows(periodOf(subject), periodOf(base)) || namesOf(a) !== namesOf(b)) return undefined;
  // The answer may measure from the later one, or speak of other rows altogether.
  const starts = [...sentence.matchAll(STARTS_AT)].flatMap(([, start = '']) => rowsNamedIn(start, column));
  const named = rowsNamedIn(sentence, column);
  const [start] = starts;
  const end = named.find((row) => row !== start);
  const isOneMove =
    named.length === 2 && ONE_MOVE.test(after) && !/[,;:(]|\b(?:and|but|after|then|while)\b/.test(sentence);
  if (isOneMove && start && end && surelyFollows(periodOf(end), periodOf(start)) && namesOf(start) === namesOf(end))
    return { subject: end, base: start, way: figure.direction };
  if (starts.some((row) => row !== base) || (named.length && !named.includes(subject))) return undefined;
  return { subject, base, way: figure.direction };
}

/** A gap or growth between other rows than the sentence compares, on the wrong base, or told the wrong way round. */
export function wrongContrast(derivation: Derivation, column: Column, telling: Telling): Objection | undefined {
  const { before, after, operandFor } = telling;
  const used = derivation.operands.flatMap(({ fact }) => fact ?? []);
  if (used.length !== 2 || INVERTS.test(`${before} ${after} ${used[0]?.key.terms.join(' ')}`)) return undefined;
  const contrast = comparisonOf(used, column, telling) ?? moveOf(used, column, telling);
  // With a value below zero, "more" can mean both ways.
  if (!contrast || contrast.subject.value < 0 || contrast.base.value < 0) return undefined;
  const { subject, base, way } = contrast;
  const operandAt = (row: Fact): Operand => derivation.operands.find(({ fact }) => fact === row) ?? operandFor(row);
  const meant = worked(derivation, (offer) => fromTwo(operandAt(subject), operandAt(base), true, offer));
  if (!meant) return undefined;
  const isSame = used.includes(subject) && (derivation.operation === 'growth' ? used[1] === base : used.includes(base));
  const objection = isSame ? undefined : wrongOperands(meant, telling);
  return objection ?? (Math.sign(meant.value) === -way ? { fault: 'direction', meant } : undefined);
}
