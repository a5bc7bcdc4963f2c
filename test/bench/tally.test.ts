import { misses, tally, targetFor } from '../../bench/accuracy/tally';

test('a set without answers misses every target', () => {
  expect(misses(tally([]), targetFor('sales'))).toEqual(['recall', 'falseAlarms', 'typed', 'unscored']);
});
