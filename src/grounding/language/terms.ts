import { gather } from '../lists';
import { remembered } from '../remembered';
import { ABBREVIATIONS, EMPTY_WORDS, ENTITY_WORDS, MEASURE_WORDS, MONEY_WORDS, RATE_WORDS, SYNONYMS } from './lexicon';
import { valueOfWords, wordFor } from './number-words';
import { RELATED } from './related-words';

/** A word of a text, reduced to the concept it stands for. */
export interface Word {
  /** Empty for a word that says nothing about which value is meant. */
  readonly term: string;
  readonly text: string;
  /** What it hints at besides its term. */
  readonly hint: string;
  readonly start: number;
  readonly end: number;
  /** It is named in passing, as in "ahead of Globex" or "30% of total revenue". */
  readonly oblique: boolean;
}

// Patterns with \p{…} stand outside functions: the bundler turns them into constructor calls, which would run every time.
const CAPITAL = /^\p{Lu}/u;
const TITLE_CASE = /^\p{Lu}\p{Ll}/u;
const TOKEN = /[a-z]{1,2}&[a-z]\b|[\p{L}\d]+/giu;

const split = (list: string): string[] => list.trim().split(/\s+/);

/** A word without accents, capitals and common endings. */
export function stem(word: string): string {
  const lower = word.toLowerCase();
  const plain = /[^ -~]/.test(lower) ? lower.normalize('NFKD').replace(/\p{M}/gu, '') : lower;
  if (plain.length <= 3 || !/(?:[sdeg]|(.)\1)$/.test(plain)) return plain;
  const singular = plain.replace(/ie[sd]$/, 'y').replace(/([^su])s$/, '$1');
  return singular.replace(/(?<=.{3})(?:ing|ed|e)$/, '').replace(/(?<=..)([b-df-hj-np-tv-z])\1$/, '$1');
}

interface Lexicon {
  readonly empty: ReadonlySet<string>;
  readonly concepts: ReadonlyMap<string, string>;
  readonly expansions: ReadonlyMap<string, readonly string[]>;
  readonly classes: ReadonlyMap<string, TermClass>;
  readonly relatives: ReadonlyMap<string, readonly string[]>;
  readonly hints: ReadonlySet<string>;
}

/** What general business language knows of a term. */
export type TermClass = 'money' | 'rate' | 'measure' | 'entity';

function buildLexicon(): Lexicon {
  const concepts = new Map<string, string>();
  for (const words of SYNONYMS.split('\n').map(split)) {
    const concept = stem(words[0] ?? '');
    for (const word of words) concepts.set(word.includes('_') ? word : stem(word), concept);
  }
  const conceptOf = (word: string): string => concepts.get(stem(word)) ?? stem(word);
  const lines = ABBREVIATIONS.split('\n').map(split);
  const expansions = new Map(lines.map(([short = '', ...words]) => [short, words.map(conceptOf)]));
  const lists = { entity: ENTITY_WORDS, measure: MEASURE_WORDS, rate: RATE_WORDS, money: MONEY_WORDS };
  const classes = new Map<string, TermClass>();
  for (const [name, list] of Object.entries(lists)) {
    for (const word of split(list)) classes.set(conceptOf(word), name as TermClass);
  }
  const relatives = new Map<string, string[]>();
  for (const line of RELATED.split('\n')) {
    const [heads = [], others = []] = line.split(':').map((words) => split(words).map(conceptOf));
    for (const head of heads)
      relatives.set(
        head,
        [...new Set([...(relatives.get(head) ?? []), ...heads, ...others])].filter((term) => term !== head),
      );
  }
  return {
    empty: new Set(split(EMPTY_WORDS)),
    concepts,
    expansions,
    classes,
    relatives,
    hints: new Set([...relatives.values()].flat()),
  };
}

let built: Lexicon | undefined;
function lexicon(): Lexicon {
  built ??= buildLexicon();
  return built;
}

function termsOfToken(token: string): readonly string[] {
  const { empty, concepts, expansions } = lexicon();
  const lower = token.toLowerCase();
  if (token === 'Fall') return ['autumn'];
  // A lone capital tells "Unit A" from "Unit B"; two capitals may be a code such as "IT" or "US".
  if (empty.has(lower)) return [/^[A-Z]{1,2}$/.test(token) ? token : ''];
  const root = stem(token);
  if (wordFor(valueOfWords(lower)) === lower) return [String(valueOfWords(lower))];
  return expansions.get(lower) ?? [concepts.get(root) ?? root];
}

