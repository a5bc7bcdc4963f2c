import type { ErrorType } from '../../model/score';
import type { Signs } from '../points';

/** A label that the answer gives a fact, and no tool did. */
export interface Mislabel {
  readonly type: ErrorType;
  readonly toldAs: string;
  readonly signs: Signs;
  /** Under which its signs are weighed, if not under its type. */
  readonly topic?: string;
}
