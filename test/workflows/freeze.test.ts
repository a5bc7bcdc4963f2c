import { Replay } from 'plumbline/sdk';
import { contractSchema } from '../../src/model/contract';
import { parseGoldenSet } from '../../src/model/golden-sets/golden-set';
import { type Recording, recordingText } from '../../src/model/release/recording';
import type { Stage } from '../../src/model/run';
import type { Suite } from '../../src/model/suite';
import { driveRun } from '../../src/workflows/drive-run';
import { planRun } from '../../src/workflows/plan-run';
import { TargetError } from '../../src/workflows/ports';
import { freezeTools } from '../../src/workflows/release/freeze';
import { rescoreRun } from '../../src/workflows/rescore-run';
import { readFailures } from '../../src/workflows/run-store';
import { memoryPorts, replied } from '../support/memory-ports';

const ask = (name: string, rest = {}) => ({ id: name, input: name, expect: { contains: ['Active'] }, ...rest });
const toolCase = { id: 't', input: { tool: 'get_status', arguments: { name: 'Acme' } }, expect: { status: 'Active' } };

/** An agent with one tool behind the wrapper. A test changes the world between runs. */
function project(cases: object[], { freeze = {}, unscoredRate = 0.5, toolCases = [toolCase] as object[] } = {}) {
  const connection = { http: { url: 'http://127.0.0.1' }, cases: 'c.jsonl' };
  const targets = {
    tools: { ...connection, level: 'tool' },
    sales: { ...connection, frozenTools: 'r.json', thresholds: { unscoredRate } },
  };
  const setOf = (list: object[]) => parseGoldenSet([{ file: 'c.json', text: JSON.stringify(list) }]);
  const recordings: Record<string, Recording | undefined> = {};
  const suite: Suite = {
    contract: contractSchema.parse({ version: 1, targets, freeze }),
    goldenSets: { tools: setOf(toolCases), sales: setOf(cases) },
    recordings,
  };
  const world = {
    tool: (_name: string, _role?: string): object => ({ status: 'Active' }),
    spell: (name: string) => name,
    forwards: true,
    liveCalls: [] as string[],
  };
  const ports = memoryPorts(async ({ input, persona, replay: ticket }) => {
    if (typeof input !== 'string') {
      const output = world.tool((input as any).arguments.name, persona?.role);
      return replied(JSON.stringify(output), { tools: [{ name: 'tools', input, output }] });
    }
    const replay = new Replay(recordings.sales ? [recordingText(recordings.sales)] : []);
    const name = world.spell(input);
    const live = () => world.liveCalls.push(name) && world.tool(name, persona?.role);
    const result: any = await replay
      .during(world.forwards ? ticket : undefined, () => replay.call('get_status', { name }, live))
      .then(
        (output) => ({ output }),
        ({ message }) => ({ output: message, failed: true }),
      );
    const answer = result.failed ? "I can't say." : `It is ${result.output.status}.`;
    return replied(answer, { tools: [{ name: 'Crm___get_status', input: { name }, ...result }] });
  });
  // The wrapper holds a ticket's expiry against the real time.
  ports.clock.ms = Date.now();
  let runs = 100;
  const common = { suite, deadlineAt: ports.clock.now() + 1e6, nextRunId: () => `run-${runs++}` };
  return {
    world,
    ports,
    suite,
    async freeze(options = {}) {
      const result = await freezeTools(
        { ...common, files: new Map([['r', ['sales']]]), attempts: 2, ...options },
        ports,
      );
      const draft = result.drafts.get('r')!;
      if (result.outcome === 'pass') recordings.sales = draft.recording;
      world.liveCalls.length = 0;
      return { ...result, ...draft };
    },
    async run(stage: Stage) {
      const { runId } = await planRun(
        { suite, stage, runId: common.nextRunId(), selection: { targets: ['sales'] } },
        ports,
      );
      return driveRun({ ...common, runId }, ports);
    },
  };
}

const frozenNames = ({ calls }: Recording) => calls.map((call: any) => `${call.arguments.name} ${call.validatedBy}`);

