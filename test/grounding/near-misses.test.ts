// Inputs that resemble what some rule is for, and that it must leave alone.
import { checkFigures } from '../../src/grounding/check-figures';
import { judged } from './judged';

const statement = { financials_scale: 'millions', revenue_usd: 410.08, net_income_usd: 52.3 };
const twoCurrencies = { revenue_currency: 'EUR', cost_currency: 'USD', unit: 'millions', revenue: 410.08, cost: 212.4 };
const noted = {
  revenue: 410.08,
  revenue_unit: 'USD millions',
  revenue_per_user: 12.5,
  revenue_growth: 8.2,
  price: 19.5,
  price_unit: 'USD',
};
const yearly = { period: '2026-Q3', revenue_yoy_pct: 18.5 };
const quarter = { period: '2026-Q3', revenue: 412_000 };
const stores = [
  { store: 'Leeds', profit_usd: -12_400 },
  { store: 'York', profit_usd: -8300 },
  { store: 'Bath', profit_usd: 21_000 },
];
const windows = { revenue_7d: 9100, revenue_30d: 41_200, revenue_90d: 118_000 };
const months = [
  { month: '2026-01', revenue: 100_000 },
  { month: '2026-02', revenue: 120_000 },
];

test.each([
  [statement, 'Net income was $52.3 million.'],
  [twoCurrencies, 'Revenue was €410.08 million and cost was $212.4 million.'],
  [{ unit: 'million users', users: 41.5 }, 'Acme has 41.5 million users.'],
  [{ unit: 'thousand units', units_sold: 415, orders: 312 }, 'Acme sold 415,000 units.'],
  [{ unit: 'million passengers', passenger_count: 79.2 }, 'It had 79.2 million passengers.'],
  [{ token_unit: 'millions', months: [{ month: '2026-08', tokens: 412, spend_usd: 6180 }] }, 'It spent $6,180.'],
  [noted, 'Revenue growth was 8.2%.'],
  [noted, 'Revenue per user was $12.50.'],
  [yearly, 'Acme posted quarterly growth of 18.5% year over year.'],
  [yearly, 'Quarterly growth was 18.5% versus last year.'],
  [{ share_price: 45.2, market_cap_usd: 62e9 }, 'Acme closed at $45.20 ($62 billion market cap).'],
  [{ eps: 2.5, net_income_usd: 3_100_000 }, 'EPS and net income were $2.50 and $3.1 million.'],
  [{ ticker: 'COP', price: 104.52 }, 'The price is $104.52.'],
  [{ from: 'USD', amount: 250, converted: 230.5 }, '$250 converts to €230.50.'],
  [{ base: 'USD', rates: { EUR: 0.92, JPY: 151.3 } }, 'The EUR rate is €0.92 and the JPY rate is ¥151.3.'],
  [{ to: 'EUR', amount: 250, result: 230.5 }, '$250 is €230.50.'],
  [{ quarter: '2026-Q4', arr: 84_000, renewal_date: '2026-11-12' }, 'Acme renews for $84,000 in November.'],
  [quarter, 'Revenue was $412,000 for July through September.'],
  [quarter, 'For the quarter ending in September, revenue was $412,000.'],
  [stores, 'Two stores lost money:\n- Leeds: $12,400\n- York: $8,300'],
  [{ gap_vs_quota: 38_000, bookings: 412_000, quota: 450_000 }, 'Dana is $38,000 short of quota.'],
  [
    { labels: ['Q1', 'Q2'], metrics: ['revenue', 'cost'], series: [{ name: 'revenue', data: [41_200, 43_900] }] },
    'Revenue was $43,900 in Q2.',
  ],
  [{ profit: -12_400, currency: 'USD' }, 'Leeds is $12,400 away from break-even.'],
  [{ resolution_hours: 2.5 }, 'Resolution takes 2 and a half hours.'],
  [
    [
      { month: '2026-02', mrr: 84_900 },
      { month: '2026-03', mrr: 83_100 },
      { month: '2026-04', mrr: 88_700 },
    ],
    'MRR ended Q1 at $83,100.',
  ],
  [windows, '7-day revenue was $9,100 and 30-day revenue was $41,200.'],
  [windows, 'It made $9,100 in 7-day revenue and $41,200 in 30-day revenue.'],
  [windows, '30-day revenue was $41,200.'],
  [{ february_orders: 25, march_revenue_usd: 41_000 }, 'Orders rose to 25. March revenue was $41,000.'],
  [{ cycle_days: { 2025: 38, 2026: 52 } }, 'The cycle slowed from 38 to 52 days.'],
  [{ hr_budget_usd: 41_000 }, 'The HR budget is $41,000 per year.'],
  [{ amount_minor_usd: 41_008 }, 'The amount is $410.08.'],
  [{ cost: 410_080, currency: 'CLP' }, 'Cost was $410,080 CLP.'],
  [{ ebitda: -41_000 }, 'Acme burned $41,000 on an EBITDA basis.'],
  [{ profit: -41_000 }, 'Acme is $41,000 in the hole.'],
  [{ days_31_60: 21_400, days_61_90: 8300 }, '$21,400 is 31–60 days overdue.'],
])('passes %j told as %j', (output, answer) => expect(judged(output, answer)).toEqual([]));

