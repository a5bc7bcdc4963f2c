import { FALLING, RISING } from './lexicon';

/** The words for a move up and for a move down, as alternatives for a pattern. */
export const UP = `${RISING}|advanced|raised|lifted|boosted|accelerated|🔺`;
export const DOWN = `${FALLING}|cut|lowered|trimmed|shed|slowed|slumped|tumbled|sank|softened|🔻`;

/** The words for a result above zero and for one below, as alternatives for a pattern. */
export const GAIN = 'profits?|gains?|income|earnings|inflows?|surplus|provided by|favou?rable|overfunded|positive';
export const LOSS = 'loss(?:es)?|outflows?|deficit|used (?:in|for)|unfavou?rable|adverse|underfunded|negative';

/** The "up" of "came up short" and "made up 24%" is no move. */
export const NO_MOVE =
  /\b(?:c[ao]mes?|ma[dk]es?|making|sets?|t[ao][ko][ek]s?|r[ua]n|built|picked|racked|rang|signed|ended|sped|speeds?) up ?$/;

const RESULT = new RegExp(`(\\()?\\b(?:(${GAIN})|${LOSS})\\b`, 'gi');

/** The results that a label names. In "Income (loss)", the one in brackets is what a negative value means. */
export function resultsIn(text: string): { readonly sign: 1 | -1; readonly bracketed: boolean }[] {
  return [...text.matchAll(RESULT)].map(([, bracket, gain]) => ({ sign: gain ? 1 : -1, bracketed: Boolean(bracket) }));
}

const SPAN =
  /(?:\b(?:per|an?|each) (?:[a-z]+[ -])?|\/ ?)(year|yr|quarter|qtr|month|mo|week|wk|day|hour|hr)\b(?! (?:ago|earlier|before|later|prior))|\b(annual|yearly|quarterly|monthly|weekly|daily|hourly)/g;
const SPANS: Readonly<Record<string, string>> = {
  a: 'year',
  y: 'year',
  q: 'quarter',
  m: 'month',
  w: 'week',
  d: 'day',
  h: 'hour',
};

/** The spans of time that some words give an amount for: a month, in "per seat per month" and "monthly fee". */
export function spansIn(words: string): string[] {
  return [...words.toLowerCase().matchAll(SPAN)].map(
    ([, noun, adjective]) => SPANS[(noun ?? adjective ?? '').charAt(0)] ?? '',
  );
}
