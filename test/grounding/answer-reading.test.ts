import { fitTo } from '../../src/grounding/attribution/value-fit';
import { readEvidence } from '../../src/grounding/evidence/evidence';
import { createLabelReader } from '../../src/grounding/evidence/label';
import { readFigures } from '../../src/grounding/figures/figures';
import { createGlossary } from '../../src/grounding/language/glossary';
import { sentencesOf } from '../../src/grounding/language/outline';
import { readPassage } from '../../src/grounding/language/passage';
import { describePeriod } from '../../src/grounding/language/period';

const glossary = createGlossary();
const figuresOf = (answer: string) => readFigures(readPassage(answer, glossary));
const amountsOf = (answer: string) => figuresOf(answer).filter(({ date }) => !date);

test.each([
  ['Support is 24/7.', []],
  ['It runs over 2027–29, from Sprint 43.', []],
  ["We went to Hanover '26.", []],
  ['It rose over the last 30.', []],
  ['Sales for the thirty-nine weeks ended', []],
  ['31–60 days: $5', ['5 $']],
  ['Between December 19 and 23', ['19 December', '23 December']],
  ['From December 19 to 23 it was down.', ['19 December', '23 December']],
  ['19–23 December', ['19 December', '23 December']],
  ['On December 19 and 23 times since', ['19 December', '23']],
  ['renews may 3', ['3 May']],
  ['Due 15 Jan. 3 are missing.', ['15 January', '3']],
  ['1 h 47 min', ['107 minutes']],
  ['a £219 euro gain', ['219 GBP']],
  ['$219 CAD', ['219 CAD']],
  ['It lost 3.6 points.', ['3.6 percentage points']],
  ['It is eight points better.', ['8 percentage points']],
  ['It has eight points.', ['8']],
])('reads %j as %j', (answer, expected) => {
  const read = figuresOf(answer).map(({ date, digits, unit }) =>
    date ? describePeriod(date) : `${digits} ${unit?.name ?? ''}`.trim(),
  );
  expect(read).toEqual(expected);
});

test.each([
  ['Acme made EUR 1,7 Mio. Globex is flat.', 2],
  ['Acme made 1,7 Mio. EUR and 2 Mio. € more.', 1],
  ['was 480k at renewal. renews in june', 2],
  ['The dept. spent more.', 1],
])('divides %j into %d', (text, count) => {
  expect(sentencesOf(text, { start: 0, end: text.length })).toHaveLength(count);
});

test.each([
  ['It flew 27 million in 2024 (24 million in 2023).', ['2024', '2023']],
  ['It was $5M over the last 90 days and $2M over the last 30.', ['90 days', '30 days']],
  ['It was $5M and $9M for the three and nine months ended June 30.', ['3 months 30 June', '9 months 30 June']],
  ['FY26 was $5M and $4M, up from $3M and $2M.', ['2026', '2026', '', '']],
  ['It was $5M in FY26, from $4M a year earlier and $3M the year before that.', ['2026', '2026', '']],
  ['The June bill was $5K, but the latest is $9K.', ['June', '']],
  ['It was revised from $240K on May 19.', ['']],
  ["You'll be paid $5K on April 24.", ['']],
  ['Of that, $5M is due in 2021.', ['2021']],
  ['It is 42% ahead of the $644 billed in June 2025.', ['', 'June 2025']],
])('dates %j as %j', (answer, expected) => {
  expect(amountsOf(answer).map(({ timing }) => describePeriod(timing.periods[0] ?? {}))).toEqual(expected);
});

test.each([
  ['Acme and Globex are behind, at $1M and $2M.', ['Acme', 'Globex']],
  ['Acme and Globex paid between $1M and $2M.', ['', '']],
  ['It was $9M in Spain and $8M in Italy, up from $6M and $7M.', ['', '', 'Spain', 'Italy']],
  ['Forecast → actual\n- Acme: $5M → $6M', ['Forecast', 'actual']],
])('pairs %j with %j', (answer, expected) => {
  const names = amountsOf(answer).map(({ layers }) => layers[0].words.map(({ text }) => text).join(' '));
  expect(names).toEqual(expected);
});

test('gives what is said after a whole to its part', () => {
  const answer = 'Only 3 of 5 criteria are met.';
  const reaches = amountsOf(answer).map(({ reach }) => answer.slice(reach.start, reach.end));
  expect(reaches.map((words) => words.includes('met'))).toEqual([true, false]);
});

test.each([
  [{ deal_usd: 9400 }, '$9,400', '$94,000', 'scale'],
  [{ churn_pct: 0.37 }, '0.37%', '3.7%', 'scale'],
  [{ adoption: 0.09 }, '9%', '0.09%', 'scale'],
  [{ miles: 960 }, 'a 960-mile run', 'a 960-kilometer run', 'unit'],
  [{ hours: { remaining: 670 } }, '670 hours', '670 days', 'unit'],
  [{ used_gb: 1640 }, '1.64 TB', '1.64 PB', 'unit'],
  [{ uplift_pct: 6 }, '+6%', '−6%', 'direction'],
  [{ margin_pct: -10 }, 'It is losing money, at 10%.', 'The margin is 10%.', 'direction'],
  [{ remaining: -14_400 }, 'It is $14,400 over.', 'It is $14,400 under.', 'direction'],
  [{ discount_pct: 34 }, 'up to 35%', 'up to 40%', undefined],
])('holds %j against %j and %j', (output, right, wrong, fit) => {
  const reading = { glossary, label: createLabelReader(glossary), excerpt: (text: string) => text };
  const [fact] = readEvidence([{ name: 'lookup', output }], reading).facts;
  expect([right, wrong].map((answer) => fitTo(figuresOf(answer)[0])(fact))).toEqual(['same', fit]);
});
