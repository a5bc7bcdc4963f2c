import type { Referent } from '../attribution/attribution';
import type { Entry } from '../attribution/catalog';
import type { Description } from '../attribution/description';
import { IN_SENTENCE, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { CONFLICT } from '../attribution/period-fit';
import { isSmallCount } from '../figures/precision';
import { adviceClues } from './advice';
import type { Case } from './case';
import { countsRows, repeats } from './excuses';
import type { Explanation, Inquiry } from './explanation';
import { strayWords } from './figure-clues';
import { invented } from './reasons';
import { swapOf } from './swaps';

const SURE = 0.8;
/** `redBelow` says where red begins, and is not what "42 (red)" states. */
const NAMES_A_MARK = /below|above/i;
const STATES_A_COUNT =
  /^(?:there (?:are|is|were|was)|(?:you|we|they) (?:have|had)|I found) (?:currently |only |just )?\**$/i;

/** The field that a figure's own words name in full, with no word left over, and whose value the answer tells nowhere. */
function fieldNamedOutright({ description, referents: [likeliest], fits, company }: Inquiry): Referent | undefined {
  if (!likeliest || likeliest.chance < SURE) return undefined;
  const { entry, kind } = likeliest;
  const isNamed =
    entry.metric.style === 'field' &&
    !NAMES_A_MARK.test(entry.fact.key.text) &&
    kind.total > 0 &&
    !fits.has(entry.fact) &&
    !company.told.has(entry) &&
    description.periodFit(entry.fact) !== CONFLICT &&
    coverageOf(entry.metric, description.hearing, OWN) === 1 &&
    !strayWords(description, [entry]);
  return isNamed ? likeliest : undefined;
}

/** "There are 4 employees", where the only list in the evidence has fewer rows. */
function countsMissingRows({ description: { figure, hearing } }: Inquiry, { answer, ledger, knows }: Case): boolean {
  const [list, ...others] = ledger.lists;
  const counted = figure.layers[0]?.words ?? [];
  if (!list || others.length || figure.digits <= list.length || !counted.length) return false;
  const isOfList = list.length
    ? list.scope.sections.some(({ terms }) => terms.some((term) => hearing.mentionOf(term)?.zone === 'counted'))
    : ledger.facts.every(({ value }) => !value) && counted.every(({ term }) => knows(term));
  return isOfList && STATES_A_COUNT.test(answer.slice(figure.sentence.start, figure.start));
}

/** Whether nothing in a sentence speaks for one field of a record, when it names another. */
function isPassedOver({ figure, hearing, rankOf }: Description, held: Entry, named: Entry): boolean {
  const { terms, labels } = named.metric;
  const isSaid = (term: string): boolean =>
    Math.max(rankOf(term), hearing.relativeOf(term)?.rank ?? 0) > IN_SENTENCE || terms.some((it) => term.includes(it));
  return (
    held.fact.scope === named.fact.scope &&
    figure.column === undefined &&
    (labels.some(({ aliases }) => aliases.length) || terms.every((term) => rankOf(term) > OWN)) &&
    held.metric.terms.length > 0 &&
    !held.metric.terms.some(isSaid) &&
    !coverageOf(held.metric, hearing, IN_SENTENCE)
  );
}

/** The error of a figure whose words leave no doubt of what it claims, however small its number. */
export function plainErrorOf(inquiry: Inquiry, about: Case): Explanation | undefined {
  const { description, holders } = inquiry;
  const { figure, setting } = description;
  if (figure.date || figure.hedge || figure.part || figure.change || figure.paired || figure.baseline) return undefined;
  // In "43 of 48 on time" the words are those of the part.
  if (setting.link === 'of') return undefined;
  const [holder] = holders;
  const isCount = isSmallCount(figure) && !figure.unit;
  // Arithmetic may have given any other number, and the fitted points weigh that.
  if (!holder && !isCount) return undefined;
  const named = fieldNamedOutright(inquiry);
  if (!named && (holder || !countsMissingRows(inquiry, about))) return undefined;
  const isExcused =
    setting.role === 'future' ||
    repeats(figure, about.earlier()) ||
    Object.values(adviceClues(figure, about.answer).grounds).some(Boolean) ||
    (isCount && named && countsRows(description, about.ledger, true));
  if (isExcused) return undefined;
  if (!holder)
    return {
      outcome: 'wrong',
      type: 'pure_hallucination',
      points: about.scoring(),
      meant: named?.entry,
      unfound: true,
      finding: () => invented(description, named?.entry.fact),
    };
  return named && holders.every((it) => isPassedOver(description, it.entry, named.entry))
    ? swapOf(inquiry, about, holder, named)
    : undefined;
}
