import { gather, matchesOf } from '../lists';
import { type Glossary, isAlias } from './glossary';
import { type NetResult, netResultsIn } from './net-results';
import { inside, type Span } from './outline';
import { type Quantity, readQuantities } from './quantities';
import { classOf, termOf, type Word, wordOf } from './terms';
import { readTimeMentions, type TimeMention, withoutMentions } from './time-mentions';
import { unitNamed } from './units';

/** A text with its words, periods and quantities, each sorted by position. */
export interface Passage {
  readonly text: string;
  readonly words: readonly Word[];
  /** The words that stand for a metric of the contract; each may span several. */
  readonly aliases: readonly Word[];
  readonly mentions: readonly TimeMention[];
  readonly quantities: readonly Quantity[];
  readonly netResults: readonly NetResult[];
}

const IN_PASSING =
  /\b(?:than|ahead of|behind|unlike|(?:part|subsidiary|unit|division|parent) of|owned by|belongs to|alongside|beat(?:s|ing)?|trail(?:s|ing))(?: (?:the|its|their))?(?: [A-ZÀ-Þ][A-Za-zÀ-ž&-]*){1,4}|\bthan(?: [A-Za-zÀ-ž-]+){1,4}(?= ?[(,.;])|\bthan (?:the|its|their) \w+|(?:(?<=%|percent) |\bpercentage )of(?: (?!(?:in|for|and|was|were|is|are|to|from|on|at)\b)[A-Za-zÀ-ž’'-]+){1,3}|(?<=\d[KMB]? |illion )of (?:the|its|their)(?: (?!(?:in|for|and|was|were|is|are|to|from|on|at)\b)[A-Za-zÀ-ž’'-]+){1,3}|\bto [A-ZÀ-Þ][A-Za-zÀ-ž ]{1,30}['’]s(?= [$€£]?\d)|\bacross(?: [A-Za-zÀ-ž]+){1,3}|\b(?:[Aa]bove|[Bb]elow|[Bb]ehind|[Uu]nder|(?:[Aa]head|[Ss]hort) of|(?<!\d )(?:[Bb]eat|[Mm]iss|[Ee]xceed)(?:e?s|ed|ing)?)(?: (?:the|its|their|his|her|our|your))? (?!on\b)[a-z]+\b(?! of|[ :(*]*[$€£\d])/g;

/** "Four calls and a visit" says that there was one visit, when the contract knows visits as a metric. */
function articlesAsOne(text: string, aliases: readonly Word[], quantities: readonly Quantity[]): Quantity[] {
  return gather(aliases, ({ start: noun }) => {
    const article = /(?:,|\b(?:and|plus|includ\w+)) (an?) $/.exec(text.slice(Math.max(0, noun - 16), noun))?.[1];
    const listed = inside(quantities, { start: noun - 80, end: noun }).length > 0;
    if (!article || !listed) return [];
    return [{ start: noun - article.length - 1, end: noun - 1, digits: 1, precision: 0.5, spelled: true }];
  });
}

/** Whether a word only leads up to a date, as in "the year ended" and "the end of 2023". */
function leadsToDate(text: string, { term, end }: Word): boolean {
  if (term === 'end') return /^ of (?:20|[A-Z])/.test(text.slice(end, end + 6));
  return (term === 'year' || term === 'quarter') && text.startsWith(' ended', end);
}

/** Reads a text for everything that later steps look up in it. The numbers at `names` are read as words. */
export function readPassage(text: string, glossary: Glossary, names: readonly Span[] = []): Passage {
  const mentions = readTimeMentions(text);
  const all = glossary.read(withoutMentions(text, mentions));
  const aliases = all.filter(({ term }) => isAlias(term));
  // A vocabulary may give the capitals of a unit to a metric, such as "FT" to full-time staff.
  const claimed = aliases.filter(({ text: name }) => /^[A-Z]{1,2}$/.test(name) && unitNamed(name));
  const read = readQuantities(withoutMentions(text, claimed), mentions);
  // A number inside a metric's own name, as in "30-day retention", is no figure.
  const named = new Set(gather([...aliases, ...names], (name) => inside(read, name)));
  const stated = read.filter((quantity) => !named.has(quantity));
  const quantities = [...stated, ...articlesAsOne(text, aliases, stated)].sort((a, b) => a.start - b.start);
  const numerals = new Set(gather(quantities, (quantity) => inside(all, quantity)));
  const passing = new Set(
    gather(matchesOf(IN_PASSING, text), ({ index, 0: found }) =>
      // "Behind Acme, which bid $5M" goes on about Acme, and "missed visits" may be a metric.
      text.startsWith(', wh', index + found.length) ||
      inside(aliases, { start: index, end: index + 80 })[0]?.start === index
        ? []
        : inside(all, { start: index, end: index + found.length }),
    ),
  );
  const netResults = netResultsIn(text);
  // Such a phrase names neither of its two sides, but what is left of them.
  const netted = new Map<Word, string>();
  for (const phrase of netResults)
    for (const word of inside(all, phrase)) if (classOf(word.term) === 'money') netted.set(word, termOf(phrase.name));
  const words: Word[] = [];
  for (const word of all) {
    if (numerals.has(word) && !isAlias(word.term)) continue;
    const { term, start, end, hint } = word;
    const net = netted.get(word);
    if (leadsToDate(text, word)) words.push(wordOf('', word.text, start, end, term === 'end' ? term : ''));
    else if (net) words.push(wordOf(net, word.text, start, end));
    else words.push(passing.has(word) ? wordOf(term, word.text, start, end, hint, true) : word);
  }
  return { text, words, aliases, mentions, quantities, netResults };
}
