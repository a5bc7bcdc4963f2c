import { type Fact, metricOf, unitOf } from '../evidence/fact';
import { CHANGE } from '../evidence/label';
import { CLOSENESS, type Figure } from '../figures/figures';
import { DOWN, resultsIn, spansIn } from '../language/cue-words';
import { spaced } from '../language/terms';
import { PERCENT, PERCENTAGE_POINTS, sameCurrency, type Unit, unitNamed } from '../language/units';

/** Costs are written with either sign, and so is whatever offsets them. */
const COST =
  /expens|cost|tax(?!\w* (?:income|profit|loss))|charge|interest|paid|payment|allowance|amorti[sz]|depreciat/i;
/** Results that can fall on either side of zero. */
const NET = /\bnet$|net.?(?:flow|add|new|change)|ebit|margin|return\b|cash flow/i;

/** A minus on one of these cannot be a way of writing an outlay. */
const NO_OUTLAY = /uplift|increase|growth|margin|score|nps/i;

const RESULT = /^(?:(?:gross|net|operating|contribution) )?(?:profit|margin|ebitda|contribution)(?: [a-z]{3})?$/i;
const BELOW_ZERO = /^(?:los[eist]|negative|minus|below|under|red$|deficit|unprofit|burn|hole$)/i;

/** Words that can stand for the minus of a level or of a growth rate. */
const FOR_A_MINUS = new RegExp(
  `^(?:${DOWN}|neg|sub|subzero|zero|freezing|frost|colder|cooler|less|fewer|short\\w*|contract\\w+|shrink\\w+|slow\\w+|weak\\w+|worse\\w*|revers\\w+|off)$`,
  'i',
);
/** What is owed has either sign, according to whose books it stands in. */
const OWED =
  /\b(?:ow(?:e[sd]?|ing)|overdra\w+|overpa\w+|debt\w*|debit|credit\w*|[cd]r|card|loan|mortgage|borrow\w*|due|overdue|outstanding|unpaid|arrears|payable|liabilit\w+|refund\w*|favou?r)\b/i;

const SPAN = /^(?:year|quarter|month|week|day)$/;

/** Whether a fact is the size of a move rather than a level. */
export function isChange(fact: Fact): boolean {
  return metricOf(fact).some(({ terms }) => terms.includes(CHANGE));
}

/** The words that name a fact, innermost first. */
function titlesOf(fact: Fact): string[] {
  return (fact.scope.prose ? [fact.key] : metricOf(fact)).map(({ text }) => spaced(text)).reverse();
}

/** Whether a fact says that something is over (1) or under (-1) its mark; 0 when its name leaves that open. */
function sideOf({ key, value, scope }: Fact): number {
  if (scope.prose) return 0;
  if (/underspend|remaining/i.test(key.text)) return -Math.sign(value);
  // A deficit is written with either sign.
  if (/shortfall|deficit/i.test(key.text)) return value > 0 ? -1 : 0;
  if (/overrun|surplus|overage|overspend|exce(?:ss|eded)/i.test(key.text)) return Math.sign(value);
  if (/gap/i.test(key.text)) return value < 0 ? -1 : 0;
  // Against a budget, a plus may mean that less was spent.
  if (
    /(?:^|_|\b)vs(?:_|\b).*(?:commit|quota|target|goal)/i.test(key.text) &&
    !COST.test(key.text) &&
    key.unit?.dimension !== 'time'
  )
    return Math.sign(value);
  return 0;
}

