import { IN_SENTENCE, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import type { Figure } from '../figures/figures';
import { isSmallCount, significantDigits } from '../figures/precision';
import { isAlias } from '../language/glossary';
import { classOf, termOf } from '../language/terms';
import type { Signs } from '../points';
import { adviceClues } from './advice';
import type { Case } from './case';
import {
  countsRows,
  followsName,
  framesEvidence,
  isBareAndRound,
  isRound,
  isStockDuration,
  isYardstick,
  namesField,
  repeats,
} from './excuses';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues } from './figure-clues';
import { untoldField } from './inventions';
import { spanInView } from './spans';
import { thresholdClues } from './thresholds';

/** One way for a figure to be no error, though it restates no value. It applies only if one of its `grounds` holds. */
interface Innocence {
  readonly topic: string;
  readonly outcome: 'grounded' | 'excused' | 'unsettled';
  readonly grounds: Signs;
  readonly signs?: Signs;
}

const DEFINITE = /\b(?:the|all|both|these|those|its|their|your|our|other|top|last|first) \**$/i;
/** Things that an answer makes by telling them. */
const OF_THE_TELLING =
  /^(?:thing|reason|concern|option|way|step|point|idea|caveat|takeaway|theme|question|choice|priorit|risk|suggestion|factor|measure|figure|number|signal|sign|problem|issue|item|line|area|exception)(?:s|y|ies)?$/;
const TO_COME = /\b(?:expir|matur|renew|due|run out|ends?\b|until)[^,;]*$/;
const MAX_LISTS = 50;

