const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const BELOW_HUNDRED = `(?:(?:${TENS.join('|')})(?:[- ](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.toReversed().join('|')})`;

/** The pattern of a number below a thousand that is written in words. */
export const NUMBER_WORDS = `(?:(?:${BELOW_HUNDRED}|a) hundred(?: (?:and )?${BELOW_HUNDRED})?|${BELOW_HUNDRED})`;

const WORDS = [...SMALL, ...TENS, 'hundred', 'million', 'billion', 'pair', 'dozen'];
const ANY_WORD = new RegExp(`(?:^|[^a-z])(?:${WORDS.join('|')})(?![a-z])`);

/** Whether a text may hold a number in words. Most do not, and the pattern is slow to compile. */
export function hasNumberWord(text: string): boolean {
  return ANY_WORD.test(text.toLowerCase());
}

/** The word for a number below twenty. */
export function wordFor(value: number): string | undefined {
  return SMALL[value];
}

/** The value of digits, or of words that match `NUMBER_WORDS`. */
export function valueOfWords(words: string): number {
  if (/^\d/.test(words)) return Number(words);
  let value = 0;
  for (const word of words.toLowerCase().split(/[- ]/)) {
    if (word === 'hundred') value = (value || 1) * 100;
    else if (TENS.includes(word)) value += (TENS.indexOf(word) + 2) * 10;
    else value += Math.max(0, SMALL.indexOf(word));
  }
  return value;
}
