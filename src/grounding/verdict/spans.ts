import { type Fact, type Ledger, periodOf, type Scope } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { describePeriod, type Period } from '../language/period';
import { termOf } from '../language/terms';
import { SECONDS_A_DAY } from '../language/units';

const RUN =
  /^ (?:out )?of (?:the|their|its|his|her|our|your) (?:last|past|previous) \w+ ([a-z]+)|^(?: (?:([a-z]+) )?in a row|[ -](?:straight|consecutive) ([a-z]+))/;
const MOVES = /^(?:decline|drop|fall|rise|increase|decrease|gain)s$/;
/** What a run of periods is counted in. */
const STEP = /^(?:year|hal[fv]|quarter|month|week|day|period|declin|drop|fall|ris|increas|decreas|gain)/;
const CONDITION = /\b(?:if|once|unless|until|when|after)\b[^,;]{0,25}$/i;
const DAYS: Readonly<Record<string, number>> = { day: 1, week: 7, month: 30.4, quarter: 91, year: 365 };
const GRAINS = ['day', 'month', 'quarter', 'half', 'year'] as const;
const NOUN_OF_GRAIN = /^(?:day|month|quarter|hal(?=[fv])|year)/;
/** Past so many values, their periods are not gone through. */
const MAX_FACTS = 2000;

function periodsOf(facts: readonly Fact[]): Period[] {
  return [...new Set(facts.slice(0, MAX_FACTS).map(periodOf))];
}

function daysOf({ window = '' }: Period): number {
  const [count, grain = ''] = window.split(' ');
  return Number(count) * (DAYS[grain.replace(/s$/, '')] ?? 0);
}

/** How a length of time stands to the evidence: as one of its windows, or as a stretch of the periods that it lists. */
export function spanInView({ unit, digits, layers }: Figure, { facts }: Ledger): 'window' | 'stretch' | undefined {
  const counted = unit?.name ?? layers[0]?.words.at(-1)?.text ?? '';
  if (MOVES.test(counted)) return digits < periodsOf(facts).length ? 'stretch' : undefined;
  const noun = NOUN_OF_GRAIN.exec(counted)?.[0];
  if (!noun && unit?.dimension !== 'time') return undefined;
  const periods = periodsOf(facts);
  const days = (digits * (unit?.size ?? 0)) / SECONDS_A_DAY;
  if (periods.some((period) => Math.abs(daysOf(period) / days - 1) < 0.03)) return 'window';
  const grain = GRAINS.find((it) => noun && it.startsWith(noun));
  if (!grain || !Number.isInteger(digits)) return undefined;
  const finer = GRAINS[GRAINS.indexOf(grain) - 1];
  const listed = periods.filter((period) => period[grain] && (grain === 'year' || !(finer && period[finer])));
  const count = new Set(listed.map((period) => `${period.year} ${grain === 'day' && period.month} ${period[grain]}`))
    .size;
  return count > 1 && digits <= count ? 'stretch' : undefined;
}

/** Whether a figure tallies a run of past events ("three of the last five", "four in a row") that no list could hold. */
export function talliesUnseenRun(
  { start, end, digits, unit }: Figure,
  answer: string,
  { lists, facts }: Ledger,
): boolean {
  const run = !unit && RUN.exec(answer.slice(end, end + 60));
  if (!run || CONDITION.test(answer.slice(Math.max(0, start - 35), start))) return false;
  const noun = run[1] ?? run[2] ?? run[3] ?? '';
  const isStep = STEP.test(noun);
  // Any comparison with the time before shows two periods.
  if (isStep && digits <= 2) return false;
  const isOfNoun = ({ sections, subjects, surroundings }: Scope): boolean =>
    [...sections, ...subjects, ...surroundings].some(({ terms }) => terms.includes(termOf(noun)));
  const dated = new Set(
    facts.map((fact) => describePeriod(fact.date ?? (isStep ? periodOf(fact) : fact.scope.period))),
  );
  const told = facts.some(
    ({ scope, key, value }) =>
      value === digits && (scope.prose || /streak|consecutive|row|last|recent/i.test(key.text)),
  );
  return (
    !told && dated.size < digits && !lists.some(({ length, scope }) => length >= digits && (isStep || isOfNoun(scope)))
  );
}
