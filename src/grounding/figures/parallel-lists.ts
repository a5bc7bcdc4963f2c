import { inside, type Span } from '../language/outline';
import type { Passage } from '../language/passage';
import type { Quantity } from '../language/quantities';
import { hasCapital, isMeasure, isTitleCase, properNames, type Word } from '../language/terms';
import type { TimeMention } from '../language/time-mentions';
import { matchesOf } from '../lists';
import { stepOf } from './period-roles';
import { areListed, areListedAlike, phrasesOf } from './phrases';

/** The item of another list that stands in the same place as a figure does in its own. */
export interface Counterpart {
  readonly words?: readonly Word[];
  /** Its period, with what completes all of the list: "three and nine months ended June 30". */
  readonly mentions?: TimeMention[];
  /** The first figure of its list, whose wording ("up from") goes for all. */
  readonly first?: Quantity;
}

const MAX_REACH = 300;
const LIST_LINK = /^\**(?:,|,? and| ?\/) ?(?:the |our |its |their |in |for )?\**$/;
const ENDS_LIST = /^\**(?:[.,;)]|$| (?:then|each|a year|last|the \w+ before|in the))/;
const STEP_NAMES = /\b([a-z]+) ?(?:→|->) ?([a-z]+)\b/i;
const REFERENT = /\bthe (?:(former)|latter)\b(?! (?:half|part))/gi;

