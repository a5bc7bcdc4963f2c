import { inside, type Line, readOutline, type Span, sentencesOf } from '../language/outline';
import type { Passage } from '../language/passage';
import type { Quantity } from '../language/quantities';
import { captionNote, moneyNote, type UnitNote, unitNote } from '../language/unit-notes';
import { PERCENTAGE_POINTS } from '../language/units';
import { gather } from '../lists';
import { mentionsAfter, type Timing, timingOf, UNPLACED, withBase } from './figure-periods';
import {
  CLOSENESS,
  countedWords,
  type Layer,
  layersOfEarlier,
  type Prompt,
  STEP,
  type Surroundings,
  splitAt,
  surroundingsOf,
  tail,
} from './layers';
import { counterpartsIn, wordsOfStep } from './parallel-lists';
import { phrasesOf, predicateOf, reachOf } from './phrases';
import { POINTS, type Wording, wordingOf } from './wording';

export { CLOSENESS, type Layer, type Prompt };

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

const MAX_PHRASES = 8;

function figuresOfSentence(passage: Passage, sentence: Span, line: Line, outer: Surroundings): Figure[] {
  const { text, words, mentions, netResults } = passage;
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
    return phrase.quantities.map((quantity, at, all) => {
      const full = reachOf(passage, phrase, quantity);
      const ofPart = at ? predicateOf(text, phrase, all[at - 1], quantity) : undefined;
      const predicate = predicateOf(text, phrase, quantity, all[at + 1]);
      const reach = {
        start: full.start,
        end: ofPart ? Math.min(ofPart.start, full.end) : predicate ? predicate.end : full.end,
      };
      const counterpart = counterparts.get(quantity);
      const wording = wordingOf(text, quantity);
      const net = netResults.find(({ start, end }) => start < quantity.start && quantity.start < end);
      const baseline =
        wording.baseline || (counterpart?.first !== undefined && wordingOf(text, counterpart.first).baseline);
      const step =
        (baseline || wording.arrival) && line.headings[0]
          ? wordsOfStep(passage, quantity, line.headings[0])
          : undefined;
      const attached = counterpart?.words ?? step ?? countedWords(passage, quantity, reach);
      const own = counterpart?.mentions ?? inside(mentions, ofPart ? full : reach);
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
        change: wording.change && !net,
        direction: net ? undefined : wording.direction,
        side: wording.side,
        outcome: net?.sign ?? wording.outcome,
        extreme: wording.extreme,
        part: wording.part,
        present: wording.present,
        baseline,
        arrival: wording.arrival,
        per: wording.per,
        hedge: wording.hedge,
        close: wording.close,
        unit:
          quantity.unit ??
          ((wording.change || quantity.sign) && POINTS.test(text.slice(quantity.end, quantity.end + 8))
            ? PERCENTAGE_POINTS
            : undefined),
        text: text.slice(quantity.start, quantity.end),
        layers: [
          { closeness: CLOSENESS.attached, words: attached, aside: false },
          { closeness: CLOSENESS.own, words: inside(words, reach), aside: false },
          ...listed,
          ...shared(quantity, reach),
        ],
        timing:
          counterpart && !counterpart.mentions && inside(mentions, sentence).length > 1
            ? UNPLACED
            : timingOf(
                passage,
                dated,
                earlier,
                outer.mentions,
                baseline === wording.baseline ? wording : { ...wording, baseline },
              ),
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
    // A small number alone in the first column is a rank.
    if (!inside(quantities, cell).length || (!index && /^\d\d?\.?$/.test(textOf(cell)))) return [];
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
