import type { Owner } from '../evidence/directory';
import { roleOf } from '../evidence/record-scope';
import { hasCapital, isMeasure } from '../language/terms';
import type { Points } from '../points';
import type { Ownership } from './catalog';
import { type Hearing, IN_SENTENCE, type Mention, reachOfRank } from './hearing';
import type { Lineup } from './lineup';

/** Where an owner is named, and whether that is beyond doubt: in full, or by a capitalised word that is its alone. */
interface Naming {
  readonly owner: Owner;
  readonly mention: Mention;
  readonly sure: boolean;
  readonly share: number;
}

/** The owners that the words around a figure name, nearest first. */
export type Namings = readonly Naming[];

/** The words of one name stand within so many characters. */
const MAX_NAME_SPAN = 28;
const WHOLE =
  /^(?:total\w*|overall|altogether|combined|all|whole|entire|team|company|group|worldwide|global|consolidated|portfolio|book|across)\b/i;

function namingOf(owner: Owner, { said, mentionOf }: Hearing, { tellingOwners }: Lineup): Naming | undefined {
  const mentions = owner.terms.map((term) => (owner.terms.length === 1 ? mentionOf(term) : said.get(term)));
  let best: Naming | undefined;
  for (const mention of mentions) {
    if (!mention || (best?.sure && best.mention.rank > mention.rank)) continue;
    const run = owner.terms.filter(
      (_, at) =>
        mentions[at]?.zone === mention.zone && Math.abs(mentions[at].word.start - mention.word.start) < MAX_NAME_SPAN,
    );
    const isWhole = run.length === owner.terms.length;
    const isShared = (other: Owner): boolean =>
      other.text !== owner.text && other.field === owner.field && run.every((term) => other.terms.includes(term));
    // A measure inside a longer name ("Globex Net") does not name its owner.
    if (!isWhole && (run.every(isMeasure) || tellingOwners.some(isShared))) continue;
    const sure = isWhole || run.length > 1 || hasCapital(mention.word.text);
    if (!best || mention.rank > best.mention.rank)
      best = { owner, mention, sure, share: run.length / owner.terms.length };
  }
  return best;
}

function isHeard({ terms }: Owner, { said, mentionOf }: Hearing): boolean {
  for (const term of terms) if (terms.length === 1 ? mentionOf(term) : said.has(term)) return true;
  return false;
}

/** The namings around a figure. "Acme Marine" names the subsidiary, and not its parent Acme. */
export function namingsOf(hearing: Hearing, lineup: Lineup, replaced: readonly Owner[]): Namings {
  const found: Naming[] = [];
  for (const owner of lineup.tellingOwners) {
    const naming = isHeard(owner, hearing) && namingOf(owner, hearing, lineup);
    if (naming && !(naming.mention.zone === 'context' && replaced.includes(owner))) found.push(naming);
  }
  if (!found.length) return found;
  const isPartOf = (short: Naming, long: Naming): boolean =>
    long.owner.terms.length * long.share > short.owner.terms.length * short.share &&
    long.owner.terms.length > short.owner.terms.length &&
    Math.abs(long.mention.word.start - short.mention.word.start) < MAX_NAME_SPAN &&
    long.mention.zone === short.mention.zone &&
    short.owner.terms.every((term) => long.owner.terms.includes(term));
  const namings = found
    .filter((it) => !found.some((other) => isPartOf(it, other)))
    .sort((a, b) => b.mention.rank - a.mention.rank);
  const [former, latter] = [hearing.said.get('former'), hearing.said.get('latter')];
  const pointer = former && former.rank > (latter?.rank ?? 0) ? former : latter;
  const [second, first] = namings.filter(
    ({ sure, mention }) => sure && pointer && mention.word.start < pointer.word.start,
  );
  const meant = pointer === former ? first : second;
  if (!pointer || !first || !meant || pointer.rank < (namings[0]?.mention.rank ?? 0)) return namings;
  return [{ ...meant, mention: pointer }, ...namings.filter((it) => it !== meant)];
}

/** Whether an owner is what its record is about, rather than something said of it, such as its status. */
function isPrincipal(owner: Owner, { owners }: Ownership): boolean {
  return owner === owners.find(({ field }) => roleOf(field) !== 'id') || roleOf(owner.field) === 'name';
}

/** Adds what the names around a figure say for and against an owner. */
export function addOwnerClues(
  points: Points,
  ownership: Ownership,
  hearing: Hearing,
  namings: Namings,
  lineup: Lineup,
  turn: string,
): void {
  const own = lineup.tellingOwnersOf.get(ownership) ?? [];
  const mine = namings.filter(({ owner }) => ownership.names.includes(owner.text));
  const others = namings.filter(
    ({ sure, mention }) => sure && !mine.some((it) => it.mention.word.start === mention.word.start),
  );
  const [foreign] = others;
  for (const owner of own) {
    const principal = isPrincipal(owner, ownership);
    const naming = mine.find((it) => it.owner.text === owner.text);
    const rival = others.find((it) => it.owner.field === owner.field);
    if (naming) {
      const { zone, rank } = naming.mention;
      points.add(!naming.sure ? 'owner hinted' : principal ? 'owner named' : 'attribute named', zone);
      points.add('any owner said', zone);
      points.add('owner', 'share of name', naming.share);
      points.add('owner', 'named by a word of a metric', lineup.rarity.has(naming.mention.word.term));
      if (rival && rival.mention.rank > rank)
        points.add(
          principal ? 'rival owner nearer' : 'rival attribute nearer',
          rival.mention.zone === zone ? 'same zone' : reachOfRank(rival.mention.rank),
        );
    } else {
      points.add(principal ? 'owner unnamed' : 'attribute unnamed', rival ? rival.mention.zone : 'no rival');
      const relative = owner.terms.length < 3 ? owner.terms.map(hearing.relativeOf).find(Boolean) : undefined;
      if (relative) points.add('owner paraphrased', reachOfRank(relative.rank));
    }
  }
  const [nearest] = mine;
  if (nearest && nearest === namings[0]) points.add('nearest owner', reachOfRank(nearest.mention.rank));
  if (nearest && turn) points.add(`turning ${turn}`, reachOfRank(nearest.mention.rank));
  if (nearest && !foreign) points.add('only owner named', reachOfRank(nearest.mention.rank));
  // In "Dana led West with $5M" the figure is Dana's, though her group is named nearer.
  const member = others.find(
    ({ owner, mention }) =>
      mention.rank > IN_SENTENCE &&
      lineup.ownerships.some(
        ({ owners, names }) => owners[0]?.text === owner.text && own.some(({ text }) => names.includes(text)),
      ),
  );
  if (member && mine.some(({ mention }) => mention.rank > IN_SENTENCE))
    points.add('owner', 'a group whose member is named');
  const isWhole = own.every(({ text }) => WHOLE.test(text));
  if (foreign && foreign.mention.rank > (nearest?.mention.rank ?? 0))
    points.add(isWhole ? 'whole, with a part named' : 'other owner nearest', foreign.mention.zone);
  points.add('owner', isWhole ? 'whole' : nearest ? 'named' : 'unnamed');
  // Where all the facts are of one owner, there is nothing to tell apart.
  if (!isWhole || lineup.ownerships.length === 1) return;
  let rank = 0;
  hearing.said.forEach((mention) => {
    if (mention.rank > rank && WHOLE.test(mention.word.text)) rank = mention.rank;
  });
  if (rank) points.add('whole said', rank > (foreign?.mention.rank ?? 0) ? reachOfRank(rank) : 'before a part');
}
