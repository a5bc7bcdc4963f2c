import { BASIS_POINTS, CURRENCY_CODES, PERCENT, PERCENTAGE_POINTS, scaleNamed, type Unit, unitNamed } from './units';

/** The unit and scale that a key, header or caption gives to the numbers under it. */
export interface UnitNote {
  readonly unit?: Unit;
  readonly scale?: number;
}

const CURRENCY = new RegExp(
  `(?<=\\b(?:[km]|[mb]n)?)(?:${CURRENCY_CODES}|euros?)(?=m?\\b)|(?:\\b[A-Z]{1,2})?\\$|[€£¥₹₩]`,
  'i',
);
const SCALE_WORD =
  /(?<![\d.] ?|\bper )\b(thousands?|millions?|billions?|cents|pence|minor(?= units?| [a-z]{3}$|$)|lakhs?|crores?|mio|mrd)\b|(?<![\d,.])(000)s?\b/i;
const SCALE_LETTER = new RegExp(
  `(?:[$€£¥]|\\b(?:${CURRENCY_CODES}) ?)(k|m|mm|mn|b|bn)\\b| \\((k|m|mm|mn|bn)\\)|\\b(k|m|mn|bn)(?:€| ?(?:${CURRENCY_CODES})\\b)|. (k|mn|bn)$|\\((k|m|mn|bn) [a-z]{3,}s\\)|(?:₹|\\b(?:INR|Rs\\.?)) ?(cr)\\b`,
  'i',
);

const NO_NOTE = /\bexcept\b[^)]*|\bper [$€£][\dmk]+\b/gi;
/** A band of ages (`days_31_60`) and a price per unit (`bill_rate_hr`) name a time, and are not measured in it. */
const NO_DURATION = /\bdays \d+ (?:\d+|plus)\b|\b(?:(?:rate|price|fee|cost|wage)|per [a-z]+) (?:hr|hour|mo|yr|wk)$/i;

/** The currency and scale in a caption such as "(in thousands of USD)" or "€M". */
export function moneyNote(text: string): UnitNote {
  const currency = CURRENCY.exec(text)?.[0];
  const scale = (SCALE_WORD.exec(text) ?? SCALE_LETTER.exec(text))?.slice(1).find(Boolean);
  const implied = /\bdollars\b|\bdollar\W*$/i.test(text) ? '$' : /\bpence\b/i.test(text) ? '£' : '';
  return {
    unit: unitNamed(currency ?? implied),
    scale: scale ? scaleNamed(scale.replace(/^cr$/i, 'crore')) : undefined,
  };
}

/** The unit and scale in the words of a field name or header. */
export function unitNote(text: string): UnitNote {
  // What is excepted, and what a value is given per, is not its unit.
  const words = text.replace(NO_NOTE, '');
  if (/\b(?:bps?|basis points)\b/i.test(words)) return { unit: BASIS_POINTS };
  if (/\b(?:pp|ppts?|(?:pct|percentage) (?:points|pts))\b/i.test(words)) return { unit: PERCENTAGE_POINTS };
  if (/(?<!\b\d+(?:\.\d+)? ?)%|\b(?:pct|percent|percentage|perc)\b/i.test(words)) return { unit: PERCENT };
  const money = moneyNote(words.replace(/\bp(?=[ /](?:per|kwh|litre)\b)/, 'pence'));
  if (money.unit || money.scale) return money;
  if (/\b(?:temp|temperature)\b.* [cf]$/i.test(words)) return { unit: unitNamed(`°${words.at(-1)}`) };
  if (/(?:time|\b(?:duration|resp|response|wait|latency|delay|median|avg))\b.* min$/i.test(words))
    return { unit: unitNamed('min') };
  if (/\b(?:distance|length|height|width|depth|elevation|altitude)\b.*[ (]m\)?$/i.test(words))
    return { unit: unitNamed('metres') };
  if (NO_DURATION.test(words)) return {};
  // A unit ends a name ("latency_ms") or is a plural inside it ("days_to_close"); "per_month" and "years ended" are none.
  const last =
    /(?<!\bper|\bof|\bfiscal|\b\d+|twelve|three|six|nine|two|five)[ (](?!(?:year|month|week|day|min|x|g|h)\b)([a-z]+)\)?$/i.exec(
      words,
    )?.[1];
  const within = /(?<!(?:\d|twelve|three|six|nine) )\b(?:days|hours|minutes|seconds|weeks|months)\b(?! end)/i.exec(
    words,
  )?.[0];
  return { unit: unitNamed(last ?? '') ?? unitNamed(within ?? '') };
}

/** The note in a passage that introduces a table, where a mere mention of money is not one. */
export function captionNote(text: string): UnitNote {
  const notes = text.match(
    /\([^()\d]{1,120}\)|\([^()]{0,40}(?:000|USD|EUR|GBP)[^()]{0,40}\)|(?:\S+ ){0,2}\bin (?:\S+ )?(?:thousands|millions|billions|lakhs?|crores?|cents|minor units)(?: of \S+(?: \S+)?)?|[$€£¥₹]\s?(?:[mk]|bn|cr|millions?|['’‘]?000)\b|\bin [A-Z]{3}\b|(?:[,(:] ?|[$€£₹] ?|\b(?!the|and|not|few|ten|one|two|six|per)[A-Z]{3} )(?:thousands?|millions?|billions?|lakhs?|crores?|['’]000s?|000s)\b(?! of [a-z]{4})|(?<=, )[A-Z]{3}\b/gi,
  );
  const note = notes ? moneyNote(notes.join(' ')) : {};
  const inPercent = !note.unit && !note.scale && /(?:[,(]|\bin) ?(?:%|percent\b)/i.test(text);
  return inPercent ? { unit: PERCENT } : note;
}
