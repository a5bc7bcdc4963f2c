import type { Span } from '../language/outline';
import { classOf } from '../language/terms';
import type { Points } from '../points';
import type { Metric } from './catalog';
import { type Hearing, IN_SENTENCE, isAdjacent, type Mention, OWN, reachOfRank } from './hearing';
import type { Lineup } from './lineup';

/** Words that narrow a metric. People leave some out freely ("total") and others never ("excluding"). */
const QUALIFIERS = new Set(
  'total net gros actual count percent rat current chang target forecast weight averag median minimum maximum exclud remain parent new list start open low high original previou peer team requir availabl final befor'.split(
    ' ',
  ),
);

const topicsOf = (style: string): Record<'said' | 'rare' | 'like' | 'whole' | 'unsaid', string> => ({
  said: `${style} said`,
  rare: `${style} said, by rarity`,
  like: `${style} paraphrased`,
  whole: `${style} as a whole`,
  unsaid: `${style} unsaid`,
});
const TOPICS = { field: topicsOf('field'), title: topicsOf('title'), prose: topicsOf('prose') };

const QUALIFIER_TOPICS = {
  own: 'qualifier own',
  sentence: 'qualifier in the sentence',
  paragraph: 'qualifier in the paragraph',
  far: 'qualifier far',
  unsaid: 'qualifier unsaid',
};

/** The nearest words around a figure that tell some metric of the lineup from the others. */
export interface Lead {
  readonly rank: number;
  readonly count: number;
  /** One of them stands right before the figure. */
  readonly hasVerb: boolean;
  /** One of them is a participle that follows the noun counted, as in "67 deals won". */
  readonly participle?: Mention;
  readonly figure: Span;
  /** Tells whether nearer words may be some metric's in other terms. */
  readonly topic: string;
}

/** Words whose ranks differ by less than this stand equally near. */
const TIE = 0.3;

const isParticiple = ({ word }: Mention, figure: Span): boolean =>
  word.start > figure.start &&
  word.start - figure.end < 24 &&
  /^(?:[a-z]+ed|won|lost|sold|left|paid|open|due)$/.test(word.text);

/** The lead of a figure. */
export function leadOf({ own, mentionOf, relativeOf }: Hearing, { tellingTerms, terms }: Lineup, figure: Span): Lead {
  const isStrange = (mention: Mention): boolean =>
    !terms.has(mention.word.term) &&
    !tellingTerms.some((term) => mentionOf(term) === mention || relativeOf(term) === mention);
  const ranks = tellingTerms.map((term) => mentionOf(term)?.rank ?? 0);
  const rank = Math.max(0, ...ranks);
  const isParaphrased = tellingTerms.map(relativeOf).some((it) => it?.word.term && it.rank > rank + TIE);
  const nearer = isParaphrased ? ', past a paraphrase' : own.some(isStrange) ? ', among strange ones' : '';
  return {
    rank,
    figure,
    count: ranks.filter((it) => it > rank - TIE).length,
    hasVerb: tellingTerms.some((term) => mentionOf(term)?.zone === 'before'),
    participle: own.find((it) => isParticiple(it, figure) && tellingTerms.includes(it.word.term)),
    topic: `nearest metric words${nearer}`,
  };
}

/** Where each term of a metric is said. An alias says all the terms of its label. */
function mentionsOf({ labels, terms }: Metric, { mentionOf, said }: Hearing): (Mention | undefined)[] {
  return terms.map((term) => {
    let nearest = mentionOf(term);
    for (const label of labels) {
      for (const alias of label.aliases) {
        const mention = said.get(alias);
        if (mention && mention.rank >= (nearest?.rank ?? 0) && label.terms.includes(term)) nearest = mention;
      }
    }
    return nearest;
  });
}

/** The share of a metric's terms that are said above some rank, qualifiers counting only when they are. */
export function coverageOf(metric: Metric, hearing: Hearing, rank: number): number {
  const mentions = mentionsOf(metric, hearing);
  const said = mentions.filter((mention) => mention && mention.rank > rank).length;
  const unsaid = metric.terms.filter((term, at) => !((mentions[at]?.rank ?? 0) > rank) && !QUALIFIERS.has(term));
  return said && said / (said + unsaid.length);
}

const sortOf = (term: string): string => (classOf(term) ? 'known word' : term.length < 5 ? 'short word' : 'word');

const GAPS = ['none', 'one', 'two', 'three', 'four', 'more'].map((count) => [`${count} before`, `${count} after`]);

/** How many words stand between a word and a figure, and on which side. */
function gapOf(text: string, word: Span, figure: Span): string {
  const isAfter = word.start > figure.start;
  const end = isAfter ? word.start : figure.start;
  let spaces = 0;
  for (let at = isAfter ? figure.end : word.end; at < end && spaces < GAPS.length; at++) if (text[at] === ' ') spaces++;
  return GAPS[Math.max(0, spaces - 1)]?.[Number(isAfter)] ?? '';
}

function addQualifierClue(points: Points, term: string, mention: Mention | undefined): void {
  if (QUALIFIERS.has(term)) points.add(QUALIFIER_TOPICS[mention ? reachOfRank(mention.rank) : 'unsaid'], term);
}

