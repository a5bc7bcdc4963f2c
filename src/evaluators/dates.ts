import { statedDates } from '../grounding/language/stated-values';
import type { Assessment } from '../model/score';
import { compared, listed } from './assessments';

/** Passes when the answer states every date, in any spelling. The year may go unsaid; the day may not. */
export function assessDates(answer: string, dates: readonly string[]): Assessment {
  const stated = statedDates(answer);
  const missing = dates.filter((date) => {
    const [year, month, day] = date.split('-').map(Number);
    return !stated.some((found) => found.day === day && found.month === month && (found.year ?? year) === year);
  });
  if (missing.length === 0) return { outcome: 'pass' };
  return compared(
    false,
    listed(missing),
    listed(
      stated.map(({ text }) => text),
      'no date',
    ),
  );
}
