import type { Fact, Scope } from '../evidence/fact';
import { fromMany, type Offer, type Operand } from './derivations';

const MAX_FIELDS = 12;
const MAX_RECORDS = 2;
const MAX_LINES = 50;
const MAX_SHOWN_LINES = 4;

const isMark = ({ fact }: Operand): boolean => fact?.key.terms.includes('target') === true;
const isId = ({ key }: Fact): boolean => /(?:^|[_ ])id$/i.test(key.text);

/** The total and average of a record's like fields, and what that total leaves of a mark such as a budget. */
function acrossFields(fields: readonly Operand[], offer: Offer): void {
  const parts = fields.filter((it) => !isMark(it) && it.kind !== 'percent');
  const kinds = new Set(parts.map(({ kind }) => kind).filter(Boolean));
  const groups = kinds.size > 1 ? [...kinds].map((kind) => parts.filter((it) => it.kind === kind)) : [parts];
  for (const group of groups.filter(({ length }) => length > 1)) {
    // Two fields have been tried as a pair.
    if (group.length > 2) fromMany(group, offer);
    const total = group.reduce((sum, { value }) => sum + value, 0);
    for (const mark of fields.filter(isMark))
      offer('difference', `# − (#${' + #'.repeat(group.length - 1)})`, mark.value - total, mark.kind, [mark, ...group]);
  }
}

/** The sum over a list's rows of an amount times a count. */
function acrossLines(lines: readonly (readonly Operand[])[], offer: Offer): void {
  const [first = []] = lines;
  const formula =
    lines.length > MAX_SHOWN_LINES ? `# × # + # × # + … (${lines.length} rows)` : lines.map(() => '# × #').join(' + ');
  for (const count of first.filter(({ kind }) => kind === 'count' || !kind))
    for (const amount of first.filter(({ kind }) => kind === 'money')) {
      const operands: Operand[] = [];
      let total = 0;
      for (const line of lines) {
        const [a, b] = [count, amount].map((model) => line.find(({ fact }) => fact?.key === model.fact?.key));
        if (!a || !b) continue;
        operands.push(a, b);
        total += a.value * b.value;
      }
      if (operands.length === lines.length * 2) offer('sum', formula, total, 'money', operands);
    }
}

/** Offers the totals that take in several fields of the records where some facts stand. */
export function recordTotals(
  leads: readonly Fact[],
  facts: readonly Fact[],
  operandFor: (fact: Fact) => Operand,
  offer: Offer,
): void {
  const scopes = [...new Set(leads.filter(({ scope }) => !scope.prose).map(({ scope }) => scope))];
  const listed = new Set<Scope>();
  for (const scope of scopes.slice(0, MAX_RECORDS)) {
    const records = new Map<Scope, Fact[]>();
    for (const fact of facts) {
      const isSibling = fact.scope.parent === scope.parent && fact.scope.tool === scope.tool;
      if (!isSibling || fact.date || isId(fact) || (records.size > MAX_LINES && fact.scope !== scope)) continue;
      const fields = records.get(fact.scope) ?? [];
      fields.push(fact);
      records.set(fact.scope, fields);
    }
    const own = records.get(scope) ?? [];
    if (own.length > MAX_FIELDS) continue;
    acrossFields(own.map(operandFor), offer);
    if (listed.has(scope) || records.size < 2 || records.size > MAX_LINES) continue;
    for (const sibling of records.keys()) listed.add(sibling);
    acrossLines(
      [...records.values()].map((fields) => fields.slice(0, MAX_FIELDS).map(operandFor)),
      offer,
    );
  }
}
