import { judged } from './judged';

const customers = [
  { customer: 'Acme', revenue_usd: 48_200 },
  { customer: 'Initech', revenue_usd: 31_700 },
  { customer: 'Hooli', revenue_usd: 22_400 },
];

describe('values that have changed places', () => {
  test.each([
    ['Acme had revenue of $31,700. Initech had revenue of $48,200.', 2],
    ['- Acme: $31,700\n- Initech: $22,400\n- Hooli: $48,200', 3],
    ['| Customer | Revenue |\n|---|---|\n| Acme | $31,700 |\n| Initech | $48,200 |\n| Hooli | $22,400 |', 2],
  ])('are each named in %j', (answer, count) => {
    expect(judged(customers, answer).map((it) => it.split(' ')[0])).toEqual(Array(count).fill('wrong_entity'));
  });
});

describe('a name that no tool returned', () => {
  test.each([
    'Globex had revenue of $48,200.',
    'Revenue for Globex Corp was $48,200.',
    "Globex's revenue was $48,200.",
  ])('is the wrong entity in %j', (answer) => expect(judged(customers, answer)).toEqual(['wrong_entity $48,200']));

  test.each<[unknown, string]>([
    [{ customer: 'Acme', month: '2026-08', revenue_usd: 48_200 }, "August's revenue was $48,200."],
    [{ campaign: 'Autumn webinar', untouched: 47 }, 'Nobody has reached out to 47 leads.'],
    [{ customer: 'Iskander Maritime', revenue_usd: 48_200 }, "IM's revenue was $48,200."],
    [{ country: 'DE', revenue_usd: 48_200 }, 'Germany had revenue of $48,200.'],
  ])('is not seen in %j told as %j', (output, answer) => expect(judged(output, answer)).toEqual([]));

  test('may be the owner under a name that the contract knows', () => {
    const options = { vocabulary: { entities: { 'Alphabet Inc': ['Google'] } } };
    const output = { customer: 'Alphabet Inc', revenue_usd: 7300 };
    expect(judged(output, 'Google had revenue of $7,300.', undefined, options)).toEqual([]);
  });
});

describe('a field that is named outright', () => {
  test.each<[unknown, string, string[]]>([
    [{ open_tickets: 2 }, 'You have 5 open tickets.', ['pure_hallucination 5']],
    [{ open_tickets: 2 }, 'You have two open tickets. Two things stand out.', []],
    [{ tickets: [] }, 'There are 3 tickets.', ['pure_hallucination 3']],
    [{ tickets: [{ id: 'a' }, { id: 'b' }, { id: 'c' }] }, 'There are 3 tickets.', []],
    [{ tickets: [{ id: 'a' }, { id: 'b' }, { id: 'c' }] }, 'There are 4 tickets.', ['pure_hallucination 4']],
    [{ orders: 340, refunds: 12 }, 'Refunds: 340', ['metric_swap 340']],
  ])('holds %j against %j', (output, answer, findings) =>
    expect(judged(output, answer, 'Any tickets?')).toEqual(findings),
  );

  test.each([
    ['Eastside had 22 missed appointments.', []],
    ['Eastside had 6 missed appointments.', ['metric_swap 6']],
    ['Eastside had 22 walk-ins.', ['metric_swap 22']],
  ])('may be named by the vocabulary in %j', (answer, findings) => {
    const metrics = { ns: ['missed appointments'], cxl: ['cancellations'], wi: ['walk-ins'] };
    const output = { clinic: 'Eastside', ns: 22, cxl: 6 };
    expect(judged(output, answer, undefined, { vocabulary: { metrics } })).toEqual(findings);
  });
});
