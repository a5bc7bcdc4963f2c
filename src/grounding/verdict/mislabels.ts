import type { ErrorType } from '../../model/score';
import type { Referent } from '../attribution/attribution';
import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, OWN, reachOfRank } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { CONFLICT } from '../attribution/period-fit';
import { isSmallCount } from '../attribution/value-fit';
import { CHANGE } from '../evidence/label';
import { CLOSENESS } from '../figures/figures';
import { calendarAgreement, describePeriod } from '../language/period';
import { classOf, isMeasure, properNames, relativesOf, type Word } from '../language/terms';
import { gather } from '../lists';
import type { Signs } from '../points';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues, addReferentClues } from './figure-clues';
import { otherGroup } from './memberships';
import { mislabelled } from './reasons';
import { strangerOf } from './strangers';

/** A label that the answer gives a fact, and no tool did. */
interface Mislabel {
  readonly type: ErrorType;
  readonly toldAs: string;
  readonly signs: Signs;
  /** Under which its signs are weighed, if not under its type. */
  readonly topic?: string;
}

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
const OPPOSITES = [
  ['exclud', 'includ'],
  ['net', 'gros'],
  ['year', 'month'],
  ['won', 'lost'],
  ['averag', 'median'],
  ['minimum', 'maximum'],
  ['actual', 'forecast', 'target'],
];
const NAMES_OUTRIGHT = /^[:* ]*(?:(?:was|were|is|are|of|at|came to|stands at|reached) )?\**$/;
const PARTY = /name|account|customer|company|client|entity|org|region|country|rep\b|team/i;
const MAX_NAMES = 2000;

function ofPeriod(
  { description, holders, referents, company }: Inquiry,
  { entry: { fact, period, metric } }: Referent,
): Mislabel | undefined {
  const { figure, periodFit } = description;
  const { periods, basis, back } = figure.timing;
  const [said] = periods;
  if (!(said ?? basis) || holders.some(({ entry }) => periodFit(entry.fact) !== CONFLICT)) return undefined;
  const otherBasis = Boolean(basis && period.basis && basis !== period.basis);
  const signs = {
    [description.setting.dating]: true,
    'looks ahead': metric.terms.some((term) => term === 'next' || term === 'forecast'),
    'a year off':
      said?.year !== undefined &&
      said.year !== period.year &&
      calendarAgreement({ ...said, year: undefined }, period) >= 0,
    'other quarter': said?.quarter !== undefined && period.quarter !== undefined && said.quarter !== period.quarter,
    'other month': said?.month !== undefined && period.month !== undefined && said.month !== period.month,
    'two windows': Boolean(said?.window && period.window && !said.loose),
    'told as a day': Boolean(said?.day),
    'a period that the evidence has': referents.some(({ entry }) => periodFit(entry.fact) > 0),
    'another figure fits it': [...company.told.keys()].some(({ fact: other }) => periodFit(other) > 0),
    'the only period of the answer': description.setting.times.every(
      ({ mention, place }) => place.startsWith('question') || calendarAgreement(mention.period, period) <= 0,
    ),
    'other basis': otherBasis,
    'date of the record': fact.scope.incidental,
    'a day': Boolean(period.day),
    'a window': Boolean(period.window),
    'told as a window': Boolean(said?.window),
    'a step back': Boolean(period.back ?? back),
    comparison: figure.baseline,
    change: figure.change,
  };
  return { type: 'wrong_period', toldAs: describePeriod(otherBasis || !said ? { basis } : said), signs };
}

/** The name that stands nearest to the figure is none of the fact's, and the fact's own stands further off. */
function ofOwner(description: Description, entry: Entry, { ledger, answer }: Case): Mislabel | undefined {
  const { figure, hearing, rankOf } = description;
  const { fact, metric, ownership } = entry;
  const group = otherGroup(description, fact, ledger, answer);
  if (group) return { type: 'wrong_entity', toldAs: group, signs: { group: true } };
  const owner = ownership.owners.find(({ field }) => PARTY.test(field));
  if (!owner?.terms.length || owner.terms.every(description.isInSentence)) return undefined;
  const known = [...owner.terms, ...metric.terms, ...metric.sections, ...metric.surroundings];
  const isForeign = ({ term }: Word): boolean => !known.includes(term) && !isMeasure(term);
  const layers = figure.layers.filter(({ aside, closeness }) => !aside && closeness >= CLOSENESS.heading);
  const name = gather(layers, ({ words }) => properNames(words)).find(
    (words) => words.some(isForeign) && !words.some(({ oblique }) => oblique),
  );
  const { rank = 0 } = hearing.said.get(name?.find(isForeign)?.term ?? '') ?? {};
  const ownRank = Math.max(0, ...owner.terms.filter((term) => !name?.some((word) => word.term === term)).map(rankOf));
  if (!name || ownRank > rank) return undefined;
  const asked = figure.layers.find(({ closeness }) => closeness === CLOSENESS.question)?.words ?? [];
  const namesakes = ledger.names
    .slice(0, MAX_NAMES)
    .filter(({ text }) => name.every((word) => text.includes(word.text)));
  const isAsked = name.every(({ text }) => asked.some((word) => word.text === text));
  const opens = name.length === 1 && (name[0]?.start ?? 0) - figure.sentence.start < 6;
  if (
    !isAsked &&
    !namesakes.length &&
    (opens || name.length === 1) &&
    !name.some(({ term }) => classOf(term) === 'entity')
  )
    return undefined;
  const signs = {
    'asked about': isAsked,
    'asked about, and not returned': isAsked && !ownership.names.some((text) => text.includes(name.at(-1)?.text ?? '')),
    'one of its like': namesakes.some(({ field }) => field === owner.field),
    'another label of the fact': ownership.names.some((text) => name.every((word) => text.includes(word.text))),
    'unknown to the tools': !namesakes.length,
    'a namesake': name[0]?.term === owner.terms[0],
    'several words': name.length > 1,
    'a place': name.some(({ term }) => classOf(term) === 'entity'),
    'its initials':
      name.length === 1 && /^[A-Z]{2,5}$/.test(name[0]?.text ?? '') && name[0]?.text.charAt(0) === owner.text.charAt(0),
    'its own name unsaid': !ownRank,
    'its own name only asked': ownRank > 0 && ownRank < 2.5,
    'one row of a list': fact.scope.path.endsWith(']'),
    [`name ${reachOfRank(rank)}`]: true,
  };
  return { type: 'wrong_entity', toldAs: name.map(({ text }) => text).join(' '), signs };
}