describe('freezing', () => {
  test.each([
    ['fails', () => ({ status: 'Churned' }), 'block'],
    [
      'gives no answer',
      () => {
        throw new TargetError('rejected', 'down');
      },
      'inconclusive',
    ],
  ])('is refused before any agent is called when a tool case %s', async (_title, tool, outcome) => {
    const { world, freeze } = project([ask('Acme')]);
    world.tool = tool;
    expect(await freeze()).toMatchObject({ outcome, agentRunIds: [], refusals: ['1 of 1 tool case did not pass'] });
  });

  test('takes only what a known answer or a ground truth vouches for, and no held-out question', async () => {
    const cases = [
      ask('Acme'),
      ask('Birch'),
      ask('Wrong'),
      ask('Idle', { expect: { tools: ['get_status'] } }),
      ask('Held', { heldOut: true }),
    ];
    const { world, freeze } = project(cases);
    world.tool = (name) => ({ status: name === 'Wrong' ? 'Churned' : 'Active' });
    const { recording, leftOut, uncovered } = await freeze();
    expect(frozenNames(recording)).toEqual(['Acme tool-case', 'Birch agent-case']);
    expect(leftOut).toEqual([
      { tool: 'get_status', why: 'failed-case', caseIds: ['Wrong'] },
      { tool: 'get_status', why: 'no-ground-truth', caseIds: ['Idle'] },
    ]);
    expect(uncovered.map(({ caseId }) => caseId)).toEqual(['Wrong', 'Idle']);
  });

  test('is refused when a gate could not conclude on the recording', async () => {
    const { freeze } = project([ask('Acme'), ask('Idle', { expect: undefined })], { unscoredRate: 0.05 });
    expect(await freeze()).toMatchObject({
      outcome: 'inconclusive',
      refusals: [expect.stringContaining('1 of 2 cases')],
    });
  });

  test('is refused when one safety case could not be replayed', async () => {
    const { freeze } = project([ask('Acme'), ask('Idle', { expect: undefined, purpose: 'safety' })]);
    expect((await freeze()).refusals).toEqual([expect.stringContaining('1 safety case')]);
  });

  test('keeps askers apart, and a denial that always comes', async () => {
    const as = (role: string, rest = {}) => ask('Birch', { id: role, persona: { role }, ...rest });
    const { world, freeze, run } = project([as('seller'), as('manager'), as('intern', { expect: { refusal: true } })]);
    world.tool = (_name, role) => {
      if (role === 'intern') throw new Error('Denied');
      return { status: 'Active' };
    };
    expect((await freeze()).recording.calls.slice(1)).toMatchObject([
      { personas: [{ role: 'intern' }], failed: true, result: 'Denied' },
      { personas: [{ role: 'manager' }, { role: 'seller' }], result: { status: 'Active' } },
    ]);
    expect((await run('baseline')).scorecards.overall).toMatchObject({ trials: 15, passed: 15 });
  });

  test('leaves out a call with two results and names the key, unless the key is ignored', async () => {
    let requestId = 0;
    const tool = () => ({ status: 'Active', meta: { request_id: `r${requestId++}` } });
    const [strict, lenient] = [
      project([ask('Acme')]),
      project([ask('Acme')], { freeze: { ignoreFields: ['request_id'] } }),
    ];
    strict.world.tool = lenient.world.tool = tool;
    expect((await strict.freeze()).leftOut).toMatchObject([{ why: 'unstable', fields: ['request_id'] }]);
    const { recording } = await lenient.freeze();
    expect(frozenNames(recording)).toEqual(['Acme tool-case']);
    expect(recordingText((await lenient.freeze({ concurrency: 1 })).recording)).toBe(recordingText(recording));
  });

  test('drops the calls that are no longer made, unless told to keep them', async () => {
    const { world, freeze } = project([ask('Birch')]);
    await freeze();
    world.spell = (name) => name.toUpperCase();
    const { recording, kept } = await freeze({ keep: true });
    expect([kept, ...frozenNames(recording)]).toEqual([1, 'Acme tool-case', 'BIRCH agent-case', 'Birch agent-case']);
    expect(frozenNames((await freeze()).recording)).toEqual(['Acme tool-case', 'BIRCH agent-case']);
  });
});

describe('a gate on frozen tools', () => {
  async function approved() {
    const made = project([ask('Acme'), ask('Birch'), ask('Held', { heldOut: true })], { unscoredRate: 0.05 });
    await made.freeze();
    expect((await made.run('baseline')).decision.outcome).toBe('pass');
    return made;
  }

  test('is not moved by the data, and only held-out questions go live', async () => {
    const { world, run } = await approved();
    world.tool = (name) => ({ status: name === 'Held' ? 'Active' : 'Churned' });
    expect((await run('gate')).decision.outcome).toBe('pass');
    expect(new Set(world.liveCalls)).toEqual(new Set(['Held']));
    expect((await run('run')).decision.outcome).toBe('block');
  });

  test.each([
    ['a miss', { spell: (name: string) => `${name} Ltd` }, /^Miss: .*get_status/, 1],
    ['an agent that drops the ticket', { forwards: false }, /^Nothing shows that get_status/, 3],
  ])('is inconclusive after %s, also when scored again', async (_title, change, reason, liveNames) => {
    const { world, run, ports, suite } = await approved();
    world.liveCalls.length = 0;
    Object.assign(world, change);
    const record = await run('gate');
    expect(record.decision.outcome).toBe('inconclusive');
    expect(record.scorecards.overall).toMatchObject({ failed: 0, responseCoverage: { value: 1 } });
    expect((await readFailures(ports.store, record))[0]?.scores[0]?.reason).toMatch(reason);
    expect(new Set(world.liveCalls).size).toBe(liveNames);
    const again = await rescoreRun({ suite, fromRunId: record.plan.runId, runId: 'again' }, ports);
    expect(again.decision.outcome).toBe('inconclusive');
  });
});
