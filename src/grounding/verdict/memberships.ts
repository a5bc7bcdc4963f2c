import type { Description } from '../attribution/description';
import type { Fact, Ledger } from '../evidence/fact';
import { CLOSENESS } from '../figures/figures';

const NAME = '(\\p{Lu}\\p{L}+(?: \\p{Lu}\\p{L}+)?)';
const BELONGS_TO = new RegExp(
  `(?:\\b(?:led|leads|heads|topped)|\\bpart of|\\bmember of) (?:the )?${NAME}|^(?:The )?${NAME}(?: \\([^)]*\\)| team| region)? (?:is|are|was|were) led by`,
  'u',
);
/** Spares most answers that pattern, which is slow to compile. */
const MAY_BELONG = /\b(?:led|leads|heads|topped|part of|member of)/;
const MAX_GROUPS = 50;

/** "Dana led the West team" is wrong when Dana's row says East. */
export function otherGroup(
  { figure, ownersOf, rankOf }: Description,
  holder: Fact,
  { names, glossary }: Ledger,
  answer: string,
): string | undefined {
  const [member, ...groups] = ownersOf(holder.scope);
  if (!groups.length || !member?.terms.some((term) => rankOf(term) > CLOSENESS.paragraph)) return undefined;
  const sentence = answer.slice(
    Math.max(figure.sentence.start, figure.start - 200),
    Math.min(figure.sentence.end, figure.end + 200),
  );
  const group = MAY_BELONG.test(sentence) ? BELONGS_TO.exec(sentence)?.slice(1).find(Boolean) : undefined;
  if (!group) return undefined;
  const terms = glossary.read(group).map(({ term }) => term);
  if (terms.some((term) => member.terms.includes(term))) return undefined;
  const contradicted = groups.some(({ field, terms: own }) => {
    if (own.some((term) => terms.includes(term) || rankOf(term) > CLOSENESS.paragraph)) return false;
    const values = new Set(names.filter((name) => name.field === field).map(({ text }) => text));
    return (
      values.size <= MAX_GROUPS &&
      [...values].some((text) => glossary.read(text).every(({ term }) => terms.includes(term)))
    );
  });
  return contradicted ? `${member.text} of ${group}` : undefined;
}
