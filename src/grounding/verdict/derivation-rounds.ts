import type { Description } from '../attribution/description';
import type { Fact, Scope } from '../evidence/fact';
import type { Label } from '../evidence/label';
import { termsIn } from '../language/terms';
import {
  againstTheRest,
  fromMany,
  fromOne,
  fromThree,
  fromTwo,
  type Offer,
  type Operand,
  shareOf,
} from './derivations';
import { haveLikeKeys } from './operands';
import { recordTotals } from './record-totals';
import { runningTotals } from './running-totals';

/** The numbers that a calculation may have used. */
export interface Material {
  /** What the answer or the question states, nearest to the figure first. */
  readonly stated: readonly Operand[];
  /** Those of them that stand in its sentence. */
  readonly mates: readonly Operand[];
  /** Those that lead up to it in a sentence, list or table, and are of its kind. */
  readonly listed: () => readonly Operand[];
  /** The facts that the figure's words describe best. */
  readonly relevant: () => readonly Fact[];
  /** The days on which the evidence was taken. */
  readonly days: readonly Operand[];
  /** The figure may be told per a span of time, or as an average. */
  readonly isOfSpan: boolean;
  /** The contract allows arithmetic, so totals over several fields are to be expected. */
  readonly isExpected: boolean;
  readonly facts: readonly Fact[];
  readonly operandFor: (fact: Fact) => Operand;
}

type Pair = readonly [Operand, Operand];

const MAX_OPERANDS = 12;
const MAX_SERIES = 8;
const MAX_SUBSET_SERIES = 8;
const MAX_IN_TWO_STEPS = 7;

const haveSameTerms = ({ terms: a }: Label, { terms: b }: Label): boolean =>
  a === b || (a.length === b.length && a.every((term, at) => term === b[at]));
const areAlike = (a: readonly Label[], b: readonly Label[]): boolean =>
  a === b || termsIn(a).join() === termsIn(b).join();

/** Named records side by side, as `buyer` and `seller` are, hold the same things under different keys. */
const areSides = (a: Scope, b: Scope): boolean =>
  a.parent === b.parent && [a, b].every(({ names, path }) => names.length > 0 && !path.endsWith(']'));

function haveSameMetric({ key, scope }: Fact, other: Fact): boolean {
  const theirs = other.scope;
  return (
    scope.tool === theirs.tool &&
    haveSameTerms(key, other.key) &&
    areAlike(scope.subjects, theirs.subjects) &&
    (areAlike(scope.sections, theirs.sections) || areSides(scope, theirs))
  );
}

function related({ fact: a }: Operand, { fact: b }: Operand): boolean {
  return (
    !a ||
    !b ||
    a.scope === b.scope ||
    (a.scope.prose === true && a.scope.parent === b.scope.parent) ||
    (a.scope.tool === b.scope.tool && (a.key === b.key || haveSameMetric(a, b)))
  );
}

/** Every two of some operands, of which the later stands at `from` or after. */
function pairsOf(operands: readonly Operand[], from = 0): Pair[] {
  const pairs: Pair[] = [];
  for (let at = from; at < operands.length; at++)
    for (let other = 0; other < at; other++) pairs.push([operands[other] as Operand, operands[at] as Operand]);
  return pairs;
}

/** Tries the pairs that are `wanted`, and returns the others. */
function tryPairs(pairs: readonly Pair[], wanted: (a: Operand, b: Operand) => boolean, offer: Offer): Pair[] {
  return pairs.filter((it) => {
    const isWanted = wanted(it[0], it[1]);
    if (isWanted) pair(it[0], it[1], offer);
    return !isWanted;
  });
}

function pair(a: Operand, b: Operand, offer: Offer): void {
  fromTwo(a, b, true, offer);
  fromTwo(b, a, false, offer);
}

/** Whether two values are one measure at two times, or of two owners. */
function areTwins({ fact: a }: Operand, { fact: b }: Operand): boolean {
  if (!a || !b) return false;
  return a.scope === b.scope ? haveLikeKeys(a, b) : haveSameMetric(a, b);
}

/** The columns and rows that some operands stand in. */
function seriesAround(operands: readonly Operand[], { facts, operandFor }: Material): Operand[][] {
  const series: Fact[][] = [];
  for (const { fact } of operands) {
    if (!fact || fact.date || series.length >= MAX_SERIES) continue;
    if (fact.scope.prose) {
      const alike = (other: Fact): boolean =>
        other.scope.parent === fact.scope.parent && other.unit === fact.unit && haveSameMetric(other, fact);
      if (!series.some((known) => known.includes(fact))) series.push(facts.filter(alike));
      continue;
    }
    if (!series.some((known) => known[0]?.key === fact.key && known.includes(fact))) {
      const sameSubject = (other: Fact): boolean => other.scope.subjects[0] === fact.scope.subjects[0];
      const column = facts.filter((other) => other.key === fact.key && other.scope.tool === fact.scope.tool);
      const own = column.filter(sameSubject);
      series.push(own.length > 1 ? own : column);
    }
    if (fact.scope.subjects.length && !series.some((known) => known[1]?.scope === fact.scope)) {
      series.push(
        facts.filter((other) => other.scope === fact.scope && other.key.terms.join() === fact.key.terms.join()),
      );
    }
  }
  return series.filter(({ length }) => length > 1).map((members) => members.map(operandFor));
}

