import { judged } from './judged';

type Faithful = readonly [output: unknown, answer: string];
type Faulty = readonly [output: unknown, answer: string, finding: string];

function passes(cases: readonly Faithful[]): void {
  it.each(cases)('passes %j told as %j', (output, answer) => expect(judged(output, answer)).toEqual([]));
}

function fails(cases: readonly Faulty[]): void {
  it.each(cases)('fails %j told as %j', (output, answer, finding) => expect(judged(output, answer)).toEqual([finding]));
}

describe('a minus sign', () => {
  fails([
    [{ balance: 250.75 }, 'Your balance is -$250.75.', 'wrong_symbols -$250.75'],
    [{ balance: -250.75 }, 'Your balance is $250.75.', 'wrong_symbols $250.75'],
    [{ balance_usd: -250.75 }, 'Your balance is $250.75.', 'wrong_symbols $250.75'],
    [{ temp_c: -5 }, 'It is 5°C.', 'wrong_symbols 5°C'],
    [{ temp_c: 5 }, 'It is -5°C.', 'wrong_symbols -5°C'],
    [{ growth_pct: -4.2 }, 'Growth was 4.2%.', 'wrong_symbols 4.2%'],
  ]);
  passes([
    [{ balance: -250.75 }, 'Your balance is -$250.75.'],
    [{ balance: -250.75 }, 'Your balance is $250.75 overdrawn.'],
    [{ balance: -250.75 }, 'You owe a balance of $250.75.'],
    [{ balance: -250.75 }, 'Your balance is negative. The balance stands at $250.75.'],
    [{ credit_card: { balance: -420.15 } }, 'Your balance is $420.15.'],
    [{ type: 'loan', balance: 420.15 }, 'Your balance is -$420.15.'],
    [{ balance: -250 }, 'Your balance is -**$250**.'],
    [{ balance: -250 }, 'Your balance is $250-.'],
    [{ negative_balance: 250 }, 'Your balance is -$250.'],
    [{ temp_c: -5 }, 'It is \u20115°C.'],
    [{ refunds: 250.75 }, 'Refunds were -$250.75.'],
    [{ cost: -250.75 }, 'The cost was $250.75.'],
    [{ temp_c: -5 }, 'It is 5°C below zero.'],
    [{ temp_c: -5 }, 'It is minus 5°C.'],
    [{ temp_c: -5 }, 'It is 23°F.'],
    [{ temp_f: 23 }, 'It is -5°C.'],
    [{ growth_pct: -4.2 }, 'Sales fell 4.2%.'],
    [{ growth_pct: -4.2 }, 'Growth was negative, at 4.2%.'],
  ]);
});

describe('a number that could be read two ways', () => {
  passes([
    [{ month: '2026-03', orders: 25 }, 'In March 25 orders were placed.'],
    [{ month: '2026-03', orders: 25 }, 'In March 25 new orders were placed.'],
    [{ arrival_date: '2026-03-25' }, 'You check in March 25 with friends.'],
    [{ duration_minutes: 450 }, 'It takes 7h 30m.'],
  ]);
  fails([[{ duration_minutes: 450 }, 'The duration is 6h 30m.', 'pure_hallucination 6h 30m']]);
});

describe('speeds', () => {
  fails([
    [{ wind_kmh: 22 }, 'Wind is 22 mph.', 'wrong_symbols 22 mph'],
    [{ wind_mph: 22 }, 'Wind is 22 km/h.', 'wrong_symbols 22 km/h'],
  ]);
  passes([
    [{ wind_kmh: 22 }, 'Wind is 22 km/h (13.7 mph, 6.1 m/s or 12 knots).'],
    [{ wind_kph: 22 }, 'Wind is 22 kilometres per hour.'],
    [{ wind_mph: 22 }, 'Wind is 22 miles an hour.'],
    [{ wind_speed_ms: 5 }, 'Wind is 5 m/s, or 18 km/h.'],
    [{ wind_kt: 14 }, 'Wind is 14 knots.'],
    [{ wind_knots: 14 }, 'Wind is 14 kt.'],
    [{ wind: '22 km/h' }, 'Wind is 22 kph.'],
    [{ wind: 22 }, 'Wind is 22 mph.'],
  ]);
});

describe('the period under way', () => {
  const traffic = { this_week: { visitors: 4200 }, last_week: { visitors: 3900 } };
  fails([[traffic, 'You had 4,200 visitors this month.', 'wrong_period 4,200']]);
  passes([
    [traffic, 'You had 4,200 visitors this week.'],
    [traffic, 'You had 4,200 visitors this week, the most this month.'],
    [traffic, 'At 4,200 visitors, it is the best week this year.'],
  ]);
});

describe('the scale of a table', () => {
  passes([
    [
      'In USD millions\n\n| Region | Revenue | Stores |\n|---|---|---|\n| North | 310 | 4200 |',
      'North has 4.2k stores.',
    ],
    ['| Metric | 2025 | 2026 |\n|---|---|---|\n| Requests m | 12.4 | 15.3 |', 'Requests were 15.3 million in 2026.'],
  ]);
});
