import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { reachOfRank } from '../attribution/hearing';
import { CLOSENESS } from '../figures/figures';
import { isSmallCount } from '../figures/precision';
import { classOf, isMeasure, properNames, termsIn, type Word } from '../language/terms';
import { gather } from '../lists';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues, addReferentClues } from './figure-clues';
import { otherGroup } from './memberships';
import { ofMetric } from './metric-labels';
import type { Mislabel } from './mislabel';
import { narrowerPeriod, ofPeriod } from './period-labels';
import { mislabelled } from './reasons';
import { strangerOf } from './strangers';

const PARTY = /name|account|customer|company|client|entity|org|region|country|rep\b|team/i;
const MAX_NAMES = 2000;

/** The name that stands nearest to the figure is none of the fact's, and the fact's own stands further off. */
function ofOwner(description: Description, entry: Entry, { ledger }: Case): Mislabel | undefined {
  const { figure, hearing, rankOf } = description;
  const { fact, metric, ownership } = entry;
  const group = otherGroup(description, fact, ledger);
  if (group) return group;
  const owner = ownership.owners.find(({ field }) => PARTY.test(field));
  if (!owner?.terms.length || owner.terms.every(description.isInSentence)) return undefined;
  const known = [termsIn(ownership.owners), metric.terms, metric.sections, metric.surroundings];
  const isForeign = ({ term }: Word): boolean => !known.some((terms) => terms.includes(term)) && !isMeasure(term);
  const isOwn = ({ term }: Word): boolean => ownership.owners.some(({ terms }) => terms.includes(term));
  const layers = figure.layers.filter(({ aside, closeness }) => !aside && closeness >= CLOSENESS.heading);
  const name = gather(layers, ({ words }) => properNames(words)).find(
    (words) =>
      words[0]?.start !== words[1]?.start &&
      !words.some(({ oblique }) => oblique) &&
      (words.some(isForeign) || words.some(isOwn)),
  );
  if (!name?.some(isForeign)) return undefined;
  const { rank = 0 } = hearing.said.get(name.find(isForeign)?.term ?? '') ?? {};
  const ownRank = Math.max(0, ...owner.terms.filter((term) => !name.some((word) => word.term === term)).map(rankOf));
  if (ownRank > rank) return undefined;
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
    'holds a label of the fact': name.some(isOwn),
    'a comparison': figure.baseline,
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

/** Whether a figure's words give a fact an owner, a metric or a period that it does not have. */
export function mayBeMislabelled(description: Description, entry: Entry, about: Case): boolean {
  if (strangerOf(description, entry, about)) return true;
  return (
    !description.figure.date &&
    (ofOwner(description, entry, about) ??
      ofMetric(description, entry, about) ??
      narrowerPeriod(description, entry)) !== undefined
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
        ofPeriod(inquiry, holder, about),
        ofOwner(description, holder.entry, about),
        ofMetric(description, holder.entry, about),
      ];
  if (stranger) found.push({ type: 'wrong_entity', toldAs: stranger.name, signs: stranger.signs, topic: 'stranger' });
  return found
    .filter((it) => it !== undefined)
    .map(({ type, toldAs, signs, topic = `label of ${type}` }) => {
      const points = about.scoring();
      points.addAll(topic, signs);
      points.add(topic, 'several holders', holders.length > 1);
      points.add(topic, 'small count', isSmallCount(description.figure));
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
