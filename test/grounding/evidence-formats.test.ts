import { scaleOf } from '../../src/grounding/attribution/value-fit';
import { createDirectory } from '../../src/grounding/evidence/directory';
import { readEvidence } from '../../src/grounding/evidence/evidence';
import { metricOf, periodOf, unitOf } from '../../src/grounding/evidence/fact';
import { createLabelReader } from '../../src/grounding/evidence/label';
import { createGlossary } from '../../src/grounding/language/glossary';
import { readOutline } from '../../src/grounding/language/outline';
import { describePeriod } from '../../src/grounding/language/period';

/** Each fact of a result as `owner, metric, period: value unit ×scale`. */
function read(output: unknown) {
  const glossary = createGlossary();
  const readers = { glossary, label: createLabelReader(glossary), excerpt: (text: string) => text };
  const ledger = readEvidence([{ name: 'lookup', output }], readers);
  const ownersOf = createDirectory(ledger);
  return ledger.facts
    .filter(({ scope }) => !scope.prose)
    .map((fact) => {
      const labels = [...ownersOf(fact.scope), ...metricOf(fact)].map(({ text }) => text);
      const scale = scaleOf(fact);
      const about = [...new Set([...labels, describePeriod(periodOf(fact))])].filter(Boolean).join(', ');
      return [`${about}: ${fact.value}`, unitOf(fact)?.name, scale > 1 && `×${scale}`].filter(Boolean).join(' ');
    });
}

test.each([
  [
    'CSV under a title, with a footer',
    'Export, all rows\naccount,revenue,seats\nAcme,1250,31\nGlobex,873,14\n\n2 rows',
  ],
  ['CSV with blank lines', 'account,revenue,seats\n\nAcme,1250,31\n\nGlobex,873,14'],
  ['CSV with old line ends and a named separator', 'sep=;\raccount;revenue;seats\rAcme;1250;31\rGlobex;873;14'],
  ['CSV with short and long rows', 'account,revenue,seats,note\nAcme,1250,31\nGlobex,873,14,,'],
  ['CSV with a cell of two lines', 'account,note,revenue,seats\nAcme,"call\nback",1250,31\nGlobex,,873,14'],
  ['commas with spaces', 'account, revenue, seats\nAcme, 1,250, 31\nGlobex, 873, 14'],
  ['pipes without edges', 'account | revenue | seats\n--- | --- | ---\n**Acme** | 1,250 | 31\nGlobex | 873 | 14'],
  [
    'a drawn box with types',
    'shape: (2, 3)\n┌───┬───┬───┐\n│ account ┆ revenue ┆ seats │\n│ str ┆ i64 ┆ i64 │\n╞═══╪═══╪═══╡\n│ Acme ┆ 1250 ┆ 31 │\n│ Globex ┆ 873 ┆ 14 │\n└───┴───┴───┘',
  ],
  [
    'expanded records',
    '-[ RECORD 1 ]--\naccount | Acme\nrevenue | 1250\nseats   | 31\n-[ RECORD 2 ]--\naccount | Globex\nrevenue | 873\nseats   | 14',
  ],
  ['a frame without row numbers', 'account revenue seats\n   Acme    1250    31\n Globex     873    14'],
  [
    'a frame with an index',
    '         revenue  seats\naccount                \nAcme        1250     31\nGlobex       873     14',
  ],
  [
    'blocks of fields',
    'account: Acme\nrevenue: 1,250\nseats: 31\n---\naccount: Globex\nrevenue: 873\nseats: 14\nDone.',
  ],
  ['fields under names', 'Acme\nrevenue: 1,250\nseats: 31\n\nGlobex\nrevenue: 873\nseats: 14'],
  [
    'bold bullets',
    '- **Acme**\n  - **revenue:** 1,250\n  - **seats:** 31\n- **Globex**\n  - **revenue:** 873\n  - **seats:** 14',
  ],
  ['fields on a line', 'account: Acme | revenue: 1,250 | seats: 31\naccount: Globex | revenue: 873 | seats: 14'],
  ['fields after a name', '1. Acme - revenue: 1,250, seats: 31\n2. Globex - revenue: 873, seats: 14'],
  ['words and values after a name', '- Acme: revenue 1,250, seats 31\n- Globex: revenue 873, seats 14'],
  ['assignments', 'account = Acme\nrevenue = 1250\nseats = 31\n\naccount = Globex\nrevenue = 873\nseats = 14'],
  [
    'YAML with lists of lists',
    '---\ncolumns:\n- account\n- revenue\n- seats\nrows:\n- - Acme\n  - 1250\n  - 31\n- - Globex\n  - 873\n  - 14',
  ],
  [
    'printed objects',
    "[Row(account='Acme', revenue=Decimal('1250'), seats=31), Row(account='Globex', revenue=873, seats=14)]",
  ],
  [
    'printed JavaScript',
    "[\n  { account: 'Acme', revenue: 1250, seats: 31 },\n  { account: 'Globex', revenue: 873, seats: 14 }\n]",
  ],
  ['tuples after their columns', "Columns: ['account', 'revenue', 'seats']\n[('Acme', 1250, 31), ('Globex', 873, 14)]"],
  [
    'JSON between sentences',
    'Found them.\n{"account": "Acme",\n"revenue": 1250, "seats": 31} {"account": "Globex", "revenue": 873, "seats": 14}\nAnything else?',
  ],
  [
    'JSON that was cut off',
    '[{"account":"Acme","revenue":1250,"seats":31},{"account":"Globex","revenue":873,"seats":14},{"revenue":12',
  ],
  [
    'JSON encoded twice',
    JSON.stringify('[{"account":"Acme","revenue":1250,"seats":31},{"account":"Globex","revenue":873,"seats":14}]'),
  ],
  ['a dict per column', { account: { 0: 'Acme', 1: 'Globex' }, revenue: { 0: 1250, 1: 873 }, seats: { 0: 31, 1: 14 } }],
  ['a column of JSON', 'account,data\nAcme,"{""revenue"":1250,""seats"":31}"\nGlobex,"{""revenue"":873,""seats"":14}"'],
  [
    'HTML with paragraphs in its cells',
    '<table><tr><th>account</th><th>revenue</th><th>seats</th></tr><tr><td><p>Acme</p></td><td>1&#44;250</td><td>31</td></tr><tr><td>Globex</td><td>873</td><td>14</td></tr></table>',
  ],
])('reads the same records from %s', (_, output) => {
  expect(read(output)).toEqual(['Acme, revenue: 1250', 'Acme, seats: 31', 'Globex, revenue: 873', 'Globex, seats: 14']);
});

