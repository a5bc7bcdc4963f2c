import { createDirectory } from '../../src/grounding/evidence/directory';
import { readEvidence } from '../../src/grounding/evidence/evidence';
import { metricOf, periodOf, unitOf } from '../../src/grounding/evidence/fact';
import { createLabelReader } from '../../src/grounding/evidence/label';
import { createGlossary } from '../../src/grounding/language/glossary';
import { describePeriod, resolved, within } from '../../src/grounding/language/period';

const glossary = createGlossary();

function read(output: unknown, input?: unknown, name = 'lookup') {
  const label = createLabelReader(glossary);
  return readEvidence([{ name, input, output }], { glossary, label, excerpt: (text) => text });
}

/** The labels of the one fact that has a value. */
function labelsOf(value: number, ...call: Parameters<typeof read>) {
  const ledger = read(...call);
  const facts = ledger.facts.filter((fact) => fact.value === value);
  expect(facts).toHaveLength(1);
  const fact = facts[0]!;
  return {
    metric: metricOf(fact)
      .filter(({ terms }) => terms.length)
      .map(({ text }) => text)
      .join(' > '),
    owners: createDirectory(ledger)(fact.scope).map(({ text }) => text),
    period: describePeriod(periodOf(fact)),
    unit: unitOf(fact)?.name,
    scale: fact.scale ?? fact.scope.scale ?? 1,
  };
}

const spacers = `Results by region (in millions):
| | Year ended March 31, | | Change |
| | 2025 | 2024 | $ | % |
| Coast | $ | 910 | | $ | 820 | | $ | 90 | | 11 | % |
| Inland | | 340 | | | 365 | | | (25 | ) | (7 | ) |
| | $ | 1,250 | | $ | 1,185 | | | | | |`;
const groups = `| | Outlets | Revenue (in thousands) |
| | 2025 | 2024 | 2025 | 2024 |
| Copper Lane | 41 | | 38 | | $ | 7,200 | | $ | 6,900 |
| Elm Yard | 17 | | 19 | | | 3,100 | | | 3,350 |`;
const shares =
  '| 2025 | 2024 |\n| Net sales | $ | 800 | 100.0 | % | $ | 700 | 100.0 | % |\n| Gross profit | 300 | 37.5 | % | 245 | 35.0 | % |';
const rollForward = [
  ['Balance at June 30, 2023', '$ 500'],
  ['Additions', '70'],
  ['Balance at June 30, 2024', '570'],
  ['Additions', '45'],
  ['Balance at June 30, 2025', '$ 615'],
];
const sections = [
  ['$m', 'F25', 'F24'],
  ['Current tax:', '', ''],
  ['Federal1', '31', '28'],
  ['State', '6', '5'],
  ['', '37', '33'],
  ['Deferred tax', '4', '9'],
];
const awards = {
  caption: 'Awards (shares in thousands)',
  table: [
    ['', 'Shares', 'Weighted average price'],
    ['Granted', '1,400', '$ 21.50'],
    ['Vested', '(900)', '18.25'],
  ],
};
const rates = [
  ['', '2025', '2024'],
  ['Statutory rate', '21.0%', '20.0%'],
  ['Credits', '(2.5)', '(1.5)'],
  ['Effective rate', '18.5%', '18.6%'],
];
const segments = [
  ['', 'Marine', 'Rail', 'Total'],
  ['Year ended 30 June 2025', '', '', ''],
  ['Revenue', '610', '220', '830'],
  ['% of sales', '73%', '27%', ''],
  ['Year ended 30 June 2024', '', '', ''],
  ['Revenue', '540', '210', '750'],
];
const twoUnits = [
  ['', '2025', '2024'],
  ['', 'cents', 'cents'],
  ['Basic earnings', '41.2', '39.9'],
  ['', '£000', '£000'],
  ['Net profit', '8,200', '7,900'],
];
const unitColumn = {
  columns: ['site', 'unit', 'used'],
  rows: [
    ['Archive', 'TB', 46],
    ['Render', 'hours', 310],
  ],
};

