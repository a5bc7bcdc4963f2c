import type { Description } from '../attribution/description';
import { type Fact, periodOf } from '../evidence/fact';
import { valueOfWords } from '../language/number-words';
import { calendarAgreement, isDated, isLater } from '../language/period';
import { fromMany, type Offer, type Operand } from './derivations';

const MAX_FACTS = 1000;
const MAX_SERIES = 4;
const [SHORTEST, LONGEST] = [3, 12];
const COUNTED = /\b(?:first|opening|through|after|(last|final)) (\d\d?|two|three|four|five|six|seven|eight|nine|ten)\b/;
const HALF = /\b(?:(second|latter|last|final|after(?: the)?)[- ])?(?:half|mid(?:way|-?year))/;
const UP_TO = /\b(?:to.date|ytd|so far|cumulative|running total|through|until|end of|(entering|going into|before))\b/;

const ownerOf = ({ scope }: Fact): string => scope.names.map(({ text }) => text).join();

/** One owner's values of one measure for several periods, in keys or in rows, each series in order of time. */
function seriesIn(facts: readonly Fact[]): Fact[][] {
  const series: Fact[][] = [];
  for (const fact of facts) {
    const { key, scope, date } = fact;
    if (date || scope.prose || !isDated(periodOf(fact))) continue;
    const isBeside = (it: Fact): boolean =>
      isDated(key.period) ? it.scope === scope : it.scope.parent === scope.parent && ownerOf(it) === ownerOf(fact);
    const known = series.findLast(([it]) => it && it.key.terms.join() === key.terms.join() && isBeside(it));
    if (known) known.push(fact);
    else series.push([fact]);
  }
  return series
    .filter(({ length }) => length >= SHORTEST && length <= LONGEST)
    .map((members) => members.sort((a, b) => (isLater(periodOf(a), periodOf(b)) ? 1 : -1)));
}

/** The parts of a series that a figure's sentence can mean. With no word for a part, a total is of the whole. */
function partsMeant({ figure, hearing }: Description): ((members: Fact[]) => Fact[][]) | undefined {
  const sentence = hearing.text.slice(figure.sentence.start, figure.sentence.end).toLowerCase();
  const endOf = (members: Fact[], length: number, isLast: unknown): Fact[][] =>
    Number.isInteger(length) ? [isLast ? members.slice(-length) : members.slice(0, length)] : [];
  const [, last, count] = COUNTED.exec(sentence) ?? [];
  if (count) return (members) => endOf(members, Number(count) || valueOfWords(count), last);
  const half = HALF.exec(sentence);
  if (half) return (members) => endOf(members, members.length / 2, half[1]);
  const upTo = UP_TO.exec(sentence);
  if (!upTo) return undefined;
  const ends = figure.timing.inSentence ? figure.timing.periods.filter(({ month, quarter }) => month ?? quarter) : [];
  return (members) =>
    members.flatMap((member, at) =>
      !ends.length || ends.some((end) => calendarAgreement(end, periodOf(member)) >= 0)
        ? [members.slice(0, upTo[1] ? at : at + 1)]
        : [],
    );
}

/** Offers what a series comes to over the part that the sentence names. Among many series, any number would be reached. */
export function runningTotals(
  description: Description,
  facts: readonly Fact[],
  operandFor: (fact: Fact) => Operand,
  offer: Offer,
): void {
  const partsOf = facts.length <= MAX_FACTS && partsMeant(description);
  if (!partsOf) return;
  const series = seriesIn(facts);
  const sums: Offer = (operation, ...rest) => operation === 'sum' && offer(operation, ...rest);
  for (const members of series.length <= MAX_SERIES ? series : [])
    for (const part of partsOf(members))
      if (part.length > 1 && part.length < members.length) fromMany(part.map(operandFor), sums);
}
