import { type Referent, SOURCES } from '../attribution/attribution';
import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { CONFLICT } from '../attribution/period-fit';
import { kinshipOf, orderOf, relationOf } from '../attribution/relations';
import { type Fit, scaleOf } from '../attribution/value-fit';
import { calendarAgreement } from '../language/period';
import { classOf, relativesOf, termsIn } from '../language/terms';
import type { Points } from '../points';
import type { Case } from './case';
import { typesOf } from './error-type';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues, addReferentClues } from './figure-clues';
import { misattributed } from './reasons';
import { addContestClues } from './swap-contest';

const TAKEN_OVER: ReadonlySet<Fit | undefined> = new Set(['direction', 'unit', 'currency', 'scale', 'span']);
const NEW_SUBJECT = /^\W*(?:The (?:leader|other|runner-up)|Another|A (?:second|third))\b/;
const MAX_RIVALS = 3;
/** A value that is in the evidence is called wrong only if the words point to another fact, and do so clearly. */
const [LEAST_CHANCE, LEAST_LEAD] = [0.03, 1.5];

/** On how many labels two facts differ. */
function distance(a: Entry, b: Entry): number {
  const otherOwner = kinshipOf(a.ownership, b.ownership) !== 'same';
  const otherPeriod = orderOf(a, b) !== 'same' && !(otherOwner && a.fact.scope.incidental);
  return Number(a.metric.identity !== b.metric.identity) + Number(otherOwner) + Number(otherPeriod);
}

function gapOf({ fact: a }: Entry, { fact: b }: Entry): string {
  const ratio = Math.abs(Math.log10(Math.abs((a.value * scaleOf(a)) / (b.value * scaleOf(b)))));
  return a.date
    ? 'dates'
    : ratio < 0.3
      ? 'close values'
      : ratio < 1
        ? 'like values'
        : ratio < 2
          ? 'unlike values'
          : 'far apart';
}

/** The figure is meant as the rival, and has the holder's value. */
export function swapOf(inquiry: Inquiry, about: Case, holder: Referent, rival: Referent): Explanation {
  const { description } = inquiry;
  const [held, meant] = [holder.entry, rival.entry];
  const points = about.scoring();
  addFigureClues(points, 'swap', description, about);
  addReferentClues(points, 'swap, fact meant', inquiry, rival);
  addReferentClues(points, 'swap, value taken', inquiry, holder);
  points.add('swap', `${distance(held, meant)} labels differ`);
  points.add('swap', gapOf(held, meant));
  points.add('swap', 'same record', held.fact.scope === meant.fact.scope);
  points.add('swap', 'same tool', held.fact.scope.tool === meant.fact.scope.tool);
  points.add('swap', 'same kind', held.kind === meant.kind);
  points.add('swap', `value ${inquiry.fits.get(held.fact)}`);
  points.add('swap', 'odds', Math.tanh(Math.log((rival.chance + 1e-6) / (holder.chance + 1e-6)) / 4));
  points.add('swap, role', description.setting.role);
  points.add('swap, link', description.setting.link);
  points.add('swap, turn', description.setting.sense().turn || 'none');
  points.add(
    'swap',
    'the holder has its words',
    coverageOf(held.metric, description.hearing, OWN) === 1 && held.metric.identity !== meant.metric.identity,
  );
  const isWorded = (entry: Entry): boolean =>
    entry.metric.terms.some((term) => !meant.metric.terms.includes(term) && description.hearing.isSpoken(term));
  points.add('swap', 'the answer is plain elsewhere', inquiry.plainness);
  points.add('swap', 'the holder is named elsewhere', isWorded(held));
  points.add(
    'swap',
    'the holder is of no known word',
    held.metric.identity !== meant.metric.identity &&
      held.metric.terms.some(
        (term) => !meant.metric.terms.includes(term) && !classOf(term) && !relativesOf(term).length,
      ),
  );
  points.add(
    'swap',
    'the holder has no owner named',
    held.ownership !== meant.ownership &&
      !termsIn(held.ownership.owners).some(
        (term) => description.hearing.isSpoken(term) && !termsIn(meant.ownership.owners).includes(term),
      ),
  );
  points.add('swap', 'the rival is zero', !meant.fact.value);
  points.add('swap', 'whole for a fraction', Number.isInteger(held.fact.value) !== Number.isInteger(meant.fact.value));
  points.add(
    'swap',
    'a close second',
    inquiry.referents.some((it) => it !== rival && it !== holder && it.chance > rival.chance / 3),
  );
  points.add('swap', 'several holders', inquiry.holders.length > 1);
  for (const source of SOURCES) {
    const lead = rival[source].total - holder[source].total;
    points.add(lead > 0 ? 'swap, lead' : 'swap, lag', source, Math.tanh(Math.abs(lead) / 5));
  }
  points.add('swap, relation', relationOf(held, meant));
  addContestClues(points, description, held, meant);
  return asSwap(description, about, points, holder, rival);
}

