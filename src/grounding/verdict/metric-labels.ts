import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, isAdjacent, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { CHANGE } from '../evidence/label';
import { classOf, isMeasure, relativesOf, type Word } from '../language/terms';
import type { Case } from './case';
import type { Mislabel } from './mislabel';

/** Metrics that no one uses for each other, the variants of a metric that must be said, and those that exclude each other. */
const DISTINCT_METRICS = new Set([
  'revenu',
  'profit',
  'pipelin',
  'book',
  'ebitda',
  'recur',
  'debt',
  'cost',
  'margin',
  'flow',
  'employe',
]);
const VARIANTS = new Set(['target', 'forecast', 'averag', 'median', 'exclud', 'includ', 'weight', CHANGE]);
const SPANS = ['year', 'quarter', 'month', 'week'];
const OPPOSITES = [
  ['exclud', 'includ'],
  ['net', 'gros'],
  SPANS,
  ['won', 'lost'],
  ['averag', 'median'],
  ['minimum', 'maximum'],
  ['actual', 'forecast', 'target'],
  ['used', 'unus', 'remain'],
  ['paid', 'invoic', 'remain', 'overdu'],
];
const NAMES_OUTRIGHT = /^[:* ]*(?:(?:was|were|is|are|of|at|came to|stands at|reached) )?\**$/;

/** The figure's own words name a metric, or a variant of one, that is neither the fact's nor like it. */
export function ofMetric(
  { figure, hearing, rankOf }: Description,
  { metric, ownership }: Entry,
  { answer, knows }: Case,
): Mislabel | undefined {
  const own = [...metric.terms, ...metric.sections];
  const isKnown = (term: string): boolean =>
    own.includes(term) ||
    metric.surroundings.includes(term) ||
    ownership.owners.some(({ terms }) => terms.includes(term));
  if (!metric.terms.length || (metric.style === 'prose' && !metric.terms.some(isMeasure))) return undefined;
  const isOpposite = (term: string): boolean =>
    OPPOSITES.some((pair) => pair.includes(term) && pair.some((it) => own.includes(it) && rankOf(it) < OWN));
  const isUnsaid = (): boolean =>
    metric.terms.some((term) => classOf(term) === 'money' && rankOf(term) < OWN) ||
    coverageOf(metric, hearing, OWN) === 0;
  const isMeasured = metric.terms.some(isMeasure);
  const isOutright = (word: Word): boolean =>
    word.end < figure.start && NAMES_OUTRIGHT.test(answer.slice(word.end, figure.start));
  let lesser: Mislabel | undefined;
  for (const mention of hearing.own) {
    const { word, zone } = mention;
    const { term } = word;
    if ((term === CHANGE && (metric.change || !/^diff/i.test(word.text))) || isKnown(term)) continue;
    if (!isMeasure(term) && !VARIANTS.has(term) && !isOpposite(term)) continue;
    const known = isOpposite(term)
      ? SPANS.includes(term)
        ? 'another span'
        : 'the opposite'
      : isMeasured && VARIANTS.has(term)
        ? `the variant ${term}`
        : isMeasured && DISTINCT_METRICS.has(term) && isUnsaid()
          ? `the metric ${term}`
          : undefined;
    const isLike = own.some((it) => relativesOf(it).includes(term));
    const isNoun =
      isAdjacent(mention) &&
      (isOutright(word) ||
        (word.start - figure.end < 12 &&
          zone === 'after' &&
          /^(?: in| of)? (?:[a-z]+ )?$/.test(answer.slice(figure.end, word.start))));
    const isStrange = !lesser && !isLike && isNoun && classOf(term) !== 'measure' && !coverageOf(metric, hearing, OWN);
    const sort = known ?? (isStrange ? `any word for ${classOf(term) ?? 'a variant'}` : undefined);
    if (!sort) continue;
    const mayBeVerb =
      /(?:ed|ing|[^s]t|^(?:cost|spend|pay|earn|book)s?)$/.test(word.text) &&
      (term !== 'profit' || /^earn(?:s|ed)?$/.test(word.text)) &&
      !VARIANTS.has(term);
    const isLoose = mayBeVerb || word.text === 'sales';
    if (word.text === 'people' || (isLoose && isLike && !isOpposite(term))) continue;
    const displaced = metric.terms.filter((it) => DISTINCT_METRICS.has(it) || it === 'target');
    const signs = {
      [sort]: true,
      'displaces its own':
        DISTINCT_METRICS.has(term) &&
        !mayBeVerb &&
        !isLike &&
        displaced.length > 0 &&
        displaced.every((it) => rankOf(it) < IN_SENTENCE),
      'a difference of it': term === CHANGE && own.some((it) => hearing.said.get(it)?.word.end === word.start - 1),
      'names it outright': isOutright(word),
      'as its noun': isNoun,
      'a field of the evidence': knows(term),
      'its own is paraphrased': metric.terms.some((it) => (hearing.relativeOf(it)?.rank ?? 0) > OWN),
      'its own is said nowhere': !metric.terms.some(hearing.isSpoken),
      [`word ${zone}`]: true,
      'like its own': isLike,
      'its own is distinct': metric.terms.some((it) => DISTINCT_METRICS.has(it) && rankOf(it) < OWN),
      'may be a verb': mayBeVerb,
      'before its own word': metric.terms.some((it) => hearing.said.get(it)?.word.start === word.end + 1),
    };
    const type = sort === 'another span' && word.text.endsWith('ly') ? 'wrong_period' : 'metric_swap';
    const found: Mislabel = { type, toldAs: word.text, signs, topic: 'label of metric_swap' };
    if (known) return found;
    lesser = found;
  }
  return lesser;
}
