import type { Figure } from '../figures/figures';
import { isAdvice } from '../figures/wording';
import type { Signs } from '../points';
import { isRound } from './excuses';

const OFFERED =
  /\?\W*$|^[^,.;]{0,40}\b(?:would|should|could|might)\b|^[^,.;]{0,40}\b(?:is|seems) (?:worth|likely|sensible|advisable|a good)\b/;
const PROPOSES =
  /\b(?:I['’]d|I would|we['’]d|suggest\w*|recommend\w*|maybe|perhaps|consider|try|aim|propose|let['’]s)\b/i;
const KNOWN = /\b(?:the|their|its|your|our|this|that|['’]s) \**$/i;
const EXPECTS = /\b(?:should|will|would) [a-z]+(?: [a-z]+)? (?:on|by|at|to|near|around|about) \**$/;
const REPORTS = /\b(?:is|are|was|were|has|have|had|[a-z]{3,}ed)\b[^,;:]{0,30}$/;
const LOOKS_AHEAD = /\b(?:within|in|next|after|every|at least|another|for|over) (?:the )?(?:next )?\**$/i;

/** What shows that a figure is part of a suggestion ("follow up in 2 weeks") rather than a report. */
export function adviceClues(figure: Figure, answer: string): { grounds: Signs; signs?: Signs } {
  const { sentence, heading, unit, start, end, date } = figure;
  const lead = answer.slice(Math.max(sentence.start, start - 400), start);
  const rest = answer.slice(end, Math.min(sentence.end, end + 200));
  const near = lead.slice(-60);
  // People propose round amounts; an exact one has been looked up or worked out.
  const isAmount = unit?.dimension === 'money' || unit?.dimension === 'percent';
  if (isAmount && !isRound(figure) && !PROPOSES.test(near.slice(-30))) return { grounds: {} };
  const title = heading ? answer.slice(heading.start, Math.min(heading.end, heading.start + 80)) : '';
  const clause = lead
    .slice(lead.search(/(?:[,;:]|\b(?:and|so|then)\b)(?!.*(?:[,;:]|\b(?:and|so|then)\b))|$/))
    .replace(/^\W*(?:and|so|then)?/, '');
  const isDuration = unit?.dimension === 'time';
  return {
    grounds: {
      commanded: isAdvice(lead, ''),
      'commanded in its clause': isAdvice(clause, ''),
      'commanded in an earlier clause': lead
        .split(/, |; /)
        .slice(1, -1)
        .some((earlier) => isAdvice(earlier, '')),
      'told as a way':
        /\bto (?:[a-z]+ ){1,3}an? \**$/.test(near) && isAdvice(near.slice(near.lastIndexOf(' to ') + 4), ''),
      'goes on from advice':
        isRound(figure) &&
        isAdvice(
          answer
            .slice(Math.max(answer.lastIndexOf('\n', start) + 1, sentence.start - 200), sentence.start)
            .split(/[.!?] /)
            .at(-2) ?? '',
          '',
        ),
      'under advice': isAdvice('', title),
      offered: OFFERED.test(rest),
      'a time ahead': isDuration && LOOKS_AHEAD.test(near),
      'a length of something': isDuration && /\ban? \**$/.test(near) && answer.slice(start, end).includes('-'),
    },
    signs: {
      proposed: PROPOSES.test(lead),
      'proposed just before': PROPOSES.test(near.slice(-30)),
      // "Chase the $640K deal" reports an amount, though it stands in advice.
      definite: KNOWN.test(near),
      indefinite: /\ban? \**$/.test(near),
      labelled: /[:(]\W*$/.test(near),
      expected: EXPECTS.test(near),
      reported: REPORTS.test(near),
      'a deadline': date && /\b(?:by|before) \**$/.test(near),
      'near the end': end > answer.length - 250 && answer.length > 400,
    },
  };
}
