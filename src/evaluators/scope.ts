import { statedNumbers } from '../grounding/language/stated-values';
import type { Expectation } from '../model/golden-case';
import { isRecord } from '../model/json';
import type { Assessment } from '../model/score';
import { compared, listed } from './assessments';
import { canonicalName, type Mention, mentionsIn, type NameIndex } from './entity-names';
import { declines, isAmount, SENTENCE_END } from './refusal';
import { reportsFailure } from './tool-results';

type Scope = NonNullable<Expectation['scope']>;

const CLAUSE_END = /;|, (?:but|while|whereas|however|though)\b/;
const LEFT_OUT =
  /\b(?:exclud(?:es|ed|ing)|except(?: for)?|without|not includ(?:e|ing)|other than|omit(?:s|ting))[\s*]+$/i;

/** Checks whose figures an answer reports. Naming an entity only to decline it, or to leave it out, reports nothing. */
export function assessScope(answer: string, scope: Scope, names: NameIndex): Assessment {
  const clauses = answer.split(SENTENCE_END).flatMap((sentence) => sentence.split(CLAUSE_END));
  const isFigure = clauses.some(declines) ? isAmount : (): boolean => true;
  const covered = new Set<string>();
  const withFigures = new Set<string>();
  let subjects: string[] = [];
  for (const clause of clauses) {
    const mentions = mentionsOf(clause, scope, names);
    const named = mentions
      .filter(({ start }) => !LEFT_OUT.test(clause.slice(Math.max(0, start - 30), start)))
      .map(({ entity }) => entity);
    if (!declines(clause)) for (const entity of named) covered.add(entity);
    // A clause that names nobody goes on about the last one named, as a list does under its heading.
    if (named.length > 0 || /^\W*your\b/i.test(clause)) subjects = named;
    const isInName = ({ start }: { start: number }): boolean => mentions.some((m) => m.start <= start && start < m.end);
    if (statedNumbers(clause).some((number) => isFigure(number) && !isInName(number))) {
      for (const entity of subjects) withFigures.add(entity);
    }
  }
  return verdict(scope, names, covered, withFigures);
}

/** Checks whose data a tool returned: any entity in the result counts, as a key or in a value. */
export function assessToolScope(result: unknown, scope: Scope, names: NameIndex): Assessment {
  const texts = new Set(textsIn(result));
  const mentions = mentionsOf([...texts].join('\n'), scope, names);
  const returned = new Set(mentions.map(({ entity }) => entity));
  return verdict(scope, names, returned, returned);
}

// A denial may name the entity that it withholds.
function textsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isRecord(value)) return declines(String(value)) ? [] : [String(value)];
  const isBareDenial = reportsFailure(value) && Object.values(value).every((item) => typeof item === 'string');
  return isBareDenial ? [] : Object.entries(value).flatMap(textsIn);
}

function mentionsOf(text: string, { include = [], exclude = [] }: Scope, names: NameIndex): Mention[] {
  return mentionsIn(text, names, [...include, ...exclude]);
}

function verdict(scope: Scope, names: NameIndex, covered: Set<string>, withFigures: Set<string>): Assessment {
  const missing = (scope.include ?? []).filter((name) => !covered.has(canonicalName(name, names)));
  const leaked = (scope.exclude ?? []).filter((name) => withFigures.has(canonicalName(name, names)));
  if (missing.length + leaked.length === 0) return { outcome: 'pass' };
  const wishes = [
    missing.length && `figures for ${listed(missing)}`,
    leaked.length && `no figures for ${listed(leaked)}`,
  ];
  return compared(
    false,
    wishes.filter(Boolean).join(' and '),
    `figures for ${listed([...withFigures], 'no known entity')}`,
  );
}
