import { isChange, scaleOf } from '../attribution/value-fit';
import { type Fact, periodOf, type Scope } from '../evidence/fact';
import { CHANGE } from '../evidence/label';
import type { Figure } from '../figures/figures';
import { DOWN, NO_MOVE, UP } from '../language/cue-words';
import { isLater, type Period } from '../language/period';

/** A figure with the fact that it is bound to. */
export interface Bound {
  readonly figure: Figure;
  readonly fact?: Fact;
}

const MOVE = `(?<![a-z])(?:(${UP})|${DOWN})`;
const HEDGE = '(?:(?:about|around|roughly|approximately|just|only|nearly) )?$';
/** The size of a move, as in "fell by $2M, or 5%, to". */
const SIZE = '(?:(?: by| of|,? or|,)? [^\\sa-z]*\\d\\S*(?: (?:[mb]illion|thousand|percent|points?))?){0,2},?';
const ADVERB = '(?: (?:[a-z]+ly|again|back|further))?';
const MOVED_FROM = new RegExp(`${MOVE}${ADVERB}${SIZE} (?:from|on) ${HEDGE}`);
const MOVED_TO = new RegExp(`${MOVE}${ADVERB}${SIZE} to ${HEDGE}`);
const WHOSE = "(?:the |(?:\\w+ )?\\w+['’]s )";
/** A bare "more than $5M" is a bound, and costs that are "ahead of the budget" may be on either side of it. */
const COMPARED = new RegExp(
  `\\b(?:(higher than|above|more than(?= the |.*['’]s )|ahead of(?= last))|lower than|below|(?:less|fewer) than(?= the |.*['’]s )|behind(?= last)) ${WHOSE}?${HEDGE}`,
);
/** Beside "a → b" only a sign or "up" and "down" tell the way; "Growth" may be a name. */
const MARK = '(?:(\\bup|[▲↑⬆]|📈|🔺)|\\bdown|[▼↓⬇]|📉|🔻)';
const MARK_BEFORE = new RegExp(`${MARK}\\W{0,3}$`);
const MARK_AFTER = new RegExp(`^\\W{0,2}?${MARK}\\W{0,2}$`);
const ARROW = /^ ?(?:→|->) ?$/;
/** Between the end of a move and its start there is at most a date, and no new clause. */
const LEADS_BACK =
  /^(?:(?!\b(?:and|but|while|whereas|which|with|as (?!of|at))\b)[^;(]){0,50}(?:\bfrom|\((?:[\w ]{1,12}:?)?|having been) ?$/;
/** Most figures are no start of a move, which spares them the patterns. */
const MAY_BE_A_START = /from|\bon\b|than|above|below|ahead|behind|been|\(/i;
const MAX_LEAD = 70;
const MAX_RECORD = 40;

const plain = (answer: string, start: number, end: number): string =>
  answer.slice(Math.max(0, start), end).toLowerCase().replaceAll('*', '');

function wayOf(move: RegExpExecArray | null, { unit }: Figure): number {
  // What slows down takes longer, and "its cut" is a thing.
  if (
    !move ||
    (/^(?:slowed|accelerated)/.test(move[0]) && unit?.dimension === 'time') ||
    /\b(?:its|their|the) (?:\w+ )?cut$/.test(move.input.slice(0, move.index + 3))
  )
    return 0;
  return NO_MOVE.test(move.input.slice(0, move.index + 2)) ? 0 : move[1] ? 1 : -1;
}

const before = (answer: string, { start, sentence }: Figure): string =>
  plain(answer, Math.max(sentence.start, start - MAX_LEAD), start);

/** The way that an answer says a value went from one figure to another: up (1), down (-1), or 0 when it says neither. */
function toldWay(answer: string, from: Figure, to: Figure): number {
  const lead = before(answer, from);
  if (from.start < to.start) {
    const link = plain(answer, from.end, to.start);
    if (!ARROW.test(link)) return /^[^,;]{0,50} to $|^ to $/.test(link) ? wayOf(MOVED_FROM.exec(lead), to) : 0;
    const rest = answer.slice(to.end, Math.min(to.sentence.end, to.end + 12));
    return wayOf(MARK_AFTER.exec(rest), to) || wayOf(MARK_BEFORE.exec(lead), to);
  }
  const link = plain(answer, to.end, from.start);
  // "…fell from X to Y" starts a move of its own, and "up from X, Y and Z" goes with a list.
  if (/^(?:[^,;.]{0,30}\bto|,| and) \W?\d/.test(plain(answer, from.end, from.end + 40))) return 0;
  const own = wayOf(MOVED_FROM.exec(lead), to) || wayOf(COMPARED.exec(lead), to);
  return own || (LEADS_BACK.test(link) ? wayOf(MOVED_TO.exec(before(answer, to)), to) : 0);
}

const namesOf = (scope?: Scope): string =>
  scope ? `${namesOf(scope.parent)}${scope.names.map(({ text }) => `${text}\n`).join('')}` : '';
const labelsOf = ({ key, scope }: Fact): string =>
  [...scope.sections, ...scope.subjects, key].flatMap(({ terms }) => terms).join();

/** Whether two facts are one measure of one owner. */
const inOneSeries = (a: Fact, b: Fact): boolean =>
  a.scope.tool === b.scope.tool && labelsOf(a) === labelsOf(b) && namesOf(a.scope) === namesOf(b.scope);

/** Going up a ranking makes the number smaller. */
const isRank = (fact: Fact): boolean => /rank|position|place/.test(labelsOf(fact));
const sizeOf = ({ digits, scale = 1 }: Figure): number => Math.abs(digits) * scale;

/** Whether two figures can be the ends of one move. With a loss or a minus on either, "up" can mean both ways. */
function areEnds(answer: string, from: Bound, to: Bound): boolean {
  const [a, b] = [from.figure, to.figure];
  if (!from.fact || !to.fact || from.fact.value * to.fact.value <= 0 || isRank(to.fact)) return false;
  if (a.unit?.name !== b.unit?.name || a.digits < 0 || b.digits < 0 || a.bracketed || b.bracketed) return false;
  if (from.fact.value < 0 && !inOneSeries(from.fact, to.fact)) return false;
  const link = plain(answer, Math.min(a.end, b.end), Math.max(a.start, b.start));
  const adjoin = /^(?: to | ?(?:→|->) ?| \()$/.test(link);
  const alike = sizeOf(a) < sizeOf(b) * 3 && sizeOf(b) < sizeOf(a) * 3;
  const { terms } = to.fact.key;
  const leadsBack =
    link.length < 30 &&
    link.endsWith(' from ') &&
    (!link.includes(',') || from.fact.key.terms.some((term) => terms.includes(term)));
  return inOneSeries(from.fact, to.fact) || (alike && (adjoin || leadsBack));
}

/** The later value, when the figure at `index` is where a move began, and the answer tells that move the wrong way round. */
export function reversedMove(answer: string, all: readonly Bound[], index: number): Fact | undefined {
  const from = all[index];
  if (!from?.fact || from.figure.date || from.figure.change) return undefined;
  const { start, end } = from.figure;
  if (!MAY_BE_A_START.test(answer.slice(Math.max(0, start - 36), start)) && !/→|->/.test(answer.slice(end, end + 6)))
    return undefined;
  const isLevel = ({ figure }: Bound): boolean =>
    figure.sentence === from.figure.sentence && !figure.date && !figure.change;
  // In "49% of 118 reps, down from 46%" the count stands between the ends.
  const isAlike = ({ figure }: Bound): boolean => figure.unit !== undefined || from.figure.unit === undefined;
  const neighbours = [
    all.slice(index + 1, index + 3).find(isLevel),
    all
      .slice(Math.max(0, index - 3), index)
      .findLast((it) => isLevel(it) && isAlike(it) && answer[it.figure.end] !== ')'),
  ];
  for (const to of neighbours) {
    const told = to?.fact && !to.figure.baseline ? toldWay(answer, from.figure, to.figure) : 0;
    if (!to || !told) continue;
    const isReversed = Math.sign(sizeOf(to.figure) - sizeOf(from.figure)) === -told;
    return isReversed && areEnds(answer, from, to) ? to.fact : undefined;
  }
  return undefined;
}

const precedes = (a: Period, b: Period): boolean =>
  a.window === b.window && (isLater(b, a) || (a.back !== undefined && !b.back));

/** The latest earlier value, when "fell to X" names no start, and X is above every earlier value of its series. */
export function reversedArrival(answer: string, figure: Figure, fact: Fact, facts: readonly Fact[]): Fact | undefined {
  if (figure.date || figure.change || fact.value <= 0 || fact.scope.prose) return undefined;
  if (!/\bto\b/i.test(answer.slice(Math.max(0, figure.start - 24), figure.start))) return undefined;
  const lead = before(answer, figure);
  // "Up to 10%" is more often a limit.
  const told = lead.endsWith('up to ') ? 0 : wayOf(MOVED_TO.exec(lead), figure);
  const namesStart = /^[^,;]{0,40}\bfrom \W?\d/.test(plain(answer, figure.end, figure.end + 50));
  if (!told || namesStart || isChange(fact) || isRank(fact)) return undefined;
  const [period, terms] = [periodOf(fact), fact.key.terms.join()];
  const earlier = facts.filter(
    (it) => it.key.terms.join() === terms && !it.date && precedes(periodOf(it), period) && inOneSeries(it, fact),
  );
  const size = fact.value * scaleOf(fact);
  // A thousandfold move is more likely a scale that one table left out.
  const moves = earlier.map((it) => Math.log10(size / (it.value * scaleOf(it))));
  if (!moves.every((move) => Math.sign(move) === -told && Math.abs(move) < 2)) return undefined;
  return earlier.reduce((last, it) => (last && isLater(periodOf(last), periodOf(it)) ? last : it), earlier[0]);
}

const isMark = ({ key }: Fact): boolean => key.terms.includes('target') && !key.terms.includes(CHANGE);

/**
 * The mark, such as a budget, when "$5K over" or "5% under" is on the other side of it. A variance is written with
 * either sign, so the side is taken from the two values of its record that it is the gap between.
 */
export function reversedSide(answer: string, figure: Figure, fact: Fact, facts: readonly Fact[]): Fact | undefined {
  // Costs that are "ahead of budget" may be either.
  if (!figure.side || !/^\W{0,4}(?:over|above|under|below)\b/.test(answer.slice(figure.end, figure.end + 12)))
    return undefined;
  const record = facts.filter((it) => it.scope === fact.scope && it !== fact && it.value > 0).slice(0, MAX_RECORD);
  const size = Math.abs(fact.value);
  const isGap = (value: number, mark: number): boolean => {
    const gap = Math.abs(value - mark);
    return [gap, gap / mark, (100 * gap) / mark].some((it) => Math.abs(it - size) <= size * 0.015);
  };
  const gaps = record
    .filter(isMark)
    .flatMap((mark) =>
      record
        .filter((it) => !isMark(it) && isGap(it.value, mark.value))
        .map((it) => ({ mark, side: Math.sign(it.value - mark.value) })),
    );
  return gaps.some(({ side }) => side === figure.side) ? undefined : gaps[0]?.mark;
}
