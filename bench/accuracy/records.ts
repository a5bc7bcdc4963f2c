import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { FigureCheckOptions, FigureClaim } from '../../src/grounding/check-figures';
import { parseContract } from '../../src/model/contract-text';
import { InputError, messageOf } from '../../src/model/input-error';
import { type LabelledError, variantsOf } from './marked-answers';

/** One labelled answer. */
export interface LabelledAnswer {
  readonly id: string;
  /** Its source document. */
  readonly doc: string;
  /** All that the checker is given. */
  readonly claim: FigureClaim;
  /** `null` when the label is disputed. */
  readonly faulty: boolean | null;
  readonly errors: readonly LabelledError[];
  /** A sixth of the source documents of an outside set are kept out of fitting. */
  readonly heldOut: boolean;
}

/** A line holds one labelled `answer`, or several marked `answers` to one question. */
function labelledAnswers(line: string): LabelledAnswer[] {
  const {
    id,
    doc = id,
    question = '',
    answer,
    answers,
    context,
    evidence,
    faulty = null,
    errors = [],
  } = JSON.parse(line);
  if ((typeof answer !== 'string' && !Array.isArray(answers)) || !Array.isArray(evidence))
    throw new Error('needs an answer and a list of evidence');
  const calls = evidence.map(({ tool, ...call }) => ({ name: tool, ...call }));
  const claimOf = (text: string): FigureClaim => ({ question, answer: text, context, evidence: calls });
  if (answers)
    return (answers as string[]).flatMap(variantsOf).map((it, at) => ({
      id: `${doc}#${at + 1}`,
      doc,
      claim: claimOf(it.answer),
      faulty: it.errors.length > 0,
      errors: it.errors,
      heldOut: false,
    }));
  const heldOut = createHash('sha256').update(String(doc)).digest().readUInt32BE(0) % 6 === 0;
  return [{ id, doc: String(doc), claim: claimOf(answer), faulty, errors, heldOut }];
}

/** The JSON Lines files of a folder, or a file itself. */
export function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name.endsWith('.jsonl'));
  if (!names.length) throw new InputError('holds no .jsonl file', { file: path });
  return names.map((name) => join(path, name));
}

/** The answers of a JSON Lines file. */
export function readSet(file: string): LabelledAnswer[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, index) => {
      try {
        return line.trim() ? labelledAnswers(line.trim()) : [];
      } catch (error) {
        throw new InputError(messageOf(error), { file, line: index + 1 });
      }
    });
}

/** The vocabulary and calculations of a set's contract, if it has one. */
export function optionsFor(file: string): FigureCheckOptions {
  const contract = join(__dirname, `${basename(file, '.jsonl')}.yaml`);
  return existsSync(contract) ? parseContract(readFileSync(contract, 'utf8'), contract) : {};
}
