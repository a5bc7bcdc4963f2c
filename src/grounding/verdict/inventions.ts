import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { significantDigits } from '../figures/precision';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues, addReferentClues } from './figure-clues';
import { valueAsTold } from './operands';
import { invented } from './reasons';
import { talliesUnseenRun } from './spans';

/** What brings in a detail or a cause, where a number is easily made up. */
const ASIDE =
  /\b(?:including|after|because|despite|with|across|though|when|owing to|thanks to|on an?|for)\b[^,;:\d]{0,25}$/;
/** A value with more than this chance of being meant is not equal by chance. */
const MAY_BE_MEANT = 0.25;
const HEARSAY = /\b(?:thinks?|hint(?:s|ed)|said|says|quoted|offered|typically|usually|normally|norm)\b/;

/** How surely a figure's words and place point to a value of its kind that the answer tells nowhere. */
export function untoldField({ referents: [likeliest], holders, company, description }: Inquiry): number {
  if (!likeliest || holders.includes(likeliest) || company.told.has(likeliest.entry)) return 0;
  if (likeliest.kind.total < 1 && !description.figure.date) return 0;
  return likeliest.chance * Math.max(0, Math.tanh((likeliest.metric.total + likeliest.company.total - 1) / 5));
}

/** Whether two numbers differ in one digit, or in the order of two. */
function isSlipOf(written: number, value: number): boolean {
  const told = String(Math.abs(written)).replace('.', '');
  const actual = Math.abs(value)
    .toExponential(Math.min(told.length, 20) - 1)
    .replace(/\.|e.*/g, '');
  const apart = [...told].filter((digit, at) => digit !== actual[at]);
  return told.length > 1 && (apart.length === 1 || [...told].sort().join() === [...actual].sort().join());
}

/** Whether a figure's own words name a fact's metric, and its sentence names the fact's owner. */
export function isNamedInFull({ hearing, rankOf }: Description, { metric, ownership }: Entry): boolean {
  const isNamed = ownership.owners[0]?.terms.some((term) => rankOf(term) > IN_SENTENCE);
  return isNamed === true && coverageOf(metric, hearing, OWN) === 1;
}

/** The figure has no source, though it may equal some value by chance. */
export function inventions(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, referents, holders, company } = inquiry;
  const { figure, hearing } = description;
  // Only a short number equals a value by chance.
  if (
    holders[0] &&
    (significantDigits(figure) > 3 || holders[0].chance > MAY_BE_MEANT || isNamedInFull(description, holders[0].entry))
  )
    return [];
  const likeliest = referents.find((referent) => !holders.includes(referent));
  const points = about.scoring();
  const topic = holders.length ? 'invented, equal by chance' : 'invented';
  addFigureClues(points, topic, description, about);
  if (likeliest) addReferentClues(points, `${topic}, fact meant`, inquiry, likeliest);
  points.add(topic, 'counts something', Boolean(figure.layers[0]?.words.length));
  const isMeant =
    likeliest &&
    likeliest.chance > 0.6 &&
    !company.told.has(likeliest.entry) &&
    coverageOf(likeliest.entry.metric, hearing, 5) > 0.5;
  const meant = isMeant ? likeliest.entry : undefined;
  const ratio = likeliest
    ? Math.abs(valueAsTold(likeliest.entry.fact, figure) / (figure.digits * (figure.scale ?? 1)))
    : 0;
  points.add(
    topic,
    'near the fact meant',
    likeliest !== undefined && !company.told.has(likeliest.entry) && ratio > 0.7 && ratio < 1.4 && likeliest.chance,
  );
  const lead = about.answer.slice(Math.max(figure.sentence.start, figure.start - 60), figure.start);
  const isNear = likeliest && ratio > 0.4 && ratio < 2.5 && !company.told.has(likeliest.entry);
  points.addAll(topic, {
    'an untold field is named': untoldField(inquiry),
    'a slip of the pen': isNear && isSlipOf(figure.digits, likeliest.entry.fact.value),
    'of the size meant': isNear && likeliest.chance,
    'an aside': ASIDE.test(lead),
    hearsay: HEARSAY.test(lead),
    'follows an amount': /\d/.test(lead),
    'counts what no tool knows': figure.layers[0]?.words.some(({ term }) => !about.knows(term)),
  });
  points.add(topic, 'a field is meant', meant !== undefined);
  points.add(topic, 'a field is counted', meant !== undefined && coverageOf(meant.metric, hearing, OWN + 1) > 0.5);
  return [
    {
      outcome: 'wrong',
      type: 'pure_hallucination',
      points,
      meant,
      unfound: !holders.length,
      finding: () => invented(description, meant?.fact),
    },
  ];
}

/** The figure tallies a run of events that the evidence is too short to hold. */
export function unseenRuns({ description, holders }: Inquiry, about: Case): Explanation[] {
  if (!talliesUnseenRun(description.figure, about.answer, about.ledger)) return [];
  const points = about.scoring();
  points.addAll('unseen run', { any: true, 'has a holder': holders.length > 0, 'its chance': holders[0]?.chance });
  return [
    { outcome: 'wrong', type: 'pure_hallucination', points, unfound: true, finding: () => invented(description) },
  ];
}
