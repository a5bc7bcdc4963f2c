import type { Ledger } from './fact';

const SPACED = /(?<![\w.,])\d{1,3} \d{3}(?:\.\d+)?(?![.,]?\d)/g;

/** A text in which "9 635" is one number if a result has 9635. Otherwise it may be two, as in "in week 9 635 came". */
export function withThousandsJoined(text: string, { facts }: Ledger): string {
  let values: Set<number> | undefined;
  return text.replace(SPACED, (spaced) => {
    values ??= new Set(facts.map(({ value }) => Math.abs(value)));
    return values.has(Number(spaced.replace(' ', ''))) ? spaced.replace(' ', '\u00a0') : spaced;
  });
}
