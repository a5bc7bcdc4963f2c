import { matchesOf } from '../lists';
import type { Span } from './outline';

/** A phrase that tells a profit (1) or a loss (-1) as the gap between what came in and what went out. */
export interface NetResult extends Span {
  readonly sign: 1 | -1;
  /** A word for it. Income is a word for profit too, so its gap needs another. */
  readonly name: 'profit' | 'net';
}

const OUTGO = 'costs?|expenses|spend(?:ing)?|outgoings';
const INCOME = 'revenues?|sales|income|takings';
const EXCEEDS = '(?:exceed(?:s|ed|ing)?|outr[ua]ns?|outpace[sd]|outstrip(?:s|ped)|outweigh(?:s|ed)|topped)';
const WHOSE = '(?:(?:its|their|our|your|the) )?';
const AMOUNT = '\\**[^\\s\\d]{0,3}\\d[\\d.,]*(?: ?[a-z]+)?\\**';
const EARNED = '(?:earned|made|(?:took|brought) in)';
const NET_RESULT = new RegExp(
  [
    `\\b(?:(${INCOME}) ${EXCEEDS} ${WHOSE}(?:${OUTGO})|(?:${OUTGO}) ${EXCEEDS} ${WHOSE}(?:${INCOME})) by (?:[a-z]+ )?${AMOUNT}`,
    `\\b(?:(${EARNED}) ${AMOUNT} more than \\w+ spent|spent ${AMOUNT} more than \\w+ ${EARNED})`,
  ].join('|'),
  'gi',
);
/** Spares most answers that pattern, which is slow to compile. */
const MAY_NET = /(?:sts?|ses|nd|ings?|ues?|les|ome) by |more than \w+ (?:spent|earned|made|took|brought)/i;

/** The phrases of a text such as "costs exceeded revenue by $5K", each with its amount. */
export function netResultsIn(text: string): NetResult[] {
  return (MAY_NET.test(text) ? matchesOf(NET_RESULT, text) : []).map(({ 0: found, 1: income, 2: earned, index }) => ({
    start: index,
    end: index + found.length,
    sign: (income ?? earned) ? 1 : -1,
    name: /income/i.test(found) ? 'net' : 'profit',
  }));
}