/** Whether a fact is a gain (1) or a loss (-1); 0 when its name and sign leave that open. */
function outcomeOf(fact: Fact): number {
  const titles = titlesOf(fact);
  const sign = Math.sign(fact.value);
  const results = titles.map(resultsIn).find(({ length }) => length) ?? [];
  const plain = results.find(({ bracketed }) => !bracketed)?.sign;
  const isTwoWay = results.some((result) => result.sign !== plain);
  if (fact.scope.prose) return isTwoWay || sign < 0 || /\(\W?\d/.test(fact.key.text) ? 0 : (plain ?? 0);
  if (plain && isTwoWay) return plain * sign;
  if (plain === -1) return -1;
  // A cash flow statement turns the sign of gains.
  if (titles.some((title) => COST.test(title) || (sign < 0 && /gain|profit on|fair value/i.test(title)))) return 0;
  return sign < 0 || plain || titles.some((title) => NET.test(title)) ? sign : 0;
}

/** Whether a figure's sign or verb tells a fact's move the wrong way round. */
function contradictsMove({ direction, sign, unit }: Figure, fact: Fact): boolean {
  if (!direction || Math.sign(fact.value) !== -direction) return false;
  const isRelative = unit?.dimension === 'percent';
  const titles = titlesOf(fact);
  if (!fact.signed) {
    if (fact.scope.prose) return false;
    return direction === 1 ? sign === 1 || isRelative : sign === -1 && titles.some((title) => NO_OUTLAY.test(title));
  }
  if (isChange(fact))
    return (
      Boolean(fact.scope.prose) ||
      !titles.some((title) => /^(?!.*increase).*(?:decrease|decline|drop|reduction)/i.test(title))
    );
  // Costs and losses are often written as positive amounts, so a minus on one is no contradiction.
  if (direction === -1)
    return titles.some((title) =>
      (sign ? /profit|income|earnings|margin|return|ebit|uplift|added|score/i : /uplift|increase/i).test(title),
    );
  return (
    sign === 1 ||
    isRelative ||
    !(fact.scope.prose || (fact.scope.subjects.length && titles.some((it) => COST.test(it))))
  );
}

/** Whether one of the words nearer to a figure than `beyond` passes a test. */
function isSaid({ layers }: Figure, beyond: number, test: (word: string) => boolean): boolean {
  return layers.some(({ closeness, words }) => closeness > beyond && words.some(({ text }) => test(text)));
}

/** Whether a fact is told as a balance, and nothing in its record or around the figure makes it a debt. */
function isPlainBalance(figure: Figure, fact: Fact): boolean {
  // The name may end in a currency's code.
  if (!/\bbal(?:ance)?(?: [a-z]{3})?$/i.test(spaced(fact.key.text))) return false;
  const labels = [
    ...titlesOf(fact),
    ...[...fact.scope.names, ...fact.scope.surroundings].map(({ text }) => spaced(text)),
  ];
  return (
    !labels.some((label) => OWED.test(label) || COST.test(label)) &&
    isSaid(figure, CLOSENESS.paragraph, (word) => /^balance$/i.test(word)) &&
    !isSaid(figure, 0, (word) => OWED.test(word))
  );
}

/** Whether a fact is a level whose sign is part of its value, rather than a way of keeping books. */
function isSignedLevel(figure: Figure, fact: Fact): boolean {
  // A name such as `negative_balance` holds the minus itself.
  const holdsMinus = spaced(fact.key.text)
    .split(' ')
    .some((word) => BELOW_ZERO.test(word) || FOR_A_MINUS.test(word));
  if (isChange(fact) || holdsMinus) return false;
  const own = unitOf(fact);
  // Scales of temperature have different zeros, so a conversion may turn the sign.
  if (own?.dimension === 'temperature') return (figure.unit ?? own) === own;
  const isResult =
    !fact.scope.subjects.length &&
    RESULT.test(spaced(fact.key.text)) &&
    isSaid(figure, CLOSENESS.paragraph, (word) => RESULT.test(word));
  return isResult || isPlainBalance(figure, fact);
}

/** Whether a value below zero is told as a plain one, with no word near it that could stand for the minus. */
function dropsMinus(figure: Figure, fact: Fact): boolean {
  const { digits, bracketed, paired, change, outcome, unit } = figure;
  if (fact.value >= 0 || digits <= 0 || bracketed || change || outcome || fact.scope.prose) return false;
  if (isSaid(figure, CLOSENESS.paragraph, (word) => BELOW_ZERO.test(word))) return false;
  if (unit === PERCENT && fact.key.terms.includes('margin') && !isChange(fact)) return true;
  const isGrowth =
    unit === PERCENT &&
    /growth/i.test(fact.key.text) &&
    isSaid(figure, CLOSENESS.phrase, (word) => /^growth$/i.test(word));
  return (
    !paired &&
    (isGrowth || isSignedLevel(figure, fact)) &&
    !isSaid(figure, CLOSENESS.paragraph, (word) => FOR_A_MINUS.test(word)) &&
    // A question or heading may have given the sign already.
    !isSaid(figure, 0, (word) => /^(?:negative|minus|deficit|los[est]\w*)$/i.test(word))
  );
}

/** Whether a level above zero is told with a minus. */
function addsMinus(figure: Figure, fact: Fact): boolean {
  return figure.sign === -1 && !figure.paired && fact.value > 0 && !fact.scope.prose && isSignedLevel(figure, fact);
}

/** Whether a figure is told per one span of time, and its fact per another. */
function contradictsSpan({ per, unit }: Figure, fact: Fact): boolean {
  const { key, scope } = fact;
  if (!per || /annual\w*[_ ]?bill(?:ed|ing)/i.test(key.text)) return false;
  // A field's name may give its span by a bare word or an abbreviation: `lease_eur_month`, `mrr`.
  const named =
    scope.prose || unit?.dimension === 'time' || /\d/.test(key.text)
      ? []
      : /(?:rate|price|fee|cost|wage)[_ ]hr$/i.test(key.text)
        ? ['hour']
        : key.terms.filter((term) => SPAN.test(term));
  const said = titlesOf(fact)
    .slice(0, scope.subjects.length + 1)
    .flatMap(spansIn);
  const spans = new Set(said.length ? said : named);
  return spans.size === 1 && !spans.has(per);
}

/** Whether the words that a bare number counts end in another unit of time: "60 service days" for hours. */
function countsOtherTime({ layers }: Figure, own: Unit): boolean {
  const word = layers[0]?.words.at(-1)?.text ?? '';
  const said = word.endsWith('s') ? unitNamed(word) : undefined;
  return said?.dimension === 'time' && said !== own;
}

/** What a figure says otherwise than a fact that has its value: the currency, the unit, the span or the direction. */
export function symbolsFit(figure: Figure, fact: Fact): 'same' | 'currency' | 'unit' | 'span' | 'direction' {
  const own = unitOf(fact);
  const { unit, side, outcome } = figure;
  const inCents = figure.scale === 0.01 && unit?.name === '$';
  if (unit?.dimension === 'money' && own?.dimension === 'money' && !inCents && !sameCurrency(unit, own))
    return 'currency';
  if (contradictsSpan(figure, fact)) return 'span';
  if (!unit && own?.dimension === 'time' && countsOtherTime(figure, own)) return 'unit';
  if (unit === PERCENT && own === PERCENTAGE_POINTS) return 'unit';
  const ofRate = (): boolean =>
    metricOf(fact).some(({ suggests, terms }) => suggests === 'rate' && terms.some((term) => term !== CHANGE));
  if (unit === PERCENTAGE_POINTS && own === PERCENT && isChange(fact) && !ofRate()) return 'unit';
  if (side && sideOf(fact) === -side) return 'direction';
  if (outcome && figure.digits > 0 && !figure.bracketed && outcomeOf(fact) === -outcome) return 'direction';
  return contradictsMove(figure, fact) || dropsMinus(figure, fact) || addsMinus(figure, fact) ? 'direction' : 'same';
}
