// Figures whose field or row the answer names in a way of its own.
import { checkFigures } from '../../src/grounding/check-figures';
import { judged } from './judged';

const trucks = [
  { truck: 12, stops: 58, distance_km: 214 },
  { truck: 14, stops: 41, distance_km: 187 },
];
const stores = [
  { store_id: 12, sales_usd: 48_200 },
  { store_id: 31, sales_usd: 39_750 },
];
const users = { active_users_7d: 8120, active_users_30d: 21_480 };

test.each([
  [{ profit_usd: -5200 }, 'Costs exceeded revenue by $5,200.'],
  [{ profit_usd: 5200 }, 'Revenue exceeded costs by $5,200.'],
  [{ net_profit_usd: -5200 }, 'We spent $5,200 more than we earned.'],
  [{ income_usd: 84_200, deficit_usd: 5200 }, 'Expenses exceeded income by $5,200.'],
  [trucks, 'Trucks 14 and 12 made up to 58 stops.'],
  [{ increase_pct: { brl: 16.2, eur: 3.1 } }, 'Prices in BRL rose 16.2%.'],
  [{ revenue: 9635 }, 'Revenue was 9 635.'],
  [{ length_m: 12.2 }, 'The container is 40 FT long.'],
  ['shop,address,orders\nOsaka,Umeda １丁目，North,356\nKobe,Chuo，South,218', 'Osaka had 356 orders.'],
  [{ note: 'Osaka had ３５６ orders.' }, 'Osaka had 356 orders.'],
  [trucks, 'Truck 12 made 58 stops.'],
  [stores, 'Store 31 sold $39,750.'],
  [users, 'There were 8,120 weekly active users.'],
  [{ price_per_node_hour: 3.67 }, 'A node costs $3.67 an hour.'],
  [{ revenue_usd: 410_080 }, 'Revenue was ＄４１０，０８０.'],
  [{ revenue_usd: '４１０，０８０' }, 'Revenue was $410,080.'],
  ['item,stock\nLamp,４１２\nDesk,３７', 'There are 412 lamps in stock.'],
])('%j grounds "%s"', (output, answer) => {
  const result = checkFigures({ question: 'How are we doing?', answer, evidence: [{ name: 'lookup', output }] });
  expect(result).toMatchObject({ verdict: 'pass', checked: 1, unsettled: [] });
});

test.each([
  [{ profit_usd: 5200 }, 'Costs exceeded revenue by $5,200.', 'wrong_symbols $5,200'],
  [{ profit_usd: -5200 }, 'Revenue exceeded costs by $5,200.', 'wrong_symbols $5,200'],
  [trucks, 'Truck 12 made 41 stops.', 'wrong_entity 41'],
  [stores, 'Store 12 sold $39,750.', 'wrong_entity $39,750'],
  [{ revenue_usd: 410_080 }, 'Revenue was ＄４７３，５００.', 'pure_hallucination $473,500'],
])('%j refutes "%s"', (output, answer, finding) => {
  expect(judged(output, answer)).toEqual([finding]);
});

test('the keys of a split by currency may be the units of its amounts', () => {
  const output = { currency: 'USD', total: 15_400, by_currency: { EUR: 9000, GBP: 4200 } };
  expect(judged(output, 'The total is $15,400, with €9,000 in EUR and £4,200 in GBP.')).toEqual([]);
});

test("a month's users are not the week's", () => {
  expect(judged(users, 'There were 21,480 weekly active users.')).toHaveLength(1);
});

test('a row that the question names by its number is the one meant', () => {
  const question = 'What did store 12 sell?';
  expect(judged(stores, 'It sold $48,200.', question)).toEqual([]);
  expect(judged(stores, 'It sold $39,750.', question)).toEqual(['wrong_entity $39,750']);
});

test("capitals that the vocabulary gives to a metric are not a unit's", () => {
  const vocabulary = { metrics: { full_time_count: ['FT'] } };
  expect(judged({ full_time_count: 40, contractors: 17 }, 'We have 40 FT.', 'Who works here?', { vocabulary })).toEqual(
    [],
  );
});