test.each([
  ['spacer cells', spacers, 365, { owners: ['Inland'], period: '31 March 2024', unit: '$', scale: 1e6 }],
  ['a sign under "Change"', spacers, -7, { metric: 'Change %', unit: '%' }],
  ['a total with gaps', spacers, 1185, { owners: ['Total'], period: '31 March 2024' }],
  ['a heading over its years', groups, 3350, { owners: ['Elm Yard'], period: '2024', unit: '$', scale: 1e3 }],
  ['a count beside money', groups, 19, { metric: 'Outlets 2024', unit: undefined, scale: 1 }],
  ['a year over an amount and its share', shares, 35, { metric: 'Gross profit', period: '2024' }],
  ['a movement between balances', rollForward, 45, { metric: 'Additions', period: '30 June 2025' }],
  ['a subtotal with no title', sections, 33, { metric: 'Current tax > Total', period: '2024', scale: 1e6 }],
  ['a footnote mark', sections, 31, { metric: 'Current tax > Federal', owners: [] }],
  ['a row after a subtotal', sections, 9, { metric: 'Deferred tax' }],
  ['a price among thousands', awards, 18.25, { unit: '$', scale: 1 }],
  ['shares in thousands', awards, 1400, { unit: undefined, scale: 1e3 }],
  ['a percent sign left out', rates, -1.5, { unit: '%', period: '2024' }],
  ['owners in columns', segments, 210, { metric: 'Revenue', owners: ['Rail'], period: '30 June 2024' }],
  ['a share of the row above', segments, 27, { metric: 'Revenue > % of sales', owners: ['Rail'] }],
  ['a second row of units', twoUnits, 7900, { period: '2024', unit: 'GBP', scale: 1e3 }],
  ['a unit for each row', unitColumn, 310, { owners: ['Render'], unit: 'hours' }],
  ['points that group thousands', 'site;orders;rate\nUlm;14.620;4,8\nLinz;980;2,6', 14_620, { owners: ['Ulm'] }],
  [
    'a caption',
    {
      caption: 'May 2026, EUR millions',
      table: [
        ['Site', 'Cost'],
        ['Ulm', '7'],
      ],
    },
    7,
    { period: 'May 2026', unit: 'EUR', scale: 1e6 },
  ],
  ['a scenario', [{ type: 'forecast', value: 912 }], 912, { metric: 'forecast', owners: [] }],
  ['names as keys', { cost_by_site: { Ulm: 12, Linz: 15 } }, 15, { owners: ['Linz'] }],
  ['a deadline beside "last month"', { due: '2027-02-28', score_last_month: 52 }, 52, { period: 'the prior month' }],
  [
    'groups under a range',
    { TimePeriod: { Start: '2026-10-01', End: '2026-11-01' }, Groups: [{ Keys: ['Compute'], cost: 58 }] },
    58,
    { owners: ['Compute'], period: 'October 2026' },
  ],
  [
    'the lead of a sentence',
    'Weddings: 27 events, margin 38%. Fairs: 64 events, margin 44%.',
    44,
    { owners: ['Fairs'] },
  ],
  ['a season', [{ season: 'Fall 2026', won: 8 }], 8, { period: '2026', owners: ['Fall 2026'] }],
  ['a season as a key', { 'Summer 2025': { visits: 8 } }, 8, { period: '2025', owners: ['Summer 2025'] }],
  ['a speaker', '[00:06] Dana (Acme): We pay $84,000 a year.', 84_000, { owners: ['Dana'] }],
  ['the start of a move', 'The rate rose to 2.4% from 1.6%.', 1.6, { period: 'the prior period' }],
  ['a year in a dated note', { date: '2026-09-14', text: 'We won 49% in 2025.' }, 49, { period: '2025' }],
])('labels a value despite %s', (_, output, value, labels) => {
  expect(labelsOf(value, output)).toMatchObject(labels);
});

test.each([
  ['cost_pm', { month: '2026-03' }, 'February 2026'],
  ['price_pm', { month: '2026-03' }, 'March 2026'],
  ['backlog_may', { mth: '06/2026' }, 'May 2026'],
  ['rooms_stly', { per: 'H1-26' }, 'H1 2025'],
  ['spend', { from: '2026-04-01', to: '2026-04-30' }, 'April 2026'],
  ['spend', { q: "select spend from f where qtr = '2026Q3'" }, 'Q3 2026'],
  ['spend', { q: "select spend from f where day >= '2026-01-01'" }, ''],
  ['spend', { range: 'last_30d' }, '30 days'],
])('dates %s asked for with %j', (key, input, period) => {
  expect(labelsOf(7, { [key]: 7 }, input)).toMatchObject({ period, owners: [] });
});

test("takes a period from a tool's name", () => {
  expect(labelsOf(7, { revenue: 7 }, {}, 'get_ytd_revenue').period).toBe('year to date');
});

test('knows the dates of a header that is split over rows', () => {
  expect(read(spacers).dates).toContainEqual({ year: 2024, month: 3, day: 31 });
});

const relatives = { name: 'Acme', arr: 5, parent: { name: 'Globex', arr: 9 } };

