// Times the built figure checker on a file of labelled answers: npx tsx bench/answer-speed.ts FILE
import { createRequire } from 'node:module';
import { InputError, messageOf } from '../src/model/input-error';
import { optionsFor, readSet } from './accuracy/records';

const PASSES = 60;
/** The passes after which the engine has optimised what it will. */
const WARM_AFTER = 40;

// The built library is what users run; from source, the loader's bookkeeping would be timed too.
const { createFigureChecker }: typeof import('../src/core') = createRequire(__filename)('../dist/library/core.js');

/** The mean time of an answer in each pass over a file. */
function timePasses(file: string): number[] {
  const claims = readSet(file).map(({ claim }) => claim);
  if (!claims.length) throw new InputError('holds no answer', { file });
  const check = createFigureChecker(optionsFor(file));
  return Array.from({ length: PASSES }, () => {
    const copies = structuredClone(claims);
    const start = performance.now();
    for (const claim of copies) check(claim);
    return (performance.now() - start) / claims.length;
  });
}

try {
  const [file] = process.argv.slice(2);
  if (!file) throw new InputError('Name a file of labelled answers: npx tsx bench/answer-speed.ts FILE');
  const times = timePasses(file);
  const warm = times.slice(WARM_AFTER).sort((a, b) => a - b);
  const rows = {
    'first pass': times[0],
    'tenth pass': times[9],
    'warm, median': warm[warm.length >> 1],
    'warm, best': warm[0],
  };
  for (const [name, time = 0] of Object.entries(rows))
    console.log(`${name.padEnd(14)}${time.toFixed(2).padStart(8)} ms`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
