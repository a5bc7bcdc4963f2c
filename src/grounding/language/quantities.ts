import { isLabel, withoutAddresses } from './non-figures';
import { hasNumberWord, NUMBER_WORDS, valueOfWords } from './number-words';
import type { Period } from './period';
import { joinDuration, joinRange, lendScale } from './quantity-lists';
import { type TimeMention, withoutMentions } from './time-mentions';
import {
  BASIS_POINTS,
  CURRENCY_CODES,
  DATE,
  PERCENT,
  PERCENTAGE_POINTS,
  sameCurrency,
  scaleNamed,
  speedIn,
  type Unit,
  unitNamed,
} from './units';

/** A number or a date as a text writes it. */
export interface Quantity {
  readonly start: number;
  readonly end: number;
  /** As written, signed, before the scale. */
  readonly digits: number;
  /** Half a unit of the last digit, before the scale. */
  readonly precision: number;
  /** The factor of its scale word, if it has one. */
  readonly scale?: number;
  readonly unit?: Unit;
  /** A written plus or minus. Accounting brackets may be a mere aside, so they are kept apart. */
  readonly sign?: 1 | -1;
  /** In brackets, or beside a loose dash: either may stand for a minus. */
  readonly bracketed?: boolean;
  /** Written in words. */
  readonly spelled?: boolean;
  /** One end of a range, or one side of a pair such as "31–14". */
  readonly paired?: boolean;
  /** The other reading of a numeral such as `1.250`, whose point may group thousands. */
  readonly alternative?: number;
  readonly date?: Period;
}

