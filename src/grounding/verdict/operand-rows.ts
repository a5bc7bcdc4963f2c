import type { Description } from '../attribution/description';
import { type Fact, periodOf } from '../evidence/fact';
import { describePeriod, MONTH_NAMES } from '../language/period';
import type { Operand } from './derivations';

/** The values of one field over the rows of a result, with what tells the rows apart. */
export interface Column {
  readonly rows: readonly Fact[];
  /** The rows that bear each word of a name, label or period. Words that all rows share are left out. */
  readonly bearers: ReadonlyMap<string, readonly Fact[]>;
}

/** Finds the column that holds all of some operands, if one does. */
export type Columns = (operands: readonly Operand[]) => Column | undefined;

const MAX_ROWS = 200;
const MONTH = new RegExp(`^(?:sept|${MONTH_NAMES.join('|').toLowerCase()})$`);
/** These stand in names as well as in any sentence. */
const FILLER = /^(?:an?|the|of|and|in|on|at|to|for|s)$/;

/** The words of a text in lower case, with months cut short so that "Jan" meets "January". */
export function tokensOf(text: string): string[] {
  const words: string[] = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return words.filter((word) => !FILLER.test(word)).map((word) => (MONTH.test(word) ? word.slice(0, 3) : word));
}

/** The rows that a text names by a word that no other row bears. */
export function rowsNamedIn(text: string, { bearers }: Column): Fact[] {
  const groups = tokensOf(text.replace(/\d[\d,]*[.,]\d+/g, '')).map(
    (token) => bearers.get(token) ?? bearers.get(token.replace(/s$/, '')) ?? [],
  );
  return [...new Set(groups.filter(({ length }) => length === 1).flat())];
}

const subjectOf = ({ scope }: Fact): string => [...scope.sections, ...scope.subjects].map(({ text }) => text).join();

/** The columns of some evidence, each read once. */
export function columnsOf({ ownersOf }: Description, facts: readonly Fact[]): Columns {
  const known = new Map<Fact, Column | undefined>();
  function read(fact: Fact): Column | undefined {
    const subject = subjectOf(fact);
    const rows = facts.filter(
      (it) => it.key === fact.key && it.scope.tool === fact.scope.tool && !it.date && subjectOf(it) === subject,
    );
    const bearers = new Map<string, Fact[]>();
    const column = rows.length > 1 && rows.length <= MAX_ROWS ? { rows, bearers } : undefined;
    for (const row of rows) known.set(row, column);
    for (const row of column?.rows ?? []) {
      const labels = [...ownersOf(row.scope).map(({ text }) => text), describePeriod(periodOf(row))];
      for (const token of new Set(tokensOf(labels.join(' ')))) bearers.set(token, [...(bearers.get(token) ?? []), row]);
    }
    for (const [token, group] of bearers) if (group.length === rows.length) bearers.delete(token);
    return column;
  }
  return (operands) => {
    const first = operands[0]?.fact;
    if (!first || first.date || first.scope.prose) return undefined;
    const column = known.has(first) ? known.get(first) : read(first);
    return operands.every(({ fact }) => fact && known.get(fact) === column) ? column : undefined;
  };
}
