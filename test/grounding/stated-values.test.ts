import { statedDates, statedNumbers } from '../../src/grounding/language/stated-values';

test.each([
  ['$410.08 Million', 410_080_000, 5000, 'USD'],
  ['-€73K', -73_000, 500, 'EUR'],
  ['$(5,625)', -5625, 0.5, 'USD'],
  ['1.234,5 Mio. €', 1_234_500_000, 50_000, 'EUR'],
  ['CHF 1’250’000', 1_250_000, 0.5, 'CHF'],
  ['₹1,25,000', 125_000, 0.5, 'INR'],
  ['12.3 percent', 12.3, 0.05, '%'],
  ['120 bps', 1.2, 0.005, '%'],
  ['forty-eight million dollars', 48_000_000, 500_000, 'USD'],
  ['1,200', 1200, 0.5, undefined],
])('reads %s', (text, value, precision, unit) => {
  expect(statedNumbers(`It was ${text} then.`)).toEqual([
    { text, start: 7, end: 7 + text.length, value, precision: expect.closeTo(precision), unit },
  ]);
});

test('both ends of a range share its scale', () => {
  expect(statedNumbers('$55–65M').map(({ value }) => value)).toEqual([55e6, 65e6]);
});

test('ids, times, years, dates and list markers are no numbers', () => {
  expect(statedNumbers('1. INV-30982 left at 09:00 on 3 March 2026, the 2nd in Q1 FY26 (ticket #4821).')).toEqual([]);
});

test.each([
  ['2026-03-07', { year: 2026, month: 3, day: 7 }],
  ['March 7th', { month: 3, day: 7 }],
  ['7 Mar 2026', { year: 2026, month: 3, day: 7 }],
  ['07.03.2026', { year: 2026, month: 3, day: 7 }],
  ['March 2026', { year: 2026, month: 3 }],
])('reads the date %s', (text, date) => {
  expect(statedDates(`Due ${text}, we may say.`)).toEqual([{ text, start: 4, end: 4 + text.length, ...date }]);
});