test.each([
  ['a scale before a noun', { 'Forecast (k cases)': 820 }, 820, { scale: 1e3 }],
  ['crores in short', { 'Booked (₹ cr)': 14.6 }, 14.6, { unit: 'INR', scale: 1e7 }],
  ['metres in short', { distance_m: 8400 }, 8400, { unit: 'metres' }],
  ['aligned lines', 'Results ($M)\nRevenue      48.6\nNet profit   5.1', 5.1, { metric: 'Net profit', scale: 1e6 }],
  ['dot leaders', 'Revenue ...... $417,000\nNet profit .... $52,000', 52_000, { metric: 'Net profit' }],
  ['a unit in a name', [{ test: 'Latency (ms)', ours: 135 }], 135, { unit: 'milliseconds', owners: [] }],
  ['a count beside such a name', [{ test: 'Latency (ms)', run_count: 12 }], 12, { unit: undefined }],
  ['a currency as a key', { unit: 'USD millions', impact: { JPY: -3.8 } }, -3.8, { unit: undefined, scale: 1e6 }],
  ['a message', { warning: 'The feed is running behind.', spend: 7 }, 7, { owners: [] }],
  ['a parent', relatives, 9, { metric: 'arr', owners: ['Globex', 'parent'] }],
  ['a subject', { subject: { name: 'Acme', score: 58 } }, 58, { metric: 'score', owners: ['Acme'] }],
  ['an ISO week', [{ week: '2025-W41', calls: 14 }], 14, { period: '6 October 2025', owners: [] }],
  ['the last day of a month', { as_of: '2026-06-30', lastMonth: { spend: 7 } }, 7, { period: 'June 2026' }],
  ['a day within a month', { as_of: '2026-06-12', last_month_spend: 7 }, 7, { period: 'May 2026' }],
  ['a full month', { month: '2026-06', last_full_month_usd: 7 }, 7, { period: 'May 2026' }],
  ['twelve months ago', { score_12m_ago: 71 }, 71, { period: 'the prior year' }],
  ['a day that comes first', [{ paid: '09/07/2026' }, { paid: '24/08/2026' }], 709, { metric: 'paid' }],
  ['a month that comes first', [{ paid: '09/07/2026' }, { paid: '08/24/2026' }], 907, { metric: 'paid' }],
  [
    'a change after shares',
    '| | 2025 | Mix | 2024 | Mix | Change |\n| Sales | 90 | 5% | 70 | 4% | 20 |',
    20,
    { period: '2025' },
  ],
  ['a lone change', '| | 2025 | 2024 | Change |\n| Sales | 90 | 70 | 20 |', 20, { period: '2025' }],
])('reads the labels of %s', (_, output, value, labels) => {
  expect(labelsOf(value, output)).toMatchObject(labels);
});

test.each([
  ['Acme, Globex and Initech drew 71%, 78% and 84%, respectively.', 78, { owners: ['Globex'] }],
  ['Acme Rail had 300 staff. It runs 480 engines.', 480, { owners: ['Acme Rail'] }],
  ['Acme Rail had 300 staff. Its rival, Globex, employs 690.', 690, { owners: ['Globex'] }],
  ['Passage 2: Fennix lists at $68 a seat.', 68, { owners: ['Fennix'] }],
  ['Dana: We pay $84,000. The fee is $900.', 900, { owners: ['Dana'] }],
  ['We aim to cut waste by 20% by 2029. Headcount is 690.', 690, { period: '' }],
  ['Online sales were 12 million last year.', 12, { period: 'the prior year' }],
  ['From 1 February the price moves from €1,420 to €1,535.', 1420, { period: 'the prior period' }],
  ['Signed 20 February 2026: term extended to 31 March 2028, fee $401,500.', 401_500, { period: '20 February 2026' }],
  [
    'Note of 2025-11-04: They want 850 seats.\nNote of 2025-09-12: They want 600 seats.',
    850,
    { period: '4 November 2025' },
  ],
  ['We met on may 3.', 503, { period: '3 May' }],
  [
    'Losses were $39 million and $72 million for the three and nine months ended June 30, 2024.',
    39,
    { period: '3 months 30 June 2024' },
  ],
  [
    'For the six months ended June 30, 2024 and 2023, revenue was $45 and $91.',
    91,
    { period: '6 months 30 June 2023' },
  ],
])('labels the prose %j', (output, value, labels) => {
  expect(labelsOf(value, output)).toMatchObject(labels);
});

test.each([
  ['Rent is $744,000 in the first year and $766,320 in the second.', 766_320, 'rent'],
  ['Costs fell. On March 6, 2024, we found a breach costing $9.', 306, 'breach'],
])('knows what a figure of %j is about', (output, value, term) => {
  expect(read(output).facts.find((fact) => fact.value === value)?.key.terms).toContain(term);
});

test.each([
  [within({ month: 6, day: 30 }, { year: 2024 }), '30 June 2024'],
  [resolved({ year: 2026, half: 1, back: 'period' }), 'H2 2025'],
  [resolved({ year: 2026, half: 2, back: 'period' }), 'H1 2026'],
  [resolved({ month: 5, back: 'year' }), 'the prior year May'],
])('places %j', (period, words) => {
  expect(describePeriod(period)).toBe(words);
});