/** In "the order shipped on…" the verb names `shipped_on`, and the noun does not name `ordered_on`. */
function addFormClue(points: Points, { labels }: Metric, { word }: Mention, share: number): void {
  const key = labels.at(-1)?.text ?? '';
  if (!key.includes('ed')) return;
  const said = word.text.toLowerCase();
  if (said.endsWith('ed')) points.add('form of a word', 'its very verb', key.includes(said) && share);
  else points.add('form of a word', 'a noun for its verb', key.includes(`${said.replace(/e?s?$/, '')}ed`) && share);
}

/** Adds what the words around a figure say of the terms that name a metric. */
function addNamingClues(
  points: Points,
  metric: Metric,
  hearing: Hearing,
  lead: Lead,
  { tellingTerms, rarity }: Lineup,
): void {
  const { terms, style } = metric;
  const topics = TOPICS[style];
  const share = 1 / Math.sqrt(terms.length);
  const mentions = mentionsOf(metric, hearing);
  let [own, anywhere, leading] = [0, 0, 0];
  terms.forEach((term, at) => {
    const mention = mentions[at];
    const rank = mention?.rank ?? 0;
    const relative = rank > OWN ? undefined : hearing.relativeOf(term);
    if (relative && relative.rank > rank + TIE) {
      points.add(topics.like, relative.word.term ? reachOfRank(relative.rank) : 'hinted', share);
      points.add(topics.like, 'nearest', relative.rank > lead.rank + TIE && share);
      points.add('paraphrase', relative.zone, share);
      points.add('paraphrase of a word also said', reachOfRank(relative.rank), rank > 0 && share);
      points.add(
        'paraphrase by a word of the evidence',
        reachOfRank(relative.rank),
        rarity.has(relative.word.term) && share,
      );
    }
    if (style !== 'prose') addQualifierClue(points, term, mention);
    if (!mention) {
      points.add(topics.unsaid, sortOf(term), !QUALIFIERS.has(term) && share);
      points.add(topics.unsaid, 'rarity', rarity.get(term));
      return;
    }
    points.add('metric said', mention.zone, share);
    points.add(topics.rare, mention.zone, rarity.get(term));
    if (rank > OWN && mention.word.text)
      points.add('words between', gapOf(hearing.text, mention.word, lead.figure), share);
    if (rank > IN_SENTENCE)
      points.add(topics.said, 'in its very word', metric.wording.includes(mention.word.text.toLowerCase()) && share);
    if (at && mention.word.start - (mentions[at - 1]?.word.end ?? 0) === 1)
      points.add('words in a row', reachOfRank(rank));
    points.add(topics.said, reachOfRank(rank), share);
    points.add(topics.said, 'right beside it', isAdjacent(mention) && share);
    points.add(topics.said, 'in another spelling', mention.word.term !== term && share);
    if (style === 'field' && rank > IN_SENTENCE) addFormClue(points, metric, mention, share);
    if (rank > lead.rank - TIE && (mention.word.term !== term || tellingTerms.includes(term))) leading++;
    if (rank > OWN) own++;
    anywhere++;
  });
  points.add(topics.whole, 'share own', own / terms.length);
  points.add(topics.whole, 'share anywhere', anywhere / terms.length);
  points.add(topics.whole, 'words own', Math.min(own, 4));
  // In "migrated 314 servers" the verb tells more than the noun.
  points.add(topics.whole, 'only the noun counted', lead.hasVerb && mentions.every((it) => it?.zone === 'counted'));
  if (lead.participle)
    points.add(
      'participle after it',
      mentions.includes(lead.participle) ? 'its own' : own ? 'only the noun' : 'neither',
    );
  points.add(lead.topic, 'metric never said', !anywhere);
  points.add(lead.topic, reachOfRank(lead.rank), Math.min(1, leading / Math.max(lead.count, 1)));
  points.add(lead.topic, 'any', leading > 0);
}

/** Adds what the words around a figure say for and against a metric. */
export function addMetricClues(points: Points, metric: Metric, hearing: Hearing, lead: Lead, lineup: Lineup): void {
  const { terms, style, labels, sections, surroundings } = metric;
  if (terms.length) addNamingClues(points, metric, hearing, lead, lineup);
  else points.add(TOPICS[style].whole, 'no words');
  for (const { aliases } of labels) {
    if (aliases.length)
      points.add('alias', reachOfRank(Math.max(...aliases.map((alias) => hearing.said.get(alias)?.rank ?? 0))));
  }
  for (const term of sections) {
    const mention = hearing.mentionOf(term);
    addQualifierClue(points, term, mention);
    points.add('section', mention?.zone ?? 'unsaid', 1 / Math.sqrt(sections.length));
    points.add('section, by rarity', mention ? reachOfRank(mention.rank) : 'unsaid', lineup.rarity.get(term));
  }
  for (const term of surroundings) {
    const mention = hearing.said.get(term);
    if (mention)
      points.add(
        style === 'prose' ? 'passage' : lineup.rarity.has(term) ? 'caption, a word of another metric' : 'caption',
        reachOfRank(mention.rank),
        1 / Math.sqrt(surroundings.length),
      );
  }
}
