import type { Entry } from '../attribution/catalog';
import { unitOf } from '../evidence/fact';
import type { Figure } from '../figures/figures';
import { sameCurrency, type Unit, unitNamed } from '../language/units';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues, addReferentClues, sortOf } from './figure-clues';
import { inconsistent, miswritten } from './reasons';

/** Beside a fact that has the figure's very value, a lookalike must be so many times likelier. */
const LEAD = 5;
const CONVERTS = /\b(?:convert\w*|equivalent|exchange rate)\b/i;

/** The figure has a fact's digits under the wrong symbol. */
export function symbols(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, referents, holders, fits } = inquiry;
  const { figure } = description;
  return referents
    .filter(
      ({ entry, chance }) => (fits.get(entry.fact) ?? 'same') !== 'same' && chance >= LEAD * (holders[0]?.chance ?? 0),
    )
    .slice(0, 2)
    .map((referent): Explanation => {
      const { fact } = referent.entry;
      const fit = fits.get(fact) ?? 'same';
      const points = about.scoring();
      addFigureClues(points, 'symbols', description, about);
      addReferentClues(points, 'symbols', inquiry, referent);
      points.add('symbols', `wrong ${fit}`);
      points.add('symbols', `wrong ${fit} on ${sortOf(figure)}`);
      points.add('symbols', 'the very digits', Math.abs(fact.value) === Math.abs(figure.digits));
      points.add('symbols', 'has a holder', holders.length > 0);
      points.add('symbols', 'scale from a header', figure.impliedScale === true && figure.scale !== undefined);

      const type = fit === 'year' ? 'wrong_period' : 'wrong_symbols';
      return {
        outcome: 'wrong',
        type,
        points,
        meant: referent.entry,
        finding: () => miswritten(description, type, fit, fact),
      };
    });
}

/** The like figures of an answer, when the evidence gives none of them a unit and all are told in another than this one. */
export function peersInOtherUnit(
  figure: Figure,
  { fact, metric }: Entry,
  { told, answer, ledger }: Case,
): ReturnType<Case['told']> {
  const { unit } = figure;
  if (!unit || figure.date || unitOf(fact)) return [];
  const peers = told(figure).filter(({ figure: other, entry }) => {
    const areAmounts =
      unit.dimension === 'money' && other.unit?.dimension === 'money' && entry.fact.scope.tool === fact.scope.tool;
    return other.unit && (areAmounts || entry.metric.identity === metric.identity) && !unitOf(entry.fact);
  });
  const converts = (): boolean =>
    CONVERTS.test(answer.slice(figure.sentence.start, figure.sentence.end).slice(0, 400)) ||
    ledger.names
      .slice(0, 20)
      .some(({ field, text }) => /^(?:argument )?(?:to|from|base)$/.test(field) && unitNamed(text));
  if (peers.length && converts()) return [];
  const agrees = (other: Unit = unit): boolean =>
    other.dimension === unit.dimension && (unit.dimension !== 'money' || sameCurrency(other, unit));
  return peers.some((peer) => agrees(peer.figure.unit)) ? [] : peers;
}

/** The evidence gives the figure's value no unit, and the answer tells its like in another one. */
export function strayUnits({ description, holders: [holder, ...others] }: Inquiry, about: Case): Explanation[] {
  const { figure } = description;
  const peers =
    holder && !others.some(({ entry }) => unitOf(entry.fact)) ? peersInOtherUnit(figure, holder.entry, about) : [];
  const [unit, usual] = [figure.unit, peers[0]?.figure.unit];
  if (!holder || !unit || !usual) return [];
  const { fact } = holder.entry;
  // Under a currency of the whole, a key such as `EUR` leaves the unit open, but does allow its own.
  if (fact.key.unit && sameCurrency(fact.key.unit, unit)) return [];
  const points = about.scoring();
  const hasCurrencies =
    holder.entry.ownership.owners.length > 0 && peers.every(({ entry }) => entry.ownership !== holder.entry.ownership);
  points.addAll('stray unit', {
    currency: unit.dimension === 'money' && usual.dimension === 'money',
    'other dimension': unit.dimension !== usual.dimension,
    'several peers': peers.length > 1,
    'peers disagree': peers.some((peer) => peer.figure.unit?.name !== usual.name),
    'only other owners': hasCurrencies,
    'several currencies':
      new Set(
        about
          .told(figure)
          .map((it) => it.figure.unit?.dimension === 'money' && it.figure.unit.name)
          .filter(Boolean),
      ).size > 2,
    chance: holder.chance,
  });
  return [
    {
      outcome: 'wrong',
      type: 'wrong_symbols',
      points,
      meant: holder.entry,
      finding: () => inconsistent(description, fact, usual),
    },
  ];
}