function wholes(
  series: readonly Operand[][],
  stated: readonly Operand[],
  { ownersOf, rankOf }: Description,
  isExpected: boolean,
  offer: Offer,
): void {
  for (const members of series) {
    fromMany(members, offer);
    const shown = members.filter(({ fact }) => stated.some((operand) => operand.fact === fact));
    const named = members.filter(
      ({ fact }) =>
        fact && ownersOf(fact.scope).some(({ terms }) => terms.length && terms.every((term) => rankOf(term) > 8)),
    );
    for (const part of [shown, named]) {
      if (part.length > 1 && part.length < members.length) fromMany(part, offer);
      if (part.length && part.length < members.length) shareOf(part, members, offer);
    }
    if (isExpected && named.length) for (const member of named) againstTheRest(member, members, offer);
    // A first name is enough to say whose share it is.
    const called =
      isExpected && !named.length
        ? members.filter(({ fact }) => fact && termsIn(ownersOf(fact.scope)).some((term) => rankOf(term) > 8))
        : [];
    if (called.length === 1) shareOf(called, members, offer);
    for (const member of shown.length > 1 ? shown : []) shareOf([member], members, offer);
  }
}

function subsets(series: readonly Operand[][], offer: Offer): void {
  for (const members of series.filter(({ length }) => length <= MAX_SUBSET_SERIES)) {
    for (let mask = 3; mask < 2 ** members.length - 1; mask++) {
      const part = members.filter((_, index) => mask & (1 << index));
      if (part.length > 1) fromMany(part, offer);
    }
  }
}

function inTwoSteps(operands: readonly Operand[], offer: Offer): void {
  for (const a of operands)
    for (const b of operands.filter((it) => it !== a && it.fact?.scope === a.fact?.scope))
      for (const factor of operands) if (factor !== a && factor !== b) fromThree(a, b, factor, offer);
}

/**
 * Offers calculations in rounds, from the simplest and nearest to the most far-fetched. Each round is named before it
 * runs, so a search that stops there is spared its work.
 */
export function* roundsOf(description: Description, material: Material, offer: Offer): Generator<string> {
  const { stated, mates, days, operandFor } = material;
  yield 'sentence';
  const close = mates.slice(0, 4);
  for (const [a, b] of pairsOf(close)) pair(a, b, offer);
  for (const day of days) for (const mate of close) pair(day, mate, offer);
  yield 'list';
  const listed = material.listed();
  if (listed.length > 2) fromMany(listed, offer);
  const alike = mates.filter(({ kind }) => kind === mates[0]?.kind);
  if (alike.length > Math.max(2, listed.length)) fromMany(alike, offer);
  yield 'twin';
  const shown = stated.slice(0, MAX_OPERANDS);
  const unshown = material
    .relevant()
    .filter((fact) => !shown.some((operand) => operand.fact === fact))
    .map(operandFor);
  const near = [...close, ...unshown.slice(0, 4), ...shown.filter((it) => !close.includes(it))];
  const all = [...near, ...unshown.slice(4)];
  const isTwin = (a: Operand, b: Operand): boolean => (a === close[0] || a === close[1]) && areTwins(a, b);
  const nearPairs = tryPairs(pairsOf(near, close.length), isTwin, offer);
  for (const a of close.slice(0, 2)) for (const b of unshown.slice(4)) if (areTwins(a, b)) pair(a, b, offer);
  for (const [a, b] of pairsOf(mates.slice(0, MAX_OPERANDS), close.length)) if (areTwins(a, b)) pair(a, b, offer);
  yield 'running total';
  runningTotals(description, material.facts, operandFor, offer);
  yield 'pair';
  const unrelated = tryPairs(nearPairs, related, offer);
  for (const day of days) for (const other of unshown.slice(0, 4)) pair(day, other, offer);
  yield 'series';
  const series = seriesAround([...unshown.slice(0, 2), ...shown, ...unshown.slice(2)], material);
  wholes(series, shown, description, material.isExpected, offer);
  if (material.isExpected) {
    const leads = [...unshown.slice(0, 1), ...close, ...unshown].flatMap(({ fact }) => fact ?? []);
    recordTotals(leads, material.facts, operandFor, offer);
  }
  yield 'single';
  for (const operand of near) if (operand.kind === 'percent' || material.isOfSpan) fromOne(operand, offer);
  yield 'unrelated pair';
  for (const [a, b] of unrelated) pair(a, b, offer);
  yield 'distant pair';
  const farFetched = tryPairs(pairsOf(all, near.length), related, offer);
  yield 'two steps';
  const dimension = description.figure.unit?.dimension;
  const record = dimension === 'money' ? material.facts.filter(({ scope }) => scope === unshown[0]?.fact?.scope) : [];
  const others = record.slice(0, MAX_IN_TWO_STEPS).filter((fact) => !close.some((mate) => mate.fact === fact));
  if (record.length) inTwoSteps([...close, ...others.map(operandFor)], offer);
  yield 'subset';
  subsets([...series, shown.filter(({ kind }) => kind === dimension).slice(0, MAX_SUBSET_SERIES)], offer);
  yield 'distant unrelated pair';
  for (const [a, b] of farFetched) pair(a, b, offer);
}
