import { DOWN, GAIN, LOSS, NO_MOVE, spansIn, UP } from '../language/cue-words';
import { ADVICE_VERBS } from '../language/lexicon';
import type { Span } from '../language/outline';
import type { Quantity } from '../language/quantities';

/** What the words right around a figure say of it. */
export interface Wording {
  /** It is the size of a move ("rose 5%"), not a level ("rose to 5%"). */
  readonly change: boolean;
  /** The way it moved, by a sign, an arrow or a verb. */
  readonly direction?: 1 | -1;
  /** It is the distance over (1) or under (-1) a mark, as in "$2M short". */
  readonly side?: 1 | -1;
  /** It is called a gain (1) or a net loss (-1), as in "a profit of $2M". */
  readonly outcome?: 1 | -1;
  /** It is an end of a range or an extreme, so it need not belong to the subject or period at hand. */
  readonly extreme: boolean;
  /** It is a part of something named before it ("including", "of which"). */
  readonly part: boolean;
  /** It is told as the present value. */
  readonly present: boolean;
  /** It is what something else is compared with ("up from", "versus"). */
  readonly baseline: boolean;
  /** It is where a move ended ("fell to"). */
  readonly arrival: boolean;
  /** The span that it is told per ("$5K a month"). */
  readonly per?: string;
  readonly hedge?: 'about' | 'over' | 'under';
  /** Its bound is told as close to the value: "nearly", "just over", "up to". */
  readonly close: boolean;
}

const HEDGES = {
  about: 'about|around|approximately|approx\\.?|roughly|circa|some|close to|near|~|≈',
  over: 'over|more than|above|at least|exceed(?:s|ed|ing)?|in excess of|north of|upwards of|greater than|>|≥',
  under: 'nearly|almost|under|below|less than|fewer than|up to|at most|within|inside|shy of|short of|<|≤',
};
const HEDGE = new RegExp(`(?:^|[^a-z])(?:(${HEDGES.about})|(${HEDGES.over})|(${HEDGES.under})) ?$`);
const CLOSE_BOUND = /\b(?:nearly|almost|up to|(?:just|little|slightly) [a-z]+(?: than| of)?) ?$/;
const MOVE_BEFORE = new RegExp(
  `(?:^|[^a-z])(?:(${UP})|${DOWN})(?: (?:by|of|a|an|another|just|only|about|around|roughly|nearly|almost|over|more than|approximately|[a-z]+ly|[ymq]o[ymq])){0,3} ?~?$`,
);
const MOVE_BY =
  /\b(?:(raised|lifted|boosted|increased|grew)|cut|lowered|reduced|decreased|trimmed)(?: [a-z\d]+){1,3} by $/;
const MOVE_OR = new RegExp(
  `\\b(?:(${UP})|${DOWN})(?: by| of)? [$€£]?[\\d.,]+(?: ?[a-z]+|%)?,? or (?:approximately )?$`,
);
const MOVE_OF = new RegExp(`\\ban? (?:(${UP})|${DOWN}) in [a-z &-]{1,50} of (?:approximately )?$`);
const MOVE_AFTER = new RegExp(
  `^\\)? ?(?:(?:[ymq]o[ymq]|[a-z]+-o[a-z]+-[a-z]+|annual|sequential) )?(?!up|down|added|slid|fell|rose|grew|shr[au]nk|[a-z]+ed\\b|[a-z]+ing\\b)(?:(${UP})|${DOWN})(?![a-z])(?! (?:from|to) [$€£\\d])`,
);
/** A percentage that compares: "14% above August", "9% fewer". */
const COMPARES = /^ (?:(above|more|bigger|larger|greater)|below|less|fewer|smaller)\b/;
/** "$5K more" may be a further amount, so an amount compares only before "than". */
const COMPARES_AMOUNT = /^ (?:(more)|less|fewer)\b[^,;.]{0,24} than\b/;
/** The word after a number that makes a change one of percentage points. */
export const POINTS = /^[ -](?:points?|pts?)\b/;
const POINTS_LOST = /\b(?:lost|losing|gave up) $/;
/** Which way is better depends on the metric. */
const POINTS_APART = /^ (?:points?|pts) (?:better|worse|higher|lower|above|below|more|less)\b/;
const SIDE_AFTER =
  /^ (?:over|above|ahead of|under|below|short of|behind) (?:the |its |their |his |her |y?our )?(?:budget|plan|target|quota|goal|forecast|commit|call\b)|^ (?:short\b(?!-)|(?:over|under|ahead|behind)(?=[,.;]| overall| on |$))/;
