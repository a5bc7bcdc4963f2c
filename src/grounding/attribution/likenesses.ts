import { isMeasure, relativesOf, resembles, type Word } from '../language/terms';
import { remembered } from '../remembered';

/** The words of an answer that are not a term, and may stand for it. */
export interface Likenesses {
  /** The term itself is among them. */
  readonly spoken: boolean;
  /** Those that it is short for, or differs from in its ending. */
  readonly spellings: readonly string[];
  /** Those of a like meaning. */
  readonly relatives: readonly string[];
}

const NONE: readonly string[] = [];
const SHORTEST_PART = 4;

/** What a compound such as `pageviews` may end in. */
const endingsOf = remembered((term): string[] =>
  Array.from({ length: Math.max(0, term.length - 2 * SHORTEST_PART + 1) }, (_, at) => term.slice(at + SHORTEST_PART)),
);

function searchAmong(words: readonly Word[]): (term: string) => Likenesses {
  const [spoken, hinted] = [new Set<string>(), new Set<string>()];
  const byInitial = new Map<number, string[]>();
  const tokens: Word[] = [];
  let initials = '';
  for (const word of words) {
    const { term, hint, text, start } = word;
    if (term && !spoken.has(term)) {
      spoken.add(term);
      byInitial.get(term.charCodeAt(0))?.push(term) ?? byInitial.set(term.charCodeAt(0), [term]);
    }
    if (hint) hinted.add(hint);
    if (start === tokens.at(-1)?.start) continue;
    tokens.push(word);
    initials += text.charAt(0);
  }
  initials = initials.toLowerCase();
  return (term) => {
    const spellings = (byInitial.get(term.charCodeAt(0)) ?? NONE).filter(
      (word) => word !== term && resembles(term, word),
    );
    // "Return on ad spend" spells out `roas`.
    const at =
      term.length > 2 && term.length < 7 && !spoken.has(term) && !isMeasure(term) ? initials.indexOf(term) : -1;
    if (at >= 0 && tokens[at]?.term) spellings.push(tokens[at].term);
    // `W42` and `year2` are told by their numbers.
    const number = /^[a-z]{1,5}0?(\d{1,3})$/.exec(term)?.[1];
    if (number) spellings.push(number);
    return {
      spoken: spoken.has(term),
      spellings,
      relatives: relativesOf(term)
        .filter((it) => spoken.has(it) || hinted.has(it))
        .concat(endingsOf(term).filter((it) => spoken.has(it))),
    };
  };
}

/** Finds the likenesses of terms in an answer and its question, each term once. A plain answer needs none. */
export function likenessesIn(answer: readonly Word[], question: readonly Word[]): (term: string) => Likenesses {
  const known = new Map<string, Likenesses>();
  let search: ReturnType<typeof searchAmong> | undefined;
  return (term) => {
    let likenesses = known.get(term);
    if (!likenesses) {
      search ??= searchAmong(answer.concat(question));
      likenesses = search(term);
      known.set(term, likenesses);
    }
    return likenesses;
  };
}
