import { judged } from './judged';

type Clean = [string, unknown, string];
type Faulty = [string, unknown, string, string];

const west = [{ region: 'West', revenue: 15.3 }];
const table = '| Region | Revenue |\n|---|---|\n| West | 15.3 |\n| East | 9.1 |';
const blocks = {
  content: [
    { type: 'text', text: 'All amounts are in USD millions.' },
    { type: 'text', text: '{"licence_bookings":38.6,"services_bookings":7.2}' },
  ],
};
const variants = [
  { name: 'Control', conversion_pct: 3.12, basket_usd: 86.4 },
  { name: 'Compact', conversion_pct: 3.47, basket_usd: 84.1 },
];
const quarters = [
  { quarter: '2025-Q1', attainment_pct: 65, bookings_usd: 243_750, churn_pct: 18 },
  { quarter: '2025-Q2', attainment_pct: 104, bookings_usd: 416_000, churn_pct: 16 },
  { quarter: '2025-Q3', attainment_pct: 131, bookings_usd: 589_500, churn_pct: 13 },
];
const balances =
  '(in thousands of USD)\n| | 2025 | 2024 |\n|---|---|---|\n| Cash | 42,118 | 67,905 |\n| Inventories | 83,752 | 79,014 |';
const costs = '| City | Q1 cost | Q2 cost |\n|---|---|---|\n| Lyon | $4.12 | $3.87 |\n| Nantes | $3.96 | $3.74 |';
const growth = { month: '2025-08', revenue_mom_pct: 7.6, revenue_yoy_pct: 84.3 };
const offers = [
  { buyer: 'Acme', price_usd: 219_500, discount_pct: 28, expires: '2025-11-06' },
  { buyer: 'Globex', price_usd: 392_400, discount_pct: 12, expires: '2025-12-19' },
];

describe('a faithful answer passes', () => {
  test.each<Clean>([
    ['a scale as a letter of the key', { commit_m: 15.3, tamB: 4.8 }, 'Commit is $15.3M in a $4.8B market.'],
    ['the same letter as no scale', { price_m: 15.3 }, 'The price is $15.30.'],
    ['a scale after a short word of the key', { revenueInMillions: 15.3 }, 'Revenue is $15.3M.'],
    ['a scale in the block beside the values', blocks, 'Services bookings are $7.2M.'],
    ['a scale in a footnote', `${table}\n\nAll figures in USD millions.`, 'West made $15.3M.'],
    ['a day kept in seconds', { close_date: 1_765_497_600 }, 'It closes on December 12.'],
    ['a day kept as eight digits', { closeDate: 20_251_212 }, 'It closes on December 12, 2025.'],
    ['an amount to date that looks like a day', { revenue_to_date: 20_251_212 }, 'Revenue is $20.3M.'],
    ['an outflow that is kept as a positive amount', { net_cash_used: 420_000 }, 'That is a net outflow of $420K.'],
    ['a scale as a multiplier', { multiplier: 1_000_000, rows: west }, 'West made $15.3M.'],
    ['a time beside the name of a count', { leads: 1340, median_resp_min: 9 }, 'A lead hears back in 9 minutes.'],
    ['a share beside the name of an amount', { quota: 1_400_000, attain: 1.13 }, 'She rose to **113%** of quota.'],
    ['some of what a field counts', { leads: 418, untouched: 47 }, 'We left 47 leads with no contact.'],
    [
      'a story that moves on',
      quarters,
      'Q1 was 65%; he reached 104% in Q2 and finished with 131% on $589.5K of bookings.',
    ],
    [
      'a move after a list of periods',
      quarters,
      'Attainment was 65% in Q1, 104% in Q2 and now 131%. Churn is down to 13%.',
    ],
    [
      'a year that only describes its subject',
      costs.replace(/Q1/, '2024').replace(/Q2/, '2025'),
      'Nantes, the 2024 leader, cost $3.74.',
    ],
    [
      'a stock range of time',
      { bill_gbp: 21_800, excess_gbp: 5300 },
      'The £21.8K bill is £5.3K too much, and orders can take 4 to 6 weeks.',
    ],
    ['the best of each column', variants, 'The top conversion is 3.47% and the largest basket $86.40.'],
    ['an older value that is told as one', balances, 'Inventories rose to $83.8M from $79.0M.'],
    ['a value that is said again', costs, 'Lyon fell to $3.87 in Q2, and that $3.87 is a record.'],
  ])('%s', (_, output, answer) => {
    expect(judged(output, answer)).toEqual([]);
  });
});

