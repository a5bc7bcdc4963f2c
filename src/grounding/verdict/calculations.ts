import type { Operation } from '../../model/vocabulary';
import { bestDescribed } from '../attribution/description';
import { relationOf } from '../attribution/relations';
import { isSmallCount, significantDigits } from '../attribution/value-fit';
import type { Fact, Ledger } from '../evidence/fact';
import type { Period } from '../language/period';
import { DATE, PERCENT, type Unit } from '../language/units';
import type { Case } from './case';
import { cuedOperations, isInPoints, type Reckoning, reckon } from './derivation-search';
import type { Operand } from './derivations';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues, strayWords } from './figure-clues';
import { untoldField } from './inventions';
import { dayOperand, operandLike } from './operands';
import { calculated, miscalculated } from './reasons';

const ANNOUNCES_ARITHMETIC =
  /\b(?:percent(?:age)? (?:increase|decrease|change|growth)|difference between|combined|altogether|together|sum of|ratio of|works? out (?:to|at)|adds? up to|annuali[sz]ed|blended|midpoint|weighted average|times (?:as|more|higher|larger))\b|\d\s?[+×*−-] \D?[\d,.]+.{0,20}= ?\D?\d/i;
const DRAWS_A_CONCLUSION =
  /(?:\b(?:or|so|that(?:'s| is| makes| leaves)|which is|i\.e\.|about|roughly|around|some)|[(—~≈]|\b[a-z]+ing)(?: \S+){0,2} ?\**$/i;
const LACKING = /\b(?:another|extra|additional|more|fewer|gap|short(?:fall)?|needs?|needed|sav(?:e|es|ing))\b/i;
const MOVE = /\d\S* (?:to|→|from|versus|vs\.?|against) \D{0,12}\d/;
const MAX_RELEVANT = 16;

/** The days on which the evidence may have been taken. */
function daysOf({ dates, facts: [first] }: Ledger): Period[] {
  const own = first?.scope.period.day ? [first.scope.period] : [];
  return [...own, ...dates].slice(0, 2);
}

/** The figure is the agent's own arithmetic, done right or wrong. */
export function calculations(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, referents, holders, company } = inquiry;
  const { figure } = description;
  const { answer, ledger, allows, scoring } = about;
  const isTime = figure.unit?.dimension === 'time';
  const isMove = figure.change || figure.side !== undefined || isInPoints(figure);
  const hasMates = company.mates.length >= (isTime ? 1 : 2);
  // "One", "the two" and "4 to 6" are hardly ever results.
  const isCasual = isSmallCount(figure) && ((figure.spelled && figure.digits <= 2) || (figure.paired && !allows));
  if (figure.date || (isCasual && !isMove)) return [];
  const textOf = ({ start, end }: typeof figure.reach): string =>
    answer.slice(Math.max(start, figure.start - 250), Math.min(end, figure.end + 200));
  const [sentence, own] = [textOf(figure.sentence), textOf(figure.reach)];
  const [cues, ownCues] = [cuedOperations(figure, sentence), cuedOperations(figure, own)];
  const isMate = ({ fact }: Operand): boolean => company.mates.some((mate) => mate.fact === fact);

  if (isMove) cues.add('difference');
  // Any arithmetic reaches a short number, so without a word for it only its own sentence is searched.
  const isSlight =
    figure.unit?.dimension !== 'percent' &&
    !isMove &&
    (isSmallCount(figure) ? !ownCues.size : significantDigits(figure) < 2 && !cues.size);
  if (isSlight && !hasMates) return [];
  let described: readonly Fact[] = [];
  function relevant(): Fact[] {
    const best = (unit: Unit | undefined, limit: number): Fact[] =>
      bestDescribed({ ...description, figure: { ...figure, unit } }, ledger.facts, limit);
    described = best(undefined, MAX_RELEVANT);
    const likeliest = referents.slice(0, 1).map(({ entry }) => entry.fact);
    return [...new Set([...(isTime ? best(DATE, 3) : []), ...likeliest, ...described])];
  }
  const stated = about.operandsNear(figure);
  const { exact, nearest } = reckon(
    description,
    {
      stated,
      mates: stated.filter(isMate),
      listed: () => about.listedWith(figure),
      relevant,
      days: isTime ? daysOf(ledger).map(dayOperand) : [],
      isOfSpan: allows !== undefined || figure.per !== undefined || cues.has('annualisation') || cues.has('average'),
      facts: ledger.facts,
      operandFor: (fact) => operandLike(fact, stated),
    },
    {
      cues,
      allows,
      stopAt: isSlight
        ? 'list'
        : cues.size
          ? undefined
          : !allows && significantDigits(figure) < 3
            ? 'distant pair'
            : 'subset',
    },
  );
  const isAnnounced = ANNOUNCES_ARITHMETIC.test(sentence) && ledger.facts.length > 1;
  const isTold = isAnnounced || (nearest && (allows?.(nearest) || ownCues.has(nearest.operation))) || isMove;
  if (!exact.length && (holders.length || !isTold || isSlight)) return [];

  const shared = scoring();
  addFigureClues(shared, 'calculation', description, about);
  shared.add('calculation', 'announced', isAnnounced);
  shared.add(
    'calculation',
    'told as a conclusion',
    DRAWS_A_CONCLUSION.test(answer.slice(Math.max(figure.sentence.start, figure.start - 30), figure.start)),
  );
  shared.add('calculation', 'has a holder', holders.length > 0);
  shared.add('calculation', 'alone in its sentence', !company.mates.length);
  for (const operation of ownCues) shared.add('calculation', `word for ${operation}`);
  shared.add('calculation', 'chance of the likeliest fact', referents[0]?.chance ?? 0);
  shared.addAll('calculation', {
    'in points': isInPoints(figure),
    'off a mark': figure.side !== undefined,
    'per a span': figure.per !== undefined,
    'a part': figure.part,
    'an untold field is named': untoldField(inquiry),
    'a level': figure.arrival || figure.baseline,
    'what is lacking': LACKING.test(own),
    'after a move': company.mates.length > 1 && MOVE.test(answer.slice(Math.max(0, figure.start - 70), figure.start)),
  });

  const isStated = (operand: Operand): boolean => !operand.fact || stated.some(({ fact }) => fact === operand.fact);
  function explain({ derivation, cued, round, coincidences, loose }: Reckoning): Explanation {
    const { operation, operands, value, kind, formula } = derivation;
    const points = scoring();
    points.include(shared);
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
        !figure.unit &&
        figure.layers[0]?.words.some(({ term }) => !entries.some((it) => it.metric.terms.includes(term))),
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
    const operand = { value, kind };
    const steps: Operation[] = round === 'two steps' ? ['product', 'difference'] : [operation];
    if (steps.every((step) => allows?.({ ...derivation, operation: step })))
      return { outcome: 'grounded', points, operand };
    return {
      outcome: 'wrong',
      type: 'unauthorized_calculation',
      points,
      operand,
      unfound: true,
      finding: () => calculated(figure, derivation),
    };
  }
  if (exact.length) return exact.map(explain);
  shared.add('derivation', nearest ? (allows?.(nearest) ? 'allowed, and missed' : 'missed') : 'none');
  return [
    {
      outcome: 'wrong',
      type: 'unauthorized_calculation',
      points: shared,
      unfound: true,
      finding: () => miscalculated(figure, nearest),
    },
  ];
}
