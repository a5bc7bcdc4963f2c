import { isMeasure, isTitleCase, termOf } from '../language/terms';
import { cellPeriod, cellValue, isCode } from './cells';

/** A key with its value as written; a key alone has the empty one. */
export type Pair = readonly [key: string, value: string];

/** The fields on a line, and the words before them that say whose or what they are. */
export interface LineFields {
  readonly lead?: string;
  readonly pairs: readonly Pair[];
}

const MAX_LENGTH = 2000;
const PAIR = /^["']?([\p{L}\d%#][^:="]{0,70}?)["']?(?::(?: +|$)| ?= ?)(.*)$/u;
const ASSIGNMENT = /(?<![\w.-])(\w[\w.%()-]{0,60})=("[^"]*"|'[^']*'|[^\s"]*)/g;
const DIVIDER = /[,;] +| [|·•–—-] |\t/;
/** Words before a value, as in "baseline 1,900 ms". A remark in brackets may follow. */
const WORDED =
  /^((?:(?:[\p{L}(][\p{L}()%/-]*|[QH]\d|FY\d+|p\d\d) ){1,5})([-+−$€£¥]{0,2}\d[^()]{0,24}?)(?: \([^()\d]*\))?\.?$/u;
/** Words that make a clause of what would be a key. */
const CLAUSE =
  /\b(?:up|down|with|and|or|but|vs|versus|against|than|about|an?|the|is|are|was|were|ha[sd]|have|rose|fell|grew|then|plus|including)\b|(?:^|\b(?=\w+$))(?:from|to|of|at|by|in|on|for|over|under)\b/i;
const STAGE = /^(?:goal|target|baseline|result|actual|before|after|current|previous|budget|plan)\b/i;

const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/, '$2');

/** Whether a value is one number, one period, an id or mere words. */
export const isSingle = (value: string): boolean =>
  !/\d/.test(value) || cellValue(value) !== undefined || cellPeriod(value) !== undefined || isCode(value);

/** Whether any of some words is one for a measure. */
export const measures = (words: string): boolean => words.split(' ').some((word) => isMeasure(termOf(word)));

function pairIn(text: string): Pair | undefined {
  const [, key, value = ''] = PAIR.exec(text) ?? [];
  return key && key.split(' ').length <= 8 && !/[$€£]\d|\d%|\d,\d{3}|[a-z]{4}\. /.test(key)
    ? [key.trim(), unquoted(value)]
    : undefined;
}

/** `a=1 b="x y"`, as logs have them, after any words that lead the line. */
function assignmentsIn(line: string): LineFields | undefined {
  const found = [...line.matchAll(ASSIGNMENT)];
  const [first] = found;
  if (!first || found.length < 2) return undefined;
  // A value without quotes runs up to the next key.
  const pairs = found.map(({ index, 1: key = '' }, at): Pair => {
    const value = line.slice(index + key.length + 1, found[at + 1]?.index);
    return [key, unquoted(value.trim().replace(/ ?[,;|]$/, ''))];
  });
  return {
    lead: line
      .slice(0, first.index)
      .trim()
      .replace(/ ?[:|,–—-]$/, ''),
    pairs,
  };
}

/** "Acme | ARR: $5M | Seats: 310". A piece that is no field belongs to the value before it. */
function dividedIn(line: string): LineFields | undefined {
  const pairs: Pair[] = [];
  let lead = '';
  for (const piece of line.split(DIVIDER)) {
    const [pair, last] = [pairIn(piece), pairs.at(-1)];
    const inner = pair && !pairs.length && !lead ? pairIn(pair[1]) : undefined;
    if (inner) lead = pair?.[0] ?? '';
    if (pair) pairs.push(inner ?? pair);
    else if (last) pairs[pairs.length - 1] = [last[0], `${last[1]}, ${piece}`];
    else lead = lead ? `${lead}, ${piece}` : piece;
  }
  return pairs.length > 1 &&
    !pairs.some(([key, value]) => value.includes('=') || (key.includes(' ') && !isSingle(value) && line.includes('=')))
    ? { lead, pairs }
    : undefined;
}

/** "Query latency: goal 500 ms, result 340 ms". Its lead is a metric, unless it is written as a name is. */
function wordedIn([lead, rest]: Pair): LineFields | undefined {
  const [pairs, remarks]: [Pair[], Pair[]] = [[], []];
  for (const piece of rest.split(DIVIDER)) {
    if (!/\d/.test(piece) && piece.split(' ').length < 5) {
      remarks.push([/^[a-z]+(?= )/.exec(piece)?.[0] ?? 'status', piece.replace(/^[a-z]+ /, '')]);
      continue;
    }
    const [, words = '', written = ''] = WORDED.exec(piece) ?? [];
    const [, value = written, noun = ''] = (!cellValue(written) && /^(\S+) ([a-z]+s)$/.exec(written)) || [];
    if (!cellValue(value) || CLAUSE.test(words.trim())) return undefined;
    pairs.push([(words + noun).trim(), value]);
  }
  if (pairs.length < 2 || new Set(pairs.map(([key]) => key)).size < pairs.length) return undefined;
  const words = lead.split(' ');
  const measured = pairs.every(([key]) => STAGE.test(key)) || (measures(lead) && !pairs.some(([key]) => measures(key)));
  return measured && !words.every((word) => isTitleCase(word) || !/[a-z]/.test(word))
    ? { pairs: [['metric', lead], ...remarks, ...pairs] }
    : { lead, pairs: [...remarks, ...pairs] };
}

/** The fields that a line is made of; `undefined` for a heading or a sentence. */
export function fieldsIn(line: string): LineFields | undefined {
  if (line.length > MAX_LENGTH || !/[:=]/.test(line)) return undefined;
  const several =
    /[:=].*[:=]/.test(line) && !/^\w+: ["'[{]/.test(line) ? (dividedIn(line) ?? assignmentsIn(line)) : undefined;
  if (
    several &&
    new Map(several.pairs).size === several.pairs.length &&
    !/[$€£]\d|\d ?%/.test(several.lead ?? '') &&
    (line.includes('=') || several.pairs.some(([, value]) => cellValue(value) || isCode(value)))
  )
    return several;
  const pair = pairIn(line);
  return pair && ((DIVIDER.test(pair[1]) ? wordedIn(pair) : undefined) ?? { pairs: [pair] });
}
