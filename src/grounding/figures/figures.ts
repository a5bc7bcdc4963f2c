import { inside, type Line, readOutline, type Span, sentencesOf } from '../language/outline';
import type { Passage } from '../language/passage';
import type { Quantity } from '../language/quantities';
import type { Word } from '../language/terms';
import type { TimeMention } from '../language/time-mentions';
import { captionNote, moneyNote, type UnitNote, unitNote } from '../language/unit-notes';
import { PERCENTAGE_POINTS } from '../language/units';
import { gather } from '../lists';
import { mentionsAfter, type Timing, timingOf, UNPLACED, withBase } from './figure-periods';
import { counterpartsIn } from './parallel-lists';
import { type Phrase, phrasesOf, reachOf } from './phrases';
import { type Wording, wordingOf } from './wording';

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
  readonly aside?: boolean;
}

/** A number or date in a text, with what it is said about. */
export interface Figure extends Quantity, Wording {
  readonly text: string;
  /** Nearest first. */
  readonly layers: readonly Layer[];
  readonly timing: Timing;
  readonly sentence: Span;
  /** The words that are about this figure alone. */
  readonly reach: Span;
  readonly heading?: Span;
  /** Its column, if it stands in a table. */
  readonly column?: number;
  /** The scale comes from a header or caption, which may not mean this cell. */
  readonly impliedScale?: boolean;
}

/** What an answer follows: the question, and the last words of any text before it. */
export interface Prompt {
  readonly question: Passage;
  readonly context: readonly Word[];
}

const MAX_PHRASES = 8;
const MAX_FAR_CHARACTERS = 400;
const STEP = 0.05;
const SENTENCE_STEP = 0.6;

const COMPARISON = /\b(?:against|versus|vs|compared|than)\b/;

const tail = ({ start, end }: Span): Span => ({ start: Math.max(start, end - MAX_FAR_CHARACTERS), end });

/** The words of a span as two layers: from `end` on they are an aside. */
function splitAt(words: readonly Word[], span: Span, end: number | undefined, closeness: number): Layer[] {
  const own = { closeness, words: inside(words, { start: span.start, end: end ?? span.end }) };
  return end === undefined
    ? [own]
    : [own, { closeness, words: inside(words, { start: end, end: span.end }), aside: true }];
}

/** The words that a bare number counts: "356 weekly active users". */
function countedWords({ text, words }: Passage, quantity: Quantity, reach: Span): Word[] {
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

interface Surroundings {
  readonly layers: readonly Layer[];
  readonly mentions: TimeMention[][];
}

/** What stands beyond a sentence: the sentences before it, its headings, earlier lines and the question. */
function surroundingsOf(passage: Passage, line: Line, before: readonly Span[], prompt?: Prompt): Surroundings {
  const lastSentence = (heading: Line): Span =>
    heading.bullet ? heading : (sentencesOf(passage.text, tail(heading)).at(-1) ?? heading);
  const headings = line.headings.map(lastSentence);
  const layersOf = (spans: readonly Span[], closeness: number): Layer[] =>
    spans.map((span, index) => ({ closeness: closeness - index * STEP, words: inside(passage.words, tail(span)) }));
  const paragraphs = line.earlier.filter(({ bullet, cells }) => !bullet && !cells).slice(0, 1);
  const asked = prompt
    ? [
        { closeness: CLOSENESS.context, words: prompt.context },
        { closeness: CLOSENESS.question, words: prompt.question.words },
      ]
    : [];
  const nearby = layersOf(line.earlier, CLOSENESS.nearby).map(({ closeness, words }) => ({
    closeness,
    words,
    aside: true,
  }));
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
      ...layersOf(headings, CLOSENESS.heading),
      ...nearby,
      ...asked,
    ],
    mentions: [
      ...[...before, ...headings, ...paragraphs].map((span) => inside(passage.mentions, tail(span))),
      [...(prompt?.question.mentions ?? [])],
    ],
  };
}

/** The words of an earlier phrase. Those of a comparison, or after a figure of another kind ("29% of sales"), stay with their figure. */
function layersOfEarlier({ text, words }: Passage, phrase: Phrase, quantity: Quantity, closeness: number): Layer[] {
  const figures = phrase.quantities.filter(({ date }) => !date);
  const foreign = quantity.unit?.dimension === 'money' && figures.every(({ unit }) => unit?.dimension !== 'money');
  const compares = figures.length > 0 && COMPARISON.exec(text.slice(phrase.start, phrase.start + 12))?.index === 0;
  return splitAt(words, phrase, compares ? phrase.start : foreign ? figures[0]?.start : undefined, closeness);
}

