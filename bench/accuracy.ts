// Measures the figure checker on folders or files of labelled answers:
//   npm run bench:accuracy -- FOLDER [--enforce] [--mistakes]
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { createFigureChecker } from '../src/grounding/check-figures';
import { InputError, messageOf } from '../src/model/input-error';
import { ERROR_TYPES } from '../src/model/score';
import { filesIn, optionsFor, readSet } from './accuracy/records';
import { MEASURES, row, shown, TITLES } from './accuracy/table';
import { isTyped, misses, type Result, tally, targetFor } from './accuracy/tally';

const hasKnownType = ({ errors }: Result): boolean =>
  errors.some(({ type }) => ERROR_TYPES.some((known) => known === type));

/** Lists the answers that were judged wrongly. Held-out ones are never shown. */
function printMistakes(results: readonly Result[]): void {
  for (const result of results.filter(({ heldOut, faulty }) => !heldOut && faulty !== null)) {
    const { id, faulty, errors, check } = result;
    const flagged = check.verdict === 'fail';
    if (flagged === faulty && !(faulty && hasKnownType(result) && !isTyped(result))) continue;
    console.log(`  ${id}: labelled ${JSON.stringify(errors.map(({ type, text }) => [type, text]))}`);
    for (const { type, reason } of check.findings) console.log(`    ${type}: ${JSON.stringify(reason)}`);
  }
}

/** Prints one set's measures, and returns those that miss their target. */
function measure(file: string, listMistakes: boolean): string[] {
  const set = basename(file, '.jsonl');
  const checker = createFigureChecker(optionsFor(file));
  const results = readSet(file).map((answer): Result => ({ ...answer, check: checker(answer.claim) }));
  const typed = results.some(hasKnownType);
  const print = (title: string, part: readonly Result[]): void => {
    const measured = tally(part);
    console.log(
      row(
        `  ${title}`,
        MEASURES.map((name) => (name === 'typed' && !typed ? '-' : shown(measured[name]))),
      ),
    );
  };
  const target = targetFor(set);
  console.log(`\n${row(set, TITLES)}`);
  console.log(
    row(
      '  target',
      MEASURES.map((name) => (target[name] ? `${Math.round(target[name] * 100)}%` : '-')),
    ),
  );
  if (results.some(({ heldOut }) => heldOut)) {
    print(
      'fitted',
      results.filter(({ heldOut }) => !heldOut),
    );
    print(
      'held out',
      results.filter(({ heldOut }) => heldOut),
    );
  }
  print('whole', results);
  for (const type of new Set(
    results.flatMap(({ faulty, errors }) => (faulty ? errors.map((error) => error.type) : [])).sort(),
  )) {
    print(
      `  ${type}`,
      results.filter(({ faulty, errors }) => faulty && errors.some((error) => error.type === type)),
    );
  }
  if (listMistakes) printMistakes(results);
  return misses(tally(results), target).map((name) => `${set} ${name}`);
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { enforce: { type: 'boolean' }, mistakes: { type: 'boolean' } },
  });
  if (!positionals.length) throw new InputError('Name a folder of labelled answers: npm run bench:accuracy -- FOLDER');
  const missed = positionals.flatMap(filesIn).flatMap((file) => measure(file, values.mistakes === true));
  console.log(missed.length ? `\nMissed on the whole set: ${missed.join(', ')}.` : '\nEvery target is met.');
  if (values.enforce && missed.length) process.exitCode = 1;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
