import { CHANGE } from '../evidence/label';
import { CLOSENESS, type Layer } from '../figures/figures';
import { hasCapital, hintOf, isMeasure, relativesOf, resembles, type Word } from '../language/terms';
import type { Setting } from './setting';

/** Where a word can stand to a figure, with how much of a say that gives it. */
const RANKS = {
  counted: 12,
  before: 11,
  after: 11,
  /** The header of its column, or the title of its row. */
  header: 11,
  /** Earlier in its sentence, with no other figure between. */
  'lead-up': 10.6,
  phrase: 10,
  /** Earlier in its sentence, after another figure. */
  clause: 9,
  /** Before the first figure of its sentence. */
  opening: 9,
  /** After an earlier figure of its sentence, and so about that one. */
  claimed: 8.7,
  trailing: 8.5,
  'last sentence': 8,
  'earlier sentence': 7,
  heading: 6,
  'other figure': 5,
  /** Said of what an earlier figure is compared with. */
  compared: 4.8,
  passing: 4.5,
  'earlier line': 4,
  context: 3,
  question: 2,
} as const;

/** Where a word stands to a figure. */
export type Zone = keyof typeof RANKS;

/** The ranks from which a word is the figure's own, and is of its sentence. */
export const [OWN, IN_SENTENCE] = [10.3, 8.2];

/** The nearest place where a term is said. */
export interface Mention {
  readonly zone: Zone;
  /** Higher is nearer. */
  readonly rank: number;
  readonly word: Word;
}

/** The words of an answer that are not a term, and may stand for it. */
export interface Likenesses {
  /** Those that it is short for, or differs from in its ending. */
  readonly spellings: readonly string[];
  /** Those of a like meaning. */
  readonly relatives: readonly string[];
}

/** What is said around one figure. */
export interface Hearing {
  /** The answer. */
  readonly text: string;
  readonly said: ReadonlyMap<string, Mention>;
  /** Those of the figure's own words that have a term. */
  readonly own: readonly Mention[];
  /** Where a term is said, in any spelling. */
  readonly mentionOf: (term: string) => Mention | undefined;
  /** Where a word of a like meaning is said. */
  readonly relativeOf: (term: string) => Mention | undefined;
}

/** Finds the likenesses of terms among some words, each term once. */
export function likenessesIn(words: readonly Word[]): (term: string) => Likenesses {
  const spoken = new Set(words.map(({ term }) => term));
  const hinted = new Set(words.map(({ text }) => hintOf(text)));
  const tokens = words.filter((word, at) => word.start !== words[at - 1]?.start);
  const initials = tokens.map(({ text }) => text.charAt(0).toLowerCase().charAt(0)).join('');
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
      likenesses = { spellings, relatives: relativesOf(term).filter((it) => spoken.has(it) || hinted.has(it)) };
      known.set(term, likenesses);
    }
    return likenesses;
  };
}

function zoneOf({ closeness, aside }: Layer, word: Word, { figure, opening, clearFrom, claims }: Setting): Zone {
  if (closeness <= CLOSENESS.context) return closeness === CLOSENESS.context ? 'context' : 'question';
  if (closeness <= CLOSENESS.nearby) return word.start > figure.start ? 'other figure' : 'earlier line';
  if (closeness <= CLOSENESS.heading) return 'heading';
  if (word.oblique && !(figure.baseline && closeness >= CLOSENESS.own)) return 'passing';
  const claim = closeness < CLOSENESS.own && word.start < figure.reach.start ? claims.get(word.start) : undefined;
  if (claim === 'compared' || (claim && closeness > CLOSENESS.paragraph)) return claim;
  if (closeness <= CLOSENESS.paragraph)
    return aside ? 'earlier line' : closeness === CLOSENESS.paragraph ? 'last sentence' : 'earlier sentence';
  if (aside) return closeness !== CLOSENESS.phrase && word.start > figure.start ? 'trailing' : 'other figure';
  if (closeness === CLOSENESS.attached) return 'counted';
  if (closeness < CLOSENESS.own && word.start >= clearFrom && word.start < figure.start) return 'lead-up';
  if (closeness < CLOSENESS.own)
    return closeness === CLOSENESS.phrase ? 'phrase' : word.start < opening ? 'opening' : 'clause';
  if (word.start < figure.reach.start || word.start >= figure.reach.end) return 'header';
  return word.start < figure.start ? 'before' : 'after';
}

/** Hears the words around a figure. */
export function hear(setting: Setting, text: string, likenessesOf: (term: string) => Likenesses): Hearing {
  const { figure, numerals } = setting;
  const said = new Map<string, Mention>();
  for (const layer of figure.layers) {
    const origin = layer.closeness <= CLOSENESS.context ? (layer.words.at(-1)?.end ?? 0) : figure.start;
    for (const word of layer.words) {
      const hint = layer.closeness > CLOSENESS.paragraph ? hintOf(word.text) : '';
      const known = word.term ? said.get(word.term) : undefined;
      if (
        !hint &&
        (!word.term ||
          (known && known.rank > Math.max(layer.closeness, layer.closeness > CLOSENESS.paragraph ? OWN + 0.1 : 0)))
      )
        continue;
      const zone = zoneOf(layer, word, setting);
      const mention = { zone, word, rank: RANKS[zone] - Math.min(Math.abs(origin - word.start), 2000) / 10_000 };
      if (word.term && (known?.rank ?? 0) < mention.rank) said.set(word.term, mention);
      if (hint && (said.get(hint)?.rank ?? 0) < mention.rank) said.set(hint, mention);
    }
  }
  for (const word of numerals) {
    const zone = word.start < figure.reach.start - 25 ? 'clause' : word.start < figure.start ? 'before' : 'after';
    if ((said.get(word.term)?.rank ?? 0) < RANKS[zone]) said.set(word.term, { zone, rank: RANKS[zone] - 0.01, word });
  }
  if (figure.change) {
    const word = { term: CHANGE, text: '', start: figure.start, end: figure.start };
    said.set(CHANGE, { zone: 'before', rank: RANKS.before, word });
  }
  const own: Mention[] = [];
  said.forEach((mention, term) => {
    if (mention.rank > OWN && mention.word.term === term) own.push(mention);
  });
  function nearest(terms: readonly string[], first?: Mention): Mention | undefined {
    let best = first;
    for (const term of terms) {
      const mention = said.get(term);
      if (mention && (!best || mention.rank > best.rank)) best = mention;
    }
    return best;
  }
  return {
    text,
    said,
    own,
    mentionOf: (term) => nearest(likenessesOf(term).spellings, said.get(term)),
    relativeOf: (term) => nearest(likenessesOf(term).relatives),
  };
}

/** A hearing that is deaf to the words of some names: the last word of "Globex Net" is no metric. */
export function withoutNames(hearing: Hearing, names: readonly string[]): Hearing {
  const isName = ({ word }: Mention): boolean =>
    hasCapital(word.text) &&
    names.some((name) => {
      const at = name.indexOf(word.text);
      return at >= 0 && text.startsWith(name, word.start - at);
    });
  const { mentionOf, text } = hearing;
  return {
    ...hearing,
    mentionOf(term) {
      const mention = mentionOf(term);
      return mention && isName(mention) ? undefined : mention;
    },
  };
}

/** A rank in a word. */
export function reachOfRank(rank: number): 'own' | 'sentence' | 'paragraph' | 'far' {
  return rank > OWN ? 'own' : rank > IN_SENTENCE ? 'sentence' : rank > 5.5 ? 'paragraph' : 'far';
}
