import { OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { relationOf } from '../attribution/relations';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues } from './figure-clues';
import { addContestClues } from './swap-contest';
import { asSwap } from './swaps';

const TOPIC = 'crossed values';

/** The figure and a neighbour have each other's values. */
export function crossedValues(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, referents, holders, crossing } = inquiry;
  if (!crossing) return [];
  const { held, meant, partner, gains } = crossing;
  const [holder, rival] = [held, meant].map((entry) => referents.find((it) => it.entry === entry));
  if (!holder || !rival) return [];
  const [least, most] = [Math.min(...gains), Math.max(...gains)];
  const isMate = partner.figure.sentence === description.figure.sentence;
  const named = (hearing: typeof partner.hearing, { metric }: typeof held): number => coverageOf(metric, hearing, OWN);
  const points = about.scoring();
  addFigureClues(points, TOPIC, description, about);
  points.addAll(TOPIC, {
    [relationOf(held, meant).replace(/, (?:earlier|later)$/, '')]: true,
    [held.metric.style]: true,
    [isMate ? 'in one sentence' : 'apart']: true,
    'joint gain': Math.tanh((least + most) / 8),
    'least gain': Math.tanh(least / 2),
    'own gain': Math.tanh(gains[0] / 4),
    'both gain': least > 0.5,
    'better named': named(description.hearing, meant) + named(partner.hearing, held),
    'named as they stand': named(description.hearing, held) + named(partner.hearing, meant),
    'several holders': holders.length > 1,
    'chance as it stands': holder.chance,
  });
  addContestClues(points, description, held, meant);
  addContestClues(points, partner, meant, held);
  return [asSwap(description, about, points, holder, rival)];
}
