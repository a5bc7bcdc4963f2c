import type { Finding } from '../model/score';
import type { ToolCall } from '../model/trace';
import type { Calculation, Vocabulary } from '../model/vocabulary';
import { type Review, reviewAnswer } from './answer-review';
import { readEvidence } from './evidence/evidence';
import { excerpterFor } from './evidence/excerpt';
import { LimitError, metricOf } from './evidence/fact';
import { createLabelReader } from './evidence/label';
import { rowNumbersIn } from './evidence/numbered-rows';
import { withThousandsJoined } from './evidence/spaced-thousands';
import { readFigures } from './figures/figures';
import { bareText, placedIn } from './language/bare-text';
import { createGlossary, fieldKey } from './language/glossary';
import { readPassage } from './language/passage';
import { type Scoring, scoringBy } from './points';
import type { Derivation, Operand } from './verdict/derivations';
import { inventedPeriods, lonePeriodsIn } from './verdict/lone-periods';
import weights from './weights.json';

/** An answer, with what it was written from. */
export interface FigureClaim {
  readonly question: string;
  readonly answer: string;
  /** An empty list says that no tool was called; `null`, that calls were not captured. */
  readonly evidence: readonly ToolCall[] | null;
  /** The text before the answer, such as earlier turns. */
  readonly context?: string;
}

/** What a contract can tell the checker about its domain. */
export interface FigureCheckOptions {
  readonly vocabulary?: Partial<Vocabulary>;
  /** What the agent may work out itself. @default none */
  readonly calculations?: readonly Calculation[];
}

/** What the checker says of one answer. */
export interface FigureCheck {
  readonly verdict: 'pass' | 'fail' | 'unscored';
  readonly findings: Finding[];
  /** How many figures were judged, and how many of them have a source. */
  readonly checked: number;
  readonly grounded: number;
  /** Why the answer is unscored. */
  readonly reason?: string;
  /** Figures that could be neither bound with confidence nor called wrong. */
  readonly unsettled: { readonly text: string; readonly start: number; readonly end: number }[];
}

const MAX_TEXT_LENGTH = 200_000;
const MAX_FIGURES = 2000;
/** So much of the text before an answer can say whom it is about. */
const MAX_CONTEXT_LENGTH = 400;
/** Every figure is held against every fact, so this bounds the time of a check. */
const MAX_COMPARISONS = 50_000_000;

function unscored(reason: string): FigureCheck {
  return { verdict: 'unscored', findings: [], checked: 0, grounded: 0, reason, unsettled: [] };
}

/** Whether the contract allows a calculation: on any metric, or on those it names. `undefined` when it allows none. */
function allowance(calculations: readonly Calculation[]): ((derivation: Derivation) => boolean) | undefined {
  if (!calculations.length) return undefined;
  const isOn = (metrics: readonly string[], { fact }: Operand): boolean =>
    !fact ||
    metricOf(fact).some(({ text }) =>
      metrics.some((metric) => ` ${fieldKey(text)} `.includes(` ${fieldKey(metric)} `)),
    );
  return ({ operation, operands }) =>
    calculations.some((allowed) =>
      typeof allowed === 'string'
        ? allowed === operation
        : allowed.operation === operation && operands.every((operand) => isOn(allowed.metrics, operand)),
    );
}

function conclude(reviews: readonly Review[], gap?: string): FigureCheck {
  const findings: Finding[] = [];
  const unsettled: FigureCheck['unsettled'] = [];
  let [grounded, unfound] = [0, 0];
  for (const { description, judgement } of reviews) {
    const { text, start, end } = description.figure;
    const { outcome, explanation } = judgement;
    if (outcome === 'grounded') grounded++;
    else if (outcome === 'unsettled') unsettled.push({ text, start, end });
    // A figure that is missing from part of the evidence may stand in the rest.
    else if (explanation.outcome === 'wrong' && gap && explanation.unfound) unfound++;
    else if (explanation.outcome === 'wrong') findings.push(explanation.finding());
  }
  const counts = { findings, checked: grounded + findings.length, grounded, unsettled };
  if (findings.length) return { verdict: 'fail', ...counts };
  return unfound ? { verdict: 'unscored', ...counts, reason: gap } : { verdict: 'pass', ...counts };
}

