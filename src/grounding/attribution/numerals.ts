import { readWords, type Word, wordOf } from '../language/terms';
import { gather, matchesOf } from '../lists';

const SMALL = '(?:\\d{1,3}|one|two|three|four|five|six|nine|twelve)';
const SPAN = '(?:day|week|month|year)';
const LABELLING_NUMBER = new RegExp(
  `(?<![\\w$€£.,])(?:(?:${SPAN}s? )?${SMALL}(?:[–-]| to )${SMALL}|${SMALL}\\+?[ -]${SPAN}s?|${SMALL} or (?:more|fewer)|(?:${SPAN}|tier|phase|stage|level) ${SMALL})\\b`,
  'gi',
);
const MAY_LABEL = /day|week|month|year|tier|phase|stage|level|\d(?:[–-]| to )\d| or [mf]|[eor] to [tfsn]/i;

/** The small numbers of a text that may be part of a label, with their nouns: "6-month retention", "tier 2", "weeks 1–8". */
export function numeralsIn(text: string): Word[] {
  if (!MAY_LABEL.test(text)) return [];
  return gather(matchesOf(LABELLING_NUMBER, text), ({ 0: found, index }) =>
    readWords(found)
      .filter(({ term }) => term)
      .map(({ term }) => wordOf(term, found, index, index + found.length)),
  );
}
