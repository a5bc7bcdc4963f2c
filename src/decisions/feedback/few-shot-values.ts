import { type Quantity, readQuantities } from '../../grounding/language/quantities';
import { readTimeMentions } from '../../grounding/language/time-mentions';
import { examplesIn, type Stretch } from './few-shot-examples';

/** A figure or a name that a prompt's examples hold, and its instructions do not. */
export interface ExampleValue extends Stretch {
  readonly kind: 'figure' | 'name';
  /** The same for `$4.2M` and `4.2 million dollars`. */
  readonly key: string;
  readonly placeholder: string;
  /** So particular that one answer is unlikely to hit it by chance. */
  readonly isTelling: boolean;
  readonly example: Stretch;
}

const CAPITALISED = /\p{Lu}[\p{L}-]*\p{Ll}(?: (?:& )?\p{Lu}[\p{L}-]+)*/gu;
const LEGAL_FORM = /^(?:inc|corp|corporation|co|company|ltd|llc|plc|gmbh|ag|sa|bv|group|holdings)$/;
const OPENS_SENTENCE = /(?:^|[\n.!?:>|"“`])[\s*_#-]*$/;
const ASKS = /(?:^|\n|>)[\s*_>-]*(?:(?:user|human|customer|question|q|input)[*_]*[:>])[^\n]*$/i;
const LOOK_BACK = 400;
const PLACEHOLDERS: Readonly<Record<string, string>> = { money: '<amount>', percent: '<percent>', date: '<date>' };

/** The figures of a text, each with its key. */
export function keyedFigures(text: string): (Quantity & { readonly key: string })[] {
  return readQuantities(text, readTimeMentions(text)).map((quantity) => {
    const { digits, scale = 1, unit, date } = quantity;
    const value = date ? JSON.stringify(date) : Math.abs(digits * scale).toPrecision(12);
    return { ...quantity, key: `${unit?.dimension ?? 'count'} ${value}` };
  });
}

/** The words of a text in lower case, so that `Sales Revenue` and `sales_revenue` have the same. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** The words that make a name this name. */
export function ownWords(name: string): string[] {
  return wordsOf(name).filter((word) => !LEGAL_FORM.test(word));
}

/** What a model could take from a prompt's examples for a fact. What the instructions state too is rightly known. */
export function exampleValues(prompt: string): ExampleValue[] {
  const examples = examplesIn(prompt);
  const characters = prompt.split('');
  for (const { start, end } of examples) characters.fill(' ', start, end);
  const instructions = characters.join('');
  const limits = new Set(keyedFigures(instructions).map(({ key }) => key));
  const known = new Set(wordsOf(instructions));
  const figures = keyedFigures(prompt).filter(({ key, spelled }) => !limits.has(key) && !spelled);
  const names = namesIn(prompt).filter(({ key }) => !ownWords(key).every((word) => known.has(word)));
  return [...figures.flatMap(figureValue), ...names].flatMap((value) => {
    const example = examples.find(({ start, end }) => start <= value.start && value.end <= end);
    return example ? [{ ...value, example }] : [];
  });
}

type Value = Omit<ExampleValue, 'example'>;

function figureValue({ start, end, key, digits, scale, unit }: ReturnType<typeof keyedFigures>[number]): Value[] {
  const significant = String(Math.abs(digits))
    .replace('.', '')
    .replace(/^0+|0+$/g, '').length;
  if (!unit && !scale && Math.abs(digits) < 10 && significant < 2) return [];
  const placeholder = PLACEHOLDERS[unit?.dimension ?? ''] ?? '<number>';
  return [{ start, end, kind: 'figure', key, placeholder, isTelling: significant + (scale ? 1 : 0) >= 3 }];
}

/** A name is what an example's user asks about, or what has a legal form. Labels and headings are neither. */
function namesIn(prompt: string): Value[] {
  const before = (index: number): string => prompt.slice(Math.max(0, index - LOOK_BACK), index);
  const names = [...prompt.matchAll(CAPITALISED)].flatMap(({ index, 0: phrase }) => {
    const isAsked = ASKS.test(before(index));
    // The first word of a question has its capital for that reason.
    const name = isAsked && OPENS_SENTENCE.test(before(index)) ? phrase.replace(/^\S+ ?/, '') : phrase;
    const hasLegalForm = ownWords(name).length < wordsOf(name).length;
    return ownWords(name).length > 0 && (isAsked || hasLegalForm) ? name : [];
  });
  // The longest first, so that "Acme" does not cut "Acme Corp" in two.
  const distinct = [...new Set(names)].sort((a, b) => b.length - a.length);
  if (distinct.length === 0) return [];
  return [...prompt.matchAll(new RegExp(`(?<!\\p{L})(?:${distinct.join('|')})(?!\\p{L})`, 'gu'))].map(
    ({ index: start, 0: name }) => {
      const key = ownWords(name).join(' ');
      return { start, end: start + name.length, kind: 'name', key, placeholder: '<name>', isTelling: true };
    },
  );
}
