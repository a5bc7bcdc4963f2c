import { checkFigures } from '../../src/grounding/check-figures';
import { judged } from './judged';

const check = (output: unknown, answer: string) =>
  checkFigures({ question: 'How are we doing?', answer, evidence: [{ name: 'lookup', output }] });

const regions = [
  { region: 'North America', bookings_usd: 41_100_000, deals: 212, avg_cycle_days: 74 },
  { region: 'LATAM', bookings_usd: 4_430_000, deals: 31, avg_cycle_days: 58 },
];
const support = { cases_opened: 64, cases_closed: 51, backlog: 29 };

describe('a true figure in words that the evidence does not use', () => {
  test.each<[string, unknown, string, string]>([
    ['an amount that may be kept in cents', { unit_amount: 3200 }, 'A seat is $32.', '$32'],
    ['a term that may be kept in months', { term: 24 }, 'It runs for 2 years.', '2 years'],
  ])('is unsettled, not wrong: %s', (_, output, answer, text) => {
    expect(check(output, answer)).toMatchObject({ verdict: 'pass', unsettled: [{ text }] });
  });

  test.each<[unknown, string]>([
    [regions, 'North America booked $41.1M, and Latin America $4.43M.'],
    [support, 'There are 29 tickets in the queue.'],
    [support, 'Nudge them if nothing happens in 3 days.'],
    [{ health_score: 71 }, 'Health is 71/100.'],
    [{ terms: 'NET45', balance_usd: 7124 }, 'They owe $7,124 on 45-day terms.'],
    [{ bookings_usd: 531_000, quota_usd: 450_000 }, 'Beating quota with $531,000 in sales earns a bonus.'],
    [{ unit_price_yr: 1380 }, 'A seat is $1,380.'],
    [{ revenue_usd: 412.08 }, 'Revenue was $412.08. The reference is 078-05-1120.'],
    [support, 'You might trial a 25% cap on reopened cases.'],
    [{ payback_years: 6.5 }, 'It pays back in six and a half years.'],
    [{ rank: 7, peers: 54 }, 'You rank 7th, and this is your 3rd review.'],
    ['Stock, EUR thousands\nLine,Value\nBoots,4812\nCoats,6157', 'Boots stand at €4.8M.'],
  ])('passes %j told as %j', (output, answer) => expect(judged(output, answer)).toEqual([]));
});

describe('a number that only a call has', () => {
  const evidence = [{ name: 'refund', input: { days: 45, amount: 310 }, output: { status: 'queued', open_cases: 17 } }];
  const told = (answer: string) => checkFigures({ question: 'Any news?', answer, evidence });

  test('is not held against the answer as a window', () => {
    expect(told('17 cases were opened in the last 45 days.')).toMatchObject({ verdict: 'pass' });
  });

  test('is invented as an amount', () => {
    expect(told('Your refund is $310.').findings).toMatchObject([{ type: 'pure_hallucination', text: '$310' }]);
  });
});

describe('positive evidence', () => {
  test.each<[unknown, string, string]>([
    [regions, 'North America booked $4.43M.', 'wrong_entity $4.43M'],
    [support, 'We closed 29 cases.', 'metric_swap 29'],
    [regions, 'LATAM has an average cycle of 45 days.', 'pure_hallucination 45 days'],
    [{ amount: 780_000, expected_revenue: 585_000 }, 'Amount: $585,000', 'metric_swap $585,000'],
    [{ share_pct: 9.6, growth_pct: 12.2 }, 'It is up 9.6%.', 'metric_swap 9.6%'],
    [{ attainment_pct: 62 }, 'He is at 62%, ranking him 143rd companywide.', 'pure_hallucination 143rd'],
    [{ hires: 26, still_employed: 21 }, '26 hired, 26 still here.', 'metric_swap 26'],
    [{ mrr_usd: 2880 }, 'They pay $2,880 a year.', 'wrong_symbols $2,880'],
    [{ period: '2026-Q2', revenue_usd: 5_900_000 }, 'ARR stands at $70.8M.', 'pure_hallucination $70.8M'],
    [{ period: '2026-Q2', revenue_usd: 5_900_000 }, 'ARR stands at $23.6M.', 'unauthorized_calculation $23.6M'],
  ])('against %j names the error in %j', (output, answer, finding) => {
    expect(judged(output, answer)).toEqual([finding]);
  });
});

describe('a month or year on its own', () => {
  const account = { customer_since: '2019-03-12', renewal_date: '2026-06-30' };
  test.each([
    ['They have been a customer since 2019.', []],
    ['They renew in June 2026.', []],
    ['I have no data for 2012.', []],
    ['Consider a review in November 2028.', []],
    ['They have been a customer since 2012.', ['pure_hallucination 2012']],
    ['They renew in October.', ['pure_hallucination October']],
    ['They moved to the cloud in November 2026.', ['pure_hallucination November 2026']],
  ])('judges %j', (answer, findings) => expect(judged(account, answer)).toEqual(findings));
});

test('colour codes hide no figure, and a finding points into the answer as given', () => {
  const answer = '\u001b[32mRevenue\u001b[0m was \u001b[1m$410.08\u001b[0m Million.';
  const [finding, ...others] = check({ revenue_usd: 410.08 }, answer).findings;
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ type: 'wrong_symbols', text: '$410.08 Million' });
  expect(answer.slice(finding?.start, finding?.end)).toBe('$410.08\u001b[0m Million');
});
