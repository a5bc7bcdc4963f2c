import { checkFigures, type FigureCheckOptions } from '../../src/grounding/check-figures';

const ALLOWED: FigureCheckOptions = { calculations: ['sum', 'difference', 'product', 'ratio', 'growth', 'average'] };
const QUESTION = 'How are we doing?';

const RESULTS = {
  regions: [
    { region: 'North', revenue: 48200, orders: 310 },
    { region: 'South', revenue: 31700, orders: 205 },
    { region: 'West', revenue: 22400, orders: 148 },
  ],
  withTotal: [
    { region: 'North', revenue: 48200 },
    { region: 'South', revenue: 31700 },
    { region: 'Total', revenue: 81000 },
  ],
  quarters: [
    { quarter: 'Q1 2026', revenue: 48200 },
    { quarter: 'Q2 2026', revenue: 55900 },
  ],
  newYear: [
    { month: 'December', revenue: 48200 },
    { month: 'January', revenue: 55900 },
  ],
  months: [
    { month: '2026-01', signups: 200 },
    { month: '2026-02', signups: 250 },
    { month: '2026-03', signups: 225 },
  ],
  invoices: [
    { customer: 'Acme', status: 'unpaid', amount: 1250 },
    { customer: 'Globex', status: 'paid', amount: 3410 },
    { customer: 'Initech', status: 'unpaid', amount: 785 },
  ],
  flagged: [
    { customer: 'Acme', settled: false, amount: 1250 },
    { customer: 'Globex', settled: true, amount: 3410 },
    { customer: 'Initech', settled: false, amount: 785 },
  ],
  staff: [
    { name: 'Alice Wong', department: 'Sales', salary: 85000 },
    { name: 'Bob Smith', department: 'Engineering', salary: 110000 },
    { name: 'Carla Diaz', department: 'Sales', salary: 72000 },
  ],
  plans: [
    { plan: 'Basic', price: 120 },
    { plan: 'Premium', price: 345 },
  ],
  cart: {
    items: [
      { name: 'Shirt', quantity: 2, price: 24.5 },
      { name: 'Hat', quantity: 3, price: 12.99 },
    ],
  },
  grades: [
    { student: 'Mia', math: 88, science: 92, english: 79 },
    { student: 'Leo', math: 73, science: 81, english: 95 },
  ],
  accounts: { revenue: 120000, cost: 80000 },
  spending: { rent: 1400, groceries: 385, transport: 120, budget: 2200 },
  nothingBefore: [
    { quarter: 'Q1 2026', revenue: 0 },
    { quarter: 'Q2 2026', revenue: 55900 },
  ],
};
type Result = keyof typeof RESULTS;

function findingsOn(result: Result, answer: string, question = QUESTION, options = ALLOWED): string[] {
  const { findings } = checkFigures(
    { question, answer, evidence: [{ name: 'lookup', output: RESULTS[result] }] },
    options,
  );
  return findings.map(({ type, reason }) => `${type}: ${reason}`);
}

