import { isTitleCase, spaced } from '../language/terms';
import { type UnitNote, unitNote } from '../language/unit-notes';
import { CURRENCY_CODES, scaleNamed, unitNamed } from '../language/units';
import { remembered } from '../remembered';
import type { FieldNote, Ledger, Scope } from './fact';

/** A note on units with the key that it stands under. */
export type KeyedNote = readonly [key: string, note: UnitNote, text: string];

/** A text that can only be a unit, under whatever key: "USD millions", "in thousands", "€M". */
const SCALED_MONEY = new RegExp(
  `^(?:(?:amounts |figures |values )?in )?(?:(?:[A-Z]{0,2}[$€£¥₹]|${CURRENCY_CODES})(?:,? ?|,? in |_)(?:[kKmM]|mn|bn|MM|['’]?000s?|(?:thousand|[mb]illion|crore|lakh)s?)|(?:thousand|[mb]illion)s(?: (?:of )?(?:${CURRENCY_CODES}|dollars|euros))?)$`,
);
const CURRENCY = new RegExp(`^(?:${CURRENCY_CODES})$`);
const OF_ALL_FIELDS = /^(?:unit|scal|uom|denomination|currency|ccy|display|report|money|monetary|not)/;
const MAX_UNIT_LENGTH = 30;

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

/** Whether a text is the code of a currency. */
export function isCurrencyCode(value: string | number): value is string {
  return typeof value === 'string' && value.length === 3 && CURRENCY.test(value);
}

/** The currency of a record that names just one, under whatever key. */
export function soleCurrency(codes: readonly string[]): UnitNote {
  return { unit: codes.every((code) => code === codes[0]) ? unitNamed(codes[0] ?? '') : undefined };
}

/** Two notes as one, where the first counts more. */
export function merged(first: UnitNote, second: UnitNote): UnitNote {
  return { unit: first.unit ?? second.unit, scale: first.scale ?? second.scale };
}

/** Which fields a record's notes are about, where their keys (`asp_unit`) or words ("billion tokens") say so. */
export function reachOf(ledger: Ledger, notes: readonly KeyedNote[]): Pick<Scope, 'scaled' | 'notes'> {
  const named: FieldNote[] = [];
  let scaled: string | undefined;
  for (const [key, note, text] of notes) {
    const term = ledger.label(key).terms.find((it) => !OF_ALL_FIELDS.test(it));
    if (term && (note.unit || note.scale)) named.push({ term, ...note });
    if (note.scale && !note.unit) scaled ??= term ?? /^(?:thousand|[mb]illion) ([a-z]+s)$/i.exec(text)?.[1];
  }
  return { scaled, notes: named.length > 1 ? named : undefined };
}
