import { inside, type Span } from '../language/outline';
import type { Passage } from '../language/passage';
import type { Quantity } from '../language/quantities';
import { matchesOf } from '../lists';

/** A part of a sentence between commas or linking words, with the quantities in it. */
export interface Phrase extends Span {
  readonly quantities: readonly Quantity[];
  /** It gives a cause ("due to higher sales"), so it does not describe the figures before it. */
  readonly causal: boolean;
}

const CAUSE =
  'due to|primarily|mainly|because|driven by|as a result|reflecting|thanks to|attributable to|offset by|which';
const BOUNDARY = new RegExp(
  `([;—→]| -> | / |,(?!\\d)| – )|[():|·]| - |\\b(?:${CAUSE}|and|but|while|whereas|versus|vs|compared|against|from|than|with|including|or|after|before|plus|as(?! of)|so|when|where|once|though|although|despite)\\b`,
  'gi',
);
const CAUSAL = new RegExp(`^\\W*(?:${CAUSE})\\b`, 'i');
const CONTRAST = /^(?:compared|versus|vs|while|whereas|but)$/;
const NAME_AFTER = /^(?:against|from|with)(?: \p{Lu}\p{L}+){1,3}(?:[,.;]| and\b)/u;
const LINKING_WORD = /\b(?:to|on|at|in|of|for|across|over|by|per|an?|the|worth|up|down)\b/gi;
const OF_A_WHOLE = /^\** (?:out )?of (?:the |its |their |y?our )?\**$/;
const PREDICATE =
  / (?:is|are|was|were|ha(?:ve|s|d)|(?:[a-z]{2,}ed|active|done|ready|live|met|won|lost)(?=[.,;)]|$| (?:in|on|by|so|at|and|to)\b))(?![a-z])/;
const VERB_AFTER = /^\** (?:was|is|went|goes|will|has|came|comes|remains)\b/;
/** What comes before amounts that are one subject together: "$5M and $6M was paid in…", "charges of $5M and $6M". */
const OPENS_LIST = /(?:^|[.,:;\n]|\bof|\bwhich|\bthat|\bapproximately)[ *]*$/;
const MAX_REACH = 300;
const LIST_LINK = /^[\s*]*(?:,|,? ?and|&|\/)[\s*]*$/;

/** Whether two neighbours are items of one list, as in "$5M, $6M and $7M". */
export function areListed(text: string, a: Span, b: Span): boolean {
  return b.start - a.end < 12 && LIST_LINK.test(text.slice(a.end, b.start));
}

/** In "…paid $83, and $286 was billed to the card" the second amount is the subject of a clause of its own. */
export function startsClause(text: string, a: Span, b: Span): boolean {
  return (
    text.slice(a.end, b.start).includes('and') &&
    VERB_AFTER.test(text.slice(b.end, b.end + 14)) &&
    !OPENS_LIST.test(text.slice(Math.max(0, a.start - 12), a.start))
  );
}

/** Whether two quantities are like items of one list. */
export function areListedAlike(text: string, a: Quantity, b: Quantity): boolean {
  return a.unit?.dimension === b.unit?.dimension && areListed(text, a, b) && !startsClause(text, a, b);
}

