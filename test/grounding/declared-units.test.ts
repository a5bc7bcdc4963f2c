import { checkFigures } from '../../src/grounding/check-figures';
import { judged } from './judged';

const robots = {
  revenue_unit: 'CNY 10k',
  price_unit: 'CNY',
  rows: [
    { channel: 'Direct', revenue: 7310, price: 2150 },
    { channel: 'Dealers', revenue: 4120, price: 2930 },
  ],
};
const meters = [
  { meter: 'Inference', qty: 7.2, unit: 'billion tokens', usd: 21_600 },
  { meter: 'Storage', qty: 44, unit: 'TB', usd: 5280 },
];
const tariffs = { quotes: [{ plan: 'Fixed', p_per_kwh: 22.7 }] };
const hours = { metric: 'gpu_hours', weeks: [{ weekOf: '2026-04-06', total: 8120 }] };
const commitment = { currency: 'CAD', contract_years: [{ yr: 2, commit: 3_700_000 }] };
const services = { customer: 'Acme', hours_used: 41, hours_bought: 80 };

describe('units that a result declares', () => {
  test.each([
    ['for each field', robots, 'Direct brought CNY 73.1M of revenue at a price of CNY 2,150.'],
    ['for what a row counts, beside its amount', meters, 'Inference cost $21,600.'],
    ['as pence in a key', tariffs, 'The Fixed plan costs 22.7p per kWh.'],
    ['in hundred millions', { amounts: 'JPY 100 million', sourced: 14.5 }, 'They sourced ¥1.45B.'],
    ['in a key, under another scale', { scale: 'billions', bookings: 18.4, usd_m: 12.7 }, 'That is $12.7M.'],
    ['in the key above', { rev_micros: { '2026Q3': 318_400_000_000 } }, 'Revenue was $318,400 in Q3.'],
    ['beside a second currency', { reporting: 'USD', billing: 'BRL', local: 1_270_000 }, 'They paid R$1,270,000.'],
    ['as the metric of a list of weeks', hours, 'They used 8,120 hours.'],
    ['over a list of contract years', commitment, 'The commitment is C$3.7M.'],
  ])('are read %s', (_, output, answer) => expect(judged(output, answer)).toEqual([]));

  test.each([
    [robots, 'Direct brought CNY 7,310 of revenue.', 'wrong_symbols CNY 7,310'],
    [meters, 'Inference cost $21,600 billion.', 'wrong_symbols $21,600 billion'],
    [tariffs, 'The Fixed plan costs £22.70 per kWh.', 'wrong_symbols £22.70'],
    [services, 'Acme has bought 80 service days.', 'wrong_symbols 80'],
  ])('are held to in %j: %j', (output, answer, finding) => expect(judged(output, answer)).toEqual([finding]));
});

describe('a scale that stands only in a footnote', () => {
  const output = 'partner,billings,rebates\nAcme,7420,315\nGlobex,3180,126\n# valores en millones';
  const check = (answer: string) =>
    checkFigures({ question: 'And Acme?', answer, evidence: [{ name: 'lookup', output }] });

  test('leaves a figure under it unsettled, and does not count it as grounded', () => {
    expect(check('Acme had billings of $7,420M.')).toMatchObject({
      verdict: 'pass',
      grounded: 0,
      unsettled: [{ text: '$7,420M' }],
    });
  });

  test("still names another owner's value under it", () => {
    expect(check('Acme had billings of $3,180M.').findings).toMatchObject([{ type: 'wrong_entity' }]);
  });
});

describe('dates as systems write them', () => {
  test.each([
    [{ contract_ends: '30SEP2027' }, 'September 30, 2027', 'September 3, 2027'],
    [{ end_date: 46_432 }, 'February 14, 2027', 'February 4, 2027'],
    [{ valid_to: '20270630' }, '30 June 2027', '30 July 2027'],
  ])('%j', (output, right, wrong) => {
    expect(judged(output, `The contract ends on ${right}.`)).toEqual([]);
    expect(judged(output, `The contract ends on ${wrong}.`)).toEqual([`pure_hallucination ${wrong}`]);
  });

  test('the number of a list item before a month is no day', () => {
    const invoices = [
      { month: '2026-03', amount_usd: 18_300 },
      { month: '2026-04', amount_usd: 24_750 },
    ];
    expect(judged(invoices, 'Both are open:\n\n1. March: $18,300\n2. April: $24,750')).toEqual([]);
  });
});

describe('a direction', () => {
  const reps = { reps: 118, at_quota_pct: { 2026: 49.2, 2025: 46.5 } };
  test('is held across a count that stands between the ends of a move', () => {
    expect(judged(reps, 'In 2026, 49.2% of 118 reps were at quota, up from 46.5%.')).toEqual([]);
    expect(judged(reps, 'In 2026, 49.2% of 118 reps were at quota, down from 46.5%.')).toEqual(['wrong_symbols 46.5%']);
  });

  test('is held against a signed gap to a mark', () => {
    const output = { manager: 'Ines', actual_vs_commit_pct: -12.5 };
    expect(judged(output, 'Ines came in 12.5% under her commit.')).toEqual([]);
    expect(judged(output, 'Ines came in 12.5% over her commit.')).toEqual(['wrong_symbols 12.5%']);
  });
});
