import { inside, type Span } from '../language/outline';
import type { Passage } from '../language/passage';
import type { Quantity } from '../language/quantities';
import { hasCapital, isMeasure, isTitleCase, properNames, type Word } from '../language/terms';
import type { TimeMention } from '../language/time-mentions';
import { matchesOf } from '../lists';
import { areListed, areListedAlike } from './phrases';

/** The item of another list that stands in the same place as a figure does in its own. */
export interface Counterpart {
  readonly words?: readonly Word[];
  readonly mention?: TimeMention;
}

const MAX_REACH = 300;
const LIST_LINK = /^\**(?:,|,? and| ?\/) ?(?:the |our |its |their |in |for )?\**$/;
const REFERENT = /\bthe (?:(former)|latter)\b(?! (?:half|part))/gi;

function runsOf<Item>(items: readonly Item[], joined: (a: Item, b: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  items.forEach((item, index) => {
    const before = items[index - 1];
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
function namesBefore(passage: Passage, sentence: Span, at: number, count: number): Word[][] | undefined {
  const span = { start: Math.max(0, at - MAX_REACH), end: at };
  const listed = wordLists(passage, span).findLast((list) => list.length === count && list.every(isName));
  const names = properNames(inside(passage.words, span)).filter(
    (name, index, all) =>
      name.some(({ text, term }) => isTitleCase(text) && !isMeasure(term)) &&
      all.findIndex(([first]) => first?.term === name[0]?.term) === index,
  );
  const areTogether = new Set(names.map((name) => spanOf(name).start < sentence.start)).size === 1;
  return listed ?? (names.length === count && areTogether ? names : undefined);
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

/** Pairs the lists of "A and B made $1M and $2M, respectively". Periods pair up even without that word. */
export function counterpartsIn(passage: Passage, sentence: Span): Map<Quantity, Counterpart> {
  const { text } = passage;
  const pairs = new Map<Quantity, Counterpart>();
  const said = text.slice(sentence.start, sentence.end);
  const respectively = /respectively/i.test(said);
  // In "38 and 74 minutes" the last figure has the unit for both.
  const listed = (a: Quantity, b: Quantity): boolean =>
    respectively && !a.unit && !b.date ? areListed(text, a, b) : areListedAlike(text, a, b);
  const runs = runsOf(inside(passage.quantities, sentence), listed).filter(({ length }) => length > 1);
  const times = runs.length ? runsOf(inside(passage.mentions, sentence), (a, b) => areListed(text, a, b)) : [];
  const lists = runs.length && respectively ? wordLists(passage, sentence) : [];
  for (const run of runs) {
    const distance = (list: readonly Span[]): number => Math.abs(spanOf(list).start - spanOf(run).start);
    const [mentions] = times
      .filter((list) => list.length === run.length && !run[0]?.date)
      .sort((a, b) => distance(a) - distance(b));
    const names =
      mentions || !respectively
        ? undefined
        : (listFor(text, run, lists) ?? namesBefore(passage, sentence, spanOf(run).start, run.length));
    for (const [index, quantity] of run.entries())
      pairs.set(quantity, { mention: mentions?.[index], words: names?.[index] });
  }
  if (said.includes('former') || said.includes('latter')) addReferents(passage, sentence, pairs);
  return pairs;
}
