import type { Figure } from '../figures/figures';
import { DOWN, UP } from '../language/cue-words';
import type { Passage } from '../language/passage';
import type { Unit } from '../language/units';
import { matchesOf } from '../lists';
import { remembered } from '../remembered';
import { datingOf, type NearbyTime } from './nearby-times';

/** What the words around a figure imply, beyond naming its fact. It is worked out only where that is in doubt. */
export interface Sense {
  readonly times: readonly NearbyTime[];
  /** Where its period comes from. */
  readonly dating: string;
  /** Its clause turns from the owner at hand to a range, to others or to all. */
  readonly turn: string;
  /** The word of its clause that says how recent it is. */
  readonly when: string;
  /** The way that the last word for a move before it points: up (1), down (-1), or 0. */
  readonly way: number;
  /** Its sentence singles out the largest (1) or the smallest (-1). */
  readonly superlative: number;
  /** For a bare number, the unit of the figure before it in its sentence. */
  readonly lentUnit?: Unit;
  /** The topics under which the period and the kind of each fact are weighed. */
  readonly topics: Readonly<Record<'time' | 'unit' | 'guess' | 'size' | 'openSize', string>>;
}

/** Words that single out the largest, which are captured, or the smallest. */
export const SUPERLATIVE =
  /\b(?:(larg|bigg|high|strong|fast|long|old|b)est|(leads?|led|top|most|peak\w*)|(?:small|low|weak|slow|short)est|worst|least|trails?)\b/i;
const TURNS = /\b(?:(other|another|elsewhere|rest|remaining|next)|(only|both|all|each|either|every))\b/;
const WHEN =
  /\b(?:(latest|most recent\w*|newest|final|revised)|(now|current\w*|today|still)|(so far)|(used to|original\w*|first|initial\w*|earlier|previously|had been|began|start(?:ed|s)))\b/;
const WHENS = ['', 'the latest', 'now', 'so far', 'at first'];
const CLAUSE = /[,;]| (?:and|but|while) /;
const WAY = new RegExp(
  `(?:^|[^a-z])(?:(${UP}|above|over|more|beat\\w*|exceed\\w*)|${DOWN}|below|under|short|less|fewer|miss\\w*)(?![a-z])`,
  'g',
);
const SORTS = new Set(['money', 'percent', 'time', 'multiple', 'date']);

const leadOf = (text: string, { sentence, start }: Figure, length: number): string =>
  text.slice(Math.max(sentence.start, start - length), start);

/** The way that the last word for a move before a figure points. */
export function wayOf(text: string, figure: Figure): number {
  const moved = matchesOf(WAY, leadOf(text, figure, 70).toLowerCase()).at(-1);
  return moved ? (moved[1] ? 1 : -1) : 0;
}

const topicsOf = remembered((both): Sense['topics'] => {
  const [role, sort] = both.split(',');
  return {
    time: `${role} in time`,
    unit: `${sort} for a unit`,
    guess: `${sort} for a guess`,
    size: `${sort} for a size`,
    openSize: `${sort} for an open size`,
  };
});

/** The sense of a figure. `previous` is the amount before it. */
export function senseOf(
  passage: Passage,
  figure: Figure,
  role: string,
  link: string,
  times: readonly NearbyTime[],
  previous?: Figure,
): Sense {
  const { text } = passage;
  const { unit, scale, end, reach, sentence } = figure;
  const superlative = SUPERLATIVE.exec(leadOf(text, figure, 100) + text.slice(figure.start, reach.end));
  const clause =
    `${leadOf(text, figure, 70).split(CLAUSE).at(-1)} ${text.slice(end, Math.min(reach.end, end + 30))}`.toLowerCase();
  const turn = TURNS.exec(clause);
  const sort = !unit ? (scale ? 'scaled number' : 'number') : SORTS.has(unit.dimension) ? unit.dimension : 'measure';
  // "Passed 7-2" has two sides; "7-9 shots" is a part and its whole, or a range.
  const isCounting = previous !== undefined && previous.digits < figure.digits;
  const isBare = !unit && !figure.layers[0]?.words.length && previous?.sentence === sentence;
  return {
    times,
    dating: datingOf(figure, times, passage),
    turn:
      link === 'pair' && !isCounting
        ? 'to the other side'
        : figure.extreme || (figure.paired && unit)
          ? 'a range'
          : turn
            ? turn[1]
              ? 'to others'
              : 'to all'
            : '',
    when: WHENS[WHEN.exec(clause)?.findLastIndex(Boolean) ?? 0] ?? '',
    way: wayOf(text, figure),
    superlative: superlative ? (superlative[1] || superlative[2] ? 1 : -1) : 0,
    lentUnit: isBare ? previous.unit : undefined,
    topics: topicsOf(`${role},${sort}`),
  };
}
