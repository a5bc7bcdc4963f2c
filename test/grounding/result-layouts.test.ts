import { checkFigures } from '../../src/grounding/check-figures';
import { judged } from './judged';

/** A result, a true answer, the same with one figure wrong, and the finding. */
const CASES: [string, unknown, string, string, string][] = [
  [
    'columns described in metadata',
    {
      resultSetMetaData: { rowType: [{ name: 'REGION' }, { name: 'REVENUE_USD' }, { name: 'COST_USD' }] },
      data: [
        ['West', '731400', '412900'],
        ['East', '528300', '377100'],
      ],
    },
    'West had revenue of $731,400.',
    'West had revenue of $412,900.',
    'metric_swap $412,900',
  ],
  [
    'a list of measures beside rows of values',
    {
      metrics: ['sessions', 'orders'],
      rows: [
        { channel: 'Email', values: [8412, 377] },
        { channel: 'Search', values: [19_260, 512] },
      ],
    },
    'Email brought 377 orders.',
    'Email brought 8,412 orders.',
    'metric_swap 8,412',
  ],
  [
    'an amount with the code of its currency',
    { customer: 'Acme', balance: { amount: 18_450, code: 'EUR' } },
    'The balance is €18,450.',
    'The balance is £18,450.',
    'wrong_symbols £18,450',
  ],
  [
    'amounts in minor units',
    { note: 'Amounts are in minor units.', currency: 'USD', invoice_total: 574_500 },
    'The invoice total is $5,745.',
    'The invoice total is $574,500.',
    'wrong_symbols $574,500',
  ],
  [
    'owners by first and last name',
    [
      { owner: { firstName: 'Ines', lastName: 'Duarte' }, bookings_usd: 412_000 },
      { owner: { firstName: 'Tom', lastName: 'Reyes' }, bookings_usd: 287_000 },
    ],
    'Ines Duarte booked $412,000.',
    'Ines Duarte booked $287,000.',
    'wrong_entity $287,000',
  ],
  [
    'windows of days in keys',
    { account: 'Acme', logins_30d: 412, logins_90d: 1385 },
    'Acme had 412 logins in the last 30 days.',
    'Acme had 1,385 logins in the last 30 days.',
    'wrong_period 1,385',
  ],
  [
    'a number written twice, as contracts do',
    'Either party may end this agreement on sixty (60) days of notice.',
    'The notice is 60 days.',
    'The notice is 60 months.',
    'wrong_symbols 60 months',
  ],
  [
    'a profit below zero',
    { unit_name: 'Retail', operating_profit: -184_000 },
    'Retail made an operating loss of $184,000.',
    'Retail made an operating profit of $184,000.',
    'wrong_symbols $184,000',
  ],
];

describe.each(CASES)('%s', (_, output, right, wrong, finding) => {
  test('a true figure is grounded', () => {
    const check = checkFigures({
      question: 'How are we doing?',
      answer: right,
      evidence: [{ name: 'lookup', output }],
    });
    expect(check).toMatchObject({ findings: [], unsettled: [], grounded: 1 });
  });

  test('a wrong one is named', () => expect(judged(output, wrong)).toEqual([finding]));
});

describe('a figure of an earlier turn', () => {
  const check = (answer: string) =>
    checkFigures({
      context: 'Acme had revenue of $731,400 in Q3.',
      question: 'And Globex?',
      answer,
      evidence: [{ name: 'revenue', output: { customer: 'Globex', period: '2026-Q3', revenue_usd: 528_300 } }],
    }).findings.map(({ type, text }) => `${type} ${text}`);

  test("may not be told as another period's", () => {
    const { findings } = checkFigures({
      context: 'Acme had revenue of $731,400 in Q2.',
      question: 'And in Q3?',
      answer: 'Acme had revenue of $731,400 in Q3.',
      evidence: [{ name: 'revenue', output: { customer: 'Acme', period: '2026-Q3', revenue_usd: 528_300 } }],
    });
    expect(findings).toMatchObject([{ type: 'wrong_period' }]);
  });
  test('may be recalled', () => expect(check("Globex had revenue of $528,300, against Acme's $731,400.")).toEqual([]));
  test('may not be told as the new value', () =>
    expect(check('Globex had revenue of $731,400 in Q3.')).toEqual(['wrong_entity $731,400']));
});

test('a company that no tool knows is no owner, with or without its legal form', () => {
  const accounts = [
    { account: 'Umbrella', revenue_usd: 412_350 },
    { account: 'Globex', revenue_usd: 287_900 },
  ];
  expect(judged(accounts, 'Globex Corp had revenue of $287,900.')).toEqual([]);
  for (const name of ['Acme', 'Acme Corp'])
    expect(judged(accounts, `${name} had revenue of $287,900.`)).toEqual(['wrong_entity $287,900']);
});