let shipped: Scoring | undefined;

/** A checker for many answers under the same options. */
export function createFigureChecker(options: FigureCheckOptions = {}): (claim: FigureClaim) => FigureCheck {
  shipped ??= scoringBy(weights);
  return checkerBy(shipped, options);
}

/** A checker under any weights. `onReviews` sees how the figures of each answer were weighed. */
export function checkerBy(
  scoring: Scoring,
  { vocabulary, calculations = [] }: FigureCheckOptions,
  onReviews?: (reviews: readonly Review[]) => void,
): (claim: FigureClaim) => FigureCheck {
  const glossary = createGlossary(vocabulary);
  const label = createLabelReader(glossary);
  const allows = allowance(calculations);

  function check({ question, answer, evidence, context = '' }: FigureClaim): FigureCheck {
    const asked = readPassage(question.slice(-MAX_TEXT_LENGTH), glossary);
    let passage = readPassage(answer, glossary);
    let prompt = { question: asked, context: glossary.read(context.slice(-MAX_CONTEXT_LENGTH)) };
    if (passage.quantities.length > MAX_FIGURES)
      throw new LimitError(`The answer states more than ${MAX_FIGURES} figures.`);
    let figures = readFigures(passage, prompt);
    const lone = evidence ? lonePeriodsIn(passage) : [];
    if (!figures.length && !lone.length) return conclude([]);
    const calls = evidence?.filter(({ kind }) => kind !== 'agent') ?? [];
    const ledger = readEvidence(calls, { glossary, label, excerpt: excerpterFor(figures) });
    // Only the evidence tells that a number is the name of a row or half of another, and the texts are then read again.
    const [told, given] = rowNumbersIn([passage, asked], ledger);
    const joined = withThousandsJoined(answer, ledger);
    if (told?.length || given?.length || joined !== answer) {
      passage = readPassage(joined, glossary, told);
      prompt = { ...prompt, question: { ...asked, words: readPassage(asked.text, glossary, given).words } };
      figures = readFigures(passage, prompt);
    }
    if (figures.length * ledger.facts.length > MAX_COMPARISONS) {
      throw new LimitError(
        `${figures.length} figures against ${ledger.facts.length} values are more than the ${MAX_COMPARISONS} comparisons of one check.`,
      );
    }
    const uncaptured = calls.find(({ output, failed }) => output === undefined && !failed);
    const gap = evidence
      ? uncaptured && `The result of ${uncaptured.name} was not captured.`
      : 'The tool calls were not captured.';
    const reviews = reviewAnswer(figures, ledger, { answer: passage, prompt, context, allows }, scoring);
    onReviews?.(reviews);
    const result = conclude(reviews, gap);
    if (!evidence && result.checked) return unscored(gap ?? '');
    // A wrong figure often explains a strange period, so periods are looked up only where all figures stand.
    if (gap || result.findings.length) return result;
    if (!lone.length) return result;
    const sources = [question, context, ...calls.flatMap(({ input, output }) => [input, output])];
    const findings = inventedPeriods(passage, lone, sources, ledger.facts);
    return findings.length
      ? { ...result, verdict: 'fail', findings, checked: result.checked + findings.length }
      : result;
  }

  return (claim) => {
    if (claim.answer.length > MAX_TEXT_LENGTH)
      return unscored(`The answer is longer than ${MAX_TEXT_LENGTH} characters.`);
    try {
      const answer = bareText(claim.answer);
      const result = check({
        ...claim,
        answer,
        question: bareText(claim.question),
        context: bareText(claim.context ?? ''),
      });
      if (answer === claim.answer) return result;
      return {
        ...result,
        findings: placedIn(claim.answer, result.findings),
        unsettled: placedIn(claim.answer, result.unsettled),
      };
    } catch (error) {
      if (error instanceof LimitError) return unscored(error.message);
      throw error;
    }
  };
}

/** Names the wrong figures of an answer and the way each is wrong, with no model and no expected answer. */
export function checkFigures(claim: FigureClaim, options?: FigureCheckOptions): FigureCheck {
  return createFigureChecker(options)(claim);
}