function runsOf<Item>(items: readonly Item[], joined: (a: Item, b: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  items.forEach((item, index) => {
    const before = index ? items[index - 1] : undefined;
    if (before !== undefined && joined(before, item)) runs.at(-1)?.push(item);
    else runs.push([item]);
  });
  return runs;
}

const spanOf = (item: readonly Span[]): Span => ({ start: item[0]?.start ?? 0, end: item.at(-1)?.end ?? 0 });

const isName = (item: readonly Word[]): boolean => item.some(({ text }) => hasCapital(text));

/** Lists such as "Americas, EMEA and APJ", each item a run of meaningful words. */
function wordLists({ text, words }: Passage, span: Span): Word[][][] {
  const meaningful = inside(words, span).filter(({ term }) => term);
  const capital = (word: Word): boolean => hasCapital(word.text);
  const items = runsOf(meaningful, (a, b) => {
    const link = text.slice(a.end, Math.min(b.start, a.end + 6));
    if (capital(a) && capital(b)) return /^(?:[ -]?| & | of )$/.test(link);
    // A capital that opens the sentence may be that of "Gross margin".
    return /^[ -]?$/.test(link) && (capital(a) === capital(b) || a.start === span.start);
  });
  const joined = (a: Word[], b: Word[]): boolean => LIST_LINK.test(text.slice(spanOf(a).end, spanOf(b).start));
  const followsAnd = (item: Word[], at: number, list: Word[][]): boolean =>
    at > 0 && /and|\//.test(text.slice(list[at - 1]?.at(-1)?.end, item[0]?.start));
  // What follows a list after a comma is no part of it.
  return runsOf(items, joined).map((list) => list.slice(0, list.findLastIndex(followsAnd) + 1));
}

/** The list that a run of figures goes with: one that "respectively" follows, or else the nearest before it. */
function listFor(text: string, run: readonly Quantity[], lists: readonly Word[][][]): Word[][] | undefined {
  const spanOfList = (list: readonly Word[][]): Span => spanOf(list.flat());
  const { start, end } = spanOf(run);
  const fitting = lists.filter((list) => list.length === run.length && (isName(list[0] ?? []) || !list.some(isName)));
  const next = fitting.find((list) => spanOfList(list).start >= end);
  const after = next && spanOfList(next);
  const closes =
    after &&
    !/\d|respectively/.test(text.slice(end, after.start)) &&
    /^[\w ]{0,20},? respectively/.test(text.slice(after.end, after.end + 36));
  return closes ? next : (fitting.findLast((list) => spanOfList(list).end <= start) ?? next);
}

/** The last few names before a place: a list of as many, or else all the names there are, if their number fits. */
function namesBefore(
  passage: Passage,
  sentence: Span,
  at: number,
  count: number,
  loosely = true,
): Word[][] | undefined {
  const span = { start: Math.max(0, at - MAX_REACH), end: at };
  const listed = wordLists(passage, span).findLast((list) => list.length === count && list.every(isName));
  if (listed || !loosely) return listed;
  const names = properNames(inside(passage.words, span)).filter(
    (name, index, all) =>
      name.some(({ text, term }) => isTitleCase(text) && !isMeasure(term)) &&
      all.findIndex(([first]) => first?.term === name[0]?.term) === index,
  );
  const areTogether = new Set(names.map((name) => spanOf(name).start < sentence.start)).size === 1;
  return names.length === count && areTogether ? names : undefined;
}

/** Whether a run is a list even without "respectively". "Between $1M and $2M" and "$1M, and $2M in Q3" are none. */
function isPlainList(text: string, run: readonly Quantity[]): boolean {
  const { start, end } = spanOf(run);
  const link = text.slice(run.at(-2)?.end, run.at(-1)?.start);
  if (run[0]?.date || run[0]?.paired || /between \W*$/i.test(text.slice(Math.max(0, start - 12), start))) return false;
  return run.length > 2 ? link.includes('and') : link === ' and ' && ENDS_LIST.test(text.slice(end, end + 16));
}

/** The words of as many earlier figures, which a list goes through again: "$9M in A and $8M in B, up from $6M and $7M". */
function figuresBefore(passage: Passage, sentence: Span, run: readonly Quantity[]): Word[][] | undefined {
  const lead = { start: Math.max(sentence.start, spanOf(run).start - MAX_REACH), end: spanOf(run).start };
  const alike = inside(passage.quantities, lead).filter(({ unit }) => unit?.dimension === run[0]?.unit?.dimension);
  if (alike.length !== run.length) return undefined;
  const phrases = phrasesOf(passage, lead);
  const own = alike.map((it) => phrases.find(({ quantities }) => quantities.includes(it)) ?? lead);
  if (new Set(own).size < run.length) return undefined;
  const words = own.map((phrase) => inside(passage.words, phrase).filter(({ term }) => term));
  return words.every(isName) ? words.map((all) => properNames(all).at(-1) ?? all) : words;
}

/** The words for a step of "a → b", under a heading such as "Forecast → actual". */
export function wordsOfStep(passage: Passage, quantity: Quantity, heading: Span): Word[] | undefined {
  const said = passage.text.slice(heading.start, Math.min(heading.end, heading.start + MAX_REACH));
  const named = said.includes('→') || said.includes('->') ? STEP_NAMES.exec(said) : null;
  const { at, count } = named ? stepOf(passage, quantity) : { at: 0, count: 0 };
  const name = count === 2 && named?.[at + 1];
  if (!named || !name) return undefined;
  const start = heading.start + named.index + (at ? named[0].length - name.length : 0);
  return inside(passage.words, { start, end: start + name.length });
}

/** Gives the figures after "the former" or "the latter" the name that it stands for. */
function addReferents(passage: Passage, sentence: Span, pairs: Map<Quantity, Counterpart>): void {
  const found = matchesOf(REFERENT, passage.text.slice(sentence.start, sentence.end)).slice(0, 4);
  const pair = found[0] && namesBefore(passage, sentence, sentence.start + found[0].index, 2);
  if (!pair) return;
  for (const [order, { index, 1: former }] of found.entries()) {
    const start = sentence.start + index;
    const clause = passage.text.slice(
      start,
      sentence.start + (found[order + 1]?.index ?? sentence.end - sentence.start),
    );
    const length = clause.search(/;|\b(?:while|whereas|but|versus|against|than)\b|$/);
    // "…and $2M for the latter" names the figure before it.
    const isTail = /\b(?:for|at|in|on) $/.test(passage.text.slice(Math.max(0, start - 5), start));
    const before = isTail
      ? inside(passage.quantities, { start: Math.max(sentence.start, start - 30), end: start })
      : [];
    for (const quantity of before.length
      ? before.slice(-1)
      : inside(passage.quantities, { start, end: start + length }))
      if (!pairs.has(quantity)) pairs.set(quantity, { words: pair[former ? 0 : 1] });
  }
}

/** Pairs the lists of "A and B made $1M and $2M, respectively". Periods and plain lists pair up even without that word. */
export function counterpartsIn(passage: Passage, sentence: Span): Map<Quantity, Counterpart> {
  const { text } = passage;
  const pairs = new Map<Quantity, Counterpart>();
  const said = text.slice(sentence.start, sentence.end);
  const quantities = inside(passage.quantities, sentence);
  const respectively = quantities.length > 1 && /respectively/i.test(said);
  // In "38 and 74 minutes" the last figure has the unit for both.
  const listed = (a: Quantity, b: Quantity): boolean =>
    respectively && !a.unit && !b.date ? areListed(text, a, b) : areListedAlike(text, a, b);
  const runs = runsOf(quantities, listed).filter(({ length }) => length > 1);
  const times = runs.length ? runsOf(inside(passage.mentions, sentence), (a, b) => areListed(text, a, b)) : [];
  for (const run of runs) {
    const distance = (list: readonly Span[]): number => Math.abs(spanOf(list).start - spanOf(run).start);
    const [mentions] = times
      .filter((list) => list.length === run.length && !run[0]?.date)
      .sort((a, b) => distance(a) - distance(b));
    const end = mentions?.at(-1)?.end;
    const ending =
      end && mentions[0]?.period.window ? inside(passage.mentions, { start: end, end: end + 17 }).slice(0, 1) : [];
    const isList = respectively || isPlainList(text, run);
    const names =
      mentions || !isList
        ? undefined
        : (listFor(text, run, wordLists(passage, sentence)) ??
          figuresBefore(passage, sentence, run) ??
          namesBefore(passage, sentence, spanOf(run).start, run.length, respectively));
    for (const [index, quantity] of run.entries())
      pairs.set(quantity, {
        mentions: mentions?.slice(index, index + 1).concat(ending),
        words: names?.[index],
        first: isList && index ? run[0] : undefined,
      });
  }
  if (said.includes('former') || said.includes('latter')) addReferents(passage, sentence, pairs);
  return pairs;
}
