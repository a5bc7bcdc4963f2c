import { CLOSENESS, type Figure } from '../figures/figures';
import { inside } from '../language/outline';
import type { Passage } from '../language/passage';
import { NO_PERIOD } from '../language/period';
import { isMeasure, isTitleCase, properNames, type Word } from '../language/terms';
import type { Ledger, Name } from './fact';
import { namesMetric } from './label';

/** What a line or sentence is about, or who speaks it: "Option A: …", "Dana (Acme): …". */
const LEAD = /^[\s*-]*(\p{Lu}[\p{L}\d&' -]{0,40}?)(?: \([^()]{1,40}\))?\**:\** /u;
const SPOKEN = /\b(?:I|[Ww]e|[Oo]ur|[Yy]ou)\b/;
const ACTS =
  /^ (?:had|has|pays|paid|reported|posted|booked|spent|employs|signed|bought|lists|charges|offer(?:s|ed)|quoted|leads|sold|sells|raised|wants|needs|owns|owes|runs|will (?:have|pay))\b/;
const OPENS = /(?:^|\n|[.;] |\band )[\s*#-]*$/;
/** "Its rival, Globex, had…" and "competitor Globex sits at…". */
const INTRODUCED =
  /\b(?:parent|subsidiary|sister|affiliate|rival|competitor|peer|arm|unit|division|followed by)(?: [a-z]+)?,? $/i;
const MAX_REACH = 80;

const isName = (name: readonly Word[]): boolean =>
  !/^(?:Dear|Hi|Hello)$/.test(name[0]?.text ?? '') && !name.some(({ term }) => isMeasure(term));

/** The name that a sentence opens with, brings in or stands under. One capitalised word is a name only as a heading or an actor. */
export function subjectOf({ text, words: all }: Passage, { layers, heading, sentence, start }: Figure): Word[] {
  const before = (word: Word, length: number): string => text.slice(Math.max(0, word.start - length), word.start);
  const nearest = properNames(inside(all, { start: Math.max(sentence.start, start - MAX_REACH), end: start })).at(-1);
  if (nearest?.[0] && isName(nearest) && INTRODUCED.test(before(nearest[0], 24))) return nearest;
  for (const { words, aside, closeness } of layers) {
    const isHeading = heading !== undefined && closeness === CLOSENESS.heading;
    if (aside || (closeness <= CLOSENESS.paragraph && !isHeading)) continue;
    const [name = []] = properNames(words);
    const [first, last] = [name[0], name.at(-1)];
    if (!first || !last || !isName(name)) continue;
    const acts = ACTS.test(text.slice(last.end, last.end + 12));
    const opens = OPENS.test(before(first, 8)) || (acts && isTitleCase(first.text));
    if (opens && (name.length > 1 || acts || (isHeading && words.length === 1))) return name;
  }
  return [];
}

/** The name before the colon of a sentence that lists several figures, or the speaker of a turn. */
export function leadOf(ledger: Ledger, text: string, { sentence }: Figure, count: number): Name | undefined {
  const words = text.slice(sentence.start, Math.min(sentence.end, sentence.start + 300));
  const name = LEAD.exec(words)?.[1];
  if (!name) return undefined;
  if (SPOKEN.test(words)) return { field: 'speaker', text: name };
  const label = ledger.label(name);
  const isOwner = count > 1 && label.terms.length > 0 && label.period === NO_PERIOD && !namesMetric(label);
  return isOwner ? { field: 'subject', text: name } : undefined;
}