/** Divides a sentence so that each figure stands with the words that are about it. */
export function phrasesOf({ text, quantities, mentions, aliases }: Passage, sentence: Span): Phrase[] {
  const phrases: Phrase[] = [];
  let start = sentence.start;
  const close = (end: number): void => {
    const causal = CAUSAL.test(text.slice(start, Math.min(end, start + 24)));
    phrases.push({ start, end, quantities: inside(quantities, { start, end }), causal });
    start = end;
  };
  for (const match of matchesOf(BOUNDARY, text.slice(sentence.start, sentence.end))) {
    const at = sentence.start + match.index;
    const last = inside(quantities, { start: Math.max(start, at - MAX_REACH), end: at }).findLast(({ date }) => !date);
    // Before its first figure, a phrase ends only at a strong mark or a conjunction.
    if (!last && !match[1] && match[0] !== 'and' && !CONTRAST.test(match[0])) continue;
    const next = inside(quantities, { start: at, end: at + 12 })[0];
    const time = inside(mentions, { start: at - 40, end: at + 1 }).at(-1);
    const nextTime = inside(mentions, { start: at, end: at + 12 })[0];
    const unbroken =
      (last && (last.end > at || (next && areListedAlike(text, last, next)))) ||
      (time && (time.end > at || (nextTime && areListed(text, time, nextTime) && !opensClause(nextTime))));
    const inAlias = inside(aliases, { start: at - 40, end: at + 1 }).some(({ end }) => end > at);
    // "$5M (Acme)" keeps its label; "against Acme and" ends the tail of the figure before.
    const bracket = match[0] === '(' && /^\([^()]{1,40}\)/.exec(text.slice(at, at + 42))?.[0];
    const labels =
      bracket &&
      last &&
      at - last.end < 4 &&
      inside(quantities, { start: at, end: at + bracket.length }).every(({ date }) => date);
    const endsTail =
      /^(?:and|but|while|whereas)$/.test(match[0]) &&
      /^(?:against|from|with|than|versus|vs)\b/.test(text.slice(start, start + 9));
    const endsAside = /^(?:and|but|while)$/.test(match[0]) && /^\(.*\)\W*$/.test(text.slice(start, at).slice(0, 80));
    const contrasts = CONTRAST.test(match[0]) && phrases.some((phrase) => phrase.quantities.some(({ date }) => !date));
    // "57% against Globex" names whose the figure is.
    const owns = last && at - last.end < 4 && NAME_AFTER.test(text.slice(at, at + 60));
    if (
      !unbroken &&
      !inAlias &&
      !labels &&
      !owns &&
      at > start &&
      (last || match[1] || endsTail || contrasts || endsAside)
    )
      close(at);
  }
  close(sentence.end);
  return phrases;

  /** "…in March, and April brought $5M" lists no periods. */
  function opensClause(time: Span): boolean {
    const hasFigure = inside(quantities, { start, end: time.start }).some(({ date }) => !date);
    return (
      hasFigure && !/^\s*(?:[.,;)]|and\b|(?:periods )?ended|respectively|$)/.test(text.slice(time.end, time.end + 16))
    );
  }
}

/** In "3 of 5 criteria are met", what is said of the part after the whole: "are met". */
export function predicateOf(text: string, phrase: Phrase, part?: Quantity, whole?: Quantity): Span | undefined {
  if (!part || !whole || whole.start - part.end > 20 || !OF_A_WHOLE.test(text.slice(part.end, whole.start)))
    return undefined;
  const end = phrase.quantities.find(({ start, date }) => start > whole.start && !date)?.start ?? phrase.end;
  const at = text.slice(whole.end, Math.min(end, whole.end + 40)).search(PREDICATE);
  return at < 0 ? undefined : { start: whole.end + at, end };
}

/** The words of a phrase that belong to one of its quantities: from the link before it to the link after it. */
export function reachOf({ text }: Passage, phrase: Phrase, quantity: Quantity): Span {
  const around = inside(phrase.quantities, { start: quantity.start - MAX_REACH, end: quantity.end + MAX_REACH });
  const peers = quantity.date ? around : around.filter(({ date }) => !date);
  const divide = (left: Quantity, right: Quantity): number | undefined => {
    if (areListedAlike(text, left, right) || (left.paired && right.paired)) return undefined;
    const between = text.slice(left.end, right.start);
    const link = matchesOf(LINKING_WORD, between);
    // The last run of linking words opens the next figure's part, unless words of its own stand before that run.
    const opener = link.find(({ 0: word }) => !/^(?:in|of|for|per|an?|the)$/i.test(word)) ?? link.at(-1);
    return left.end + (opener?.index ?? between.length);
  };
  const index = peers.indexOf(quantity);
  let [start, end]: (number | undefined)[] = [];
  for (let at = index; start === undefined && at > 0; at--)
    start = divide(peers[at - 1] as Quantity, peers[at] as Quantity);
  for (let at = index; end === undefined && at < peers.length - 1; at++)
    end = divide(peers[at] as Quantity, peers[at + 1] as Quantity);
  return {
    start: start ?? Math.max(phrase.start, quantity.start - MAX_REACH),
    end: end ?? Math.min(phrase.end, quantity.end + MAX_REACH),
  };
}
