import type { Description } from '../attribution/description';
import { IN_SENTENCE, type Mention } from '../attribution/hearing';
import type { Owner } from '../evidence/directory';
import type { Fact, Ledger } from '../evidence/fact';
import { hasCapital } from '../language/terms';
import type { Mislabel } from './mislabel';

const BELONGS = /\b(?:led|leads|heads|topped|part of|member of) (?:the )?(?:\p{Lu}\p{L}+ )?$/u;
const IS_LED = /^(?: \p{Lu}\p{L}+)?(?: \([^)]*\)| team| region)? (?:is|are|was|were) led by/u;
const PREPOSITION = /\b(for|in|of|at|against|over|to|from|with|and) (?:the )?(?:[A-Z]\w+ )?\**$/;
const MAX_NAMES = 500;

/** Where a figure's sentence names, in full, another group of the same sort as a fact's own. */
function rivalOf(
  group: Owner,
  owners: readonly Owner[],
  { hearing }: Description,
  { names, glossary }: Ledger,
): { name: string; mention: Mention } | undefined {
  const isNear = (term: string): boolean => (hearing.said.get(term)?.rank ?? 0) > IN_SENTENCE;
  if (group.terms.some(isNear)) return undefined;
  for (let at = 0; at < Math.min(names.length, MAX_NAMES); at++) {
    const { field, text } = names[at] as Ledger['names'][number];
    if (field !== group.field || text === group.text) continue;
    const terms = glossary.termsOfName(text);
    const mention = hearing.said.get(terms.at(-1) ?? '');
    const isOwn = (term: string): boolean => owners.some((owner) => owner.terms.includes(term));
    if (mention && text.length > 2 && hasCapital(mention.word.text) && terms.every(isNear) && !terms.some(isOwn))
      return { name: text, mention };
  }
  return undefined;
}

/** "Dana led the West team" is wrong when Dana's row says East. */
export function otherGroup(description: Description, holder: Fact, ledger: Ledger): Mislabel | undefined {
  const { figure, hearing, ownersOf, rankOf } = description;
  const owners = ownersOf(holder.scope);
  const [member] = owners;
  if (owners.length < 2 || !member?.terms.some((term) => rankOf(term) > IN_SENTENCE)) return undefined;
  for (const group of owners.slice(1)) {
    const rival = rivalOf(group, owners, description, ledger);
    if (!rival) continue;
    const { word, zone } = rival.mention;
    const before = hearing.text.slice(Math.max(figure.sentence.start, word.start - 40), word.start);
    const isTied = BELONGS.test(before) || IS_LED.test(hearing.text.slice(word.end, word.end + 50));
    const signs = {
      any: true,
      'told as a member': isTied,
      [`after ${PREPOSITION.exec(before)?.[1] ?? 'no preposition'}`]: !isTied,
      [zone]: true,
      'its own is said earlier': group.terms.some((term) => rankOf(term) > 5),
    };
    return { type: 'wrong_entity', toldAs: `${member.text} of ${rival.name}`, signs, topic: 'other group' };
  }
  return undefined;
}