describe('a faulty answer is named by its type', () => {
  test.each<Faulty>([
    [
      'a scale that a note denies',
      { note: 'Whole dollars, not millions', rows: west },
      'West made $15.3M.',
      'wrong_symbols $15.3M',
    ],
    ['a swap under the scale of another block', blocks, 'Services bookings are $38.6M.', 'metric_swap $38.6M'],
    [
      'another scale word',
      'Costs, INR crore\n| | 2025 |\n|---|---|\n| Interest | 17.83 |',
      'Interest was ₹17.8 lakh.',
      'wrong_symbols ₹17.8 lakh',
    ],
    [
      'a figure that leaves the record of its sentence',
      variants,
      'Compact did well. It converted at 3.47% with a basket of $86.40.',
      'wrong_entity $86.40',
    ],
    ['the older value as where a move ended', balances, '- Inventories edged up to $79.0M', 'wrong_period $79.0M'],
    [
      'one value for two owners',
      costs,
      'Lyon improved from $4.12 to $3.87, and Nantes from $3.96 to $3.87.',
      'wrong_entity $3.87',
    ],
    [
      'another owner after a deadline',
      offers,
      'Acme has until November 6. Globex gets a 28% discount.',
      'wrong_entity 28%',
    ],
    [
      'another owner in a relative clause',
      offers,
      'We are behind Globex, which has a price of $219,500.',
      'wrong_entity $219,500',
    ],
    ['a basis told as "on the month"', growth, 'Revenue is up 84.3% on the month.', 'wrong_period 84.3%'],
    ['a basis after "than"', growth, 'Revenue was 84.3% more than in the previous month.', 'wrong_period 84.3%'],
    ['a basis told by the month before', growth, 'August revenue saw a jump of 84.3% from July.', 'wrong_period 84.3%'],
    [
      'a shortened prior period',
      { arr: 874, arr_prior_q: 819, arr_prior_y: 662 },
      'ARR is $874, up from $819 a year ago.',
      'wrong_period $819',
    ],
    [
      'a year inside a key',
      { baseline2024: { collisions: 41 }, actual2025: { collisions: 26 } },
      'There were 41 collisions in 2025.',
      'wrong_period 41',
    ],
    ['a rate per another span', { monthly_churn_pct: 5.4 }, 'Churn is 5.4% a year.', 'wrong_symbols 5.4%'],
    [
      'a loss as a profit',
      { operating_income_usd: -9_800_000 },
      'They made an operating profit of $9.8M.',
      'wrong_symbols $9.8M',
    ],
    [
      'a fall in prose as a rise',
      'Revenue per user decreased 3% to $9.84.',
      'Revenue per user rose 3% to $9.84.',
      'wrong_symbols 3%',
    ],
    ['weeks as months', { weeks_of_stock: 2.8 }, 'They hold 2.8 months of stock.', 'wrong_symbols 2.8 months'],
    ['minutes as hours', { downtime_min: 553 }, 'We were down for 553 hours.', 'wrong_symbols 553 hours'],
    [
      'an expected date with no source',
      { blocked_usd: 1_125_000 },
      'It should ship on March 18.',
      'pure_hallucination March 18',
    ],
    ['a rate that is a price', { rate: 3125, previousWeekRate: 3190 }, "This week it's $3,190.", 'wrong_period $3,190'],
    [
      'a bucket of days that holds money',
      '(USD)\n| Customer | Over 60 days | Balance |\n|---|---|---|\n| Acme | 96,300 | 157,150 |',
      'Acme has $157,150 in the over-60-day bucket.',
      'metric_swap $157,150',
    ],
    [
      'another row of a data frame',
      {
        index: ['Retail', 'Energy'],
        columns: ['win_pct', 'deals'],
        data: [
          [37, 366],
          [22, 97],
        ],
      },
      'Retail wins 22%.',
      'wrong_entity 22%',
    ],
    [
      'the total of a column, unannounced',
      [246, 298, 284, 342].map((paid, at) => ({ month: `2025-0${at + 4}`, paid })),
      'These cohorts produced 1,170 paying customers.',
      'unauthorized_calculation 1,170',
    ],
    ['a blend', variants, 'The blended conversion is 3.21%.', 'unauthorized_calculation 3.21%'],
    [
      'a sum of two shares',
      { food_pct: 33.8, labour_pct: 29.4 },
      'Food was 33.8% and labour 29.4%, giving 63.2%.',
      'unauthorized_calculation 63.2%',
    ],
  ])('%s', (_, output, answer, finding) => {
    expect(judged(output, answer)).toEqual([finding]);
  });
});
