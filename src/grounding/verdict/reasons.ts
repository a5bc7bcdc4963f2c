import type { ErrorType, Finding, FindingSource } from '../../model/score';
import type { Description } from '../attribution/description';
import { type Fit, kindOf, scaleOf } from '../attribution/value-fit';
import { type Fact, metricOf, periodOf, unitOf } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { describePeriod } from '../language/period';
import type { Unit } from '../language/units';
import type { Derivation, Operand } from './derivations';

type Place = Pick<Figure, 'text' | 'start' | 'end'>;

const SCALE_NAMES: Readonly<Record<number, string>> = {
  0.01: 'cents',
  1e3: 'thousand',
  1e5: 'lakh',
  1e6: 'million',
  1e7: 'crore',
  1e9: 'billion',
  1e12: 'trillion',
};

function grouped(value: number): string {
  const [whole = '', decimals] = String(Number(value.toPrecision(12))).split('.');
  return whole.replace(/\B(?=(\d{3})+$)/g, ',') + (decimals ? `.${decimals}` : '');
}

/** A fact's value with its unit, such as `410.08 USD`. */
function valueText(fact: Fact): string {
  if (fact.date) return describePeriod(fact.date);
  const unit = unitOf(fact)?.name ?? '';
  const amount = [grouped(fact.value), SCALE_NAMES[kindOf(fact) === 'count' ? (fact.scale ?? 1) : scaleOf(fact)]]
    .filter(Boolean)
    .join(' ');
  return unit === '$' ? `$${amount}`.replace('$-', '-$') : `${amount}${unit === '%' ? '' : ' '}${unit}`.trim();
}

function sourceOf(fact: Fact): FindingSource {
  const { tool, path, prose } = fact.scope;
  return { text: valueText(fact), tool, path: [path, prose ? '' : fact.key.text].filter(Boolean).join('.') };
}

/** A fact in words: `sales_revenue of Acme Corp for Q3 2026`. */
function nameOf({ ownersOf }: Description, fact: Fact, other?: Fact): string {
  if (fact.scope.prose) return `the value in "${fact.key.text}"`;
  const labels = metricOf(fact).filter(({ text }) => text);
  const worded = labels.filter(({ terms }) => terms.length);
  const metric = (worded.length ? worded : labels)
    .slice(fact.key.terms.length > 1 && !fact.scope.subjects.length ? -1 : -2)
    .map(({ text }) => text)
    .join(' ');
  const owners = ownersOf(fact.scope).filter(({ field }) => field !== fact.key.text);
  const shared = new Set(other ? ownersOf(other.scope).map(({ text }) => text) : []);
  const owner = owners.find(({ text }) => !shared.has(text)) ?? owners[0];
  const period = describePeriod(periodOf(fact));
  const whose =
    owner && (/^\d+$/.test(owner.text) ? `${owner.field.replace(/^argument /, '')} ${owner.text}` : owner.text);
  return `${metric || 'the value'}${whose ? ` of ${whose}` : ''}${period && !fact.date ? ` (${period})` : ''}`;
}

function finding({ text, start, end }: Place, type: ErrorType, reason: string, fact?: Fact): Finding {
  return { type, text, start, end, reason, ...(fact && { source: sourceOf(fact) }) };
}

/** A figure that has one fact's value and is told as another. */
export function misattributed(description: Description, type: ErrorType, holder: Fact, rival: Fact): Finding {
  const { figure } = description;
  const [held, meant] = [nameOf(description, holder, rival), nameOf(description, rival, holder)];
  return finding(
    figure,
    type,
    `${figure.text} is ${held}. The answer tells it as ${meant}, which is ${valueText(rival)}.`,
    rival,
  );
}

/** A figure that has a fact's value and is told as something that no tool returned. */
export function mislabelled(description: Description, type: ErrorType, holder: Fact, toldAs: string): Finding {
  const { figure } = description;
  return finding(
    figure,
    type,
    `${figure.text} is ${nameOf(description, holder)}; no tool returned it for ${toldAs}.`,
    holder,
  );
}

