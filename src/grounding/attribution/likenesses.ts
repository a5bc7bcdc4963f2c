import { isMeasure, relativesOf, resembles, type Word } from '../language/terms';

/** The words of an answer that are not a term, and may stand for it. */
export interface Likenesses {
  /** The term itself is among them. */
  readonly spoken: boolean;
  /** Those that it is short for, or differs from in its ending. */
  readonly spellings: readonly string[];
  /** Those of a like meaning. */
  readonly relatives: readonly string[];
}

function searchAmong(words: readonly Word[]): (term: string) => Likenesses {
  const spoken = new Set(words.map(({ term }) => term));
  const hinted = new Set(words.map(({ hint }) => hint));
  const tokens = words.filter((word, at) => word.start !== words[at - 1]?.start);
  const initials = tokens.map(({ text }) => text.toLowerCase().charAt(0)).join('');
  const known = new Map<string, Likenesses>();
  return (term) => {
    let likenesses = known.get(term);
    if (!likenesses) {
      const spellings: string[] = [];
      for (const word of spoken) if (word !== term && resembles(term, word)) spellings.push(word);
      // "Return on ad spend" spells out `roas`.
      const at = term.length > 2 && !spoken.has(term) && !isMeasure(term) ? initials.indexOf(term) : -1;
      if (at >= 0 && tokens[at]?.term) spellings.push(tokens[at].term);
      // `W42` and `year2` are told by their numbers.
      const number = /^[a-z]{1,5}0?(\d{1,3})$/.exec(term)?.[1];
      if (number) spellings.push(number);
      likenesses = {
        spoken: spoken.has(term),
        spellings,
        relatives: relativesOf(term).filter((it) => spoken.has(it) || hinted.has(it)),
      };
      known.set(term, likenesses);
    }
    return likenesses;
  };
}

/** Finds the likenesses of terms in an answer and its question, each term once. A plain answer needs none. */
export function likenessesIn(answer: readonly Word[], question: readonly Word[]): (term: string) => Likenesses {
  let search: ReturnType<typeof searchAmong> | undefined;
  return (term) => {
    search ??= searchAmong(answer.concat(question));
    return search(term);
  };
}
