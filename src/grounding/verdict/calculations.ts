import type { ErrorType, Finding } from '../../model/score';
import { bestDescribed } from '../attribution/description';
import type { Fact, Ledger } from '../evidence/fact';
import { isSmallCount, significantDigits } from '../figures/precision';
import { isAdvice } from '../figures/wording';
import type { Period } from '../language/period';
import { DATE, type Unit } from '../language/units';
import type { Case } from './case';
import { addDerivationClues } from './derivation-clues';
import { cuedOperations, isInPoints, type Reckoning, reckon } from './derivation-search';
import { type Derivation, type Operand, stepsOf } from './derivations';
import { isRound } from './excuses';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues } from './figure-clues';
import { untoldField } from './inventions';
import { isSpokenOf, objectionTo } from './objections';
import { columnsOf } from './operand-rows';
import { dayOperand, operandLike } from './operands';
import { calculated, calculatedBackwards, miscalculated } from './reasons';
import type { Objection, Telling } from './telling';

const ANNOUNCES_ARITHMETIC =
  /\b(?:percent(?:age)? (?:increase|decrease|change|growth)|difference between|combined|altogether|together|sum of|ratio of|works? out (?:to|at)|adds? up to|annuali[sz]ed|blended|midpoint|weighted average|times (?:as|more|higher|larger))\b|\d\s?[+×*−-] \D?[\d,.]+.{0,20}= ?\D?\d/i;
const DRAWS_A_CONCLUSION =
  /(?:\b(?:or|so|that(?:'s| is| makes| leaves)|which is|i\.e\.|about|roughly|around|some)|[(—~≈]|\b[a-z]+ing)(?: \S+){0,2} ?\**$/i;
const LACKING = /\b(?:another|extra|additional|more|fewer|gap|short(?:fall)?|needs?|needed|sav(?:e|es|ing))\b/i;
const MOVE = /\d\S* (?:to|→|from|versus|vs\.?|against) \D{0,12}\d/;
const MAX_RELEVANT = 16;
const MAX_MISSES = 40;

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
  // A gain or a loss is what is left of one amount after another.
  if (allows && figure.outcome) for (const words of [cues, ownCues]) words.add('difference');
  // Any arithmetic reaches a short number, so without a word for it only its own sentence is searched.
  const isSlight =
    figure.unit?.dimension !== 'percent' &&
    !isMove &&
    !(allows && figure.paired && !isSmallCount(figure)) &&
    (isSmallCount(figure) ? !ownCues.size : significantDigits(figure) < 2 && !cues.size);
  if (isSlight && !hasMates) return [];
  // A round number in a suggestion is hardly the end of a long search.
  const isOffered =
    !allows &&
    !ownCues.size &&
    isRound(figure) &&
    isAdvice(textOf({ start: figure.sentence.start, end: figure.start }), '');
  let described: readonly Fact[] = [];
  function relevant(): Fact[] {
    const best = (unit: Unit | undefined, limit: number): Fact[] =>
      bestDescribed({ ...description, figure: { ...figure, unit } }, ledger.facts, limit);
    described = best(undefined, MAX_RELEVANT);
    const likeliest = referents.slice(0, 1).map(({ entry }) => entry.fact);
    return [...new Set([...(isTime ? best(DATE, 3) : []), ...likeliest, ...described])];
  }
  const stated = about.operandsNear(figure);
  const operandFor = (fact: Fact): Operand => operandLike(fact, stated);
  const telling: Telling = {
    description,
    before: textOf({ start: figure.sentence.start, end: figure.start }),
    after: textOf({ start: figure.end, end: figure.sentence.end }),
    stated,
    facts: ledger.facts,
    columns: columnsOf(description, ledger.facts),
    operandFor,
  };
  const isAllowed = (derivation: Derivation): boolean =>
    stepsOf(derivation).every((operation) => allows?.({ ...derivation, operation }));
  const objection = (derivation: Derivation): Objection | undefined =>
    isAllowed(derivation) ? objectionTo(derivation, telling) : undefined;
  const { exact, nearest, misses } = reckon(
    description,
    {
      stated,
      mates: stated.filter(isMate),
      listed: () => about.listedWith(figure),
      relevant,
      days: isTime ? daysOf(ledger).map(dayOperand) : [],
      isOfSpan: allows !== undefined || figure.per !== undefined || cues.has('annualisation') || cues.has('average'),
      facts: ledger.facts,
      isExpected: allows !== undefined,
      operandFor,
    },
    {
      cues,
      allows,
      isDoubted: (derivation) => objection(derivation) !== undefined,
      stopAt:
        isSlight || isOffered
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

  function aimedAt(): Derivation | undefined {
    const shown = [...stated.filter(isMate), ...about.listedWith(figure)];
    const spoken = misses.slice(0, MAX_MISSES).filter((it) => isSpokenOf(it, shown, telling));
    return spoken.find(({ operation }) => ownCues.has(operation)) ?? spoken[0];
  }
  // An allowed operation that is named, over operands that are named, announces arithmetic as well as any phrase.
  const aim = allows && !exact.length ? aimedAt() : undefined;
  const isSlip = aim !== undefined && isAllowed(aim) && ownCues.has(aim.operation);

  const shared = scoring();
  addFigureClues(shared, 'calculation', description, about);
  shared.add('calculation', 'announced', isAnnounced || isSlip);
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
    'a field has its very value': !isRound(figure) && holders.some(({ entry }) => !entry.fact.scope.prose),
    'in points': isInPoints(figure),
    'off a mark': figure.side !== undefined,
    'per a span': figure.per !== undefined,
    'a part': figure.part,
    'an untold field is named': untoldField(inquiry),
    'a level': figure.arrival || figure.baseline,
    'what is lacking': LACKING.test(own),
    'after a move': company.mates.length > 1 && MOVE.test(answer.slice(Math.max(0, figure.start - 70), figure.start)),
  });

  // One allowed calculation that the words admit clears the figure, unless it is only a far-fetched one.
  const isMisapplied = !exact.some(
    ({ derivation, cued, loose }) => cued && !loose && isAllowed(derivation) && !objection(derivation),
  );
  function explain(reckoning: Reckoning): Explanation {
    const { derivation } = reckoning;
    const { value, kind } = derivation;
    const points = scoring();
    points.include(shared);
    addDerivationClues(points, reckoning, inquiry, {
      ownCues,
      isMove,
      stated,
      described,
      isAllowed: isAllowed(derivation),
    });
    const operand = { value, kind };
    const wrong = (type: ErrorType, finding: () => Finding): Explanation => ({
      outcome: 'wrong',
      type,
      points,
      operand,
      unfound: true,
      finding,
    });
    if (!isAllowed(derivation)) return wrong('unauthorized_calculation', () => calculated(figure, derivation));
    const { fault, meant } = (isMisapplied && objection(derivation)) || {};
    if (!meant) return { outcome: 'grounded', points, operand };
    return fault === 'direction'
      ? wrong('wrong_symbols', () => calculatedBackwards(figure, meant))
      : wrong('unauthorized_calculation', () => miscalculated(figure, meant));
  }
  if (exact.length) return exact.map(explain);
  if (isSlip) {
    shared.add('derivation with its own word', aim.operation);
    shared.add('derivation', 'operands described');
  }
  shared.add('derivation', nearest ? (allows?.(nearest) ? 'allowed, and missed' : 'missed') : 'none');
  return [
    {
      outcome: 'wrong',
      type: 'unauthorized_calculation',
      points: shared,
      unfound: true,
      finding: () => miscalculated(figure, aim ?? aimedAt()),
    },
  ];
}