test.each([
  [
    'ragged rows under a header that starts with a pipe',
    'Debt (in millions)\n| 2023 | 2022\nSecured debt:\nRevolver | $ | 218.5 | $ | 164.0\nUnsecured debt\nSenior notes | 400.0 | 390.0',
    [
      'Secured debt, Revolver, 2023: 218.5 $ ×1000000',
      'Secured debt, Revolver, 2022: 164 $ ×1000000',
      'Unsecured debt, Senior notes, 2023: 400 $ ×1000000',
      'Unsecured debt, Senior notes, 2022: 390 $ ×1000000',
    ],
  ],
  [
    'a single column of values',
    '| Amount\n2024 | $ | 1,218\n2025 | 400',
    ['Amount, 2024: 1218 $', 'Amount, 2025: 400 $'],
  ],
  [
    'fields under a title with a comma',
    'Statement, November 2026 (AUD)\nCredited bookings: 214,500\nNet payout: 18,030',
    ['Credited bookings, November 2026: 214500 AUD', 'Net payout, November 2026: 18030 AUD'],
  ],
  [
    'the fields over a table',
    'Currency: CAD\nBase rate (%): 8\n\n| account | overdue |\n|---|---|\n| Acme | 1,250 |',
    ['Base rate (%): 8 %', 'Acme, overdue: 1250 CAD'],
  ],
  [
    'a record listed as a table',
    '| Field | Value |\n|---|---|\n| Customer | Acme |\n| Currency | EUR |\n| Revenue | 1,250 |',
    ['Acme, Revenue: 1250 EUR'],
  ],
  [
    'a record listed as names and values',
    [
      { name: 'customer', value: 'Acme' },
      { name: 'revenue_usd', value: 1250 },
    ],
    ['Acme, revenue_usd: 1250 USD'],
  ],
  [
    'a section line inside a Markdown table',
    '| | 2023 |\n| Revolver | 218.5 |\nUnsecured debt:\n| Notes | 400.0 |',
    ['Revolver, 2023: 218.5', 'Unsecured debt, Notes, 2023: 400'],
  ],
  [
    'a unit over only the columns of amounts',
    "| 2019 | 2018 | Rate\n| HK$'000 | HK$'000\nLoans | 846 | 315 | 4.85%",
    ['Loans, 2019: 846 HKD ×1000', 'Loans, 2018: 315 HKD ×1000', 'Loans, Rate: 4.85 %'],
  ],
  ['a query for one value', ' total_revenue\n------\n  1250\n(1 row)', ['total_revenue: 1250']],
  [
    'an aligned table with a title of two words',
    'Reason        FY2024   FY2025\nBudget cuts    1,870    1,215',
    ['Budget cuts, FY2024, 2024: 1870', 'Budget cuts, FY2025, 2025: 1215'],
  ],
  [
    'a unit under any key, which spares counts',
    { reporting: 'JPY millions', revenue: 4150, headcount: 220 },
    ['revenue: 4150 JPY ×1000000', 'headcount: 220'],
  ],
  [
    'the stages of a metric',
    'Query latency: goal 500 ms, baseline 1,900 ms, result 340 ms (met)',
    ['goal: 500', 'baseline: 1900', 'result: 340'].map((it) => `Query latency, ${it} milliseconds`),
  ],
  ['a sentence with a colon as prose', 'Acme: revenue was $5M, up 4%\nGlobex: revenue fell to $3M, from $4M', []],
])('reads %s', (_, output, facts) => {
  expect(read(output)).toEqual(facts);
});

test("reads an answer's table that has no pipes at its edges", () => {
  const lines = readOutline('Region | Bookings\n--- | ---\nEMEA | $9.7M\n\nThis | is no row');
  expect(lines.map(({ cells }) => cells?.length)).toEqual([2, 2, undefined]);
});
