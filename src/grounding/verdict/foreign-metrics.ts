import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { isAdjacent, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { isAlias } from '../language/glossary';
import { gather } from '../lists';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { mislabelled } from './reasons';

/** The metric of the contract that a value is told as, when the contract knows the value's own by other words. */
export function foreignMetricOf({ hearing, isInSentence }: Description, { metric }: Entry): string | undefined {
  const aliases = gather(metric.labels, (label) => label.aliases);
  if (!aliases.length || [...aliases, ...metric.terms].some(isInSentence)) return undefined;
  return hearing.own.find((it) => isAlias(it.word.term) && it.zone !== 'after' && isAdjacent(it))?.word.text;
}

/** The figure is told as a metric of the contract for which no tool returned a value. */
export function foreignMetric({ description, holders, referents }: Inquiry, about: Case): Explanation | undefined {
  const [holder] = holders;
  const toldAs = holder && foreignMetricOf(description, holder.entry);
  if (!toldAs || holders.some(({ entry }) => !foreignMetricOf(description, entry))) return undefined;
  if (referents.some(({ entry }) => coverageOf(entry.metric, description.hearing, OWN) === 1)) return undefined;
  return {
    outcome: 'wrong',
    type: 'metric_swap',
    points: about.scoring(),
    meant: holder.entry,
    finding: () => mislabelled(description, 'metric_swap', holder.entry.fact, toldAs),
  };
}
