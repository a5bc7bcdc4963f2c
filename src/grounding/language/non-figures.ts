const NAMES_SOMETHING =
  /\b(?:no\.|number|id|ids|ending(?: in| with)?|section|note|item|page|step|option|version|tier|phase|stage|level|part|article|clause|form|rule|error|code|status|http|suite|room|gate|sev|severity|priority|rank|(?<!(?:this|last|a|per) )week|wk|wave|sprint|batch|top|bottom|series|chapter|table|figure|exhibit|iso|soc|asc|asu|ifrs|ias|aasb|s?frs|sfas|topic|zip|scope|slide|rule of|ext\.?)[:* ]{1,5}$/i;
/** The second number of a name: "ASC 340-40", "weeks 10 and 11". */
const GOES_ON_A_NAME =
  /\b(?:(?:asc|topic|section|rule|note) \d+-|(?:in|for|of) weeks (?:\d+(?:[–-]| to | and |, ))?)$/i;
/** "By day 30" and "Year 2" say when, not how many. An odd step, as in "breakeven in month 26", is a result. */
const STOCK_STEP = /^(?:[a-z]+|\d|1[0-24]|[369]0)$/i;
const NAMES_A_STEP = /(?:^|[^a-z ] ?|\b(?:in|by|at|for|of|from|to|on|after) )(?:day|month|year) $/i;
/** "One" stands for a thing after a determiner ("the only one"), and counts nothing in "one of" and "one-off". */
const BEFORE_A_PRONOUN = /\b(?:the|this|that|which|every|each|no|any|an?|another) (?:(?!and|with|of)[\w-]+ ){0,2}\**$/i;
const AFTER_A_PRONOUN = /^(?: of (?!\d)|-(?:off|time|way|to-|on-|stop|sided)| another\b)/;
/** Links, phone numbers, network addresses, citations, "24/7", ageing bands ("31–60 days:") and ids made of several groups. */
const ADDRESS =
  /\bhttps?:\/\/[^\s)]+|\b24[/x×][57](?:[/x×]365)?\b|\b\d{1,3}(?:[–-]\d{1,3}|\+)(?= days?(?:\**:| bucket|(?: late| overdue| past due)(?:\**(?::| \|)|(?<=(?:[$€£]|[A-Z]{3} )\d[^\n]{0,70})|[^\n]{0,30}(?:[$€£]|[A-Z]{3} )\d)))|(?:\+\d{1,3}[ -])?(?:\(\d{3}\) ?|\b\d{3}[-.])\d{3}[-.]\d{4}\b|\+\d\d?(?: \d{2,4}){3,4}\b|\b\d+(?:\.\d{1,2}){2,3}\b(?!\.?\d)|\[\^?\d\d?\]|\b[\da-f]{8}-[\da-f-]{27}\b|\b\d{2,}(?:-\d{2,}){2,}\b/g;
const MAY_HOLD_ADDRESS = /:\/\/|24[/x×]|\d\+? days?(?:\**:| [blop])|\d[-.]\d+[-.]\d|[[+]\^?\d|\d\) ?\d|-[\da-f]{4}-/;

/** Whether a number without a unit is a name, an id or a pronoun. */
export function isLabel(text: string, from: number, numeral: string): boolean {
  const before = text.slice(Math.max(0, from - 32), from);
  const isPronoun =
    /^one$/i.test(numeral) && (BEFORE_A_PRONOUN.test(before) || AFTER_A_PRONOUN.test(text.slice(from + 3, from + 12)));
  const isStep = STOCK_STEP.test(numeral) && NAMES_A_STEP.test(before.slice(-14));
  const isNamed =
    !numeral.includes(',') && (NAMES_SOMETHING.test(before.slice(-16)) || isStep || GOES_ON_A_NAME.test(before));
  const isOrigin = /^zero$/i.test(numeral) && /\b(?:below|above|sub)[ -]$/i.test(before);
  return isPronoun || isNamed || isOrigin || /^0\d|^\d{11,}$/.test(numeral);
}

/** A text with its links, phone numbers and ids blanked out, so that every offset stays true. */
export function withoutAddresses(text: string): string {
  return MAY_HOLD_ADDRESS.test(text) ? text.replace(ADDRESS, (found) => ' '.repeat(found.length)) : text;
}
