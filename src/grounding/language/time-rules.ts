import { valueOfWords } from './number-words';
import { filled, type Grain, MONTH_NAMES, NO_PERIOD, type Period } from './period';

type Groups = readonly (string | undefined)[];
/** A cheap test that the rule can apply, the rule's pattern, and the period that its groups stand for. */
type Rule = readonly [RegExp, string, (groups: Groups) => Period | undefined];

const MONTH =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = '([0-3]?\\d)(?:st|nd|rd|th)?';
const NOT_AMOUNT = '(?![.,]\\d|\\s?%|:\\d)';
const YEAR = `((?:19|20)\\d\\d)${NOT_AMOUNT}`;
const NAMED_YEAR = `(?:(?:fy|cy|fiscal(?: year)?|calendar(?: year)?) ?['’]?|['’]|(?=\\d{4}))((?:19|20)?\\d\\d)${NOT_AMOUNT}`;
const OPENS_RANGE = '\\b(?:from|between) ';
/** After "in", a month stands alone and the number counts what follows: "in March 25 orders were placed". */
const NO_COUNT = `(?!(?<=(?<!check\\w{0,3}[ -])\\b(?:in|during) [a-z]+ \\d\\d?) (?!(?:and|or|to|at|for|with|as|by|on|of|from|the|was|is|has|this|plus|versus)\\b)(?:[a-z]+ )?[a-z]{2,}[^\\Wsu]s\\b(?<! has| was| this))`;
const GRAIN = '(year|quarter|month|week|day)';
const COUNT =
  '(\\d{1,3}|twenty-six|thirty-nine|fifty-t(?:wo|hree)|two|three|four|five|six|seven|eight|nine|ten|twelve|thirteen|thirty|ninety)';
const ORDINALS = ['fi', 'se', 'th', 'fo'];
const GRAINS: Readonly<Record<string, Grain>> = { y: 'year', q: 'quarter', m: 'month', w: 'week', d: 'day' };

const PAST: Readonly<Record<Grain, string>> = {
  year: '12 months',
  quarter: '3 months',
  month: '30 days',
  week: '7 days',
  day: '1 days',
};

const NUMERIC_DATE = /\d[-/._]\d\d?[-/._]\d|\d{4}[-/]\d/;
const HAS_MONTH = /\b(?:jan|feb|mar(?:ch|\b)|apr|may|ju[nl]|aug|sep|oct|nov|dec(?:em|\b))/i;
const HAS_SHORTHAND = /[ymqw](?:td|[o/][ymqw])|[tl](?:tm|\d)|sequential|\bpy\b|\bly\b/i;
const HAS_EARLIER = /prior|prev|last[- ](?:half|[fyqmw]\w{0,2}\b)/i;
/** "…in the first quarter and $5M in the second." */
const BARE_ORDINAL = '(second|third|fourth)(?<=\\b(?:in|by|for) the \\w+)(?=[,.;]| (?:and|but|it|we|you|they)\\b)';

const grainOf = (word = ''): Grain => GRAINS[word.charAt(0).toLowerCase()] ?? 'year';
const MONTH_STEMS = MONTH_NAMES.map((name) => name.slice(0, 3).toLowerCase());
const monthOf = (word = ''): number => MONTH_STEMS.indexOf(word.slice(0, 3).toLowerCase()) + 1;
const inYear = (digits?: string, part: Period = {}): Period =>
  digits ? Object.assign(part, { year: Number(digits) + (digits.length < 4 ? 2000 : 0) }) : part;
const trailing = (count = '', grain = ''): Period => ({ window: `${valueOfWords(count)} ${grainOf(grain)}s` });

function date(year: string | undefined, month: number, day: number): Period | undefined {
  return month >= 1 && month <= 12 && day >= 1 && day <= 31 ? inYear(year, { month, day }) : undefined;
}

