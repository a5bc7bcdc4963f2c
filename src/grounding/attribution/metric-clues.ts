import { classOf } from '../language/terms';
import type { Points } from '../points';
import type { Metric } from './catalog';
import { type Hearing, IN_SENTENCE, type Mention, OWN, reachOfRank } from './hearing';
import type { Lineup } from './lineup';
import type { Setting } from './setting';

/** Words that narrow a metric. People leave some out freely ("total") and others never ("excluding"). */
const QUALIFIERS = new Set(
  'total net gros actual count percent rat current chang target forecast weight averag median minimum maximum exclud remain parent new'.split(
    ' ',
  ),
);

const topicsOf = (style: string): Record<'said' | 'like' | 'whole' | 'unsaid', string> => ({
  said: `${style} said`,
  like: `${style} paraphrased`,
  whole: `${style} as a whole`,
  unsaid: `${style} unsaid`,
});
const TOPICS = { field: topicsOf('field'), title: topicsOf('title'), prose: topicsOf('prose') };

/** The nearest words around a figure that tell some metric of the lineup from the others. */
export interface Lead {
  readonly rank: number;
  readonly count: number;
  /** The rank of the nearest such word, when paraphrases count too. */
  readonly loose: number;
  /** The figure has words of its own that nothing in the lineup has, so it may be told in other terms. */
  readonly strange: boolean;
}

/** Words whose ranks differ by less than this stand equally near. */
const TIE = 0.3;

/** The lead of a figure. */
export function leadOf({ own, mentionOf, relativeOf }: Hearing, { tellingTerms, terms }: Lineup): Lead {
  const isStrange = (mention: Mention): boolean =>
    !terms.has(mention.word.term) &&
    !tellingTerms.some((term) => mentionOf(term) === mention || relativeOf(term) === mention);
  const ranks = tellingTerms.map((term) => mentionOf(term)?.rank ?? 0);
  const rank = Math.max(0, ...ranks);
  const loose = Math.max(
    rank,
    ...tellingTerms.map((term) => (relativeOf(term)?.word.term ? (relativeOf(term)?.rank ?? 0) : 0)),
  );
  return { rank, loose, count: ranks.filter((it) => it > rank - TIE).length, strange: own.some(isStrange) };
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

/** Adds what the words around a figure say for and against a metric. */
export function addMetricClues(
  points: Points,
  metric: Metric,
  hearing: Hearing,
  setting: Setting,
  lead: Lead,
  lineup: Lineup,
): void {
  const { terms, style } = metric;
  const topics = TOPICS[style];
  const share = 1 / Math.sqrt(terms.length);
  let [own, inSentence, anywhere, leading, adjacent] = [0, 0, 0, 0, 0];
  let last: Mention | undefined;
  mentionsOf(metric, hearing).forEach((mention, at) => {
    const term = terms[at] ?? '';
    const rank = mention?.rank ?? 0;
    const relative = rank > OWN ? undefined : hearing.relativeOf(term);
    if (relative && relative.rank > rank + TIE) {
      points.add(topics.like, relative.word.term ? reachOfRank(relative.rank) : 'hinted', share);
      points.add(topics.like, 'nearest', relative.rank > lead.rank + TIE && share);
    }
    if (QUALIFIERS.has(term) && style !== 'prose')
      points.add(`qualifier ${mention ? reachOfRank(rank) : 'unsaid'}`, term);
    if (!mention) {
      if (!QUALIFIERS.has(term)) points.add(topics.unsaid, sortOf(term), share);
      return;
    }
    points.add('metric said', mention.zone, share);
    points.add(topics.said, reachOfRank(rank), share);
    points.add(topics.said, 'right beside it', rank > OWN && rank % 1 > 0.998 && share);
    points.add(topics.said, 'in another spelling', mention.word.term !== term && share);
    const tells = mention.word.term !== term || lineup.tellingTerms.includes(term);
    if (tells && rank > lead.rank - TIE) leading++;
    if (last && rank > IN_SENTENCE && Math.abs(mention.word.start - last.word.end) < 3) adjacent++;
    [own, inSentence, anywhere, last] = [
      own + Number(rank > OWN),
      inSentence + Number(rank > IN_SENTENCE),
      anywhere + 1,
      mention,
    ];
  });
  if (terms.length) {
    points.add(topics.whole, 'share own', own / terms.length);
    points.add(topics.whole, 'share in sentence', inSentence / terms.length);
    points.add(topics.whole, 'share anywhere', anywhere / terms.length);
    points.add(
      topics.whole,
      own === terms.length
        ? 'all own'
        : inSentence === terms.length
          ? 'all in sentence'
          : anywhere === terms.length
            ? 'all said'
            : anywhere
              ? 'some said'
              : 'none said',
    );
    points.add(topics.whole, 'words own', Math.min(own, 4));
    const isDenominator = (term: string): boolean =>
      /^ (?:an?|per|each) $|^\/$/.test(
        hearing.text.slice(
          setting.figure.end,
          Math.min(setting.figure.end + 7, hearing.mentionOf(term)?.word.start ?? 0),
        ),
      );
    points.add(topics.whole, 'only what it is per', own > 0 && terms.every(isDenominator));
    const asked = terms.filter(setting.isAsked).length / terms.length;
    points.add(
      'asked for',
      setting.link === 'start' ? 'told first' : lead.rank > IN_SENTENCE ? 'with words of its own' : 'without words',
      asked,
    );
    points.add(topics.whole, 'words in order', Math.min(adjacent, 3));
    const nearest =
      lead.loose > lead.rank + TIE
        ? 'nearest metric words, past a paraphrase'
        : lead.strange
          ? 'nearest metric words, among strange ones'
          : 'nearest metric words';
    points.add(nearest, 'metric never said', !anywhere);
    points.add(nearest, reachOfRank(lead.rank), Math.min(1, leading / Math.max(lead.count, 1)));
    points.add(nearest, 'any', leading > 0);
  } else points.add(topics.whole, 'no words');
  for (const { aliases } of metric.labels)
    points.add(
      'alias',
      reachOfRank(Math.max(0, ...aliases.map((alias) => hearing.said.get(alias)?.rank ?? 0))),
      aliases.length > 0,
    );
  for (const term of metric.sections) {
    const mention = hearing.mentionOf(term);
    if (QUALIFIERS.has(term)) points.add(`qualifier ${mention ? reachOfRank(mention.rank) : 'unsaid'}`, term);
    points.add('section', mention ? mention.zone : 'unsaid', 1 / Math.sqrt(metric.sections.length));
  }
  for (const term of metric.surroundings) {
    const mention = hearing.said.get(term);
    if (mention)
      points.add(
        style === 'prose' ? 'passage' : 'caption',
        reachOfRank(mention.rank),
        1 / Math.sqrt(metric.surroundings.length),
      );
  }
}
