import { isRecord, unwrapJson } from '../../model/json';
import type { ToolCall } from '../../model/trace';
import { spaced } from '../language/terms';
import { readTimeMentions } from '../language/time-mentions';
import { remembered } from '../remembered';
import { cellValue } from './cells';
import { innerScope, type Ledger, type Name, rootScope, type Scope } from './fact';
import { readValue } from './record-facts';
import { boundedPeriod, type Field, recordScope, roleOf, soleMention } from './record-scope';
import { dayFirstIn, declaredScales, resultText } from './scale-hints';

const MAX_ARGUMENTS = 200;
const MAX_QUERY = 2000;
const SQL = /^\s*(?:select|with)\s/i;
/** Arguments that shape a result, or bound it, and so label no single value. */
const SHAPING =
  /compar|baseline|sort|order_?by|^order$|group|exclu|^(?:by|dimension|grain|granularity)$|^(?:from|to|start|end|since|until)(?![a-z])/i;
/** One string for each field, since it is looked up again for every row of the result. */
const argumentField = remembered((field) => `argument ${field}`);
const isShaping = remembered((key) => SHAPING.test(spaced(key).replace(' ', '_')));
const daysIn = remembered((text) =>
  (/\d/.test(text) ? readTimeMentions(text) : []).map(({ period }) => period).filter(({ day }) => day),
);
const periodOfTool = remembered((name) => soleMention(spaced(name)));

/** The arguments of a call as flat fields. They label its result, but are no results themselves. */
function argumentsOf({ input }: ToolCall): Field[] {
  const fields: Field[] = [['query', unwrapJson(input)]];
  for (const [key, value] of fields) {
    const inner = isRecord(value)
      ? Object.entries(value)
      : Array.isArray(value)
        ? value.map((item): Field => [key, item])
        : [];
    fields.push(...inner.slice(0, Math.max(0, MAX_ARGUMENTS - fields.length)));
  }
  return fields.filter(([, value]) => typeof value === 'string' || typeof value === 'number');
}

function callScope(ledger: Ledger, call: ToolCall): Scope {
  const fields = argumentsOf(call);
  for (const [, value] of fields) if (typeof value === 'number') ledger.arguments.push(value);
  const literals: Name[] = [];
  let implied = periodOfTool(call.name);
  for (const [key, value] of fields) {
    if (typeof value !== 'string') continue;
    const query = value.slice(0, MAX_QUERY);
    ledger.dates.push(...daysIn(query));
    if (SQL.test(query)) implied = soleMention(spaced(query.slice(query.search(/\bfrom\b/i) + 4)));
    else if (roleOf(key) !== 'caption') continue;
    for (const [, text = ''] of query.matchAll(/name ?= ?'([^']{1,80})'/gi)) literals.push({ field: 'name', text });
  }
  // An argument that is given twice labels no single value.
  const single = fields.filter(([key]) => fields.filter(([other]) => other === key).length === 1);
  const labelling = single
    .filter(([key, value]) => !isShaping(key) && (roleOf(key) === 'period' || !cellValue(value)))
    .map(([key, value]): Field => [SQL.test(String(value)) ? 'sql' : key, value]);
  const period = boundedPeriod(single) ?? implied;
  const root = innerScope(rootScope(call.name, [ledger.label(call.name)]), { names: literals, period });
  const scope = recordScope(ledger, labelling, root, '');
  return { ...scope, names: scope.names.map(({ field, text }) => ({ field: argumentField(field), text })) };
}

/** The facts in the results of some calls. */
export function readEvidence(
  calls: readonly ToolCall[],
  readers: Pick<Ledger, 'glossary' | 'label' | 'excerpt'>,
): Ledger {
  let scales: number[] | undefined;
  let texts: string[] | undefined;
  const ledger: Ledger = {
    declaredScales: () => (scales ??= declaredScales(ledger.texts())),
    texts: () => (texts ??= calls.map(({ output }) => resultText(output))),
    arguments: [],
    dayFirst: dayFirstIn(calls),
    facts: [],
    lists: [],
    dates: [],
    names: [],
    namesById: new Map(),
    ...readers,
  };
  for (const call of calls) readValue(ledger, '', call.output, callScope(ledger, call));
  return ledger;
}
