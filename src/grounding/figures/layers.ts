import { inside, type Line, type Span, sentencesOf } from '../language/outline';
import type { Passage } from '../language/passage';
import type { Quantity } from '../language/quantities';
import type { Word } from '../language/terms';
import type { TimeMention } from '../language/time-mentions';
import { gather } from '../lists';
import type { Phrase } from './phrases';

/** How close words stand to a figure. A closer word has the greater say in what the figure is about. */
export const CLOSENESS = {
  /** The noun it counts, or its counterpart under "respectively". */
  attached: 12,
  own: 11,
  phrase: 10,
  /** Earlier in its sentence, or later with no other figure to claim it. */
  sentence: 9,
  paragraph: 8,
  heading: 6,
  nearby: 4,
  /** The end of what was said before the answer. */
  context: 3,
  question: 2,
} as const;

/** Words at one distance from a figure. */
export interface Layer {
  readonly closeness: number;
  readonly words: readonly Word[];
  /** The words come after the figure or belong to another: they can defend a reading, never accuse. */
  readonly aside: boolean;
}

/** What an answer follows: the question, and the last words of any text before it. */
export interface Prompt {
  readonly question: Passage;
  readonly context: readonly Word[];
}

const MAX_FAR_CHARACTERS = 400;
/** What a phrase or line loses in closeness for each one between it and the figure. */
export const STEP = 0.05;
const SENTENCE_STEP = 0.6;

const COMPARISON = /\b(?:against|versus|vs|compared|than)\b/;

/** The end of a long span, which is all that bears on what follows. */
export const tail = (span: Span): Span =>
  span.end - span.start > MAX_FAR_CHARACTERS ? { start: span.end - MAX_FAR_CHARACTERS, end: span.end } : span;

/** The words of a span as two layers: from `end` on they are an aside. */
export function splitAt(words: readonly Word[], span: Span, end: number | undefined, closeness: number): Layer[] {
  const own = { closeness, words: inside(words, end === undefined ? span : { start: span.start, end }), aside: false };
  return end === undefined
    ? [own]
    : [own, { closeness, words: inside(words, { start: end, end: span.end }), aside: true }];
}

/** The words that a bare number counts: "356 weekly active users". */
export function countedWords({ text, words }: Passage, quantity: Quantity, reach: Span): Word[] {
  const counted: Word[] = [];
  if (quantity.paired || (quantity.unit && quantity.unit.dimension !== 'time')) return counted;
  let end = quantity.end;
  for (const word of inside(words, { start: quantity.start, end: Math.min(reach.end, end + 60) })) {
    if (word.start > end && !/^[ *-]+$/.test(text.slice(end, word.start))) break;
    if (!word.term && !(word.text === 'of' && text.startsWith('a pair', quantity.start))) break;
    if (word.term) counted.push(word);
    end = Math.max(end, word.end);
  }
  return counted;
}

/** The words and periods beyond a sentence, nearest first. */
export interface Surroundings {
  readonly layers: readonly Layer[];
  readonly mentions: TimeMention[][];
}

/** What stands beyond a sentence: the sentences before it, its headings, earlier lines and the question. */
export function surroundingsOf(passage: Passage, line: Line, before: readonly Span[], prompt?: Prompt): Surroundings {
  const lastSentence = (heading: Line): Span =>
    heading.bullet ? heading : (sentencesOf(passage.text, tail(heading)).at(-1) ?? heading);
  const headings = line.headings.map(lastSentence);
  const layersOf = (spans: readonly Span[], closeness: number, aside: boolean): Layer[] =>
    spans.map((span, index) => ({
      closeness: closeness - index * STEP,
      words: inside(passage.words, tail(span)),
      aside,
    }));
  const paragraphs = line.earlier.filter(({ bullet, cells }) => !bullet && !cells).slice(0, 1);
  const asked = prompt
    ? [
        { closeness: CLOSENESS.context, words: prompt.context, aside: false },
        { closeness: CLOSENESS.question, words: prompt.question.words, aside: false },
      ]
    : [];
  return {
    layers: [
      ...gather(before.map(tail), (span, index) => {
        const at = passage.text.slice(span.start, span.end).search(COMPARISON);
        return splitAt(
          passage.words,
          span,
          at < 0 ? undefined : span.start + at,
          CLOSENESS.paragraph - index * SENTENCE_STEP,
        );
      }),
      ...layersOf(headings, CLOSENESS.heading, false),
      ...layersOf(line.earlier, CLOSENESS.nearby, true),
      ...asked,
    ],
    mentions: [
      ...[...before, ...headings, ...paragraphs].map((span) => inside(passage.mentions, tail(span))),
      [...(prompt?.question.mentions ?? [])],
    ],
  };
}

/** The words of an earlier phrase. Those of a comparison, or after a figure of another kind ("29% of sales"), stay with their figure. */
export function layersOfEarlier(
  { text, words }: Passage,
  phrase: Phrase,
  quantity: Quantity,
  closeness: number,
): Layer[] {
  const figures = phrase.quantities.filter(({ date }) => !date);
  const foreign = quantity.unit?.dimension === 'money' && figures.every(({ unit }) => unit?.dimension !== 'money');
  const compares = figures.length > 0 && COMPARISON.exec(text.slice(phrase.start, phrase.start + 12))?.index === 0;
  return splitAt(words, phrase, compares ? phrase.start : foreign ? figures[0]?.start : undefined, closeness);
}
