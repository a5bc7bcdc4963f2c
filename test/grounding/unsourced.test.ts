import { checkFigures } from '../../src/grounding/check-figures';
import { judged } from './judged';

const usage = {
  account: 'Ardent Mills',
  months: [
    { month: '2026-06', utilization_pct: 64.2, spend_usd: 428_600 },
    { month: '2026-07', utilization_pct: 61.7, spend_usd: 441_800 },
    { month: '2026-08', utilization_pct: 54.9, spend_usd: 433_100 },
  ],
};
const halves = { rep: 'Ines Okoro', h2_2025_attainment_pct: 104, h1_2026_attainment_pct: 117 };

describe('a figure that no tool returned', () => {
  it.each([
    ['a mark that is not reached', usage, 'Utilization was 54.9% in August, and none of the months reached 70%.'],
    ['the ends of a range', usage, 'Spend was between $425K and $445K in all three months.'],
    ['a mark that is called one', halves, 'Attainment was 117% in H1 2026, over the 100% mark.'],
    ['a supposed mark', usage, 'Utilization was 54.9% in August. If it drops below 50%, the renewal is at risk.'],
    ['a run of the periods in view', halves, 'Ines has made quota two halves in a row.'],
    ['a run of moves in view', usage, 'Utilization has had two declines in a row, to 54.9% in August.'],
    ['a proposal', usage, 'August spend was $433,100. I would ask for a 30% deposit.'],
    ['a command with any verb', usage, 'August spend was $433,100. Nudge them if you hear nothing in 48 hours.'],
  ])('passes as %s', (_kind, output, answer) => {
    expect(judged(output, answer)).toEqual([]);
  });

  it.each([
    ['a run longer than the evidence', usage, 'Utilization has fallen for seven straight months.', 'seven'],
    ['a limit', { account: 'Ardent', award_ceiling_usd: 7_600_000 }, 'The award is worth up to $7.9M.', '$7.9M'],
    [
      'the year of an event',
      { account: 'Ardent', seats: 340 },
      'Ardent has 340 seats and was founded in 2011.',
      '2011',
    ],
  ])('is invented as %s', (_kind, output, answer, text) => {
    expect(judged(output, answer)).toEqual([`pure_hallucination ${text}`]);
  });

  it.each([
    [
      'a move in a score',
      { account: 'Ardent', health_score: 48, previous_health_score: 71 },
      'Health went from 71 to 48, down 23 points.',
      /difference, (71 − 48|48 − 71)/,
    ],
    [
      'a comparison of two owners',
      [
        { vendor: 'Ardent', price_usd: 125_600 },
        { vendor: 'Brightway', price_usd: 145_600 },
      ],
      'Ardent costs $125,600, which is 13.7% below Brightway.',
      /125,600 ÷ 145,600 − 1/,
    ],
    [
      'a gap to a multiple',
      { quota_usd: 3_640_000, pipeline_usd: 9_385_000, target_coverage: 3 },
      'Pipeline is $9,385,000, so you need another $1,535,000 to reach the target coverage.',
      /3,640,000 × 3 − 9,385,000/,
    ],
    [
      'the cost of an excess',
      { licensed: 800, assigned: 914, price_per_seat_usd: 540 },
      'The extra seats would add $61,560.',
      /\(914 − 800\) × 540/,
    ],
    [
      'the days from the day of the evidence',
      { as_of: '2027-01-02', accounts: [{ account: 'Ardent', arr_usd: 455_000, renewal_date: '2027-03-15' }] },
      'Ardent renews on 15 March, 72 days from now.',
      /15 March 2027 − 2 January 2027/,
    ],
  ])('is shown to be %s', (_kind, output, answer, derivation) => {
    const { findings } = checkFigures({
      question: 'How are we doing?',
      answer,
      evidence: [{ name: 'lookup', output }],
    });
    expect(findings).toMatchObject([{ type: 'unauthorized_calculation', reason: expect.stringMatching(derivation) }]);
  });

  it.each([
    [['product'], ['unauthorized_calculation $61,560']],
    [['product', 'difference'], []],
  ] as const)('needs both of its steps allowed, given %j', (calculations, findings) => {
    const output = { licensed: 800, assigned: 914, price_per_seat_usd: 540 };
    const options = { calculations: [...calculations] };
    expect(judged(output, 'The extra seats would add $61,560.', undefined, options)).toEqual(findings);
  });
});
