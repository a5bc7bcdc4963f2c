/** A fault of an answer, by where it stands. */
export interface LabelledError {
  readonly type: string;
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** An answer with the faults that it has. */
export interface Variant {
  readonly answer: string;
  readonly errors: readonly LabelledError[];
}

const MARK = /<<(.*?)::(.*?)::([a-z_]+)>>/gs;

const mended = (text: string): string => text.replace(MARK, '$1');

/**
 * The answers that a marked one stands for: the clean one, then a faulty one for each `<<right::wrong::type>>`.
 * Within the wrong text, `[[…]]` may narrow the fault.
 */
export function variantsOf(marked: string): Variant[] {
  const faulty = [...marked.matchAll(MARK)].map(({ 0: mark, 2: wrong = '', 3: type = '', index }) => {
    const [, lead = '', text = wrong, rest = ''] = /^(.*)\[\[(.*)\]\](.*)$/s.exec(wrong) ?? [];
    const before = mended(marked.slice(0, index)) + lead;
    const answer = before + text + rest + mended(marked.slice(index + mark.length));
    return { answer, errors: [{ type, text, start: before.length, end: before.length + text.length }] };
  });
  return [{ answer: mended(marked), errors: [] }, ...faulty];
}
