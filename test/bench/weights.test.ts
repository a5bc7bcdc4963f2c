import { variantsOf } from '../../bench/accuracy/marked-answers';
import { Choices } from '../../bench/weights/choices';

describe('a marked answer', () => {
  const variants = variantsOf('It was <<$5M::$5B::wrong_symbols>>, <<up 3% in May::up 3% in [[June]]::wrong_period>>.');

  test('stands for the clean answer and one faulty answer a mark', () => {
    expect(variants.map(({ answer }) => answer)).toEqual([
      'It was $5M, up 3% in May.',
      'It was $5B, up 3% in May.',
      'It was $5M, up 3% in June.',
    ]);
  });

  test('places each fault in its own answer', () => {
    expect(
      variants.map(({ answer, errors }) => errors.map(({ type, start, end }) => [type, answer.slice(start, end)])),
    ).toEqual([[], [['wrong_symbols', '$5B']], [['wrong_period', 'June']]]);
  });
});

describe('fitted points', () => {
  /** In fold 0 the option with the clue is right three times in four; in fold 1 never. */
  const choices = new Choices();
  for (let at = 0; at < 8000; at++) {
    const fold = at < 6001 ? 0 : 1;
    const right = fold === 0 && at % 4 > 0;
    const options = [
      { clues: [{ topic: 'owner', name: 'named', amount: 1 }], right },
      { clues: [], right: !right },
    ];
    choices.add(options, { fold, weight: 1 });
  }
  const pointsWithout = (fold?: number) => choices.fit({ rounds: 10, shrinkage: 1 }, fold).owner?.named;

  test('are the logarithm of the odds that a clue gives', () => {
    expect(pointsWithout()).toBeCloseTo(Math.log(9 / 7), 1);
  });

  test('owe nothing to a fold that is left out', () => {
    expect(pointsWithout(1)).toBeCloseTo(Math.log(3), 1);
  });
});
