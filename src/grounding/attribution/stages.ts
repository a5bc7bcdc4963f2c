import { remembered } from '../remembered';

const NUMBERED = /^(?:year|quarter|month|week|day|sprint|round|version|run|amendment|wave|[wvy]) ?(\d{1,3})$/i;
const SEASON = /^(spring|summer|autumn|fall|winter)(?: (\d{4}))?$/i;
const SEASONS = ['spring', 'summer', 'autumn', 'winter'];
const EARLIER = /^(?:last [a-z]+|before\b.*|previous|original)$/i;
const LATER = /^(?:this [a-z]+|after\b.*|current|latest)$/i;

/** The place in time of a name that is a stage rather than a party, such as "week 4", "Spring 2026" or "after rollout". */
export const stageOf = remembered((name): number | undefined => {
  const text = name.replaceAll('_', ' ');
  const [, season, year = 0] = SEASON.exec(text) ?? [];
  if (season) return Number(year) * SEASONS.length + SEASONS.indexOf(season.toLowerCase().replace('fall', 'autumn'));
  const number = NUMBERED.exec(text)?.[1];
  return number ? Number(number) : EARLIER.test(text) ? 0 : LATER.test(text) ? 1 : undefined;
});
