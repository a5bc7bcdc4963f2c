import { spaced } from '../language/terms';
import { remembered } from '../remembered';

const NUMBERED = /^(?:year|quarter|month|week|day|sprint|round|version|run|amendment|wave|[wvy]) ?(\d{1,3})$/i;
const SEASON = /^(spring|summer|autumn|fall|winter)(?: (\d{4}))?$/i;
const SEASONS = ['spring', 'summer', 'autumn', 'winter'];
const EARLIER = /^(?:last [a-z]+|before\b.*|previous|original|baseline|expiring.*)$/i;
const LATER = /^(?:this [a-z]+|after\b.*|current|latest|proposed.*)$/i;

const FIELD_STAGES = [
  [
    'earlier',
    /\b(?:old|before|previous|original|baseline|opening|start(?:ing)?|beginning|initial|first|expiring|former)\b/,
  ],
  ['later', /\b(?:new|after|latest|revised|final|closing|end(?:ing)?|result|proposed|renewal|requested|projected)\b/],
  ['current', /\b(?:current|now|actual|today)\b/],
] as const;

/** Whether a field's name makes it the earlier or the later of two, as in `old_price` and `new_price`. */
export const stageOfField = remembered((key): string | undefined => {
  const words = spaced(key).toLowerCase();
  return FIELD_STAGES.find(([, pattern]) => pattern.test(words))?.[0];
});

/** The place in time of a name that is a stage rather than a party, such as "week 4", "Spring 2026" or "after rollout". */
export const stageOf = remembered((name): number | undefined => {
  const text = name.replaceAll('_', ' ');
  const [, season, year = 0] = SEASON.exec(text) ?? [];
  if (season) return Number(year) * SEASONS.length + SEASONS.indexOf(season.toLowerCase().replace('fall', 'autumn'));
  const number = NUMBERED.exec(text)?.[1];
  return number ? Number(number) : EARLIER.test(text) ? 0 : LATER.test(text) ? 1 : undefined;
});
