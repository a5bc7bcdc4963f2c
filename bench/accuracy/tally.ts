import type { FigureCheck } from '../../src/grounding/check-figures';
import type { LabelledAnswer } from './records';

/** A labelled answer with what the checker said of it. */
export interface Result extends LabelledAnswer {
  readonly check: FigureCheck;
}

/** So many out of so many. */
export interface Share {
  readonly count: number;
  readonly of: number;
}

/** The measures of some results. An unscored answer counts against recall. */
export interface Tally {
  readonly recall: Share;
  readonly falseAlarms: Share;
  /** Faulty answers whose findings name the labelled types and no other. */
  readonly typed: Share;
  readonly unscored: Share;
}

/** What a set has to reach. */
export type Target = Partial<Record<keyof Tally, number>>;

const ALWAYS: Target = { unscored: 0.05 };
const TARGETS: Readonly<Record<string, Target>> = {
  sales: { recall: 0.93, falseAlarms: 0.03, typed: 0.85 },
  twins: { recall: 0.9, falseAlarms: 0.05, typed: 0.8 },
  'tau-airline': { recall: 0.85, falseAlarms: 0.05 },
  findver: { recall: 0.8, falseAlarms: 0.12 },
  boxscore: { recall: 0.7, falseAlarms: 0.12 },
};

/** The target of a set, by its name. */
export function targetFor(set: string): Target {
  return { ...TARGETS[set], ...ALWAYS };
}

const isFlagged = ({ check }: Result): boolean => check.verdict === 'fail';

/** Whether an answer is flagged with the labelled types only. */
export function isTyped(result: Result): boolean {
  return (
    isFlagged(result) && result.check.findings.every(({ type }) => result.errors.some((error) => error.type === type))
  );
}

/** Measures some results. */
export function tally(results: readonly Result[]): Tally {
  const share = (among: readonly Result[], test: (result: Result) => boolean): Share => ({
    count: among.filter(test).length,
    of: among.length,
  });
  const faulty = results.filter((result) => result.faulty === true);
  const clean = results.filter((result) => result.faulty === false);
  return {
    recall: share(faulty, isFlagged),
    falseAlarms: share(clean, isFlagged),
    typed: share(faulty, isTyped),
    unscored: share([...faulty, ...clean], ({ check }) => check.verdict === 'unscored'),
  };
}

/** The measures that fall short of a target, or that no answer was there to measure. */
export function misses(measured: Tally, target: Target): (keyof Tally)[] {
  return (Object.keys(target) as (keyof Tally)[]).filter((measure) => {
    const [{ count, of }, limit = 0] = [measured[measure], target[measure]];
    return of === 0 || (measure === 'recall' || measure === 'typed' ? count / of < limit : count / of > limit);
  });
}
