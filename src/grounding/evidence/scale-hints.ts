import type { ToolCall } from '../../model/trace';
import { CURRENCY_CODES, scaleNamed } from '../language/units';
import { remembered } from '../remembered';

const SHORT_SCALES = new Map([
  ...['m', 'mm', 'mil', 'mln', 'millions'].map((word) => [word, 1e6] as const),
  ...['b', 'bil', 'bln', 'busd', 'billions'].map((word) => [word, 1e9] as const),
  ['thou', 1e3],
  ['ths', 1e3],
  ['cr', 1e7],
  ['micros', 1e-6],
]);

/** The scale that a later word of a field's name may stand for, as in `commit_m` and `tamB`. */
export const hintedScale = remembered((key): number | undefined => {
  // A prefix on a unit of volume: MBbls, MMcf, mhl.
  const prefix = /(?:\(|\d )(k|mm?)(?:bbls?|boe|cf|hl|t|oz)\b/i.exec(key)?.[1];
  if (prefix) return /^(?:MM|m)$/.test(prefix) ? 1e6 : 1e3;
  const words = key
    .slice(0, 80)
    .replace(/(?<=[a-z]{2})(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[ _]/);
  return SHORT_SCALES.get(words.find((word, at) => at > 0 && words[at - 1] !== 'per' && SHORT_SCALES.has(word)) ?? '');
});

/** Notes stand at the head or the foot of a result. */
const MAX_EDGE = 2000;
const DECLARED = new RegExp(
  [
    '(?<![\\d.] ?|not |not in )(?:\\b|in_)(thousands|millions|billions|crores?|lakhs?)\\b(?! of (?!dollars|euros|pounds)[a-z]{4}|"?: ?false)',
    `(?:[$€£]|\\b(?:${CURRENCY_CODES})) ?['’]?(k|mm?|mn|bn|000s?)\\b`,
    '(?<![\\d.] ?)\\b(millones|milhares|milliers|millionen|tausend|mio|tsd|mrd)\\b',
    '(?<=["(]|\\bin )(thousand|[mb]illion)(?= [a-z]+s\\b)',
    '\\b(?:scale|multiplier|units?)\\W{1,6}(k|mm?|bn|1(?:000){1,3}|1e[369])\\b',
  ].join('|'),
  'gi',
);

/** A result as one text. */
export function resultText(output: unknown): string {
  if (typeof output === 'string') return output;
  return JSON.stringify(output, (_, it) => (typeof it === 'bigint' ? Number(it) : it)) ?? '';
}

function edgesOf(output: unknown): string {
  const text = resultText(output);
  return text.length > 2 * MAX_EDGE ? `${text.slice(0, MAX_EDGE)} ${text.slice(-MAX_EDGE)}` : text;
}

const SLASHED_DATE = /^\d\d?\/\d\d?\/\d{4}$/;
const DAY_FIRST = /\b(?:1[3-9]|[23]\d)\/\d\d?\/\d{4}/;

/** Writes a cell's date with points, which put the day first, if some date of the calls can only be read that way. */
export function dayFirstIn(calls: readonly ToolCall[]): (cell: unknown) => unknown {
  let found: boolean | undefined;
  return (cell) => {
    if (typeof cell !== 'string' || !SLASHED_DATE.test(cell)) return cell;
    found ??= calls.some(({ input, output }) => DAY_FIRST.test(`${edgesOf(input)} ${edgesOf(output)}`));
    return found ? cell.replaceAll('/', '.') : cell;
  };
}

/** The scales that some results declare anywhere, such as in a footnote, whichever values they mean. */
export function declaredScales(outputs: readonly unknown[]): number[] {
  const scales = outputs.flatMap((output) => {
    return [...edgesOf(output).matchAll(DECLARED)].map(([, ...found]) => {
      const word = found.find(Boolean) ?? '';
      return scaleNamed(word) ?? Number(word);
    });
  });
  return [...new Set(scales)];
}
