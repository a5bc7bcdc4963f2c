import type { ErrorType } from '../../model/score';
import { type Referent, SOURCES } from '../attribution/attribution';
import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { kinshipOf, orderOf, relationOf } from '../attribution/relations';
import { type Fact, ROW_TITLE } from '../evidence/fact';
import { CHANGE } from '../evidence/label';
import { RELATIVE } from '../evidence/record-scope';
import { classOf, isMeasure, isTitleCase, spaced } from '../language/terms';
import type { Points } from '../points';
import type { Case } from './case';

const TYPES: readonly ErrorType[] = ['metric_swap', 'wrong_entity', 'wrong_period'];
const GROUPING = /^(?:segment|region|geograph|product|customer|country|channel|brand|division|by$)/;
const NUMBERED_SPAN =
  /(?:year|quarter|month|week|day)s?[ _]?\d|\d[ _-]?(?:[dmwy]\b|day|week|month|year)|\b[dmwy]\d\d\b/i;
const HOLDS_A_PERIOD =
  /\b(?:(?:19|20)\d\d|Q[1-4]|spring|summer|autumn|fall|winter|(?:this|last|next) [a-z]+|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/i;
const NAME_LIKE = /^\p{Lu}\p{L}*(?: \p{Lu}\p{L}*)*$/u;
const PART_OF_BUSINESS = /^ (?:segment|division|region|business)\b/i;
const OWNER_FIELD =
  /name|account|customer|client|company|rep|owner|region|country|team|product|segment|partner|vendor/i;
const WIDER = /^(?:team|portfolio|peer|benchmark|segment|nation|company|group|industry|family|region|rollup)/;
const SPANS =
  /^(?:year|quarter|month|week|day|next|last|new|old|current|original|propos|expir|befor|after|baselin|now|start|end|open|clos|spring|summer|autumn|winter)$/;

const isNameKey = ({ key, date }: Fact): boolean =>
  !date && NAME_LIKE.test(key.text) && !/[a-z][A-Z]/.test(key.text) && !key.terms.some(isMeasure);

/** Whether a field is another of its record for a relative, as `parent_revenue` is beside `revenue`. */
const isOfRelative = ({ fact, metric }: Entry, other: Entry): boolean =>
  fact.scope === other.fact.scope &&
  RELATIVE.test(fact.key.text) &&
  !RELATIVE.test(other.fact.key.text) &&
  other.metric.terms.every((term) => metric.terms.includes(term));

function ownerClues(held: Entry, meant: Entry): string[] {
  const apart = (one: Entry, other: Entry): Entry['ownership']['owners'] =>
    one.ownership.owners.filter(
      ({ text }) => one.ownership.parties.includes(text) && !other.ownership.names.includes(text),
    );
  const owners = [...apart(held, meant), ...apart(meant, held)];
  const [first] = owners;
  if (!first) return ['same owner'];
  return [
    kinshipOf(held.ownership, meant.ownership) === 'other' ? 'other owner' : 'part and whole',
    ...(owners.every(({ text }) => HOLDS_A_PERIOD.test(text)) ? ['owners hold a period'] : []),
    first.field === ROW_TITLE
      ? 'owners are row titles'
      : OWNER_FIELD.test(first.field)
        ? 'owners are parties'
        : 'owners are categories',
    ...(owners.every((it) => it !== held.ownership.owners[0] && it !== meant.ownership.owners[0])
      ? ['only later labels differ']
      : []),
    ...(owners.some(({ terms }) => terms.some(isMeasure)) ? ['owners sound like metrics'] : []),
  ];
}

function metricClues({ hearing }: Description, held: Entry, meant: Entry, answer: string): string[] {
  if (held.metric.identity === meant.metric.identity) return ['same metric'];
  const termsOf = ({ metric }: Entry): string[] => [...metric.sections, ...metric.terms];
  const [heldTerms, meantTerms] = [termsOf(held), termsOf(meant)];
  const named = meantTerms.filter((term) => !heldTerms.includes(term));
  const apart = [...named, ...heldTerms.filter((term) => !meantTerms.includes(term))];
  const words = named.flatMap((term) => hearing.said.get(term)?.word ?? []);
  const titles = [held, meant].map(({ fact }) =>
    fact.key === (fact === held.fact ? meant : held).fact.key
      ? (fact.scope.subjects[0] ?? fact.scope.sections.at(-1) ?? fact.key)
      : fact.key,
  );
  const facts = {
    'both titles hold a measure': titles.every(({ terms }) => terms.some(isMeasure)),
    'neither title holds a measure': !titles.some(({ terms }) => terms.some(isMeasure)),
    'titles share a word': titles[0]?.terms.some((term) => titles[1]?.terms.includes(term)),
    'titles are long': titles.some(({ terms }) => terms.length > 3),
    'titles have capitals': titles.every(({ text }) => NAME_LIKE.test(text)),
    'the column names a metric':
      held.fact.key === meant.fact.key && held.fact.key.terms.some((term) => term !== CHANGE && term !== 'percent'),
    'keys of a map': held.fact.scope === meant.fact.scope && /by[_A-Z ]/i.test(held.fact.scope.path),
    'under a grouping': [...held.metric.surroundings, ...held.metric.sections].some((term) => GROUPING.test(term)),
    'under a key with by': /\bby[_A-Z ]|[_a-z]By|_by_/.test(held.fact.scope.path) && held.fact.key === meant.fact.key,
    'under a metric': held.fact.scope.sections.some(({ terms }) => terms.some(isMeasure)),
    'metrics differ in a number': apart.some((term) => /\d/.test(term)),
    'metrics are numbered spans': titles.every(({ text }) => NUMBERED_SPAN.test(spaced(text))),
    'metrics differ in a place': apart.some((term) => classOf(term) === 'entity'),
    'metrics differ in a measure': apart.some((term) => isMeasure(term) && term !== 'total'),
    'metrics differ in a span': apart.some((term) => SPANS.test(term)),
    'one is of a relative': RELATIVE.test(held.fact.key.text) !== RELATIVE.test(meant.fact.key.text),
    'one is of a wider group': apart.some((term) => WIDER.test(term)),
    'metrics differ in their sections alone': held.fact.key === meant.fact.key && held.metric.style === 'field',
    'fields are stages':
      held.metric.stage !== meant.metric.stage && held.metric.terms.some((term) => meant.metric.terms.includes(term)),
    'metrics differ in a total': apart.includes('total'),
    'metrics have one column': held.fact.key === meant.fact.key,
    'keys are names': held.fact.scope === meant.fact.scope && isNameKey(held.fact) && isNameKey(meant.fact),
    'told as a part of the business': words.some(({ end }) => PART_OF_BUSINESS.test(answer.slice(end, end + 10))),
    'told as a name':
      !apart.some(isMeasure) &&
      words.some(({ text, start }) => isTitleCase(text) && /[a-z] $/.test(answer.slice(Math.max(0, start - 2), start))),
  };
  return [`other ${meant.metric.style}`, ...Object.entries(facts).flatMap(([clue, holds]) => (holds ? [clue] : []))];
}

/** The errors that a swap of two facts can amount to, with the points for each. A row's title may be a metric or a name. */
export function typesOf(
  description: Description,
  holder: Referent,
  rival: Referent,
  { answer, scoring }: Case,
): { type: ErrorType; points: Points }[] {
  const [held, meant] = [holder.entry, rival.entry];
  const isDeadline = held.fact.scope.incidental || held.fact.date;
  const period =
    orderOf(held, meant) === 'same' ? 'same period' : isDeadline ? 'other date of the record' : 'other period';
  const clues = [
    period,
    `${period}, ${held.metric.style === 'prose' || meant.metric.style === 'prose' ? 'in prose' : 'in fields'}`,
    `${period}, ${description.figure.timing.explicit ? 'with' : 'without'} a period of its own`,
    `${period}, ${held.fact.key === meant.fact.key ? 'one key' : 'two keys'}`,
    relationOf(held, meant),
    ...ownerClues(held, meant),
    ...metricClues(description, held, meant, answer),
  ];
  const types = isOfRelative(held, meant) || isOfRelative(meant, held) ? (['wrong_entity'] as const) : TYPES;
  return types.map((type) => {
    const points = scoring();
    for (const clue of clues) points.add(type, clue);
    for (const source of SOURCES)
      points.add(type, `lead on ${source}`, Math.tanh((rival[source].total - holder[source].total) / 3));
    return { type, points };
  });
}
