// Two values that are both in the result, each told as the other.
import { judged } from './judged';

test.each([
  [{ low: 41.2, high: 47.9 }, 'The low was %1 and the high was %2.', '$41.20', '$47.90', 'metric_swap'],
  [
    { emails_opened: 1032, replies: 79 },
    '%1 emails were opened and there were %2 replies.',
    '1,032',
    '79',
    'metric_swap',
  ],
  [
    [
      { store: 'Leeds', orders: 412 },
      { store: 'York', orders: 377 },
    ],
    'Leeds took %1 orders and York %2.',
    '412',
    '377',
    'wrong_entity',
  ],
  [
    [
      { month: '2026-01', signups: 918 },
      { month: '2026-02', signups: 1204 },
    ],
    'There were %1 signups in January and %2 in February.',
    '918',
    '1,204',
    'wrong_period',
  ],
])('%j: %s', (output, sentence, first, second, type) => {
  const told = (a: string, b: string) =>
    judged(
      output,
      sentence.replace('%1', () => a).replace('%2', () => b),
    );
  expect(told(first, second)).toEqual([]);
  expect(new Set(told(second, first).map((finding) => finding.split(' ')[0]))).toEqual(new Set([type]));
});