const OPENERS = new Set(SYNONYMS.match(/[a-z]+(?=_)/g));
const tokenOf = remembered((token) => ({
  terms: termsOfToken(token),
  hint: hintOf(token),
  opensPhrase: OPENERS.has(token.toLowerCase()),
}));

/** A word. All are made here, so that they have one shape. */
export function wordOf(term: string, text: string, start: number, end: number, hint = '', oblique = false): Word {
  return { term, text, hint, start, end, oblique };
}

/** The words of a text. An abbreviation gives one word for each that it stands for. */
export function readWords(text: string): Word[] {
  const words: Word[] = [];
  let opens = false;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 0: token, index: start } = match;
    const end = TOKEN.lastIndex;
    const last: Word | undefined = opens ? words.at(-1) : undefined;
    const phrase = last?.end === start - 1 && lexicon().concepts.get(`${last.text}_${token}`.toLowerCase());
    const { terms, hint, opensPhrase } = tokenOf(token);
    opens = opensPhrase;
    if (phrase) words.push(wordOf(phrase, token, start, end, hint));
    for (const term of terms) words.push(wordOf(term, token, start, end, hint));
  }
  return words;
}

/** The terms of some labels or names, in order. */
export function termsIn(items: readonly { readonly terms: readonly string[] }[]): string[] {
  return gather(items, ({ terms }) => terms);
}

/** The term of a single word. */
export function termOf(word: string): string {
  return tokenOf(word).terms[0] ?? '';
}

/** Whether a term names money, a rate, another measure or a part of a business. */
export function classOf(term: string): TermClass | undefined {
  return lexicon().classes.get(term);
}

/** The terms that people may say for a field's term, though they are no synonyms of it. */
export function relativesOf(term: string): readonly string[] {
  return lexicon().relatives.get(term) ?? [];
}

const PLACES = split('first second third fourth fifth sixth');

/** What a word hints at besides its term: the number of "third", or the stem of a word that has none, such as "grew". */
export function hintOf(text: string): string {
  const { empty, concepts, hints } = lexicon();
  const lower = text.toLowerCase();
  const term = concepts.get(stem(lower)) ?? stem(lower);
  const place = PLACES.indexOf(lower) + 1;
  return place ? String(place) : empty.has(lower) && hints.has(term) ? term : '';
}

/** Whether general business language knows a term as something that is measured. */
export function isMeasure(term: string): boolean {
  return (classOf(term) ?? 'entity') !== 'entity';
}

/** Whether a field's term may be a word cut short ("disc"), without its vowels ("mtg") or with another ending. */
export function resembles(term: string, word: string): boolean {
  if (term[0] !== word[0] || term.length < 3 || !/^[a-z]+$/.test(term)) return false;
  if (word.startsWith(term)) return word.length > term.length + 1;
  if (term.length > 4 && word.startsWith(term.slice(0, 5))) return !(classOf(term) && classOf(word));
  let from = 0;
  return !/.[aeiou]./.test(term) && [...term].every((letter) => (from = word.indexOf(letter, from) + 1));
}

/** A field name such as `ytdRevenueUsd` or `ytd_revenue_usd` as words. */
export function spaced(key: string): string {
  return key
    .replace(
      /(?<=[a-z]{2})(?=[A-Z]|\d\d)|(?<=[a-z](?:In|Of|To|By|On|At))(?=[A-Z])|(?<=[A-Z]{2}|\d[a-z])(?=[A-Z][a-z]{2})|_+/g,
      ' ',
    )
    .replace(/\b([YMQ]o) /g, '$1');
}

/** Whether a text starts with a capital. */
export function hasCapital(text: string): boolean {
  const first = text.charCodeAt(0);
  return first < 128 ? first >= 65 && first <= 90 : CAPITAL.test(text);
}

/** Whether a text starts as "Acme" does, and "ARR" does not. */
export function isTitleCase(text: string): boolean {
  const second = text.charCodeAt(1);
  return hasCapital(text) && (second < 128 ? second >= 97 && second <= 122 : TITLE_CASE.test(text));
}

/** The runs of capitalised words, such as "Acme Logistics". */
export function properNames(words: readonly Word[]): Word[][] {
  const names: Word[][] = [];
  for (const word of words) {
    if (!word.term || !hasCapital(word.text)) continue;
    const last = names.at(-1);
    if (last && word.start - (last.at(-1)?.end ?? 0) <= 1) last.push(word);
    else names.push([word]);
  }
  return names;
}
