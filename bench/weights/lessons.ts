import { createHash } from 'node:crypto';
import type { Review } from '../../src/grounding/answer-review';
import { checkerBy, type FigureCheckOptions } from '../../src/grounding/check-figures';
import { isSmallCount, significantDigits } from '../../src/grounding/figures/precision';
import { chancesOf, scoringBy, type Weights } from '../../src/grounding/points';
import type { Explanation } from '../../src/grounding/verdict/explanation';
import { ERROR_TYPES } from '../../src/model/score';
import type { LabelledAnswer } from '../accuracy/records';
import { Choices } from './choices';
import { CROSSED, crossedTwin } from './crossed-answers';

/** Labelled answers with the contract that they are checked under. */
export interface LabelledSet {
  readonly answers: readonly LabelledAnswer[];
  readonly options: FigureCheckOptions;
  /** How many times each of its answers counts. */
  readonly weight: number;
}

/** The answers are split into so many folds, so that each can be judged by weights that it had no part in. */
export const FOLDS = 4;
/** Two values change places far more rarely than an answer is clean. */
const CROSSED_WEIGHT = 0.1;

/** The fold of an answer. Those of one source document share one. */
export function foldOf({ doc }: LabelledAnswer): number {
  return createHash('sha256').update(doc).digest().readUInt32BE(4) % FOLDS;
}

function eachReviewed(
  sets: readonly LabelledSet[],
  weights: readonly Weights[],
  wanted: (answer: LabelledAnswer) => boolean,
  use: (answer: LabelledAnswer, reviews: readonly Review[], place: { fold: number; weight: number }) => void,
): void {
  const scorings = weights.map((it) => scoringBy(it, true));
  for (const { answers, options, weight } of sets) {
    // A set with more faulty answers than clean ones would teach that its kind of answer is mostly wrong.
    const [clean = 0, faulty = 0] = [false, true].map((label) => answers.filter((it) => it.faulty === label).length);
    const faultyWeight = clean && faulty > clean ? (weight * clean) / faulty : weight;
    let current: LabelledAnswer;
    const checks = scorings.map((scoring) =>
      checkerBy(scoring, options, (reviews) =>
        use(current, reviews, { fold: foldOf(current), weight: current.faulty ? faultyWeight : weight }),
      ),
    );
    for (current of answers.filter(wanted)) checks[foldOf(current)]?.(current.claim);
  }
}

/** In a clean answer, a figure is meant as a fact that has its value. */
export function attributions(sets: readonly LabelledSet[], weights: readonly Weights[]): Choices {
  const choices = new Choices();
  eachReviewed(
    sets,
    weights,
    ({ faulty }) => faulty === false,
    (_answer, reviews, place) => {
      for (const { inquire } of reviews) {
        const { referents, holders, description } = inquire();
        // A small count may equal a value by chance, unless its words point there too.
        const { figure } = description;
        const isShort =
          !figure.date && significantDigits(figure) < 3 && (!figure.unit || figure.unit.dimension === 'time');
        if (isShort && (holders[0]?.chance ?? 0) < (isSmallCount(figure) ? 0.1 : 0.01)) continue;
        choices.add(
          referents.map((it) => ({
            clues: [it.metric, it.owner, it.period, it.kind, it.company].flatMap(({ clues = [] }) => clues),
            right: holders.includes(it),
          })),
          place,
        );
      }
    },
  );
  return choices;
}

/** Twins of the clean answers in which two values have changed places, as few labelled answers have them. */
export function crossedSets(sets: readonly LabelledSet[], weights: readonly Weights[]): LabelledSet[] {
  return sets.map((set) => {
    const answers: LabelledAnswer[] = [];
    eachReviewed(
      [set],
      weights,
      ({ faulty }) => faulty === false,
      (answer, reviews) => answers.push(...crossedTwin(answer, reviews, answer.claim.answer.length)),
    );
    return { ...set, answers, weight: CROSSED_WEIGHT };
  });
}

const isOfType = (it: Explanation, wanted: string): boolean =>
  it.outcome === 'wrong' && (it.types ?? [it]).some(({ type }) => type === wanted);

/** The figure that an error's text is; else the least likely one of its sentence; else, for a heading, the first below. */
export function culpritOf(
  reviews: readonly Review[],
  { type, start, end }: LabelledAnswer['errors'][number],
): Review | undefined {
  const overlapping = (span: (review: Review) => { start: number; end: number }): Review[] =>
    reviews.filter((review) => span(review).start < end && span(review).end > start);
  const direct = overlapping(({ description }) => description.figure);
  const beside = overlapping(({ description }) => description.figure.sentence);
  const below = reviews.filter(({ description }) => description.figure.start > end).slice(0, 1);
  const suspects = [direct, beside].find(({ length }) => length) ?? below;
  const chance = ({ inquire, explanations }: Review): number =>
    explanations.length < 2 ? 2 : (inquire().holders[0]?.chance ?? -1);
  const canBe = ({ explanations }: Review): number => Number(explanations.some((it) => isOfType(it, type)));
  // Once there are points, they tell best which figure a wrong label bears on.
  const risk = ({ explanations }: Review): number =>
    explanations.some(({ points }) => points.total)
      ? chancesOf(explanations.map(({ points }) => points.total)).reduce(
          (sum, it, at) => sum + (isOfType(explanations[at] as Explanation, type) ? it : 0),
          0,
        )
      : 0;
  return suspects.toSorted((a, b) => canBe(b) - canBe(a) || risk(b) - risk(a) || chance(a) - chance(b))[0];
}

/** A figure of a clean answer has an innocent explanation, and a labelled one an explanation of the labelled type. */
export function verdicts(sets: readonly LabelledSet[], weights: readonly Weights[]): Choices {
  const choices = new Choices();
  eachReviewed(
    sets,
    weights,
    ({ faulty }) => faulty !== null,
    (answer, reviews, place) => {
      const { faulty, errors } = answer;
      const add = ({ explanations }: Review, isRight: (it: Explanation) => boolean): void =>
        choices.add(
          explanations.map((it) => ({ clues: it.points.clues ?? [], right: isRight(it) })),
          place,
        );
      if (!faulty) for (const review of reviews) add(review, ({ outcome }) => outcome !== 'wrong');
      for (const error of faulty ? errors : []) {
        const review = culpritOf(reviews, error);
        const isTyped = (it: Explanation): boolean => isOfType(it, error.type);
        if (!review || (error.type === CROSSED && !review.inquire().crossing)) continue;
        const isKnown = ERROR_TYPES.some((type) => type === error.type);
        add(review, isKnown ? isTyped : ({ outcome }) => outcome === 'wrong');
        const [swap] = review.explanations.flatMap((it) => (it.outcome === 'wrong' && it.types ? [it] : []));
        const isClear = (review.inquire().referents.find(({ entry }) => entry === swap?.meant)?.chance ?? 0) > 0.3;
        if (swap?.types && swap.types.length > 1 && isClear)
          choices.add(
            swap.types.map(({ type, points }) => ({ clues: points.clues ?? [], right: type === error.type })),
            place,
          );
      }
    },
  );
  return choices;
}
