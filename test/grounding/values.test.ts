import { fitTo } from '../../src/grounding/attribution/value-fit';
import { readEvidence } from '../../src/grounding/evidence/evidence';
import { createLabelReader } from '../../src/grounding/evidence/label';
import { readFigures } from '../../src/grounding/figures/figures';
import { createGlossary } from '../../src/grounding/language/glossary';
import { readPassage } from '../../src/grounding/language/passage';
import { describePeriod } from '../../src/grounding/language/period';
import { reversedArrival, reversedMove, reversedSide } from '../../src/grounding/verdict/movements';

const glossary = createGlossary();
const figuresOf = (answer: string, question = '') =>
  readFigures(readPassage(answer, glossary), { question: readPassage(question, glossary), context: [] }).filter(
    ({ date }) => !date,
  );
const factsOf = (output: unknown) =>
  readEvidence([{ name: 'lookup', output }], { glossary, label: createLabelReader(glossary), excerpt: (text) => text })
    .facts;

function bound(output: unknown, answer: string) {
  const facts = factsOf(output);
  return figuresOf(answer).map((figure) => ({ figure, fact: facts.find((fact) => fitTo(figure)(fact) === 'same') }));
}

describe('numbers', () => {
  test.each([
    ['₹48.6 Cr', ['486000000 INR']],
    ['4.35p a share', ['0.0435 GBP']],
    ['within 3 business days', ['3 days']],
    ['Payment: Net 45', ['45 days']],
    ['a net 45 customers', ['45']],
    ['61,3 → 64,8 Mio. €', ['61300000 EUR', '64800000 EUR']],
    ['12 → $14M', ['12', '14000000 $']],
    ['from 5.2 to 4.8 million', ['5200000', '4800000']],
    ['a one-year term', ['1 years']],
    ['They have one open ticket.', ['1']],
    ['Last month 42 left.', ['42']],
    ['Ask what changed in October.\n2. Call them.', []],
    ['T3M is the only one of note, and one of the best.', []],
    ['It held until week 6. April was better.', []],
    ['Which one? The big one is a one-off.', []],
    ['Scope 3, Rule of 40, by day 30, in FY2019/20, F19', []],
  ])('reads %j as %j', (answer, expected) => {
    const read = figuresOf(answer).map(({ digits, scale = 1, unit }) =>
      `${Number((digits * scale).toPrecision(9))} ${unit?.name ?? ''}`.trim(),
    );
    expect(read).toEqual(expected);
  });
});

describe('values', () => {
  const table = (title: string, value: string) => `| | 2024 |\n|---|---|\n| Units | 7 |\n| ${title} | ${value} |`;

  test.each([
    [{ change_usd: -180_000 }, 'It fell by $180K.', 'It rose by $180K.', 'direction'],
    [
      { change_usd: -18_800 },
      'They spent $18.8K less than before.',
      'They spent $18.8K more than before.',
      'direction',
    ],
    [{ rate_change_pct: -1.7 }, 'Rates were cut by 1.7%.', 'Rates were raised by 1.7%.', 'direction'],
    [{ margin_pct: -14 }, 'The margin was negative 14%.', 'The margin was positive 14%.', 'direction'],
    [{ contribution_usd: -1_742_000 }, 'It lost $1.74M.', 'It earned $1.74M.', 'direction'],
    [table('EMEA', '(5.8)%'), 'EMEA fell 5.8%.', 'EMEA grew 5.8%.', 'direction'],
    [table('Net income (loss)', '(374)'), 'The net loss was $374.', 'Net income was $374.', 'direction'],
    [table('Other (gain) loss', '(374)'), 'We had a gain of $374.', 'We had a loss of $374.', 'direction'],
    [
      table('Cash provided by (used in) financing', '174'),
      'Cash provided by financing activities was $174.',
      'Cash used in financing activities was $174.',
      'direction',
    ],
    ['It had a net loss of $3.9 million.', 'It lost $3.9 million.', 'It made a $3.9 million profit.', 'direction'],
    ['We answer within 3 business days.', 'Allow 3 days.', 'Allow 3 weeks.', 'unit'],
    [{ price_per_seat_month: 38 }, '$38 per seat per month', '$38 per seat per year', 'span'],
    [{ hourlyCommitment: 112.5 }, '$112.50/hour', '$112.50/day', 'span'],
    ['The add-on is $1,450 per month.', 'It is $1,450 monthly.', 'It is $1,450 annually.', 'span'],
    [{ lead_time_d: 14 }, '2 weeks', '14 hours', 'unit'],
    [{ km_driven: 14_800 }, '14,800 km', '14,800 miles', 'unit'],
    [{ cost_usd: 4.95 }, '$4.95', '4.95 cents', 'scale'],
    [{ fee_usd: 0.42 }, '42 cents', '42 dollars', 'scale'],
    [{ revenue_cad: 702_950 }, 'CAD 703K', 'CAD 703M', 'scale'],
  ])('holds %j against %j and %j', (output, right, wrong, fit) => {
    const fact = factsOf(output).at(-1);
    const fits = [right, wrong].map((answer) => figuresOf(answer).map((figure) => fact && fitTo(figure)(fact)));
    expect(fits).toEqual([['same'], [fit]]);
  });
});

