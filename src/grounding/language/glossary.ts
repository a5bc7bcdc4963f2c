import type { Vocabulary } from '../../model/vocabulary';
import { remembered } from '../remembered';
import { readWords, spaced, stem, type Word, wordOf } from './terms';

/** A contract's vocabulary, ready for look-up. */
export interface Glossary {
  /** The words of a text, with a term added for every alias found in it. */
  readonly read: (text: string) => Word[];
  /** The terms of a name. The same names come back in row after row, and in answer after answer. */
  readonly termsOfName: (name: string) => readonly string[];
  /** The terms that stand for the aliases of a field. */
  readonly aliasesOf: (field: string) => readonly string[];
}

interface Phrase {
  readonly stems: readonly string[];
  readonly terms: readonly string[];
}

const WORD = /[\p{L}\d]+/gu;
const stemsOf = (text: string): string[] => (text.match(WORD) ?? []).map(stem);
const NONE: readonly string[] = [];

/** A field's name without its case and separators. */
export function fieldKey(field: string): string {
  return stemsOf(spaced(field)).join(' ');
}

/** Whether a term stands for a metric's alias. */
export function isAlias(term: string): boolean {
  return term.startsWith('@');
}

/** The glossary of a vocabulary. */
export function createGlossary({ metrics = {}, entities = {} }: Partial<Vocabulary> = {}): Glossary {
  const fields = new Map<string, string[]>();
  const phrases = new Map<string, Phrase[]>();
  const learn = (text: string, terms: readonly string[]): void => {
    const stems = stemsOf(text);
    const rivals = [...(phrases.get(stems[0] ?? '') ?? []), { stems, terms }];
    phrases.set(
      stems[0] ?? '',
      rivals.sort((a, b) => b.stems.length - a.stems.length),
    );
  };
  const aliasTerm = (alias: string): string => `@${stemsOf(alias).join(' ')}`;
  for (const [field, aliases] of Object.entries(metrics)) {
    fields.set(fieldKey(field), aliases.map(aliasTerm));
    for (const alias of aliases) learn(alias, [aliasTerm(alias)]);
  }
  for (const [name, aliases] of Object.entries(entities)) {
    const terms = readWords(name).map(({ term }) => term);
    for (const alias of aliases) learn(alias, terms);
  }

  function read(text: string): Word[] {
    const words = readWords(text);
    const tokens = words.filter((word, index) => word.start !== words[index - 1]?.start);
    const stems = tokens.map((word) => stem(word.text));
    let free = 0;
    tokens.forEach((first, at) => {
      const found =
        at >= free && phrases.get(stems[at] ?? '')?.find((it) => it.stems.every((s, i) => s === stems[at + i]));
      if (!found) return;
      free = at + found.stems.length;
      const end = tokens[free - 1]?.end ?? first.end;
      for (const term of found.terms) words.push(wordOf(term, text.slice(first.start, end), first.start, end));
    });
    return words.sort((a, b) => a.start - b.start);
  }

  const wordsOf = phrases.size ? read : readWords;
  return {
    read: wordsOf,
    termsOfName: remembered((name) =>
      wordsOf(name)
        .map(({ term }) => term)
        .filter(Boolean),
    ),
    aliasesOf: (field) => (fields.size && fields.get(fieldKey(field))) || NONE,
  };
}
