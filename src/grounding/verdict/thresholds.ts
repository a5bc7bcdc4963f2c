import { scaleOf } from '../attribution/value-fit';
import type { Fact } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { significantDigits } from '../figures/precision';
import type { Signs } from '../points';
import { isNeat, isRound } from './excuses';

const PASSES =
  /\b(?:(past|beyond|pass(?:es|ed)|cross(?:es|ed)|topped|tops?|cleared|clears?|broke|(?:older|longer) than|over|above)|under|below|inside|within|short of|shy of) (?:the |an? |your |our )?\**$/i;
const REACHES = /\b(?:reach(?:e[sd])?|hits?|g[eo]ts? to|made|makes|touch(?:e[sd])?) \**$/i;
const DENIES = /\b(?:none|no|not|never|neither|nobody|yet to|without)\b|n['’]t\b/i;
const SUPPOSES = /\b(?:if|in case|unless|once|until|whenever|should it|any(?:thing|one)?)\b[^,;]*$/i;
const NAMES_A_MARK = /^\** (?:mark|line|level|milestone|barrier|tolerance|threshold|cut-?off|band|range)\b/;
const NAMES_A_LIMIT = /^\** (?:limit|cap|ceiling|maximum|minimum|allowance)\b/;
const SEVERAL = /\b(?:all|both|each|every|none|no|only|any|others?|rest|two|three|four|five)\b/i;
const OPENS_RANGE = /\b(?:between|rang\w+ from) \**$/i;
const CLOSES_RANGE = /\b(?:between|rang\w+ from) (?:\S+ ){1,2}(?:and|to) \**$/i;

/** The factors that can put a fact's value in a figure's unit. A length of time is a mark only for another. */
function factorsFor({ unit }: Figure, fact: Fact): number[] {
  if (unit?.dimension === 'time') return fact.unit?.dimension === 'time' ? [fact.unit.size / unit.size] : [];
  return unit?.dimension === 'percent' ? [1, 100] : [scaleOf(fact)];
}

/** What shows that a figure such as "all above 90%" is a mark to measure by, which the facts described lie beyond. */
export function thresholdClues(
  figure: Figure,
  answer: string,
  described: readonly Fact[],
): { grounds: Signs; signs?: Signs } {
  const { hedge, digits, scale = 1, start, end, sentence, date } = figure;
  if (date || !isNeat(figure)) return { grounds: {} };
  const lead = answer.slice(Math.max(sentence.start, start - 100), start);
  const near = lead.slice(-40);
  const after = answer.slice(end, end + 15);
  const isKnown = /\b(?:the|an?|your|our) \**$/.test(near);
  // "Up to 40%" and "above the 26% norm" report a limit.
  if (/\bup to \**$/i.test(near) || (isKnown && (!isRound(figure) || NAMES_A_LIMIT.test(after))))
    return { grounds: {} };
  const passes = PASSES.exec(near);
  const reaches = REACHES.test(near);
  const isDenied = reaches && DENIES.test(lead);
  const range = OPENS_RANGE.test(near) ? 1 : CLOSES_RANGE.test(near) ? -1 : 0;
  const side = range || (hedge === 'over' || passes?.[1] ? 1 : hedge === 'under' || passes || isDenied ? -1 : 0);

  const ratios = (side ? described : []).flatMap((fact) =>
    factorsFor(figure, fact).map((by) => ((Math.abs(fact.value) * by) / (digits * scale)) ** side),
  );
  const met = ratios.filter((ratio) => ratio >= 1 && ratio < 4);
  const isMark = side !== 0 && NAMES_A_MARK.test(after);
  return {
    grounds: {
      met: !range && significantDigits(figure) < 3 && met.length > 0,
      'bounds a range':
        range !== 0 && (digits % 5 === 0 || figure.unit?.dimension !== 'money') && met.some((ratio) => ratio < 1.1),
      denied: isDenied && isRound(figure),
      supposed: (side !== 0 || reaches) && SUPPOSES.test(lead),
      'called a mark': isMark,
    },
    signs: {
      'met closely': met.some((ratio) => ratio < 1.5),
      'met by several': met.length > 1,
      'said of several': SEVERAL.test(lead),
      'a ceiling': side < 0,
      'a known mark': isKnown,
    },
  };
}

/** Whether a round figure is plainly a mark: "above $300" is true of any larger value, and "if it passes 50%" of none. */
export function isPlainThreshold(figure: Figure, answer: string, described: readonly Fact[]): boolean {
  if (!isRound(figure)) return false;
  const { grounds, signs } = thresholdClues(figure, answer, described);
  const isLimit = signs?.['a known mark'] || (signs?.['a ceiling'] && figure.unit?.dimension === 'time');
  return Boolean(grounds.supposed || grounds['called a mark'] || (signs?.['met closely'] && !isLimit));
}