function counting({ description, company }: Inquiry, about: Case, isStretch: boolean): Innocence {
  const { answer, ledger } = about;
  const { figure } = description;
  const { unit, digits, start, end, sentence, layers } = figure;
  const counted = unit ? [] : (layers[0]?.words ?? []);
  const rows = Math.max(0, ...ledger.lists.slice(0, MAX_LISTS).map(({ length }) => length));
  const before = answer.slice(Math.max(sentence.start, start - 60), start);
  const after = answer.slice(end, Math.min(sentence.end, end + 80));
  const isValue =
    figure.column !== undefined || figure.baseline || figure.arrival || (/: \**$/.test(before) && !counted.length);
  const isForeign = counted.length > 0 && !counted.some(({ term }) => about.knows(term));
  const known = ({ term }: { term: string }): boolean =>
    ledger.lists
      .slice(0, MAX_LISTS)
      .some(({ scope }) => [...scope.sections, ...scope.surroundings].some(({ terms }) => terms.includes(term)));
  return {
    topic: 'counts what is in view',
    outcome: 'excused',
    grounds: {
      'counts rows by name': countsRows(description, ledger, false),
      'counts rows': countsRows(description, ledger, true),
      'small count': isSmallCount(figure),
      'counts periods': isStretch,
    },
    signs: {
      'more than any list holds': !unit && digits > rows,
      'more than the only list holds': !unit && ledger.lists.length === 1 && digits > rows,
      'one more than the list holds': !unit && digits === rows + 1 && rows > 0,
      'counts what was asked about': counted.some(({ term }) =>
        description.figure.layers.at(-1)?.words.some((it) => it.term === term),
      ),
      'opens the answer': start < 16,
      'counts nothing': !unit && !counted.length && !isValue && !after.startsWith(' more '),
      'counts what a tool lists': layers[0]?.words.some(known),
      'counts what no tool knows': isForeign,
      'counts a foreign detail': isForeign && company.mates.length > 0 && !DEFINITE.test(before.slice(-10)),
      'a time gone by': unit?.dimension === 'time' && !isStretch && !DEFINITE.test(before.slice(-10)),
      'counts a measure': counted.some(({ term }) => classOf(term)),
      'counts a metric of the contract': counted.some(({ term }) => isAlias(term)),
      'counts a time': unit?.dimension === 'time',
      'follows a preposition': /\b(?:with|across|after|despite|when|on|including|in) (?:only |just )?\**$/.test(
        answer.slice(Math.max(0, start - 20), start),
      ),
      'nothing is listed': rows < 2,
      'some of them': /^\** (?:out )?of /.test(answer.slice(end, end + 10)),
      'among other figures': company.mates.length > 0,
      'opens its sentence': start - sentence.start < 12,
      definite: DEFINITE.test(answer.slice(Math.max(0, start - 10), start)),
      'above five': digits > 5,
      'counts parts of the answer': counted.some(({ text }) => OF_THE_TELLING.test(text)),
      'announces a list': /^[^,\d]{0,50}:/.test(after),
      'a value of its own': isValue,
      'follows an amount': /\d/.test(before),
      'in a tally': /\b(?:one|two|three|four|five|six|none|all)\b/i.test(before),
      'is a subject': /^\**(?: [a-z]+)? (?:are|were|have|is|was|has|aren['’]t)\b/.test(after),
      'comes up again': counted.some(({ text }) => answer.indexOf(text) !== answer.lastIndexOf(text)),
      'as many as figures follow': digits > 1 && company.mates.length === digits && !/\d/.test(before),
    },
  };
}

function followsAcronym({ start, unit }: Figure, { answer, knows }: Case): boolean {
  const acronym = unit ? undefined : /\b([A-Z]{2,5}) $/.exec(answer.slice(Math.max(0, start - 7), start))?.[1];
  return acronym !== undefined && !knows(termOf(acronym));
}

function innocencesOf(inquiry: Inquiry, about: Case): Innocence[] {
  const { description, referents } = inquiry;
  const { figure } = description;
  const { answer, ledger } = about;
  const likeliest = referents.slice(0, 6).map(({ entry }) => entry.fact);
  const isPlain = !figure.scale && figure.unit?.dimension !== 'money' && figure.unit?.dimension !== 'percent';
  const span = spanInView(figure, ledger);
  return [
    {
      topic: 'has another source',
      outcome: 'grounded',
      grounds: {
        'said earlier': repeats(figure, about.earlier()),
        'dates the evidence': framesEvidence(figure, answer, ledger),
        'in a name': span !== 'window' && namesField(figure, ledger),
        'a window': span === 'window',
      },
      signs: {
        'a date to come': figure.date && TO_COME.test(answer.slice(Math.max(0, figure.start - 30), figure.start)),
      },
    },
    counting(inquiry, about, span === 'stretch'),
    { topic: 'advice', outcome: 'excused', ...adviceClues(figure, answer) },
    { topic: 'threshold', outcome: 'unsettled', ...thresholdClues(figure, answer, likeliest) },
    {
      topic: 'vague',
      outcome: 'unsettled',
      grounds: {
        short: isPlain && significantDigits(figure) < 3,
        yardstick: isYardstick(figure, answer),
        'stock duration': isStockDuration(figure, answer, likeliest[0]),
        'bare and round': isBareAndRound(figure),
        'follows a name': followsName(figure, answer),
      },
      signs: {
        'follows an unknown acronym': followsAcronym(figure, about),
        'counts something': Boolean(figure.layers[0]?.words.length),
        'among other figures': inquiry.company.mates.length > 0,
      },
    },
  ];
}

/** The figure claims no value of the evidence, or the evidence leaves open what its value is. */
export function innocences(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, referents, holders, company } = inquiry;
  const [likeliest] = referents;
  const shared = {
    'has a holder': holders.length > 0,
    round: isRound(description.figure),
    'a twin of the fact meant has it':
      likeliest &&
      !holders.includes(likeliest) &&
      !company.told.has(likeliest.entry) &&
      holders.some(({ entry }) => entry.metric.identity === likeliest.entry.metric.identity) &&
      likeliest.chance * coverageOf(likeliest.entry.metric, description.hearing, IN_SENTENCE),
    'chance of the likeliest fact': likeliest?.chance,
    'an untold field is named': untoldField(inquiry),
    'likeliest fact is told': likeliest && company.told.has(likeliest.entry),
    'likeliest fact is named': likeliest && coverageOf(likeliest.entry.metric, description.hearing, OWN),
  };
  return innocencesOf(inquiry, about)
    .filter(({ grounds }) => Object.values(grounds).some(Boolean))
    .map(({ topic, outcome, grounds, signs }) => {
      const points = about.scoring();
      for (const clues of [grounds, signs ?? {}, shared]) points.addAll(topic, clues);
      addFigureClues(points, topic, description, about);
      return { outcome, points };
    });
}
