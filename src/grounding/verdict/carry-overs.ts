import type { Finding } from '../../model/score';
import { IN_SENTENCE, type Mention, OWN } from '../attribution/hearing';
import { coverageOf } from '../attribution/metric-clues';
import { CONFLICT } from '../attribution/period-fit';
import { isSmallCount } from '../figures/precision';
import { calendarAgreement } from '../language/period';
import { isTitleCase } from '../language/terms';
import type { Case } from './case';
import { repeats } from './excuses';
import type { Explanation, Inquiry } from './explanation';
import { strayWords } from './figure-clues';
import { isNamedInFull } from './inventions';
import { carriedOver } from './reasons';

const SURELY_MEANT = 0.8;
/** What denies a value, foresees it, or ascribes it to a speaker. */
const NO_PLAIN_CLAIM = /\b(?:not|never|will|would|you|I)\b|n['’]t\b/i;

/**
 * The figure was said in an earlier turn, and is now told in so many words as a field for which a tool gave another
 * value, of an owner or a period that the earlier turns did not speak of.
 */
export function carryOver({ description, referents, holders, company }: Inquiry, about: Case): Explanation | undefined {
  const { figure, hearing, periodFit } = description;
  const [likeliest] = referents;
  if (!likeliest || holders.length || figure.baseline || figure.date || isSmallCount(figure)) return undefined;
  const { entry, chance } = likeliest;
  const isNamed = chance > SURELY_MEANT && !company.told.has(entry) && coverageOf(entry.metric, hearing, OWN) === 1;
  if (!isNamed || periodFit(entry.fact) === CONFLICT || !repeats(figure, about.earlier())) return undefined;
  const lead = about.answer.slice(Math.max(figure.sentence.start, figure.start - 100), figure.start);
  if (NO_PLAIN_CLAIM.test(lead) || strayWords(description, [entry])) return undefined;
  const { terms, periods: said } = about.earlierTopics();
  // "Globex trails Acme's revenue of $5M" names the earlier owner again.
  const isRecalled = ({ word, rank, zone }: Mention): boolean =>
    (rank > IN_SENTENCE || zone === 'passing') &&
    terms.has(word.term) &&
    isTitleCase(word.text) &&
    !entry.metric.terms.includes(word.term);
  const isNewOwner =
    ![...hearing.said.values()].some(isRecalled) &&
    isNamedInFull(description, entry) &&
    !entry.ownership.owners[0]?.terms.some((term) => terms.has(term));
  const isNewPeriod =
    figure.timing.explicit &&
    periodFit(entry.fact) > 0 &&
    said.length > 0 &&
    said.every((period) => calendarAgreement(period, entry.period) < 0);
  if (!isNewOwner && !isNewPeriod) return undefined;
  const type = isNewOwner ? 'wrong_entity' : 'wrong_period';
  const finding = (): Finding => carriedOver(description, type, entry.fact);
  return { outcome: 'wrong', type, points: about.scoring(), meant: entry, finding };
}
