import type { Passage } from '../language/passage';
import type { Quantity } from '../language/quantities';
import { termOf } from '../language/terms';
import type { Ledger } from './fact';

const MAX_NAMES = 5000;
const LIST_GAP = /^(?:,|,? (?:and|or|&)) $/;
const NOUN_BEFORE = /([a-z]+) $/i;

/** The numbers of each text that only say which record is meant: the 12 of "store 12", where a record has `store_id: 12`. */
export function rowNumbersIn(passages: readonly Passage[], { names, label }: Ledger): Quantity[][] {
  const numbered = names.slice(0, MAX_NAMES).filter((name) => /^(?:[a-z]+ )?\d+$/i.test(name.text));
  if (!numbered.length) return [];
  const known = new Set(numbered.map((name) => `${label(name.field).terms[0]} ${name.text.split(' ').at(-1)}`));
  return passages.map(({ text, quantities }) => {
    // A plural goes on over a list, as in "stores 12, 14 and 27".
    let plural: { noun: string; end: number } | undefined;
    return quantities.filter(({ start, end }) => {
      const isListed = plural && start - plural.end < 8 && LIST_GAP.test(text.slice(plural.end, start));
      const noun = isListed ? plural?.noun : NOUN_BEFORE.exec(text.slice(Math.max(0, start - 24), start))?.[1];
      if (noun === undefined || !known.has(`${termOf(noun)} ${text.slice(start, end)}`)) return false;
      plural = /s$/i.test(noun) ? { noun, end } : undefined;
      return true;
    });
  });
}