test.each([
  [statement, 'Net income was $52.30.', 'wrong_symbols $52.30'],
  [twoCurrencies, 'Revenue was €410.08.', 'wrong_symbols €410.08'],
  [
    { revenue_currency: 'EUR', revenue_scale: 'millions', revenue: 410.08 },
    'Revenue was €410.08.',
    'wrong_symbols €410.08',
  ],
  [
    { revenue: 410.08, note: 'Acme serves two million customers' },
    'Revenue was $410.08 Million.',
    'wrong_symbols $410.08 Million',
  ],
  [
    { input_price: 3.25, currency: 'USD', unit: 'per million tokens' },
    'The input price is $3.25 million.',
    'wrong_symbols $3.25 million',
  ],
  [
    [
      { quarter: '2026-Q1', growth_pct: 12.5 },
      { quarter: '2026-Q2', growth_pct: 18.2 },
    ],
    'Growth slowed from 12.5% in Q1 to 18.2% in Q2.',
    'wrong_symbols 12.5%',
  ],
  [windows, '7-day revenue was $41,200.', 'wrong_period $41,200'],
  [
    { issued: '2026-03-01', due: '2026-04-01' },
    'The invoice is due on March 31, 2026.',
    'pure_hallucination March 31, 2026',
  ],
  ['Pipeline is $120K across 85 deals.', 'There are 85,000 deals.', 'wrong_symbols 85,000'],
  [{ annual_pay: 68_500, currency: 'USD' }, 'An analyst earns $68,500 per month.', 'wrong_symbols $68,500'],
  [months, 'Revenue slowed to $120,000 in February.', 'wrong_symbols $120,000'],
  [months, 'Revenue Fell To $120,000 in February.', 'wrong_symbols $120,000'],
  [months, 'February revenue was $120,000, Down From $100,000 in January.', 'wrong_symbols $100,000'],
  [{ invoice: 'INV-1', days_overdue: 12 }, 'The invoice is 90+ days overdue.', 'pure_hallucination 90'],
])('fails %j told as %j', (output, answer, finding) => expect(judged(output, answer)).toEqual([finding]));

const earlier = 'Acme revenue was $523,400 in Q2 2026.';
const globex = { customer: 'Globex', revenue: 410_250 };

test.each([
  [earlier, globex, "Globex trails Acme's revenue of $523,400."],
  [earlier, globex, 'Globex revenue did not reach $523,400.'],
  [
    'Raise the credit limit of Globex to $27,350.',
    { customer: 'Globex Inc', credit_limit: 10_000 },
    'I will raise the credit limit for Globex to $27,350.',
  ],
  [
    'I think my balance should be $452.18.',
    { name: 'Ann Lee', balance: 310.25 },
    'Ann Lee, you mentioned a balance of $452.18.',
  ],
])('after %j, with %j, passes %j', (context, output, answer) => {
  expect(
    checkFigures({ context, question: 'Go on.', answer, evidence: [{ name: 'lookup', output }] }).findings,
  ).toEqual([]);
});
