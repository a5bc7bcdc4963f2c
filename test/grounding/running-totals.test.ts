// What a series comes to over some of its periods.
import { judged } from './judged';

const year = { q1_revenue: 118_400, q2_revenue: 131_900, q3_revenue: 127_300, q4_revenue: 149_800 };
const months = [41_200, 38_750, 46_300, 52_150, 49_800].map((revenue_usd, at) => ({
  month: `2026-0${at + 1}`,
  revenue_usd,
}));
const withSums = (output: unknown, answer: string) =>
  judged(output, answer, 'How are we doing?', { calculations: ['sum'] });

test.each([
  [year, 'Revenue through three quarters was $377,600.'],
  [year, 'Revenue for the last three quarters was $409,000.'],
  [months, 'April added $52,150, taking the year to date to $178,400.'],
])('over %j, "%s" is a sum', (output, answer) => {
  expect(judged(output, answer)).toEqual([expect.stringMatching(/^unauthorized_calculation/)]);
  expect(withSums(output, answer)).toEqual([]);
});

test.each([
  'Revenue was $377,600 for the full year.',
  'Total revenue across all four quarters was $409,000.',
  'Revenue was $377,600 in the first half.',
])('"%s" is not excused as one', (answer) => {
  expect(withSums(year, answer)).toHaveLength(1);
});
