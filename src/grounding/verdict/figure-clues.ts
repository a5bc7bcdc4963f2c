import { type Referent, SOURCES } from '../attribution/attribution';
import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, type Mention, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import type { Figure } from '../figures/figures';
import { isSmallCount, rangeOf, significantDigits } from '../figures/precision';
import { isAlias } from '../language/glossary';
import { gather } from '../lists';
import type { Points } from '../points';
import type { Case } from './case';
import { type Inquiry, logOf } from './explanation';

const LAGS = {
  metric: 'lag on metric',
  owner: 'lag on owner',
  period: 'lag on period',
  kind: 'lag on kind',
  company: 'lag on company',
};
const DIGITS = ['one digit', 'one digit', 'two digits', 'three digits', 'four digits or more'];

/** What sort of number a figure is. */
export function sortOf(figure: Figure): string {
  const { unit, scale, spelled, digits } = figure;
  if (isSmallCount(figure)) return !spelled ? 'small count' : digits === 1 ? 'the word one' : 'number word';
  if (!unit) return scale ? 'measure' : 'bare number';
  return ['money', 'percent', 'time', 'date'].includes(unit.dimension) ? unit.dimension : 'measure';
}

/** Adds what the figure itself says for an explanation: the more exact it is, the less it can be a coincidence. */
export function addFigureClues(
  points: Points,
  topic: string,
  { figure, setting }: Description,
  { ledger }: Case,
): void {
  const { low, high } = rangeOf(figure);
  const digits = significantDigits(figure);
  points.add(topic, sortOf(figure));
  if (!figure.date) points.add(topic, DIGITS[Math.min(digits, 4)] ?? '');
  if (!figure.date && low > 0) points.add(topic, 'exactness', Math.min(-Math.log(1 - low / high), 8) / 4);
  points.add(topic, 'size of the evidence', Math.log(ledger.facts.length + 1) / 4);
  // Each figure is a chance of a false alarm, so in a long answer each needs a stronger case.
  points.add(topic, 'length of the answer', Math.log(setting.among) / 2);
  points.add(topic, 'in a table', figure.column !== undefined);
  points.add(topic, 'a change', figure.change);
  points.add(topic, 'one of a pair', figure.paired === true);
  points.add(topic, 'words in its sentence', Math.min(figure.sentence.end - figure.sentence.start, 250) / 125);
  points.add(topic, 'hedged', figure.hedge !== undefined);
}

/** How many of a figure's own words some facts leave unexplained. */
export function strayWords(
  { hearing: { own, said, mentionOf, relativeOf } }: Description,
  entries: readonly Entry[],
): number {
  const isInAlias = (alias: string, { word }: Mention): boolean => {
    const phrase = said.get(alias)?.word;
    return phrase !== undefined && word.start >= phrase.start && word.end <= phrase.end;
  };
  const explains = ({ metric, ownership }: Entry, mention: Mention): boolean =>
    metric.labels.some(({ aliases }) => aliases.some((alias) => isInAlias(alias, mention))) ||
    ownership.owners.some(({ terms }) => terms.includes(mention.word.term)) ||
    metric.sections.includes(mention.word.term) ||
    metric.terms.some(
      (term) => term === mention.word.term || mentionOf(term) === mention || relativeOf(term) === mention,
    );
  return own.filter((mention) => !entries.some((entry) => explains(entry, mention))).length;
}

/** Whether a figure's own words hold a name that the contract gives to another metric, nearer than any of this one's. */
function isOutnamed({ hearing: { said } }: Description, { metric }: Entry): boolean {
  const aliases = gather(metric.labels, (label) => label.aliases);
  if (!aliases.length) return false;
  const bar = Math.max(OWN, ...aliases.map((alias) => said.get(alias)?.rank ?? 0));
  return [...said].some(([term, { rank }]) => isAlias(term) && rank > bar);
}

/** Adds how well the answer describes a fact that an explanation rests on. */
export function addReferentClues(
  points: Points,
  topic: string,
  { description, company, bests, referents }: Inquiry,
  referent: Referent,
): void {
  const { entry, chance } = referent;
  const { metric } = entry;
  const { hearing } = description;
  const strays = strayWords(description, [entry]);
  points.add(topic, 'chance', chance);
  points.add(topic, 'log of chance', logOf(chance));
  points.add(topic, metric.style);
  points.add(topic, 'log of chance, in prose', metric.style === 'prose' && logOf(chance));
  points.add(topic, 'log of chance, of a date', description.figure.date !== undefined && logOf(chance));
  points.add(topic, 'log of chance, among many', referents.length > 30 && logOf(chance));
  points.add(topic, 'metric in own words', coverageOf(metric, hearing, OWN));
  points.add(topic, 'metric in sentence', coverageOf(metric, hearing, IN_SENTENCE));
  points.add(topic, 'metric said at all', coverageOf(metric, hearing, 0));
  points.add(topic, 'metric without words', !metric.terms.length);
  points.add(
    topic,
    'metric counted',
    metric.terms.some((term) => hearing.mentionOf(term)?.zone === 'counted'),
  );
  points.add(topic, 'another name in the contract is nearer', isOutnamed(description, entry));
  points.add(topic, 'no stray word', !strays);
  points.add(topic, 'stray words', Math.min(strays, 4) / 2);
  points.add(topic, `told ${company.told.get(entry) ?? 'nowhere else'}`);
  for (const source of SOURCES)
    points.add(topic, LAGS[source], Math.tanh((bests[source] - referent[source].total) / 5));
  points.add(topic, 'metric points', Math.tanh(referent.metric.total / 8));
  points.add(topic, 'period points', Math.tanh(referent.period.total / 4));
}
