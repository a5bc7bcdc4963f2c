import type { Figure } from '../figures/figures';
import { isAdvice } from '../figures/wording';
import type { Signs } from '../points';
import { isNeat, isRound } from './excuses';

const OFFERED =
  /\?\W*$|^[^,.;]{0,40}\b(?:would|should|could|might)\b|^[^,.;]{0,40}\b(?:is|seems|looks|sounds|feels) (?:worth|likely|sensible|advisable|reasonable|realistic|achievable|fair|right|a good)\b/;
const PROPOSES =
  /\b(?:I['’]d|I would|we['’]d|suggest\w*|recommend\w*|maybe|perhaps|consider|try|aim|propose|let['’]s|ideally|say,|something (?:around|like|near)|ask(?:ing)? for|push for)(?!\w)/i;
const OFFERS = /\b(?:I['’]d|I would|I (?:suggest|recommend)|(?:you|we) (?:might|could)|can take)\b[^,;:.(]*$/i;
const KNOWN = /\b(?:the|their|its|your|our|this|that|['’]s) \**$/i;
const EXPECTS = /\b(?:should|will|would) [a-z]+(?: [a-z]+)? (?:on|by|at|to|near|around|about) \**$/;
const REPORTS = /\b(?:is|are|was|were|has|have|had|[a-z]{3,}ed)\b[^,;:]{0,30}$/;
/** A verb and its object at the head of a sentence: "Nudge them", "Leave the", "Booking a". */
const OPENS_WITH_A_VERB =
  /(?:^[\W\d]*|[;:] |, (?:so |then |and )?)(?!(?:in|on|at|of|for|by|with|over|under|after|before|across|among|from|to|as|if|but|and|or|so|all|both|only|half|that|since|while|when|where|though|although|because|despite|during|within|against|about|versus|above|below|is|was|are|has|had|not|then|now)\b)[a-z]{2,}(?<!ed|ing|ly|[^s]s) (?:the|an?|them|it|him|her|your|their|this|any|each)\b[^,;:]*$/i;
const IS_SET = /\b(?:ends?|closes?|expires?|until|notice|payable|due|includes?|lasts?|runs?)\b[^,;]{0,20}$/i;
const FORETELLS = /\b(?!(?:I|you|we) )\w+ (?:should|could|will) (?!be\b)[^,;:]*$/i;
const SIDE_CLAUSE =
  /, (?:where|an?|as|and (?:our|their|its|the))\b[^;]{0,50}$|\b(?:now that|before(?! [a-z]+ing)|ahead of|while|despite|following)\b[^,;]{0,40}$/;
const OCCASION =
  /^\**(?: [a-z-]+)? (?:call|meeting|review|workshop|demo|session|check-in|briefing|walkthrough|pilot|trial|test|plan|extension|slot)\b/;
const MODAL = /\b(?:would|could|might|can|may)\b[^,;:]{0,40}$/;
const LOOKS_AHEAD = /\b(?:within|in|next|after|every|at least|another|for|over) (?:the )?(?:next )?\**$/i;

/** What shows that a figure is part of a suggestion ("follow up in 2 weeks") rather than a report. */
export function adviceClues(figure: Figure, answer: string): { grounds: Signs; signs?: Signs } {
  const { sentence, heading, unit, start, end, date } = figure;
  const lead = answer.slice(Math.max(sentence.start, start - 400), start);
  const rest = answer.slice(end, Math.min(sentence.end, end + 200));
  const near = lead.slice(-60);
  // People propose round amounts; an exact one has been looked up or worked out.
  const isAmount = unit?.dimension === 'money' || unit?.dimension === 'percent';
  const isProposed = PROPOSES.test(near.slice(Math.max(-30, near.lastIndexOf(':') - near.length)));
  const isExact = isAmount && !isRound(figure);
  if (isExact && !isProposed && (!isNeat(figure) || /\bthe\b[^,;]{0,25}$/.test(near))) return { grounds: {} };
  const title = heading ? answer.slice(heading.start, Math.min(heading.end, heading.start + 80)) : '';
  const intro = heading ? answer.slice(Math.max(heading.start, heading.end - 120), heading.end).trim() : '';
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
      'listed as advice': intro.endsWith(':') && isAdvice(intro.slice(intro.lastIndexOf('. ') + 1), ''),
      'opens with a verb': OPENS_WITH_A_VERB.test(lead.slice(-120)),
      'proposed just before': isProposed,
      offered: OFFERED.test(rest),
      supposed: isRound(figure) && /\b(?:if|in case|suppose)\b[^,;]*$/i.test(lead),
      'a length of something': isDuration && /\ban? \**$/.test(near) && answer.slice(start, end).includes('-'),
      'a time ahead': isDuration && LOOKS_AHEAD.test(near),
    },
    signs: {
      proposed: PROPOSES.test(lead),
      'an exact amount': isExact,
      'a time together': isDuration && OCCASION.test(rest),
      'a length of something else': isDuration && !OCCASION.test(rest) && answer.slice(start, end).includes('-'),
      foretold: FORETELLS.test(near),
      'in a side clause': SIDE_CLAUSE.test(lead),
      'may be': MODAL.test(near),
      'follows an amount': /\d/.test(lead),
      'comes with something': /\b(?:with|on|under|by|of|to) an? \**$/.test(near),
      'told of the past': /\b(?:was|were|had|been|[a-z]{3,}ed)\b/.test(clause),
      'ahead of time': /^\** (?:ahead|out|before|in advance|from now|or (?:more|so))\b/.test(rest),
      'in the last sentence': sentence.end > answer.length - 3 && sentence.start > 0,
      // "Chase the $640K deal" reports an amount, though it stands in advice.
      definite: KNOWN.test(near),
      indefinite: /\ban? \**$/.test(near),
      labelled: /[:(]\W*$/.test(near),
      expected: EXPECTS.test(near),
      reported: REPORTS.test(near),
      'a term that is set': IS_SET.test(near),
      'a deadline': date && /\b(?:by|before) \**$/.test(near),
      'near the end': end > answer.length - 250 && answer.length > 400,
    },
  };
}

/** Whether a round figure comes right after words that offer it, as in "you might try 10%". */
export function isPlainAdvice(figure: Figure, answer: string): boolean {
  const near = answer.slice(Math.max(figure.sentence.start, figure.start - 45), figure.start);
  return !figure.date && isRound(figure) && OFFERS.test(near) && !KNOWN.test(near);
}
