// Fits the figure checker's weights to labelled answers, and writes them into the source:
//   npm run bench:fit -- [FOLDER]
// It reads bench/accuracy/answers/fitted and the sets of any folder named, without their held-out parts.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkerBy } from '../src/grounding/check-figures';
import { scoringBy, type Weights } from '../src/grounding/points';
import { filesIn, optionsFor, readSet } from './accuracy/records';
import { MEASURES, row, shown, TITLES } from './accuracy/table';
import { tally } from './accuracy/tally';
import type { Choices, Schedule } from './weights/choices';
import { attributions, crossedSets, FOLDS, foldOf, type LabelledSet, verdicts } from './weights/lessons';

/** Weights fitted to all the answers, and for each fold those fitted to the others. */
interface Fit {
  readonly whole: Weights;
  readonly folds: readonly Weights[];
}

const ATTRIBUTION: Schedule = { rounds: 10, shrinkage: 2 };
const VERDICT: Schedule = { rounds: 30, shrinkage: 1 };
/** A set whose faults are too loosely marked to learn from. Its clean answers still count. */
const CLEAN_ONLY = 'd2t-eval.jsonl';
const OWN = join(__dirname, 'accuracy/answers/fitted');
/** Outside sets are small, and the only text that was not written for this purpose. */
const OUTSIDE_WEIGHT = 2;
const WEIGHTS = join(__dirname, '../src/grounding/weights.json');
const NO_FIT: Fit = { whole: {}, folds: Array.from({ length: FOLDS }, () => ({})) };

const files = [OWN, ...process.argv.slice(2)].flatMap(filesIn);
const sets = files.map(
  (file): LabelledSet => ({
    answers: readSet(file).filter(({ heldOut, faulty }) => !heldOut && !(faulty && basename(file) === CLEAN_ONLY)),
    options: optionsFor(file),
    weight: file.startsWith(OWN) ? 1 : OUTSIDE_WEIGHT,
  }),
);

function fitted(choices: Choices, schedule: Schedule, base: Fit): Fit {
  return {
    whole: { ...base.whole, ...choices.fit(schedule) },
    folds: base.folds.map((weights, fold) => ({ ...weights, ...choices.fit(schedule, fold) })),
  };
}

// What a figure is presumed to be depends on the weights, so each step is fitted again on its own first result.
// The verdicts learn from attributions that have not seen their answers, and so learn how far those can be trusted.
const firstAttribution = fitted(attributions(sets, NO_FIT.folds), ATTRIBUTION, NO_FIT);
const attribution = fitted(attributions(sets, firstAttribution.folds), ATTRIBUTION, NO_FIT);
const taught = [...sets, ...crossedSets(sets, attribution.folds)];
const firstVerdict = fitted(verdicts(taught, attribution.folds), VERDICT, attribution);
const { whole, folds } = fitted(verdicts(taught, firstVerdict.folds), VERDICT, attribution);
writeFileSync(WEIGHTS, `${JSON.stringify(whole, null, 2)}\n`);

console.log(row(`${FOLDS}-fold cross-validation`, TITLES));
for (const [at, { answers, options }] of sets.entries()) {
  const checkers = folds.map((weights) => checkerBy(scoringBy(weights), options));
  const measured = tally(
    checkers.flatMap((check, fold) =>
      answers.filter((it) => foldOf(it) === fold).map((it) => ({ ...it, check: check(it.claim) })),
    ),
  );
  console.log(
    row(
      files[at]?.split('/').slice(-2).join('/') ?? '',
      MEASURES.map((name) => shown(measured[name])),
    ),
  );
}