describe('moves', () => {
  const series = [
    { year: 2018, orders: 540, rank: 5 },
    { year: 2019, orders: 618, rank: 3 },
  ];
  const reversals = (answer: string) =>
    bound(series, answer).flatMap((_, index, all) => reversedMove(answer, all, index)?.value ?? []);

  test.each([
    ['Orders MOVE to 618 from 540.', 'rose', 'fell'],
    ['Orders MOVE to 618 in 2019 from 540 in 2018.', 'climbed', 'slipped'],
    ['Orders MOVE from 540 to 618.', 'grew', 'dropped'],
    ['Orders were 618, MOVE from 540.', 'up', 'down'],
    ['Orders MOVE to 618 (2018: 540).', 'rose', 'fell'],
    ['Orders: 540 → 618 MOVE', '⬆️', '⬇️'],
    ["Orders were 618, MOVE than last year's 540.", 'higher', 'lower'],
    ['Orders were 618, MOVE than the 540 of 2018.', 'more', 'fewer'],
    ["Orders were 618, MOVE last year's 540.", 'ahead of', 'behind'],
  ])('checks the way of %j', (answer, right, wrong) => {
    expect([right, wrong].map((word) => reversals(answer.replace('MOVE', word)))).toEqual([[], [618]]);
  });

  test.each(['Its rank rose to 3 from 5.', 'Growth: 618 → 540', 'They had 700 and 540, up from 618 and 500.'])(
    'finds no reversed move in %j',
    (answer) => {
      expect(reversals(answer)).toEqual([]);
    },
  );

  test.each([
    [51, 'Spend is $51 over budget.', undefined],
    [-51, 'Spend is $51 over budget.', undefined],
    [51, 'Spend is $51 under budget.', 2750],
    [-51, 'Spend is $51 under budget.', 2750],
  ])('takes the side of a variance of %d from its record: %j', (variance, answer, mark) => {
    const facts = factsOf({ actual: 2801, budget: 2750, variance });
    expect(reversedSide(answer, figuresOf(answer)[0], facts[2], facts)?.value).toBe(mark);
  });

  test.each([
    ['Orders fell to 618.', 540],
    ['Orders rose to 618.', undefined],
    ['Orders fell to 540.', undefined],
    ['Orders fell to 618 from 700.', undefined],
  ])('holds %j against the series', (answer, earlier) => {
    const [{ figure, fact }] = bound(series, answer);
    expect(fact && reversedArrival(answer, figure, fact, factsOf(series))?.value).toBe(earlier);
  });
});

describe('periods', () => {
  const timings = (answer: string, question?: string) =>
    figuresOf(answer, question).map(({ timing: { periods, back, basis } }) =>
      basis ? `basis ${basis}` : back ? `back ${back}` : describePeriod(periods[0] ?? {}),
    );

  test.each([
    ['Revenue was £412m (2018: £388m) and profit £55m.', ['2019', '2018', '2019']],
    ['Sales were $5M in F19 and $4M in 2017/18.', ['2019', '2018']],
    ['It was $5M in the first quarter and $6M in the second.', ['Q1', 'Q2']],
    ['Sales are up 2.1% on last December.', ['basis year']],
    ['May was strong. Sales are up 2.1% since April.', ['basis month']],
    [
      'October was $9K, up 2% on September and 34% on the same month last year.',
      ['October', 'basis month', 'basis year'],
    ],
    ['The rate is 61%, from 54% in the prior half.', ['', 'back period']],
    ['Sales are $5M, against $4M this time last year.', ['', 'back year']],
    ['Q1 → Q2\n- Orders: 540 → 618', ['Q1', 'Q2']],
    ['## October vs September\n- Acme: $214K → $289K', ['September', 'October']],
    ["This year's $268K beats last year's $193K.", ['year to date', 'back year']],
    ['Last year → now\n- Stock: €3.1M → €3.8M', ['back year', '']],
    ['**September: $342K**\n- vs August ($361K)', ['September', 'August']],
    ['The trial ends on April 24. Globex has met 6 criteria.', ['']],
    ['In 2023 we drew $45M of a loan, which expires in June 2027, and kept $688M.', ['2023', '2023']],
    ['As of June 30, 2024, cash was $5M. Debt was $2M.', ['30 June 2024', '30 June 2024']],
  ])('dates %j as %j', (answer, expected) => {
    expect(timings(answer)).toEqual(expected);
  });

  test.each([
    ['How was last week?', 'back week'],
    ['Are we up on last week?', ''],
  ])('dates an answer to %j', (question, expected) => {
    expect(timings('We took $86K.', question)).toEqual([expected]);
  });
});

describe('lists', () => {
  test.each([
    ['Bank of Leeds and Rudder & Finch paid $1M and $2M, respectively.', ['Bank Leeds', 'Rudder Finch']],
    ['Gross margin and churn were 61% and 4%, respectively.', ['Gross margin', 'churn']],
    [
      'Acme and Globex paid $1M and $2M, while Initech and Hooli paid $3M and $4M, respectively.',
      ['Acme', 'Globex', 'Initech', 'Hooli'],
    ],
    ['Replies took 38 and 74 minutes in Billing and Technical respectively.', ['Billing', 'Technical']],
    ['Acme and Globex renewed. They paid $1M and $2M, respectively.', ['Acme', 'Globex']],
    ['Acme is on calls and Globex on email. The former made $4M; the latter made $5M.', ['Acme', 'Globex']],
    ['We cover Acme and Globex. Reach was 73% for the latter and 84% for the former.', ['Globex', 'Acme']],
  ])('pairs %j with %j', (answer, expected) => {
    const names = figuresOf(answer).map(({ layers }) =>
      [...new Set(layers[0].words.map(({ text }) => text))].join(' '),
    );
    expect(names).toEqual(expected);
  });
});