/** A swap with some points, under the likeliest of the types that it can have. */
export function asSwap(
  description: Description,
  about: Case,
  points: Points,
  holder: Referent,
  rival: Referent,
): Explanation {
  const types = typesOf(description, holder, rival, about);
  const { type } = types.reduce((best, it) => (it.points.total > best.points.total ? it : best));
  return {
    outcome: 'wrong',
    type,
    types,
    points,
    meant: rival.entry,
    finding: () => misattributed(description, type, holder.entry.fact, rival.entry.fact),
  };
}

/** Whether the holder has the figure's very unit, and the rival another or, in a sentence, none. */
function outfits({ figure: { unit } }: Description, { fact: held }: Entry, { fact: meant }: Entry): boolean {
  if (!unit || held.unit?.dimension !== unit.dimension) return false;
  return meant.unit ? meant.unit.dimension !== unit.dimension : meant.scope.prose === true && !meant.scale;
}

/** Whether the words that seem to name a rival are known to mean something else. */
function isRuledOut(description: Description, held: Entry, meant: Entry): boolean {
  const { figure, hearing, rankOf } = description;
  // "47 leads with no contact" counts some of the leads.
  const isSome =
    figure.part && !figure.unit && held.fact.scope === meant.fact.scope && held.fact.value < meant.fact.value;
  const isCarriedOver =
    held.ownership !== meant.ownership &&
    termsIn(meant.ownership.owners).every(
      (term) => rankOf(term) < IN_SENTENCE || termsIn(held.ownership.owners).includes(term),
    );
  const turnsAway =
    isCarriedOver && NEW_SUBJECT.test(hearing.text.slice(figure.sentence.start, figure.sentence.start + 20));
  // "The top conversion is 3.47%" names no owner, and is true of the larger value.
  const isTheExtreme =
    held.metric.identity === meant.metric.identity &&
    held.ownership !== meant.ownership &&
    description.setting.sense().superlative * (held.fact.value - meant.fact.value) > 0 &&
    !termsIn(meant.ownership.owners).some(hearing.isSpoken);
  // A quarter is told by the month that ends it.
  const endsQuarter =
    held.ownership === meant.ownership &&
    held.metric.identity === meant.metric.identity &&
    !held.period.quarter &&
    figure.timing.explicit &&
    figure.timing.periods.some(
      (said) => said.quarter && said.quarter * 3 === held.period.month && calendarAgreement(said, held.period) >= 0,
    );
  // "4 and 9 are late" names two rows by their numbers.
  const namesRow =
    !figure.unit && held.fact.key === meant.fact.key && held.fact.scope.names[0]?.field === held.fact.key.text;
  // A plain level is not told as a period that the words exclude, when they name the one that it has.
  const isOfItsPeriod =
    description.setting.role === 'level' &&
    !figure.timing.back &&
    held.ownership === meant.ownership &&
    held.metric.identity === meant.metric.identity &&
    description.periodFit(held.fact) >= 2 &&
    description.periodFit(meant.fact) === CONFLICT;
  return (
    namesRow || isOfItsPeriod || isSome || turnsAway || isTheExtreme || endsQuarter || outfits(description, held, meant)
  );
}

/** The figure is meant as one fact, and has the value of another. */
export function swaps(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, referents, fits } = inquiry;
  // A value that was taken from the wrong place also takes on the unit or direction of the right one.
  const holders = inquiry.holders.length
    ? inquiry.holders
    : referents.filter(({ entry }) => TAKEN_OVER.has(fits.get(entry.fact)));
  if (!holders.length) return [];
  const held = inquiry.holders.reduce((sum, { chance }) => sum + chance, 0);
  const pairs = referents
    .filter(
      (it) =>
        it.chance > Math.max(LEAST_CHANCE, held * LEAST_LEAD) &&
        !holders.includes(it) &&
        !holders.some((holder) => isRuledOut(description, holder.entry, it.entry)),
    )
    .map((rival) => {
      const holder = holders.reduce((best, it) =>
        distance(it.entry, rival.entry) < distance(best.entry, rival.entry) ? it : best,
      );
      const remoteness = distance(holder.entry, rival.entry) + Number(gapOf(holder.entry, rival.entry) === 'far apart');
      return { holder, rival, promise: Math.log(rival.chance) - 2 * remoteness };
    });
  return pairs
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MAX_RIVALS)
    .map(({ holder, rival }) => swapOf(inquiry, about, holder, rival));
}
