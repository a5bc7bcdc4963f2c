import type { Entry } from '../attribution/catalog';
import type { Presumption } from '../attribution/presumption';
import type { Ledger } from '../evidence/fact';
import type { Figure, Prompt } from '../figures/figures';
import { inside } from '../language/outline';
import type { Passage } from '../language/passage';
import { isDated, type Period } from '../language/period';
import { type Quantity, readQuantities } from '../language/quantities';
import { readWords } from '../language/terms';
import { readTimeMentions } from '../language/time-mentions';
import { gather } from '../lists';
import type { Scoring } from '../points';
import type { Derivation, Operand } from './derivations';
import { askedOperand, toldOperand } from './operands';

/** The texts of one exchange, and what the agent may work out itself. */
export interface Exchange {
  readonly answer: Passage;
  readonly prompt: Prompt;
  readonly context: string;
  readonly allows?: (derivation: Derivation) => boolean;
}

/** Everything about an answer that bears on one of its figures. */
export interface Case {
  readonly answer: string;
  readonly ledger: Ledger;
  readonly asked: readonly Quantity[];
  /** The numbers of earlier turns. */
  readonly earlier: () => readonly Quantity[];
  /** The numbers that the answer and question state, nearest to a figure first. */
  readonly operandsNear: (figure: Figure) => Operand[];
  /** The numbers of a figure's kind in the sentence, list or column that leads up to it. */
  readonly listedWith: (figure: Figure) => Operand[];
  /** Whether the question, the vocabulary or a label of the evidence has a term. */
  readonly knows: (term: string) => boolean;
  /** The words and the dates of earlier turns. */
  readonly earlierTopics: () => { readonly terms: ReadonlySet<string>; readonly periods: readonly Period[] };
  /** Whether the question or an earlier turn has a name. */
  readonly wasNamed: (name: string) => boolean;
  /** The figures around one that are taken to be a fact, with that fact. */
  readonly told: (figure: Figure) => readonly { readonly figure: Figure; readonly entry: Entry }[];
  readonly allows?: (derivation: Derivation) => boolean;
  readonly scoring: Scoring;
}

/** What is known so far of an answer's figures. `derived` holds the results of those that are calculations. */
export interface Progress extends Presumption {
  readonly derived: readonly (Operand | undefined)[];
}

const MAX_OPERANDS = 16;
const MAX_ASKED = 4;
/** So many figures on either side of one can bear on it. */
const REACH = 40;

/** The case of an answer. It follows `progress` as that changes. */
export function caseOf(
  { answer, prompt: { question }, context, allows }: Exchange,
  ledger: Ledger,
  scoring: Scoring,
  { searches, presumed, derived }: Progress,
): Case {
  const figures = searches.map(({ description }) => description.figure);
  function around(figure: Figure): { figure: Figure; at: number }[] {
    const index = figures.indexOf(figure);
    const from = Math.max(0, index - REACH);
    return figures
      .slice(from, index + REACH)
      .map((other, at) => ({ figure: other, at: from + at }))
      .filter(({ at }) => at !== index);
  }
  function operandAt({ figure, at }: { figure: Figure; at: number }): Operand | undefined {
    const entry = presumed[at];
    return derived[at] ?? (entry && toldOperand(entry.fact, figure));
  }

  function listedWith(figure: Figure): Operand[] {
    const alike = around(figure)
      .filter(
        ({ figure: it }) =>
          it.start < figure.start &&
          it.unit?.dimension === figure.unit?.dimension &&
          it.column === figure.column &&
          !it.baseline,
      )
      .slice(-MAX_OPERANDS);
    const [second, last] = alike.slice(-2).map((it) => it.figure.sentence);
    const operands = (second === last ? alike.filter((it) => it.figure.sentence === last) : alike).map(operandAt);
    return operands.slice(operands.lastIndexOf(undefined) + 1).filter((it) => it !== undefined);
  }

  function operandsNear(figure: Figure): Operand[] {
    const nearest = around(figure)
      .sort((a, b) => Math.abs(a.figure.start - figure.start) - Math.abs(b.figure.start - figure.start))
      .map(operandAt)
      .filter((it) => it !== undefined)
      .slice(0, MAX_OPERANDS);
    const asked = question.quantities.filter(({ date }) => !date).slice(-MAX_ASKED);
    return [
      ...new Map(nearest.map((operand) => [operand.fact ?? operand.value, operand])).values(),
      ...asked.map(askedOperand),
    ];
  }

  let earlier: Quantity[] | undefined;
  let topics: ReturnType<Case['earlierTopics']> | undefined;
  let known: Set<string> | undefined;
  function knownTerms(): Set<string> {
    const metrics = new Set(gather(searches, ({ lineup }) => lineup().metrics));
    return new Set([
      ...gather(answer.aliases, (alias) => inside(answer.words, alias)).map(({ term }) => term),
      ...question.words.map(({ term }) => term),
      ...gather([...metrics], ({ terms, sections, surroundings }) => [...terms, ...sections, ...surroundings]),
    ]);
  }
  return {
    answer: answer.text,
    ledger,
    allows,
    scoring,
    asked: question.quantities,
    earlier: () => (earlier ??= readQuantities(context, readTimeMentions(context))),
    earlierTopics: () =>
      (topics ??= {
        terms: new Set(readWords(context).map(({ term }) => term)),
        periods: readTimeMentions(context)
          .map(({ period }) => period)
          .filter(isDated),
      }),
    told: (figure) =>
      gather(around(figure), ({ figure: other, at }) => (presumed[at] ? [{ figure: other, entry: presumed[at] }] : [])),
    knows(term) {
      known ??= knownTerms();
      return known.has(term);
    },
    wasNamed: (name) => `${context} ${question.text}`.toLowerCase().includes(name.toLowerCase()),
    listedWith,
    operandsNear,
  };
}
