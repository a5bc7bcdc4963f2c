import type { Owner } from '../evidence/directory';
import { inside } from '../language/outline';
import type { Passage } from '../language/passage';
import { hasCapital, isMeasure, type Word } from '../language/terms';
import type { Points } from '../points';
import type { Antecedents } from './antecedents';
import type { Ownership } from './catalog';
import type { Lineup } from './lineup';
import type { Setting } from './setting';

/** A word of the answer that names one owner and none of its peers. */
export interface Sighting extends Pick<Word, 'start' | 'end' | 'oblique'> {
  readonly owner: Owner;
}

/** The owners that the answer has been talking about when it comes to a figure, each with the clue that it gives. */
export type Trail = readonly { readonly name: string; readonly topic: string; readonly clue: string }[];

const MAX_LOOK_BACK = 1200;
const PRONOUN = /\b(?:it|its|they|their|them|he|his|she|her|those|that)\b/i;
const PERSON = /\b(?:he|his|she|her)\b/i;
const PERSONAL = /\b(?:he|his|she|her|your?)\b[^,;]*$/i;
const INTRODUCES = /^[\s*]*(?:[a-z]+ ){0,3}(?:for|at|in|from|by|of|to|with|against|on) (?:the )?\**$|^[\s*]*\($/;

const isAlone = (owner: Owner, namesakes: readonly Owner[]): boolean =>
  !namesakes.some((other) => other !== owner && other.field === owner.field);

/** Where some words name the owners of a lineup, in order. */
export function sightingsIn(words: readonly Word[], { tellingOwners }: Lineup): Sighting[] {
  const byTerm = new Map<string, Owner[]>();
  for (const owner of tellingOwners)
    for (const term of new Set(owner.terms)) byTerm.set(term, [...(byTerm.get(term) ?? []), owner]);
  const sightings: Sighting[] = [];
  for (const { term, text, start, end, oblique } of byTerm.size ? words : []) {
    const owners = byTerm.get(term);
    if (!owners) continue;
    for (const owner of owners) {
      const isName = owner.terms.length === 1 || (hasCapital(text) && !isMeasure(term));
      if (isName && isAlone(owner, owners)) sightings.push({ owner, start, end, oblique });
    }
  }
  return sightings;
}

/** The trail that leads to a figure. */
export function trailTo(
  { figure, opening, claims }: Setting,
  { text, quantities }: Passage,
  sightings: readonly Sighting[],
  antecedents: Antecedents['latest'],
): Trail {
  if (!sightings.length && !antecedents.length) return [];
  const { sentence, start, end } = figure;
  const trail: Trail[number][] = [];
  const note = (sighting: Sighting | undefined, topic: string, clue: string): void => {
    if (sighting) trail.push({ name: sighting.owner.text, topic, clue });
  };
  const isFigureBetween = (from: number, to: number): boolean =>
    inside(quantities, { start: from, end: to }).some(({ date }) => !date);
  const before = inside(sightings, { start: start - MAX_LOOK_BACK, end: start });
  const lead = text.slice(Math.max(sentence.start, start - 200), start);
  const hasPronoun = PRONOUN.test(lead);
  const isPersonal = PERSONAL.test(text.slice(Math.max(sentence.start, start - 40), start));
  const line = text.lastIndexOf('\n', start);
  const fields = new Set<string>();
  for (const sighting of before.toReversed()) {
    if (
      fields.has(sighting.owner.field) ||
      sighting.oblique ||
      (sighting.start < figure.reach.start && claims.get(sighting.start) === 'compared')
    )
      continue;
    const isPassed = isPersonal && !hasCapital(sighting.owner.text);
    const pointed = isPassed ? 'a thing last named, before he or she' : 'last named, before a pronoun';
    const topic = fields.size ? 'last of its sort named' : hasPronoun || isPassed ? pointed : 'last named';
    const place =
      sighting.start >= sentence.start
        ? 'in the sentence'
        : sighting.start > line
          ? 'in the line'
          : text.slice(sighting.start, start).includes('\n\n')
            ? 'a paragraph back'
            : 'a line back';
    note(sighting, topic, isFigureBetween(sighting.end, start) ? `${place}, past a figure` : place);
    fields.add(sighting.owner.field);
  }
  const pronoun = PERSON.test(lead) ? 'he or she' : hasPronoun ? 'a pronoun' : fields.size ? 'a name' : 'no name';
  for (const { sighting, clue } of antecedents)
    if (!fields.has(sighting.owner.field)) note(sighting, `named before the answer, then ${pronoun}`, clue);
  const subject = before.find((it) => it.start >= sentence.start);
  note(
    subject,
    'first named',
    subject && subject.start > opening
      ? 'after a figure'
      : subject?.start === before.at(-1)?.start
        ? 'alone in the sentence'
        : 'in the sentence',
  );
  if (!subject)
    note(
      before.find((it) => it.start > line),
      'first named',
      hasPronoun ? 'in the line, before a pronoun' : 'in the line',
    );
  const [next] = inside(sightings, { start: end, end: Math.min(sentence.end, end + 100) });
  if (next && !isFigureBetween(end, next.start)) {
    const gap = text.slice(end, next.start);
    note(
      next,
      subject ? 'next named' : 'next named, none before',
      gap.length < 3 && !gap.includes(',')
        ? 'right after'
        : INTRODUCES.test(gap)
          ? 'introduced'
          : /[,;]|\b(?:and|while|but)\b/.test(gap)
            ? 'in another clause'
            : 'later',
    );
  }
  return trail;
}

/** Adds what the trail says for an owner. */
export function addTrailClues(points: Points, { names }: Ownership, trail: Trail): void {
  for (const { name, topic, clue } of trail) if (names.includes(name)) points.add(topic, clue);
}