const SIDE_NOUN = /^ (?:surplus|overrun|overage|shortfall)\b/;
const SIDE_BEFORE = /\b(?:surplus|overrun|shortfall|deficit) of $/;
const OUTCOME_BEFORE = new RegExp(
  `\\b(?:(${GAIN}|earned|generated)|${LOSS}|lost|minus|consumed)(?: [a-z]+ activities)?(?: (?:of|was|were|by))? $`,
);
const OUTCOME_AFTER = new RegExp(
  `^ (?:of |net |pre-tax |operating )?(?:(${GAIN}|better off)|${LOSS}|worse off)\\b(?! tax)`,
);
/** What may give a span: "per seat per month", "visits a year", "annually". */
const PER =
  /^(?: each| [a-z]+s)?(?:(?:(?: an? | per |\/)[a-z]+(?:-[a-z]+)?){1,2}(?: ago| earlier| before| later| prior)?| [a-z]+ly(?=[,.;]|$))/;
/** An arrow from one value to the next: "4.1% → 3.8%". */
const ARROW_AFTER = /^ ?(?:→|->) ?(?:[a-z]{3} |[a-z]{0,2}[$€£¥₹]|[-−]){0,2}\d[\d.,]*( ?%)?/;
const ARROW_BEFORE = /\d(?: ?[a-z%€]{1,3}\.?){0,2} ?(?:→|->) ?$/;
const ECHO = /([$€£])[\d.,]+ ?[a-z]{0,7} \($/;
/** An aside that gives the value before: "(2018: $5M)", "(last year $5M)". */
const EARLIER_ASIDE =
  /\d[^()]{0,30}\((?:(?:19|20)\d\d|fy? ?\d{2,4}|[qh][1-4]|[lp]y|(?:last|prior) \w+|it was)[^():]{0,12}(?::| –)? $/;
const ARRIVAL =
  /(?:(?:^-? ?|[,;.] )(?:[a-z]+ ){1,3}|[a-z] [\d.]+% |\b(?:rose|fell|grew|[a-z]+ed),? )to (?:an? [a-z]+ )?$/;
const EXTREME =
  /\b(?:rang(?:e[sd]?|ing)|r[au]ns? from|between|vary|varie[sd]|varying|as (?:low|high) as|peak\w*|low of|high of)\b[^;]{0,45}$/;
const PART =
  /\b(?:includ(?:e[sd]?|ing)|of which|compris(?:e[sd]|ing)|consist\w+ of|due to|driven by|offset by|attributable to|reflect\w*)(?: [a-z]+){0,4} $/;
const SOME_OF_THEM = /^ [a-z]+s (?:with no|without|that|who|never)\b/;
const PRESENT_WORD = /now|currently|today|latest|most|this/;
const PRESENT = /\b(?:now|currently|today|latest|most recent(?:ly)?|this (?:quarter|month|year|week))\b/;
const BASELINE =
  /(?:\bfrom(?! (?!an? |the )[a-z]+ of ?$)|\bversus|\bvs\.?|\bcompared (?:to|with)|\bagainst|\b(?<!more |less )than|\bahead of|\binstead of|\bthe earlier|\b(?:above|below|beats?)(?= last)|\bafter|\bpreviously|\(was|\bhaving been(?: at)?|\b(?:up|down) on|[\d%][kmb]? to [a-z ]{2,30}['’]s)(?: (?:an?|the|about|approximately|just|only|roughly))?(?: [a-z\d' -]{1,50} of| (?:last|the prior|the previous) \w+['’]s)? ?$/;
const IMPERATIVE = new RegExp(`^(?:${ADVICE_VERBS})\\b`);
const NOUN_AFTER_ALL = /^[a-z-]+(?:[:*]| (?:was|is|were|are|of|rate|volume|date|pipeline|\w+ (?:is|was|are|were))\b)/;
const SUGGESTION =
  /\b(?:and (?:start|schedule|follow up|check back|allow|book)|i['’]d|i would|i can|i['’]ll|we['’]d|suggest\w*|recommend(?:ation)?|should|could|might|would be|consider|let['’]s|let me|if you|you can|you may|want me|worth \w+ing|aim (?:to|for)|for example|e\.g|typically takes?|try)\b/;
const GROUNDS = /\b(?:because|since|given|whose|which|who|but)\b|\bas (?:it|they|the)\b/;
const ADVICE_HEADING =
  /next step|recommend|suggest|action|agenda|to do|follow[- ]up|to prepare|\basks?\b|how (?:to|i)|what (?:to|i['’]d)|proposed|ideas|tips/i;

function plain(text: string): string {
  const lower = text.toLowerCase();
  return /[*_]|[^\S ]| {2}/.test(lower) ? lower.replace(/[*_]/g, '').replace(/\s{2,}|[^\S ]/g, ' ') : lower;
}

/** Reads the words on either side of a quantity, and keeps its place. */
export function wordingOf(text: string, { start, end, sign, unit }: Quantity): Wording & Span {
  const lead = text.slice(Math.max(0, start - 70), start);
  const before = plain(lead.slice(lead.lastIndexOf('\n') + 1));
  const rest = text.slice(end, end + 40);
  const after = plain(rest.includes('\n') ? rest.slice(0, rest.indexOf('\n')) : rest);
  // Most patterns need a word beside the figure, and many figures have none.
  const words = /[a-z.] ?$/.test(before.slice(-2)) ? before : '';
  const goesOn = !/^(?:[.,;:]| ?[|→(]| ?->|$)/.test(after);
  const hedged = HEDGE.exec(before.slice(-20));
  const move =
    MOVE_BEFORE.exec(before.slice(-45)) ??
    (before.includes(' in ') && before.includes(' of ') ? MOVE_OF.exec(before) : null) ??
    (goesOn && POINTS.test(after) ? POINTS_LOST.exec(before) : null) ??
    (before.endsWith(' by ') ? MOVE_BY.exec(before) : null) ??
    (before.includes(' or ') ? MOVE_OR.exec(before) : null) ??
    (!goesOn || /\b(?:to|from) $/.test(before) ? null : MOVE_AFTER.exec(after)) ??
    (goesOn ? (unit?.dimension === 'percent' ? COMPARES : COMPARES_AMOUNT).exec(after) : null);
  // "Ahead of $5M" compares with a level.
  const isLevel = move && (/(?:ahead of|behind) $/.test(words) || NO_MOVE.test(words));
  const arrow = goesOn ? null : ARROW_AFTER.exec(after);
  // "$6.8M ($6.3M)" gives the value before.
  const echoes = after.startsWith(')') && !sign && ECHO.exec(before)?.[1] === text.charAt(start);
  const departs = echoes || (arrow !== null && Boolean(arrow[1]) === (unit?.name === '%'));
  const arrives = /[→>]/.test(before.slice(-2)) && ARROW_BEFORE.test(before);
  const moved = move && !isLevel && !departs && !arrives ? (move[1] ? 1 : -1) : undefined;
  const side =
    (goesOn ? (SIDE_AFTER.exec(after) ?? SIDE_NOUN.exec(after)) : null) ??
    (words.endsWith(' of ') ? SIDE_BEFORE.exec(words.slice(-15)) : null);
  const outcome =
    (words ? OUTCOME_BEFORE.exec(words.slice(words.includes(' activities') ? -45 : -20)) : null) ??
    (goesOn ? OUTCOME_AFTER.exec(after) : null);
  const per = goesOn ? PER.exec(after)?.[0] : undefined;
  return {
    start,
    end,
    outcome: outcome ? (outcome[1] ? 1 : -1) : undefined,
    change:
      moved !== undefined ||
      sign === 1 ||
      (goesOn && POINTS_APART.test(after)) ||
      Boolean(side && SIDE_AFTER.test(after)),
    side: side ? (/^ ?(?:over|above|ahead|surplus)/.test(side[0]) ? 1 : -1) : undefined,
    extreme: EXTREME.test(before),
    part: (words !== '' && PART.test(words)) || (!unit && goesOn && SOME_OF_THEM.test(after)),
    present:
      (PRESENT_WORD.test(before) || PRESENT_WORD.test(after)) &&
      PRESENT.test(`${before.split(/[,;]|\. /).at(-1)} ${after.split(/[,;.]| (?:and|but) /)[0]}`) &&
      (!/\b(?:was|were|will|would)\b[^,;]*$/.test(before) || /(?:latest|most recent)[^,;.]*$/.test(before)),
    direction: sign ?? moved,
    baseline: departs || (words !== '' && BASELINE.test(words)) || (before.includes('(') && EARLIER_ASIDE.test(before)),
    per: per && spansIn(per)[0],
    arrival:
      arrives ||
      (words.includes('to ') &&
        ARRIVAL.test(before) &&
        !/(?:amount|total|c[ao]m|compar|contribut|relat|attribut)\w* to $/.test(before)),
    close: hedged !== null && CLOSE_BOUND.test(before),
    hedge: after.startsWith('+') ? 'over' : hedged ? (hedged[1] ? 'about' : hedged[2] ? 'over' : 'under') : undefined,
  };
}

/** Whether one of the clauses of a text, or what follows its label, opens with a command. */
function commands(text: string): boolean {
  const [first = '', ...later] = text.split(/, so |, then |; /);
  return [first, first.replace(/^[^:]{1,30}:/, ''), ...later].some((clause) => {
    const opening = clause.replace(/^[^a-z]*(?:please |then |also |maybe )?/, '');
    return IMPERATIVE.test(opening) && !NOUN_AFTER_ALL.test(opening);
  });
}

/** Whether the words before a figure suggest something. The grounds of a suggestion ("because…") are a report again. */
export function isAdvice(lead: string, heading: string): boolean {
  const parts = lead.toLowerCase().split(GROUNDS);
  const last = parts.length > 1 ? `x ${parts.at(-1)}` : (parts[0] ?? '');
  return SUGGESTION.test(last) || commands(last) || (parts.length === 1 && ADVICE_HEADING.test(heading));
}
