import { isRecord } from '../../model/json';
import { isTitleCase, spaced, termOf } from '../language/terms';
import { type UnitNote, unitNote } from '../language/unit-notes';
import { CURRENCY_CODES, scaleNamed, unitNamed } from '../language/units';
import { remembered } from '../remembered';
import type { FieldNote, Ledger, Scope } from './fact';
import { CHANGE, type Label } from './label';
import type { Field } from './record-scope';

/** A note on units with the key that it stands under. */
export type KeyedNote = readonly [key: string, note: UnitNote, text: string];

/** A text that can only be a unit, under whatever key: "USD millions", "in thousands", "€M". */
const SCALED_MONEY = new RegExp(
  `^(?:(?:amounts |figures |values )?in )?(?:(?:[A-Z]{0,2}[$€£¥₹]|${CURRENCY_CODES})(?:,? ?|,? in |_)(?:[kKmM]|mn|bn|MM|['’]?000s?|(?:thousand|[mb]illion|crore|lakh)s?)|(?:thousand|[mb]illion)s(?: (?:of )?(?:${CURRENCY_CODES}|dollars|euros))?)$`,
);
const CURRENCY = new RegExp(`^(?:${CURRENCY_CODES})$`);
const CODE_KEY = /^(?:code|iso|cur+|waer[ks])$/i;
const OF_ALL_FIELDS = /^(?:unit|scal|uom|denomination|currency|ccy|display|report|money|monetary|not)/;
const MAX_UNIT_LENGTH = 30;
const MAX_COLUMNS = 50;

/** What a field of units says. `undefined` where it holds a name instead, as a column of business units does. */
const noteIn = remembered((value): UnitNote | undefined => {
  const { unit, scale = /^(?:k|mm|mn|bn)$/i.test(value) ? scaleNamed(value) : undefined } = unitNote(
    `(${spaced(value)})`,
  );
  const [, count, word = ''] = /\b(10+) ?(k|million)\b/i.exec(value) ?? [];
  if (count) return { unit, scale: Number(count) * (scaleNamed(word) ?? 1) };
  return unit || scale || !isTitleCase(value) ? { unit, scale } : undefined;
});

/** The note in a field's text: under a key for units, or where the text can be nothing else. */
export function unitsIn(value: string, isForUnits: boolean): UnitNote | undefined {
  return isForUnits || (value.length < MAX_UNIT_LENGTH && SCALED_MONEY.test(value)) ? noteIn(value) : undefined;
}

/** The currency of a record that has the code of just one, as `{ amount, code }` does. A ticker may look like a code. */
export function soleCurrency(fields: readonly Field[]): UnitNote {
  const codes = new Set<string>();
  for (const { 0: key, 1: value } of fields)
    if (typeof value === 'string' && value.length === 3 && CURRENCY.test(value) && CODE_KEY.test(key)) codes.add(value);
  return { unit: codes.size === 1 ? unitNamed([...codes].join()) : undefined };
}

/** Two notes as one, where the first counts more. */
export function merged(first: UnitNote, second: UnitNote): UnitNote {
  return { unit: first.unit ?? second.unit, scale: first.scale ?? second.scale };
}

/** The names of some fields, and of those just inside them: the keys of a first row, or a list of columns. */
function fieldNames(fields: readonly Field[]): string[] {
  return fields.flatMap(([key, value]) => {
    const inner = Array.isArray(value) ? value.slice(0, isRecord(value[0]) ? 1 : MAX_COLUMNS) : [value];
    const names = inner.flatMap((it) =>
      isRecord(it) ? Object.keys(it).slice(0, MAX_COLUMNS) : it === value ? [] : [it],
    );
    return [key, ...names.filter((name) => typeof name === 'string')];
  });
}

/** Which fields a record's notes are about, where their keys (`asp_unit`) or words ("billion tokens") say so. */
export function reachOf(
  { label }: Ledger,
  notes: readonly KeyedNote[],
  fields: readonly Field[],
): Pick<Scope, 'scaled' | 'notes'> {
  const named = new Map<string, UnitNote>();
  let general: UnitNote = {};
  let scaled: string | undefined;
  for (const [key, note, text] of notes) {
    const term = label(key).terms.find((it) => !OF_ALL_FIELDS.test(it));
    if (!term) general = merged(general, note);
    else if (note.unit || note.scale) named.set(term, merged(named.get(term) ?? {}, note));
    if (!note.scale || note.unit) continue;
    const isOfField = term && fieldNames(fields).some((other) => other !== key && label(other).terms.includes(term));
    const noun = /^(?:thousand|[mb]illion) ([a-z]+s)$/i.exec(text)?.[1];
    scaled ??= isOfField ? term : noun && termOf(noun);
  }
  const own = [...named].map(
    ([term, { unit, scale }]): FieldNote => ({ term, unit, scale: scale ?? general.scale ?? 1 }),
  );
  return { scaled, notes: own.length > 1 ? own : undefined };
}

/** The note that a record has for a field. That on `revenue` is none on `revenue_growth` or `revenue_per_user`. */
export function noteOn({ terms, text, suggests }: Label, { notes }: Scope): FieldNote | undefined {
  const isDerived =
    notes && terms.length > 1 && (suggests === 'rate' || terms.includes(CHANGE) || /\bper\b/i.test(spaced(text)));
  return isDerived ? undefined : notes?.find(({ term }) => terms.includes(term));
}
