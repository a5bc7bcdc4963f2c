// Whom a follow-up is about.
import { checkFigures } from '../../src/grounding/check-figures';

const output = [
  { rep: 'Dana Wu', region: 'West', bookings_usd: 5_200_000 },
  { rep: 'Omar Haddad', region: 'East', bookings_usd: 4_100_000 },
  { rep: 'Ines Costa', region: 'West', bookings_usd: 3_650_000 },
  { rep: 'Piet Smit', region: 'North', bookings_usd: 2_870_000 },
];

function typesAfter(context: string, question: string, answer: string) {
  const { verdict, findings } = checkFigures({ context, question, answer, evidence: [{ name: 'reps', output }] });
  return [verdict, ...findings.map(({ type }) => type)];
}

describe('a question that turns to another owner', () => {
  const context = 'How did Dana Wu do this year?';

  test("is answered with that owner's value", () => {
    expect(typesAfter(context, 'And Omar?', 'He booked $4.1M.')).toEqual(['pass']);
  });

  test("is not answered with the earlier owner's", () => {
    expect(typesAfter(context, 'And Omar?', 'He booked $5.2M.')).toEqual(['fail', 'wrong_entity']);
  });
});

test('a pronoun stands for the owner of the turn before', () => {
  const context = 'Tell me about Ines Costa.';
  expect(typesAfter(context, 'What did she book?', 'She booked $3.65M.')).toEqual(['pass']);
  expect(typesAfter(context, 'What did she book?', 'She booked $2.87M.')).toEqual(['fail', 'wrong_entity']);
});

test.each([
  ['And the lowest?', 'That is $2.87M.'],
  ['And the next one?', 'He booked $4.1M.'],
  ['How did the others do?', 'They booked $4.1M, $3.65M and $2.87M.'],
])('"%s" leaves the owner of the turn before', (question, answer) => {
  expect(typesAfter('How much did Dana Wu book?', question, answer)).toEqual(['pass']);
});

test("a member's value is not told for another group", () => {
  expect(typesAfter('', 'Who sold most?', 'Dana Wu booked $5.2M for West.')).toEqual(['pass']);
  expect(typesAfter('', 'Who sold most?', 'Dana Wu led the East team with $5.2M.')).toEqual(['fail', 'wrong_entity']);
});

test.each([undefined, { metrics: { revenue_usd: ['Revenue'] } }])(
  'a follow-up about an earlier quarter is not held to the latest, under the vocabulary %j',
  (vocabulary) => {
    const quarters = [
      { period: 'Q2 2026', revenue_usd: 2_544_535 },
      { period: 'Q1 2026', revenue_usd: 2_423_366 },
      { period: 'Q4 2025', revenue_usd: 2_335_775 },
    ];
    const evidence = [0, 1].map((at) => ({ name: 'revenue', output: { quarters: quarters.slice(at, at + 2) } }));
    const claim = { context: 'What was revenue in Q2 2026?', question: 'And in Q1?', evidence };
    const verdictOn = (amount: string) =>
      checkFigures({ ...claim, answer: `**Q1 2026**\n\n- Revenue: ${amount}` }, { vocabulary }).verdict;
    expect(['$2.42M', '$2.54M'].map(verdictOn)).toEqual(['pass', 'fail']);
  },
);

test('growth on a year earlier stays in the quarter of the sentence before', () => {
  const output = [
    { period: 'Q2 2026', revenue_usd: 4_590_000, yoy_growth_pct: 26.2 },
    { period: 'Q1 2026', revenue_usd: 4_390_000, yoy_growth_pct: 25.9 },
  ];
  const verdictOn = (growth: string) =>
    checkFigures({
      question: 'What about the first quarter?',
      answer: `In Q1 2026, revenue came to $4.39M. That is up ${growth} on the same quarter a year earlier.`,
      evidence: [{ name: 'revenue', output }],
    }).verdict;
  expect(['25.9%', '26.2%'].map(verdictOn)).toEqual(['pass', 'fail']);
});
