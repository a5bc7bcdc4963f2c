import { metricOf } from '../evidence/fact';
import { termsIn } from '../language/terms';
import type { Derivation, Operand } from './derivations';
import { rowsNamedIn } from './operand-rows';
import type { Objection, Telling } from './telling';
import { wrongContrast } from './wrong-contrasts';
import { partialWhole, wrongRecord } from './wrong-totals';

/** What speaks against a calculation over the rows of a result. Where the words leave any doubt, nothing does. */
export function objectionTo(derivation: Derivation, telling: Telling): Objection | undefined {
  const { operation, operands } = derivation;
  const isWhole = operation === 'sum' || operation === 'average';
  const column = (isWhole || operation === 'difference' || operation === 'growth') && telling.columns(operands);
  if (!column) return isWhole ? wrongRecord(derivation, telling) : undefined;
  return isWhole ? partialWhole(derivation, column, telling) : wrongContrast(derivation, column, telling);
}

/** Whether the operands of a calculation are what a figure's words speak of, so that a reason may quote it. */
export function isSpokenOf(derivation: Derivation, shown: readonly Operand[], telling: Telling): boolean {
  const { operands, operation } = derivation;
  const { description, before, after, columns } = telling;
  const isShown = (operand: Operand): boolean => !operand.fact || shown.some(({ fact }) => fact === operand.fact);
  if (operands.every(isShown)) return true;
  const sentence = `${before} ${after}`;
  const isNamed = (operand: Operand): boolean => {
    const column = columns([operand]);
    return !column || rowsNamedIn(sentence, column).some((row) => row === operand.fact);
  };
  const isSaid = ({ fact }: Operand): boolean =>
    fact !== undefined && termsIn(metricOf(fact)).some((term) => description.rankOf(term) > 0);
  const column = columns(operands);
  if (column) {
    const isWhole = column.rows.length === operands.length;
    const isOnlyField = telling.facts.length === column.rows.length;
    return (isOnlyField || operands.some(isSaid) || !isWhole) && (isWhole || operands.every(isNamed));
  }
  // A total of many values takes them all, and needs no word for each.
  const isWhole = operands.length > 2 && (operation === 'sum' || operation === 'average');
  const scope = operands[0]?.fact?.scope;
  if (isWhole) return operands.some(({ fact }) => fact?.scope !== scope) || operands.every(isNamed);
  // "North's value per order" names a record and one of the two fields.
  const isOfNamedRecord = operands.every((it) => it.fact?.scope === scope && columns([it]) && isNamed(it));
  return (
    (isOfNamedRecord && operands.some(isSaid)) || operands.every((it) => isShown(it) || (isSaid(it) && isNamed(it)))
  );
}