/** A figure that has a fact's digits under the wrong symbol. */
export function miswritten(description: Description, type: ErrorType, fit: Fit, fact: Fact): Finding {
  const { figure } = description;
  const reason = `${figure.text} has the wrong ${fit}: ${nameOf(description, fact)} is ${valueText(fact)}.`;
  return finding(figure, type, reason, fact);
}

/** A figure in another unit than the answer gives to its like. */
export function inconsistent(description: Description, fact: Fact, usual: Unit): Finding {
  const { figure } = description;
  const reason = `${figure.text} has the wrong unit: ${nameOf(description, fact)} is ${valueText(fact)}, and the answer tells its like in ${usual.name}.`;
  return finding(figure, 'wrong_symbols', reason, fact);
}

/** A figure at one end of a move that is told the wrong way round. */
export function reversed(description: Description, earlier: Fact, later: Fact): Finding {
  const { figure } = description;
  const reason = `The move ${figure.arrival ? 'to' : 'from'} ${figure.text} has the wrong direction: it went from ${valueText(earlier)} to ${valueText(later)}.`;
  return finding(figure, 'wrong_symbols', reason, later);
}

/** A figure that is told as over a mark when it is under, or the reverse. */
export function onTheWrongSide(description: Description, mark: Fact): Finding {
  const { figure } = description;
  const reason = `${figure.text} is told on the wrong side of ${nameOf(description, mark)}, which is ${valueText(mark)}.`;
  return finding(figure, 'wrong_symbols', reason, mark);
}

/** A figure with no source, beside the fact that its words describe if there is one. */
export function invented(description: Description, expected?: Fact): Finding {
  const { figure } = description;
  const instead = expected ? `; ${nameOf(description, expected)} is ${valueText(expected)}` : '';
  return finding(figure, 'pure_hallucination', `No tool returned ${figure.text}${instead}.`, expected);
}

/** A figure of an earlier turn, told in the place of what a tool has returned since. */
export function carriedOver(description: Description, type: ErrorType, meant: Fact): Finding {
  const { figure } = description;
  const reason = `${figure.text} is from an earlier turn; ${nameOf(description, meant)} is ${valueText(meant)}.`;
  return finding(figure, type, reason, meant);
}

/** A month or year with no source. */
export function unsourced(place: Place): Finding {
  return finding(place, 'pure_hallucination', `No tool returned ${place.text}.`);
}

function arithmetic({ formula, operands }: Derivation): string {
  const shown = ({ value, kind, fact }: Operand): string =>
    kind === 'date' && fact ? valueText(fact) : `${grouped(value)}${kind === 'percent' ? '%' : ''}`;
  let next = 0;
  return formula.replaceAll('#', () => shown(operands[next++] ?? { value: 0 }));
}

function resultOf({ value, kind }: Derivation): string {
  return `${grouped(Number(value.toFixed(2)))}${kind === 'percent' ? '%' : ''}`;
}

/** A figure that the agent worked out itself. */
export function calculated(figure: Figure, derivation: Derivation): Finding {
  const reason = `${figure.text} is the agent's own ${derivation.operation}, ${arithmetic(derivation)}. No tool returned it and the contract does not allow it.`;
  return finding(figure, 'unauthorized_calculation', reason, derivation.operands.find(({ fact }) => fact)?.fact);
}

/** A gap or growth of the right size that is told the wrong way round. */
export function calculatedBackwards(figure: Figure, meant: Derivation): Finding {
  const reason = `${figure.text} has the wrong direction: ${arithmetic(meant)} is ${resultOf(meant)}.`;
  return finding(figure, 'wrong_symbols', reason, meant.operands[0]?.fact);
}

/** A figure that is told as the result of a calculation, and is not. */
export function miscalculated(figure: Figure, nearest?: Derivation): Finding {
  if (!nearest || !Number.isFinite(nearest.value)) {
    const reason = `${figure.text} is told as the agent's own calculation. No tool returned it, and no simple arithmetic on their results gives it.`;
    return finding(figure, 'unauthorized_calculation', reason);
  }
  const reason = `${figure.text} is told as the agent's own ${nearest.operation}, but ${arithmetic(nearest)} is ${resultOf(nearest)}.`;
  return finding(figure, 'unauthorized_calculation', reason, nearest.operands.find(({ fact }) => fact)?.fact);
}
