import { remembered } from '../remembered';
import type { Ledger, Name, Scope } from './fact';
import { RELATIVE, roleOf } from './record-scope';

/** A name with the terms it is made of. */
export interface Owner extends Name {
  readonly terms: readonly string[];
}

/** Tells whose the values of a scope are. */
export type Directory = (scope: Scope) => readonly Owner[];

const NONE: readonly Owner[] = [];

const plainField = remembered((field) => field.replace('argument ', ''));

/** Whether an inner name takes the place of an outer one: the same field, a namesake, or the account that was asked for. */
function hides(inner: Owner, outer: Owner): boolean {
  const field = plainField(outer.field);
  const isArgument = field !== outer.field;
  if (inner.field === field) return true;
  if (inner.terms[0] === outer.terms[0]) return isArgument || roleOf(inner.field) === 'name';
  return (
    isArgument &&
    [field, inner.field].every((name) => roleOf(name) === 'name' && /account|customer|company/i.test(name))
  );
}

/** The directory of some evidence. Ids are joined to their names, and a subsidiary's name hides its parent's. */
export function createDirectory({ glossary, namesById }: Ledger): Directory {
  const byScope = new Map<Scope, readonly Owner[]>();

  function ownerOf({ field, text: written }: Name): Owner {
    const name = namesById.get(written);
    return { field, text: name ?? written, terms: glossary.termsOfName(name ? `${name} ${written}` : written) };
  }

  function ownersOf(scope: Scope | undefined): readonly Owner[] {
    if (!scope) return NONE;
    if (!scope.names.length) return ownersOf(scope.parent);
    let owners = byScope.get(scope);
    if (!owners) {
      const own = scope.names.map(ownerOf);
      const apart = own.some(({ field }) => roleOf(field) === 'name') && RELATIVE.test(scope.path);
      const outer = apart ? NONE : ownersOf(scope.parent);
      const kept = outer.filter((it) => !own.some((inner) => hides(inner, it)));
      owners = kept.length ? own.concat(kept) : own;
      byScope.set(scope, owners);
    }
    return owners;
  }

  return ownersOf;
}