describe('allowed calculations', () => {
  it.each<[Result, string, string?]>([
    ['regions', 'Total revenue was $102,300.'],
    ['regions', 'North and South together made $79,900.'],
    ['regions', 'North made $48,200 and South $31,700. Total revenue was $79,900.'],
    ['regions', 'Total revenue was $79,900.', 'What did North and South make?'],
    ['regions', 'Total revenue was $79,900.', 'What did the top regions make?'],
    ['regions', 'Total revenue was $79,900.', 'Leave West out. What is the revenue?'],
    ['regions', 'Total revenue was $79,900.', 'What did regions with 200+ orders make?'],
    ['regions', 'Excluding West, total revenue was $79,900.'],
    ['regions', 'North led. The other regions made $54,100 in total.'],
    ['regions', 'North made $16,500 more than South and $25,800 more than West.'],
    ['regions', 'North made $48,200, and the runner-up made $9,300 more than West.'],
    ['regions', 'Behind North, South made $9,300 more than West.'],
    ['regions', 'The region after North made $9,300 more than West.'],
    ['regions', 'North made $5,900 less than South and West combined.'],
    ['regions', 'South made $16,500 less than North.'],
    ['regions', "South's revenue was 34% lower than North's."],
    ['regions', 'North made $16,500 more than the runner-up and well over twice West.'],
    ['regions', 'South needs $16,500 more than it has to match North.'],
    ['months', 'Signups need to grow by 25 to reach their peak.'],
    ['withTotal', 'Total revenue was $79,900.'],
    ['quarters', 'Revenue rose 16% from Q1 to Q2.'],
    ['quarters', 'Q1 revenue was 13.8% lower than Q2.'],
    ['quarters', 'Q1 was down $7,700 compared with Q2.'],
    ['newYear', 'Revenue rose 16% in January.'],
    ['months', 'Signups rose by 50 in February, then fell 10% in March.'],
    ['months', 'Signups rose by 25 from January to March.'],
    ['months', 'Signups fell by 25 in March.'],
    ['months', 'There were 475 signups in total.', 'How many signups since February?'],
    ['invoices', 'The total is $2,035.', 'What is outstanding?'],
    ['flagged', 'The total is $2,035.', 'What is outstanding?'],
    ['staff', "The Sales department's salaries total $157,000."],
    ['staff', 'Bob has 41% of total salaries.'],
    ['plans', 'Basic saves you $225 more than Premium.'],
    ['cart', 'Your total is $87.97.'],
    ['grades', "Mia's total is 259."],
    ['grades', "Mia's average is 86.3."],
    ['accounts', 'Profit was $40,000.'],
    ['spending', 'You spent $1,905 in total.'],
    ['spending', 'You have $295 left in your budget.'],
  ])('passes on %s: %s', (result, answer, question = QUESTION) => {
    expect(findingsOn(result, answer, question)).toEqual([]);
  });

  it.each<[Result, string, string]>([
    ['regions', 'Total revenue was $79,900.', '48,200 + 31,700 + 22,400 is 102,300'],
    ['regions', 'All three regions together made $70,600.', 'is 102,300'],
    ['regions', 'Average revenue was $39,950.', '÷ 3 is 34,100'],
    ['regions', 'Average revenue was $35,300.', '÷ 3 is 34,100'],
    ['regions', 'Average revenue was $36,150.', '÷ 3 is 34,100'],
    ['regions', 'North made $25,800 more than South.', '48,200 − 31,700 is 16,500'],
    ['staff', 'Alice and Carla together have $182,000 in salary.', '85,000 + 72,000 is 157,000'],
    ['quarters', 'Revenue grew 13.8% from Q1 to Q2.', '55,900 ÷ 48,200 − 1 is 15.98%'],
    ['months', 'Signups fell 11.1% from February to March.', '225 ÷ 250 − 1 is -10%'],
    ['grades', "Mia's total is 249.", '88 + 92 + 79 is 259'],
    ['cart', 'Your total is $97.97.', '2 × 24.5 + 3 × 12.99 is 87.97'],
  ])('fails on %s: %s', (result, answer, arithmetic) => {
    const findings = findingsOn(result, answer);
    expect(findings).toEqual([expect.stringMatching(/^unauthorized_calculation/)]);
    expect(findings[0]).toContain(arithmetic);
  });

  it.each<[Result, string]>([
    ['quarters', 'Revenue fell 16% from Q1 to Q2.'],
    ['quarters', 'Revenue decreased by $7,700 in Q2.'],
    ['regions', 'North made $16,500 less than South.'],
    ['regions', "South's revenue was 34% higher than North's."],
  ])('finds the wrong direction on %s: %s', (result, answer) => {
    expect(findingsOn(result, answer)).toEqual([expect.stringMatching(/^wrong_symbols.*wrong direction/)]);
  });

  it('needs both steps of a sum of products to be allowed', () => {
    expect(findingsOn('cart', 'Your total is $87.97.', QUESTION, { calculations: ['sum'] })).toEqual([
      expect.stringMatching(/^unauthorized_calculation/),
    ]);
  });

  it('quotes no calculation that the sentence does not speak of', () => {
    expect(findingsOn('regions', 'North made $27,300 more than South.').join()).not.toContain('22,400');
  });

  it('keeps values that are not finite out of a reason', () => {
    expect(findingsOn('nothingBefore', 'Revenue grew 100% from Q1 to Q2.').join()).not.toMatch(/Infinity|NaN/);
  });
});