function partOfYear(kind = '', number = '', year?: string): Period {
  const index = Number.parseInt(number, 10) || ORDINALS.indexOf(number.slice(0, 2).toLowerCase()) + 1;
  return inYear(year, /^h/i.test(kind) ? { half: index } : { quarter: index });
}

/** "2019/20" is one fiscal year; "2027–29" is a stretch of them, and dates nothing. */
function yearsFrom(first: number, last: number): Period | undefined {
  return last === first + 1 ? { year: 2000 + last } : last > first && last <= first + 10 ? NO_PERIOD : undefined;
}

/** The window of "over the last 30", whose noun went with an earlier figure. */
function shortWindow(count = ''): Period {
  const size = valueOfWords(count);
  return size === 12 ? trailing(count, 'month') : size % 30 === 0 ? trailing(count, 'day') : NO_PERIOD;
}

/** Earlier rules win where two overlap. */
export const RULES: readonly Rule[] = [
  [
    NUMERIC_DATE,
    '(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)(?:T[\\d:.]{5,18}Z?)?',
    ([y, m, d]) => date(y, Number(m), Number(d)),
  ],
  [
    NUMERIC_DATE,
    '(\\d\\d?)(?:/(\\d\\d?)/(\\d{4}|\\d\\d)|([.-])(\\d\\d?)\\4(\\d{4}))',
    ([a, b, y, mark, c, z]) =>
      (mark === '.' ? undefined : date(y ?? z, Number(a), Number(b ?? c))) ?? date(y ?? z, Number(b ?? c), Number(a)),
  ],
  [NUMERIC_DATE, '((?:19|20)\\d\\d)[-/](0[1-9]|1[0-2])', ([y, m]) => inYear(y, { month: Number(m) })],
  [/\d[A-Z]{3}\d\d/, `(\\d\\d)${MONTH}((?:20)?\\d\\d)`, ([d, m, y]) => date(y, monthOf(m), Number(d))],
  [/[a-z]-[23]\d/i, `(?<!\\d-)${MONTH}-([23]\\d)(?!-)`, ([m, y]) => inYear(y, { month: monthOf(m) })],
  [
    /(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?\s?\d/i,
    `${MONTH}(?:\\.(?<!\\b\\d\\d? \\w+\\.))?[^\\S\\n]?${DAY}\\b${NOT_AMOUNT}${NO_COUNT}(?: ?[–-] ?[0-3]?\\d\\b${NOT_AMOUNT})?(?:\\s?,?\\s{0,2}${YEAR})?`,
    ([m, d, y]) => date(y, monthOf(m), Number(d)),
  ],
  [
    /\d (?:to|and|through) [0-3]?\d\b/,
    `${DAY}(?<=${OPENS_RANGE}${MONTH}\\.? \\d\\d? (?:to|and|through) \\w+)${NOT_AMOUNT}(?:, ${YEAR})?`,
    ([d, m, y]) => date(y, monthOf(m), Number(d)),
  ],
  [
    /\d(?:[–-]| to | and )\d\d? [A-Z]/,
    `${DAY}(?:(?<=${OPENS_RANGE}\\w+)|(?<![$€£.,]\\d+)(?=[–-]))(?=(?:[–-]| to | and )\\d\\d? ${MONTH}\\b)`,
    ([d, m]) => date(undefined, monthOf(m), Number(d)),
  ],
  [
    /\d(?:st|nd|rd|th)?(?: of |\.? |-)[jfmasond]/i,
    `(?<![$€£.,])${DAY}(?: | of |-|(?<=\\b(?:on|am|vom|zum|until|since) \\d\\d?)\\. |(?<=(?:^|[(|] ?)\\d\\d?)\\. (?=\\w+(?: \\d{4})?(?:$|\\)| ?\\|)))${MONTH}(?:[,.]?[ -]${YEAR})?`,
    ([d, m, y]) => (m === 'may' ? undefined : date(y, monthOf(m), Number(d))),
  ],
  [
    HAS_MONTH,
    `${MONTH}(?:\\.?,?[ -](?:of )?${NAMED_YEAR})?`,
    ([m, y]) => (m === 'may' && !y ? undefined : inYear(y, { month: monthOf(m) })),
  ],
  [/\d[- ]?[qh][1-4]/i, `${NAMED_YEAR}[- ]?([qh])([1-4])`, ([y, kind, n]) => partOfYear(kind, n, y)],
  [
    /(?:[qh]|qtr ?)[1-4]/i,
    `(q|h|qtr ?)([1-4])(?:(?:[-/ ]| of )?${NAMED_YEAR})?`,
    ([kind, n, y]) => partOfYear(kind, n, y),
  ],
  [/[1-4][qh]/i, '([1-4])([qh]) ?(?:fy)?((?:20)?\\d\\d)', ([n, kind, y]) => partOfYear(kind, n, y)],
  [
    /(?:st|nd|rd|th|fiscal)[- ](?:quarter|half)/i,
    `(first|second|third|fourth|1st|2nd|3rd|4th)[- ](?:fiscal )?(quarter|half)(?:(?: of)? ${NAMED_YEAR})?`,
    ([n, kind, y]) => partOfYear(kind, n, y),
  ],
  [/(?:st|nd|rd) quarter/i, BARE_ORDINAL, ([n]) => partOfYear('quarter', n)],
  [/first half/i, BARE_ORDINAL, ([n]) => (n === 'second' ? { half: 2 } : undefined)],
  [
    /\d\d[-–/]\d\d/,
    `(?:fy ?|(?=20\\d\\d))(?:20)?(\\d\\d)[-–/](\\d\\d)${NOT_AMOUNT}`,
    ([first, last]) => yearsFrom(Number(first), Number(last)),
  ],
  [/ ['’][12]\d\b/, `(?<= )['’]([12]\\d)(?!['’])${NOT_AMOUNT}`, ([y]) => inYear(y)],
  [/\bF[12]\d\b/, 'f([12]\\d)(?![-.,]?\\d)', ([y]) => inYear(y)],
  [/[fc]y ?['’]?\d|fiscal/i, `(?:fy|cy|fiscal(?: year)?) ?['’]?((?:19|20)?\\d\\d)${NOT_AMOUNT}`, ([y]) => inYear(y)],
  [/(?:19|20)\d\d/, `(?<![$€£¥]\\s?|#|\\d[.,]|[a-z]-)(19[5-9]\\d|20[0-5]\\d)${NOT_AMOUNT}`, ([y]) => inYear(y)],
  [HAS_SHORTHAND, '([ymqw])td', ([grain]) => ({ window: grainOf(grain) })],
  [HAS_SHORTHAND, '([ymqw])[o/]\\1', ([grain]) => ({ basis: grainOf(grain) })],
  [HAS_SHORTHAND, '[tl]tm|[tl](\\d\\d?)([mdw])', ([count = '12', grain = 'm']) => trailing(count, grain)],
  [HAS_SHORTHAND, 'py|ly', () => ({ back: 'year' })],
  [/ on the /, `(?<=%\\** )on the ${GRAIN}(?! (?:before|earlier|prior|ago))`, ([grain]) => ({ basis: grainOf(grain) })],
  [
    / in (?:a|one) /,
    `(?<=(?:%|points?)\\**(?: [a-z]+)? )in (?:a|one) ${GRAIN}`,
    ([grain]) => ({ basis: grainOf(grain) }),
  ],
  [
    /(?:ual|ly) (?:gro|inc|dec|ris|dro|fal|gai)/i,
    '(annual|yearly|quarterly|monthly|weekly)(?<!compound \\w+)(?= (?:growth|increase|decrease|decline|rise|drop|fall|gain)\\b(?! (?:cap|limit)|[^;\\n]{0,50}\\b(?:year|yoy|versus|vs|compared)\\b))',
    ([word = '']) => ({ basis: /^a/i.test(word) ? 'year' : grainOf(word) }),
  ],
  [/past [yqmw]/i, `past ${GRAIN}`, ([grain]) => ({ window: PAST[grainOf(grain)] })],
  [/o[- ]date/i, `${GRAIN}[- ]to[- ]date`, ([grain]) => ({ window: grainOf(grain) })],
  [
    /[rhky][- ](?:over|on|to)[- ][yqmwd]/i,
    `${GRAIN}[- ](?:over|on|to)[- ]\\1`,
    ([grain]) => ({ basis: grainOf(grain) }),
  ],
  [
    /(?:st|ing|next|ous|or)[- ][\w-]+[- ][yqmwd]/i,
    `(?:last|latest|past|trailing|rolling|first(?! \\d+ days)|next|(previous|prior|preceding))[- ]${COUNT}[- ]${GRAIN}s?`,
    ([earlier, count, grain]) =>
      earlier ? filled({ back: 'period' }, trailing(count, grain)) : trailing(count, grain),
  ],
  [
    /[yhkr]s? (?:end|to |fiscal|period|year)/i,
    `${COUNT}[- ]${GRAIN}s?(?= (?:(?:ended|ending|to [a-z]{3,9} \\d)|(?:fiscal )?(?:periods?|year)\\b))`,
    ([n, g]) => trailing(n, g),
  ],
  [
    /-month /,
    '(three|six|nine|twelve)-month(?= (?:revenue|sales|spend|profit|income|loss|earnings|results|capital|operating|net)\\b)',
    ([count]) => trailing(count, 'month'),
  ],
  [
    /(?:over|in|for) the [lp]ast \w+(?:[,.;)]| and| but|$)/,
    `(?<=(?:over|in|for) the )[lp]ast ${COUNT}(?=[,.;)](?!\\d)| and | but |$)`,
    ([count]) => shortWindow(count),
  ],
  [/ling year/i, '(?:trailing|rolling) year', () => trailing('12', 'month')],
  [/ and (?:six|nine) /i, `(three|six)(?= and (?:six|nine) months)`, ([count]) => trailing(count, 'month')],
  [
    / the (?:three|six|nine) months/,
    '(?<=(?:for|in|over|during) the )(three|six|nine) months',
    ([count]) => trailing(count, 'month'),
  ],
  [
    /last|prior|prev|preceding|linked|ago|earlier|before/i,
    `(?:(?:same|this(?= time| point)|comparable|corresponding) (?:period|quarter|month|point|time|week) (?:of |in )?(?:the )?)?(?:(?:last|prior|previous|prev|preceding|linked)[- ](?:fiscal )?(year|quarter|month|week|day|period)|(?:one )?${GRAIN}[- ](?:ago|earlier|before|prior))(?: (?:quarter|period))?`,
    ([first, second]) => ({ back: first?.toLowerCase() === 'period' ? 'period' : grainOf(first ?? second) }),
  ],
  [
    /(?:this|current|for the|full) [fyqmw]/i,
    `(?:so far )?(?:this|current|for the(?: full)?) (?:fiscal )?(year|quarter|month|week)(?! end)`,
    ([grain]) => ({ window: grainOf(grain), loose: true }),
  ],
  [/so far/i, 'so far(?= in (?:fy ?|20)\\d\\d)', () => ({ window: 'year' })],
  [
    HAS_EARLIER,
    '(?:prior|previous|prev|last) (?:f(?=y))?(yr?|q|qtr|mo?|mth|wk?)',
    ([grain]) => ({ back: grainOf(grain) }),
  ],
  [
    HAS_EARLIER,
    '(?:prior|previous|last)[- ]half(?:[- ]year)?(?! of)|prior(?! to)|previous(?:ly)?|prev',
    () => ({ back: 'period' }),
  ],
];
