import { type Fact, metricOf, periodOf } from '../evidence/fact';
import { MAX_SMALL_COUNT } from '../figures/precision';
import { wordFor } from '../language/number-words';
import { termOf, termsIn } from '../language/terms';
import { type Derivation, fromMany } from './derivations';
import { type Column, rowsNamedIn, tokensOf } from './operand-rows';
import { type Objection, type Telling, worked, wrongOperands } from './telling';

/** Words that pick some rows without naming them. */
const SELECTS =
  /\b(?:top|bottom|first|last|latest|recent|next|past|this|these|those|they|their|them|others?|rest|remaining|both|two|pair|only|except|exclud\w+|without|apart|besides|not|non|over|under|above|below|than|since|before|after|until|so far|most|least|best|worst|(?:high|low|larg|bigg|small|cheap|old|new)e(?:r|st))\b/i;
/** All the words that it takes to ask for or tell a plain total or average. */
const TELLS_A_WHOLE =
  /^(?:total\w*|sum\w*|combined|(?:al)?together|overall|all|across|averag\w+|avg|mean|per|each|ma[dk]es?|c[ao]mes?|there|ha(?:s|d|ve)|do(?:ing)?|summar\w+|calculate|give|show|tell)$/;

/** A total or average of some rows, where the words ask for all of them, or for others. */
export function partialWhole(derivation: Derivation, column: Column, telling: Telling): Objection | undefined {
  const { description, before, after, stated, facts, operandFor } = telling;
  const { figure, ownersOf, rankOf } = description;
  const used = column.rows.filter((row) => derivation.operands.some(({ fact }) => fact === row));
  const rows = column.rows.filter((row) => !ownersOf(row.scope).some(({ text }) => /total|^all\b/i.test(text)));
  const left = rows.filter((row) => !used.includes(row));
  const [first] = used;
  if (!first || used.length < 2 || left.every(({ value }) => !value)) return undefined;
  const words = figure.layers.flatMap((layer) => layer.words);
  const said = `${before} ${after} ${words.map(({ text }) => text).join(' ')}`;
  const heard = new Set(tokensOf(said));
  const isPicked = (row: Fact): boolean =>
    stated.some(({ fact }) => fact === row) ||
    [...column.bearers].some(
      ([token, group]) => group.includes(row) && (heard.has(token) || rankOf(termOf(token)) > 0),
    );
  // A label that only these rows share may be told in words that it does not resemble.
  const isGroup = [...column.bearers.values()].some(
    (group) =>
      [used, left].some((part) => group.length === part.length && part.every((row) => group.includes(row))) &&
      group.length > 1,
  );
  const isDated = new Set(rows.map((row) => JSON.stringify(periodOf(row)))).size > 1;
  if (used.every(isPicked) || isGroup || SELECTS.test(said) || stated.some(({ fact }) => !fact)) return undefined;
  if (isDated && (figure.timing.periods.length || figure.timing.back)) return undefined;
  // Rows may be picked by leaving one out, or by another of their fields.
  const metric = termsIn(metricOf(first));
  const isFiltered = facts.some(
    ({ scope, key }) => scope === first.scope && key.terms.some((term) => !metric.includes(term) && rankOf(term) > 0),
  );
  const named = rowsNamedIn(`${before} ${after}`, column);
  if (isFiltered || (named.length < 2 && rows.some(isPicked))) return undefined;
  const fields = ownersOf(first.scope).flatMap(({ field }) => tokensOf(field.replaceAll('_', ' ')).map(termOf));
  const isExplained = (token: string): boolean =>
    !termOf(token) ||
    TELLS_A_WHOLE.test(token) ||
    token === `${rows.length}` ||
    (rows.length <= MAX_SMALL_COUNT && token === wordFor(rows.length)) ||
    [...metric, ...fields].includes(termOf(token)) ||
    column.bearers.has(token);
  // Any other word, even of the question, may pick rows by what they mean: "food", "still open".
  if (!tokensOf(named.length > 1 ? `${before} ${after}` : said).every(isExplained)) return undefined;
  const operands = (named.length > 1 ? named : rows).map(operandFor);
  return wrongOperands(
    worked(derivation, (offer) => fromMany(operands, offer)),
    telling,
  );
}

/** The total or average of one record's fields, where the sentence names another record. */
export function wrongRecord(derivation: Derivation, telling: Telling): Objection | undefined {
  const { description, before, after, columns, operandFor } = telling;
  const { operands } = derivation;
  const [first] = operands;
  const column = first && operands.every(({ fact }) => fact?.scope === first.fact?.scope) && columns([first]);
  const sentence = `${before} ${after}`;
  if (!column || !first.fact || SELECTS.test(sentence) || /[,;:(]|\b(?:and|but|while)\b/.test(before)) return undefined;
  const [row, another] = rowsNamedIn(sentence, column);
  const isHeard = termsIn(description.ownersOf(first.fact.scope)).some((term) => description.rankOf(term) > 0);
  if (!row || another || row === first.fact || isHeard || !rowsNamedIn(before, column).length) return undefined;
  const fields = operands.flatMap((it) => columns([it])?.rows.find(({ scope }) => scope === row.scope) ?? []);
  if (fields.length !== operands.length || fields.length < 3) return undefined;
  return wrongOperands(
    worked(derivation, (offer) => fromMany(fields.map(operandFor), offer)),
    telling,
  );
}
