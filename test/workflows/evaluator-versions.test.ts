import { contractSchema } from '../../src/model/contract';

const contract = contractSchema.parse({
  version: 1,
  targets: { sales: { http: { url: 'http://127.0.0.1:1' }, cases: 'cases.jsonl' } },
});

function versionsUnder(weights: object) {
  jest.resetModules();
  jest.doMock('../../src/grounding/weights.json', () => weights);
  return require('../../src/workflows/evaluator-versions').evaluatorVersions(contract, contract.targets.sales);
}

test('marks of accuracy are comparable only under the same figure checker', () => {
  const [before, again, after] = [1, 1, 2].map((money) => versionsUnder({ faithful: { money } }));
  expect(again).toEqual(before);
  expect(Object.keys(before).filter((name) => before[name] !== after[name])).toEqual(['accuracy']);
});