function figuresOfSentence(passage: Passage, sentence: Span, line: Line, outer: Surroundings): Figure[] {
  const { text, words, mentions } = passage;
  const phrases = phrasesOf(passage, sentence);
  const counterparts = counterpartsIn(passage, sentence);
  return gather(phrases, (phrase, index) => {
    if (!phrase.quantities.length) return [];
    const before = phrases.slice(Math.max(0, index - MAX_PHRASES), index).reverse();
    const after = phrases.slice(index + 1, index + 1 + MAX_PHRASES);
    const claimed = after.findIndex(({ quantities, causal }) => causal || quantities.some(({ date }) => !date));
    const trailing = claimed < 0 ? after : after.slice(0, claimed);
    const shared = (quantity: Quantity, reach: Span): Layer[] => [
      ...splitAt(words, phrase, reach.end, CLOSENESS.phrase),
      ...gather(before, (earlier, at) => layersOfEarlier(passage, earlier, quantity, CLOSENESS.sentence - at * STEP)),
      ...trailing.map((span) => ({ closeness: CLOSENESS.sentence, words: inside(words, span), aside: true })),
      ...outer.layers,
      ...after.map((span) => ({ closeness: CLOSENESS.nearby, words: inside(words, span), aside: true })),
    ];
    return phrase.quantities.map((quantity) => {
      const reach = reachOf(passage, phrase, quantity);
      const counterpart = counterparts.get(quantity);
      const wording = wordingOf(text, quantity);
      const attached = counterpart?.words ?? countedWords(passage, quantity, reach);
      const own = counterpart?.mention ? [counterpart.mention] : inside(mentions, reach);
      const dated = own.length
        ? own
        : (mentionsAfter(passage, after) ??
          inside(mentions, wording.change ? withBase(text, phrase, after[0]) : reach));
      // In "12, 37 and 58 for A, B and C" the names may stand before or after all the figures.
      const listed = counterpart
        ? [...trailing, ...before].map((span) => ({
            closeness: CLOSENESS.own,
            words: inside(words, span),
            aside: true,
          }))
        : [];
      const earlier = [{ start: phrase.start, end: reach.start }, ...before];
      // Field by field: spreads are slow, and would give figures many shapes for every later step to tell apart.
      return {
        start: quantity.start,
        end: quantity.end,
        digits: quantity.digits,
        precision: quantity.precision,
        scale: quantity.scale,
        sign: quantity.sign,
        bracketed: quantity.bracketed,
        spelled: quantity.spelled,
        paired: quantity.paired,
        alternative: quantity.alternative,
        date: quantity.date,
        change: wording.change,
        direction: wording.direction,
        side: wording.side,
        outcome: wording.outcome,
        extreme: wording.extreme,
        part: wording.part,
        present: wording.present,
        baseline: wording.baseline,
        arrival: wording.arrival,
        per: wording.per,
        hedge: wording.hedge,
        unit:
          quantity.unit ??
          (wording.change && attached.length === 1 && /^(?:points?|pts)$/.test(attached[0]?.text ?? '')
            ? PERCENTAGE_POINTS
            : undefined),
        text: text.slice(quantity.start, quantity.end),
        layers: [
          { closeness: CLOSENESS.attached, words: attached },
          { closeness: CLOSENESS.own, words: inside(words, reach) },
          ...listed,
          ...shared(quantity, reach),
        ],
        timing:
          counterpart && !counterpart.mention && inside(mentions, sentence).length > 1
            ? UNPLACED
            : timingOf(passage, dated, earlier, outer.mentions, wording),
        sentence,
        reach,
        heading: line.headings[0],
        column: undefined,
        impliedScale: false,
      } satisfies Record<keyof Figure, unknown>;
    });
  });
}

function figuresOfRow(passage: Passage, line: Line, outer: Surroundings): Figure[] {
  const { text, words, mentions, quantities } = passage;
  const { cells = [], header = [] } = line;
  const textOf = (span?: Span): string => (span ? text.slice(span.start, span.end).replaceAll('*', '').trim() : '');
  const titles = cells.filter((cell, index) => index === 0 || !inside(quantities, cell).length);
  const title = cells[0] ?? line;
  const caption = captionNote(
    [...line.headings, ...line.earlier.filter((it) => !it.cells)].map((it) => textOf(tail(it))).join(' '),
  );
  return gather(cells, (cell, index) => {
    if (!inside(quantities, cell).length) return [];
    const column = header[index] ?? cell;
    const notes: UnitNote[] = [
      unitNote(textOf(column)),
      index ? unitNote(textOf(title)) : {},
      moneyNote(textOf(header[0])),
      caption,
    ];
    const [unit, scale] = [notes.slice(0, 2).find((note) => note.unit)?.unit, notes.find((note) => note.scale)?.scale];
    const labels = gather([column, ...titles], (span) => inside(words, span));
    const dates = gather([column, ...titles], (span) => (span === cell ? [] : inside(mentions, span)));
    return figuresOfSentence(passage, cell, line, { layers: [], mentions: [] }).map((figure, position) => {
      const [attached, own, ...rest] = figure.layers as [Layer, Layer, ...Layer[]];
      const measured = figure.unit ?? unit;
      const wording = { ...figure, change: figure.change || dates.some(({ period }) => period.basis), baseline: false };
      return {
        ...figure,
        unit: measured,
        scale: figure.scale ?? ((measured?.dimension ?? 'money') === 'money' ? scale : undefined),
        impliedScale: !figure.scale,
        layers: [attached, { ...own, words: [...own.words, ...labels] }, ...rest, ...outer.layers],
        timing:
          position && figure.timing.explicit
            ? figure.timing
            : timingOf(passage, [...dates, ...inside(mentions, figure.reach)], [], outer.mentions, wording),
        sentence: line,
        column: index,
      };
    });
  });
}

/** The figures of a text, in order, each with the words and periods around it. */
export function readFigures(passage: Passage, prompt?: Prompt): Figure[] {
  if (!passage.quantities.length) return [];
  return gather(readOutline(passage.text), (line) => {
    if (!inside(passage.quantities, line).length) return [];
    if (line.cells) return figuresOfRow(passage, line, surroundingsOf(passage, line, [], prompt));
    const sentences = sentencesOf(passage.text, line);
    return gather(sentences, (sentence, index) => {
      if (!inside(passage.quantities, sentence).length) return [];
      const before = sentences.slice(Math.max(0, index - 3), index).reverse();
      return figuresOfSentence(passage, sentence, line, surroundingsOf(passage, line, before, prompt));
    });
  });
}
