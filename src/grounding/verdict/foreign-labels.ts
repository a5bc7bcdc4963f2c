import type { ErrorType } from '../../model/score';
import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, isAdjacent, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import type { Owner } from '../evidence/directory';
import type { Fact } from '../evidence/fact';
import { roleOf } from '../evidence/record-scope';
import { isAlias } from '../language/glossary';
import { classOf, isTitleCase, readWords, resembles } from '../language/terms';
import { gather } from '../lists';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { mislabelled } from './reasons';

const NAME = String.raw`\**(\p{Lu}[\p{L}&]+(?: \p{Lu}[\p{L}&]+){0,2})\**`;
/** The places of a name that leave no doubt that it owns the figure after it. */
const AS_OWNER = [
  new RegExp(
    String.raw`^${NAME}(?:['’]s [a-z ]{3,30}| (?:had|has|made|reported|booked|generated)(?: [a-z]+){0,3}) \**$`,
    'u',
  ),
  new RegExp(String.raw`^(?:The )?[A-Za-z]+(?: [a-z]+)? (?:for|in|at) ${NAME} (?:is|are|was|were) \**$`, 'u'),
];
const AS_PLACE = new RegExp(String.raw`^\** in ${NAME}\.?$`, 'u');
/** The start of a bullet or a row, which is an owner's place when the lines around it start with owners. */
const AS_TITLE = new RegExp(String.raw`^[-*•| ]*${NAME}(?::\** | \| )[^\p{L}]*$`, 'u');
const PLACE = /city|town|location|country|region|site/i;
const NO_ONE = /^(?:(?:No|Every|Some|Any)(?:body|one|thing)|To(?:day|night|morrow)|Yesterday)$/;
const MAX_LEAD = 90;

/** Whether one word may be the other written short, as a ticker or a nickname is. */
const areAkin = (a: string, b: string): boolean =>
  a[0] === b[0] && (resembles(a, b) || resembles(b, a) || a[1] === b[1]);

function nameBeside(
  { figure }: Description,
  owner: Owner,
  { scope }: Fact,
  { answer, ledger }: Case,
): string | undefined {
  const { start, end, sentence } = figure;
  if (start - sentence.start > MAX_LEAD) return undefined;
  const lead = answer.slice(sentence.start, start);
  const named = AS_OWNER.map((pattern) => pattern.exec(lead)?.[1]).find(Boolean);
  if (named) return named;
  if (PLACE.test(owner.field) && sentence.end - end < MAX_LEAD) {
    const place = AS_PLACE.exec(answer.slice(end, sentence.end).trimEnd())?.[1];
    if (place) return place;
  }
  const title = scope.path.endsWith(']') ? AS_TITLE.exec(lead)?.[1] : undefined;
  const startsLine = (text: string): boolean => answer.includes(`- ${text}:`) || answer.includes(`\n| ${text} |`);
  return title && ledger.names.slice(0, 50).some(({ field, text }) => field === owner.field && startsLine(text))
    ? title
    : undefined;
}

/** The name that a value is told of, when no tool knows that name and the answer nowhere says the value's own. */
function strangerOf(description: Description, { ownership, fact }: Entry, about: Case): string | undefined {
  const party = ownership.owners.find(({ field }) => roleOf(field) === 'name' || PLACE.test(field));
  const owner = party ?? ownership.owners[0];
  if (!owner?.terms.length || fact.scope.prose || description.figure.date) return undefined;
  if (owner.terms.some((term) => description.rankOf(term) > IN_SENTENCE)) return undefined;
  const name = nameBeside(description, owner, fact, about);
  // A code, such as "DE" or "EMEA", has many rightful names.
  if (!name || !isTitleCase(name) || !isTitleCase(owner.text)) return undefined;
  const terms = readWords(name).map(({ term }) => term);
  const isOwn = (term: string): boolean => ownership.owners.some((it) => it.terms.some((own) => areAkin(own, term)));
  // A month is no word of the answer, and so is not said.
  const isWord =
    !description.hearing.said.has(terms[0] ?? '') ||
    NO_ONE.test(name) ||
    (terms.length === 1 && classOf(terms[0]) !== undefined);
  if (isWord || terms.some(isOwn) || (!party && about.wasNamed(name))) return undefined;
  const [answer, stem] = [about.answer.toLowerCase(), name.toLowerCase().slice(0, 6)];
  const isSaid = readWords(owner.text).some(({ text, term }) => term && answer.includes(text.toLowerCase()));
  const hasName = (text: string): boolean => text.toLowerCase().includes(stem);
  const { names, texts } = about.ledger;
  return isSaid || names.some(({ text }) => hasName(text)) || texts().some(hasName) ? undefined : name;
}

/** The metric of the contract that a value is told as, when the contract knows the value's own by other words. */
function otherMetricOf({ hearing, rankOf }: Description, { metric }: Entry): string | undefined {
  const aliases = gather(metric.labels, (label) => label.aliases);
  if (!aliases.length || [...aliases, ...metric.terms].some((term) => rankOf(term) > IN_SENTENCE)) return undefined;
  return hearing.own.find((it) => isAlias(it.word.term) && it.zone !== 'after' && isAdjacent(it))?.word.text;
}

/** The owner or metric that a value is told of, if that is beyond doubt not its own. */
export function foreignLabelOf(
  description: Description,
  entry: Entry,
  about: Case,
): { readonly type: ErrorType; readonly toldAs: string } | undefined {
  const metric = otherMetricOf(description, entry);
  if (metric) return { type: 'metric_swap', toldAs: metric };
  const name = strangerOf(description, entry, about);
  return name ? { type: 'wrong_entity', toldAs: name } : undefined;
}

/** Every fact that has the figure's value is told under a foreign label, which no other fact answers to. */
export function foreignLabel({ description, holders, referents }: Inquiry, about: Case): Explanation | undefined {
  const [holder] = holders;
  const label = holder && foreignLabelOf(description, holder.entry, about);
  if (!label || holders.some((it) => it !== holder && !foreignLabelOf(description, it.entry, about))) return undefined;
  const { type, toldAs } = label;
  const hasRival = referents.some(({ entry }) => coverageOf(entry.metric, description.hearing, OWN) === 1);
  if (type === 'metric_swap' && hasRival) return undefined;
  return {
    outcome: 'wrong',
    type,
    points: about.scoring(),
    meant: holder.entry,
    finding: () => mislabelled(description, type, holder.entry.fact, toldAs),
  };
}
