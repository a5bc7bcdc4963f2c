import type { Review } from '../../src/grounding/answer-review';
import type { LabelledAnswer } from '../accuracy/records';

/** The label of a fault that was made by letting two values change places. */
export const CROSSED = 'crossed';

const NEAR = 3;
/** A figure with more than this chance of being its fact is wrong with another value. */
const SURE = 0.5;

/** A faulty twin of a clean answer, in which two like figures of different facts have changed places. */
export function crossedTwin(answer: LabelledAnswer, reviews: readonly Review[], seed: number): LabelledAnswer[] {
  const bound = reviews.flatMap(({ description: { figure }, inquire }) => {
    const [holder] = inquire().holders;
    return holder && holder.chance > SURE && !figure.spelled ? [{ figure, fact: holder.entry.fact }] : [];
  });
  const pairs = bound.flatMap((first, at) =>
    bound
      .slice(at + 1, at + 1 + NEAR)
      .filter(({ figure, fact }) => figure.unit === first.figure.unit && fact.value !== first.fact.value)
      .map((second) => [first.figure, second.figure] as const),
  );
  const [a, b] = pairs[seed % pairs.length] ?? [];
  if (!a || !b) return [];
  const text = answer.claim.answer;
  const crossed = text.slice(0, a.start) + b.text + text.slice(a.end, b.start) + a.text + text.slice(b.end);
  const errors = [
    { type: CROSSED, text: b.text, start: a.start, end: a.start + b.text.length },
    { type: CROSSED, text: a.text, start: b.end - a.text.length, end: b.end },
  ];
  return [{ ...answer, claim: { ...answer.claim, answer: crossed }, faulty: true, errors }];
}
