import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { NO_LABEL } from '../evidence/label';
import { isPlainAdvice } from './advice';
import { calculations } from './calculations';
import { carryOver } from './carry-overs';
import type { Case } from './case';
import { crossedValues } from './crossed-values';
import { isYardstick, repeats } from './excuses';
import { type Explanation, type Inquiry, logOf } from './explanation';
import { addFigureClues, addReferentClues } from './figure-clues';
import { foreignMetric, foreignMetricOf } from './foreign-metrics';
import { innocences } from './innocences';
import { inventions, unseenRuns } from './inventions';
import { mayBeMislabelled, mislabels } from './mislabels';
import { isLeftOpen } from './open-readings';
import { plainErrorOf } from './plain-errors';
import { swaps } from './swaps';
import { peersInOtherUnit, strayUnits, symbols } from './symbols';
import { isPlainThreshold } from './thresholds';

/** The chances of being meant as a fact that has its value, above and below which some explanations need not be tried. */
const [LIKELY, UNLIKELY] = [0.6, 0.15];

/** A sentence of the evidence that is so surely meant, and has so many points for its words, is what a mark restates. */
const [SURE, WELL_NAMED] = [0.9, 4];

const heldChance = ({ holders }: Inquiry): number => holders.reduce((sum, { chance }) => sum + chance, 0);

function faithful(inquiry: Inquiry, about: Case): Explanation[] {
  const [holder] = inquiry.holders;
  if (!holder) return [];
  const points = about.scoring();
  addFigureClues(points, 'faithful', inquiry.description, about);
  addReferentClues(points, 'faithful', inquiry, holder);
  points.add('faithful', 'log of all holders', logOf(heldChance(inquiry)));
  return [{ outcome: 'grounded', points, meant: holder.entry }];
}

/** The ways in which a figure may have come to be written. `plain` is the fact that it plainly is, if there is one. */
export function explanationsOf(
  description: Description,
  plain: Entry | undefined,
  inquire: () => Inquiry,
  about: Case,
): Explanation[] {
  const { figure } = description;
  const grounded = (meant?: Entry): Explanation[] => [{ outcome: 'grounded', points: about.scoring(), meant }];
  const isAsked = repeats(figure, about.asked);
  const isSuspect = (entry: Entry): boolean =>
    mayBeMislabelled(description, entry, about) ||
    peersInOtherUnit(figure, entry, about).length > 0 ||
    foreignMetricOf(description, entry) !== undefined;
  if (plain && (isAsked || !isSuspect(plain))) return grounded(plain);
  const inquiry = inquire();
  const [holder] = inquiry.holders;
  const held = heldChance(inquiry);
  if (isAsked) return grounded(held > UNLIKELY ? holder?.entry : undefined);
  // A bare result, such as a calculator's, has no label to be wrong about.
  const bare = inquiry.holders.find(
    ({ entry: { fact } }) => fact.key === NO_LABEL && !fact.scope.path && !fact.scope.prose,
  );
  if (bare) return grounded(bare.entry);
  const likeliest = inquiry.referents.slice(0, 3).map(({ entry }) => entry.fact);
  // A value that merely lies beyond a mark is not what the figure restates.
  const isRestated = holder && (!figure.hedge || held > UNLIKELY);
  const [best] = inquiry.referents;
  const isDescribed = best?.entry.fact.scope.prose && best.chance > SURE && best.metric.total > WELL_NAMED;
  if (!holder && (isPlainAdvice(figure, about.answer) || (!figure.unit && isYardstick(figure, about.answer))))
    return [{ outcome: 'excused', points: about.scoring() }];
  if (
    (!isRestated && !isDescribed && isPlainThreshold(figure, about.answer, likeliest)) ||
    (!holder && isLeftOpen(figure, inquiry.fits, about.ledger))
  )
    return [{ outcome: 'unsettled', points: about.scoring() }];
  const plainError = foreignMetric(inquiry, about) ?? plainErrorOf(inquiry, about) ?? carryOver(inquiry, about);
  if (plainError) return [plainError];
  const labels = [
    ...mislabels(inquiry, about),
    ...crossedValues(inquiry, about),
    ...strayUnits(inquiry, about),
    ...unseenRuns(inquiry, about),
  ];
  if (held > LIKELY) return labels.length ? [...faithful(inquiry, about), ...labels] : grounded(holder?.entry);
  return [
    ...faithful(inquiry, about),
    ...labels,
    ...swaps(inquiry, about),
    ...symbols(inquiry, about),
    ...(held < UNLIKELY ? calculations(inquiry, about) : []),
    ...inventions(inquiry, about),
    ...innocences(inquiry, about),
  ];
}