const NUMERAL =
  /\b\d{1,3} and a half\b|\d{1,3}(?:(?:[\u00a0\u202f\u2009'’]|(?<=\bR[\d ]{1,11}) )\d{3}(?!\d))+(?:[.,]\d+)?|\d{1,3}(?: \d{3})+(?:,\d\d?\b|(?<= 000|\d \d{3} \d{3})(?![\d.,]\d)\b|(?= ?(?:[kKM]|Mds?|Mio\.? )?(?:€|EUR)))|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+/g;
const NUMERAL_OR_WORDS = new RegExp(
  `${NUMERAL.source}|\\b(?:${NUMBER_WORDS}(?: and a half)?|a pair(?= of)|a dozen|(?:half |a quarter of )?a(?= [mb]illion))\\b`,
  'gi',
);
const PREFIX = new RegExp(
  `(\\( ?)?((?<![\\w%)])[-+−–]|[+−])?(?:((?:U\\.S\\.|\\b[A-Z]{1,2})?\\$|[€£¥₹₩₪฿₫₦₺₱]|\\b(?:${CURRENCY_CODES}|R$)) {0,3}\\$?(\\( ?)?([-+−–])?)?$`,
);
const SUFFIX =
  /( ?\))?(?:([ \u00a0\u202f-]?)((?:km|kilomet(?:re|er)s?|mi|miles?)(?:\/| per | an )h(?:ou)?r?\b(?! (?:later|earlier|ago|before|after))|(?:m|met(?:re|er)s?)(?:\/| per )s(?:ec(?:ond)?)?\b|percentage[- ]points?|basis[- ]points?|(?:business|working|calendar)[- ]days?|per cent|°?[a-z]+\b|[%×¢]|[$€£¥](?! ?\d))(?:(?:(?<=mio|mrd|tsd)\.)?[ \u00a0](?:US |U\.S\. |d[ie] |d['’])?([a-z]+\b|[€£$](?! ?\d)))?)?/iy;
const IN_A_CODE = /(?:[A-Za-z_#§/\\@]|[A-Za-z]-|\d[:_]|§ )$/;
/** Terms of payment, which give a number of days. */
const NET_TERMS = /\bnet[ -](?:10|15|30|45|60|75|90|120)\b(?![.,]\d| (?!days|terms)[a-z]+s\b| new\b)/iy;
/** A dash that is set off from the number, or of a rare kind, may be a minus or mere punctuation. */
const LOOSE_DASH = /(?:^|[\s*(:])[-−–—‑‐][ *]{0,3}$/;
const ORDINAL = /^(?:st|nd|rd|th)$/;
/** The one use of an ordinal that reports a value. */
const RANKED = /\brank(?:s|ed|ing)?(?: (?:him|her|you|them|it|us))? \**$/i;

/** The value of a numeral with its separators, and the number of its decimals. */
function readNumeral(numeral: string, european: boolean): { value: number; decimals: number } | undefined {
  const text = numeral.replace(/[^\d.,]/g, '');
  const decimalComma =
    /^\d+,(?:\d\d?|\d{4,})$|^\d{1,3}(?:\.\d{3})+,\d+$|^\d{1,3}(?:\.\d{3}){2,}$|^0,\d+$/.test(text) ||
    (european && /^\d{1,3}\.\d{3}$/.test(text) && !text.startsWith('0'));
  const plain = decimalComma ? text.replaceAll('.', '').replace(',', '.') : text.replace(/,(?=\d\d,|\d{3}(?!\d))/g, '');
  const value = Number(plain);
  const point = plain.indexOf('.');
  return Number.isFinite(value) ? { value, decimals: point < 0 ? 0 : plain.length - point - 1 } : undefined;
}

function readWords(words: string): number {
  const phrases: Record<string, number> = { 'a pair': 2, 'a dozen': 12, a: 1, 'half a': 0.5, 'a quarter of a': 0.25 };
  return phrases[words.toLowerCase()] ?? valueOfWords(words) + (/ half$/i.test(words) ? 0.5 : 0);
}

function unitAfter(word: string): Unit | undefined {
  if (/^percentage.p/i.test(word)) return PERCENTAGE_POINTS;
  if (/^basis.p/i.test(word)) return BASIS_POINTS;
  if (/\/| (?:per|an) /i.test(word)) return speedIn(word);
  if (/.[- ]days?$/i.test(word)) return unitNamed('days');
  return /^per cent/i.test(word) ? PERCENT : unitNamed(word);
}

/** The factor of the word after a number. One or two letters are a scale only on money: "5 m" may be metres. */
function scaleAfter(word: string, gap: string, ofMoney: boolean): number | undefined {
  if (word === 'minor') return undefined;
  if (word === 'p' && !gap && !ofMoney) return scaleNamed('pence');
  if (ofMoney) return scaleNamed(/^cr$/i.test(word) ? 'crore' : word);
  return word.length > 2 || /^(?:[KMB¢]|[bm]n)$/.test(word) || (word === 'k' && !gap) ? scaleNamed(word) : undefined;
}

function isNetTerm(text: string, from: number): boolean {
  NET_TERMS.lastIndex = Math.max(0, from - 4);
  return NET_TERMS.test(text);
}

function isBesideDash(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 5), start);
  const isBullet = /(?:^|\n) *- \**$/.test(before);
  return (LOOSE_DASH.test(before) && !isBullet) || /^-(?:[\s.,;]|$)/.test(text.slice(end, end + 2));
}

function readAt(text: string, from: number, numeral: string, free: number): Quantity | undefined {
  const before = text.slice(Math.max(0, from - 16), from);
  const [prefix = '', outer, outerSign, currency, inner, innerSign] =
    PREFIX.exec(free > from - 16 ? `0${text.slice(free, from)}` : before) ?? [];
  const spelled = /^[a-z]/i.test(numeral);
  const inWord = !currency && IN_A_CODE.test(before) && !/(?:\b(?:of|for|to|net)-|\d%?\/)$/i.test(before);
  let end = from + numeral.length;
  SUFFIX.lastIndex = end;
  const [whole = '', closed = '', gap = '', word = '', nextWord = ''] = SUFFIX.exec(text) ?? [];
  // Contracts write "sixty (60) days".
  const isRepeated = Boolean(closed && outer) && /[a-z] \($/.test(before) && /^(?:day|month|year|week)s$/.test(word);
  const bracketed = Boolean(closed && (outer || inner)) && !isRepeated;
  // Nordic reports put last year's value between a number and its scale: "SEK 1.2 (2.5) billion".
  const isBetween = bracketed && /\d \([-–−]?$/.test(before) && word.endsWith('illion');
  const suffixed = !closed || inner || isRepeated || isBetween || (bracketed && word === '%');
  const ofMoney = Boolean(currency) || unitNamed(nextWord)?.dimension === 'money';
  const scale = suffixed && word ? scaleAfter(word, gap, ofMoney) : undefined;
  const trailing = suffixed ? unitAfter(scale ? nextWord : word) : undefined;
  // R2 is a code, and R2.5M an amount in rand.
  if (currency === 'R' && !scale && !/[ ,]/.test(numeral)) return undefined;
  // In "AUD/USD +10%" the code is no unit.
  const leading = currency && trailing !== PERCENT ? unitNamed(currency === 'R' ? 'ZAR' : currency) : undefined;
  // "$5M CAD" says which dollar; "a £5M euro gain" is in pounds.
  const unit = leading && !(trailing && sameCurrency(leading, trailing)) ? leading : trailing;
  if (scale && trailing && unit === trailing) end += whole.length;
  else if (scale || (trailing && unit === trailing)) end += closed.length + gap.length + word.length;
  else if (inner && closed) end += closed.length;
  else if (!closed && gap === '' && ORDINAL.test(word) && RANKED.test(text.slice(Math.max(0, from - 24), from)))
    end += word.length;
  else if (!closed && gap === '' && (ORDINAL.test(word) || /^(?:s|[A-Z]\w*)$/.test(word))) return undefined;
  const after = text.slice(end, end + 8);
  if (inWord || (!currency && /^(?::\d[\ds]|_|[A-Za-z]+\d|-[A-Z]\b|-\d+-\d| ?[ap]\.?m\b)/i.test(after)))
    return undefined;
  if (numeral === '000' || (!unit && !scale && isLabel(text, from, numeral))) return undefined;

  const euroAfter = !currency && !scale && unit?.name === 'EUR';
  const implied = scale === 0.01 ? (/^p/i.test(word) ? '£' : '$') : !scale && isNetTerm(text, from) ? 'days' : '';
  const read = /^\d+ and/.test(numeral)
    ? { value: Number.parseInt(numeral, 10) + 0.5, decimals: 1 }
    : spelled
      ? { value: readWords(numeral), decimals: / (?:a|half)$/.test(numeral) ? 1 : 0 }
      : readNumeral(numeral, euroAfter);
  if (!read) return undefined;
  const mark = outerSign ?? innerSign;
  const sign = mark ? (mark === '+' ? 1 : -1) : undefined;
  const opensOutside = outer && !(bracketed && word === '%') ? outer.length : 0;
  const ambiguous =
    !scale && unit?.dimension !== 'percent' && unit?.name !== '$' && /^[1-9]\d{0,2}\.\d{3}$/.test(numeral);
  return {
    start: from - prefix.length + opensOutside,
    end,
    digits: read.value * (sign ?? 1),
    precision: 0.5 / 10 ** read.decimals,
    scale,
    unit: unit ?? unitNamed(implied),
    sign,
    bracketed: bracketed || (!sign && isBesideDash(text, from - prefix.length, end)),
    spelled,
    paired: undefined,
    alternative: ambiguous ? (euroAfter ? read.value / 1000 : read.value * 1000) : undefined,
    date: undefined,
  };
}

/** A day of the calendar as a quantity, so that it can be bound like any other. It has their shape too. */
export function dateQuantity({ start, end, period }: TimeMention): Quantity {
  return {
    start,
    end,
    digits: (period.month ?? 0) * 100 + (period.day ?? 0),
    precision: 0,
    scale: undefined,
    unit: DATE,
    sign: undefined,
    bracketed: undefined,
    spelled: undefined,
    paired: undefined,
    alternative: undefined,
    date: period,
  };
}

/** The numbers and dates of a text, in order. Ids, times of day, list markers and most ordinals are none. */
export function readQuantities(original: string, mentions: readonly TimeMention[]): Quantity[] {
  const text = withoutAddresses(withoutMentions(original, mentions));
  const pattern = hasNumberWord(text) ? NUMERAL_OR_WORDS : NUMERAL;
  const found: Quantity[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: numeral, index } = match;
    const last = found.at(-1);
    const listMarker =
      /^[.)][* ]/.test(text.slice(pattern.lastIndex, pattern.lastIndex + 2)) &&
      /(?:^|\n)[ \t#*>]*$/.test(original.slice(Math.max(0, index - 12), index));
    const quantity =
      listMarker || numeral.length > 40 || index < (last?.end ?? 0)
        ? undefined
        : readAt(text, index, numeral, last?.end ?? -16);
    if (!quantity) continue;
    const range = last && (joinDuration(text, last, quantity) ?? joinRange(text, last, quantity));
    // Contracts write "sixty (60) days".
    const repeats = last?.spelled && last.digits === quantity.digits && text.slice(last.end, quantity.start) === ' (';
    if (range || repeats) found.splice(-1, 1, ...(range ?? [quantity]));
    else found.push(quantity);
    if (quantity.scale) lendScale(text, found);
  }
  const dates = mentions.filter(({ period }) => period.day).map(dateQuantity);
  return dates.length ? [...found, ...dates].sort((a, b) => a.start - b.start) : found;
}
