import { OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { significantDigits } from '../attribution/value-fit';
import type { Case } from './case';
import type { Explanation, Inquiry } from './explanation';
import { addFigureClues, addReferentClues } from './figure-clues';
import { valueAsTold } from './operands';
import { invented } from './reasons';

/** The figure has no source, though it may equal some value by chance. */
export function inventions(inquiry: Inquiry, about: Case): Explanation[] {
  const { description, referents, holders, company } = inquiry;
  const { figure, hearing } = description;
  // Only a short number equals a value by chance.
  if (holders.length && significantDigits(figure) > 3) return [];
  const likeliest = referents.find((referent) => !holders.includes(referent));
  const points = about.scoring();
  const topic = holders.length ? 'invented, equal by chance' : 'invented';
  addFigureClues(points, topic, description, about);
  if (likeliest) addReferentClues(points, `${topic}, fact meant`, inquiry, likeliest);
  points.add(topic, 'counts something', Boolean(figure.layers[0]?.words.length));
  const isMeant =
    likeliest &&
    likeliest.chance > 0.6 &&
    !company.told.has(likeliest.entry) &&
    coverageOf(likeliest.entry.metric, hearing, 5) > 0.5;
  const meant = isMeant ? likeliest.entry : undefined;
  const ratio = likeliest
    ? Math.abs(valueAsTold(likeliest.entry.fact, figure) / (figure.digits * (figure.scale ?? 1)))
    : 0;
  points.add(
    topic,
    'near the fact meant',
    likeliest !== undefined && !company.told.has(likeliest.entry) && ratio > 0.7 && ratio < 1.4 && likeliest.chance,
  );
  points.add(topic, 'a field is meant', meant !== undefined);
  points.add(topic, 'a field is counted', meant !== undefined && coverageOf(meant.metric, hearing, OWN + 1) > 0.5);
  return [
    {
      outcome: 'wrong',
      type: 'pure_hallucination',
      points,
      meant,
      unfound: !holders.length,
      finding: () => invented(description, meant?.fact),
    },
  ];
}
