import type { Operation } from '../../model/vocabulary';
import { relationOf } from '../attribution/relations';
import type { Fact } from '../evidence/fact';
import { PERCENT } from '../language/units';
import type { Points } from '../points';
import type { Reckoning } from './derivation-search';
import type { Operand } from './derivations';
import type { Inquiry } from './explanation';
import { strayWords } from './figure-clues';

/** What is known of a figure before any one calculation is held against it. */
interface Circumstances {
  /** The operations that its own words name. */
  readonly ownCues: ReadonlySet<Operation>;
  readonly isMove: boolean;
  readonly isAllowed: boolean;
  readonly stated: readonly Operand[];
  /** The facts that its words describe best, best first. */
  readonly described: readonly Fact[];
}

/** Adds what speaks for and against one calculation as the source of a figure. */
export function addDerivationClues(
  points: Points,
  { derivation, cued, round, coincidences, loose }: Reckoning,
  inquiry: Inquiry,
  { ownCues, isMove, stated, described, isAllowed }: Circumstances,
): void {
  const { description, referents, company } = inquiry;
  const { figure } = description;
  const { operation, operands, value, kind, formula } = derivation;
  const isMate = ({ fact }: Operand): boolean => company.mates.some((mate) => mate.fact === fact);
  const isStated = (operand: Operand): boolean => !operand.fact || stated.some(({ fact }) => fact === operand.fact);
  points.add(
    ownCues.has(operation)
      ? 'derivation with its own word'
      : cued
        ? 'derivation with a word'
        : 'derivation without a word',
    operation,
  );
  if (operands.length < 4) points.add('formula', `${formula} of ${operands[0]?.kind ?? 'numbers'}`);
  points.add(`derivation told as ${description.setting.role}`, operation);
  const used = referents.filter(({ entry }) => operands.some(({ fact }) => fact === entry.fact));
  const entries = used.map(({ entry }) => entry);
  const strays = strayWords(description, entries);
  const share = (test: (operand: Operand) => unknown): number => operands.filter(test).length / operands.length;
  points.addAll('derivation', {
    [round]: true,
    [`${round}, allowed`]: isAllowed,
    surprise: Math.min(-Math.log(coincidences + 1e-4), 7) / 3,
    'hardly by chance': coincidences < 0.03 && !loose,
    'well by chance': coincidences > 0.25,
    'rounded loosely': loose,
    'a fall told as a level': operation === 'growth' && value < 0 && !isMove && !figure.direction,
    'the figure again': operands.some((it) => Math.abs(Math.abs(value / it.value) - 1) < 0.05),
    'operands in the sentence': share(isMate),
    'operands stated': share(isStated),
    'operands described': share(({ fact }) => fact && described.slice(0, 4).includes(fact)),
    'of percentages': operands.every((operand) => operand.kind === 'percent'),
    'of one metric': operands.every(({ fact }) => fact?.key === operands[0]?.fact?.key),
    'of one record': operands.every(({ fact }) => fact?.scope === operands[0]?.fact?.scope),
    'no stray word': !strays,
    'stray words': Math.min(strays, 4) / 2,
    'counts something else':
      !figure.unit && figure.layers[0]?.words.some(({ term }) => !entries.some((it) => it.metric.terms.includes(term))),
    'percentages told as percent': operation === 'difference' && kind === 'percent' && figure.unit === PERCENT,
  });
  for (const source of ['metric', 'owner', 'period'] as const) {
    const lags = used.map((it) => Math.tanh((inquiry.bests[source] - it[source].total) / 5));
    points.add('derivation', `least lag on ${source}`, Math.min(1, ...lags));
    points.add('derivation', `most lag on ${source}`, Math.max(0, ...lags));
  }
  const [first, second] = used;
  if (first && second && operands.length === 2)
    points.add(
      operation === 'sum' || operation === 'difference' ? 'added or subtracted' : 'multiplied or divided',
      relationOf(first.entry, second.entry).replace(/, (?:earlier|later|part|whole)$/, ''),
    );
}