/** The figure's own words name a metric, or a variant of one, that is neither the fact's nor like it. */
function ofMetric(
  { figure, hearing, rankOf }: Description,
  { metric, ownership }: Entry,
  { answer }: Case,
): Mislabel | undefined {
  const own = [...metric.terms, ...metric.sections];
  const isKnown = (term: string): boolean =>
    own.includes(term) ||
    metric.surroundings.includes(term) ||
    ownership.owners.some(({ terms }) => terms.includes(term));
  if (!metric.terms.some(isMeasure)) return undefined;
  const isOpposite = (term: string): boolean =>
    OPPOSITES.some((pair) => pair.includes(term) && pair.some((it) => own.includes(it) && rankOf(it) < OWN));
  const isUnsaid = (): boolean =>
    metric.terms.some((term) => classOf(term) === 'money' && rankOf(term) < OWN) ||
    coverageOf(metric, hearing, OWN) === 0;
  for (const { word, zone } of hearing.own) {
    const { term } = word;
    if ((term === CHANGE && (metric.change || !/^diff/i.test(word.text))) || isKnown(term)) continue;
    const sort = isOpposite(term)
      ? 'the opposite'
      : VARIANTS.has(term)
        ? `the variant ${term}`
        : DISTINCT_METRICS.has(term) && isUnsaid()
          ? `the metric ${term}`
          : undefined;
    if (!sort) continue;
    const isLike = own.some((it) => relativesOf(it).includes(term));
    const mayBeVerb = /(?:ed|ing|[^s]t)$/.test(word.text) && term !== 'profit' && !VARIANTS.has(term);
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
      'names it outright':
        NAMES_OUTRIGHT.test(answer.slice(word.end, Math.max(word.end, figure.start))) && word.end < figure.start,
      [`word ${zone}`]: true,
      'like its own': isLike,
      'its own is distinct': metric.terms.some((it) => DISTINCT_METRICS.has(it) && rankOf(it) < OWN),
      'may be a verb': mayBeVerb,
      'before its own word': metric.terms.some((it) => hearing.said.get(it)?.word.start === word.end + 1),
    };
    return { type: 'metric_swap', toldAs: word.text, signs };
  }
  return undefined;
}

/** Whether a figure's words give a fact an owner or a metric that it does not have. */
export function mayBeMislabelled(description: Description, entry: Entry, about: Case): boolean {
  if (strangerOf(description, entry, about)) return true;
  return (
    !description.figure.date &&
    (ofOwner(description, entry, about) ?? ofMetric(description, entry, about)) !== undefined
  );
}

/** The figure has a fact's value, and is told as something for which the evidence holds none. */
export function mislabels(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, holders } = inquiry;
  const [holder] = holders;
  if (!holder) return [];
  const stranger = strangerOf(description, holder.entry, about);
  const found: (Mislabel | undefined)[] = description.figure.date
    ? []
    : [
        ofPeriod(inquiry, holder),
        ofOwner(description, holder.entry, about),
        ofMetric(description, holder.entry, about),
      ];
  if (stranger) found.push({ type: 'wrong_entity', toldAs: stranger.name, signs: stranger.signs, topic: 'stranger' });
  return found
    .filter((it) => it !== undefined)
    .map(({ type, toldAs, signs, topic = `label of ${type}` }) => {
      const points = about.scoring();
      points.addAll(topic, {
        ...signs,
        'several holders': holders.length > 1,
        'small count': isSmallCount(description.figure),
      });
      addFigureClues(points, 'mislabel', description, about);
      addReferentClues(points, topic, inquiry, holder);
      return {
        outcome: 'wrong',
        type,
        points,
        meant: holder.entry,
        finding: () => mislabelled(description, type, holder.entry.fact, toldAs),
      };
    });
}
