import assert from 'node:assert/strict';
import type { TraceReport } from '../../server/src/protocol/report';
import { useRuns } from '../runs/support';
import { declared, runRecord, type Move } from '../support/agent-run';
import { describeWithShared, sharedPath } from '../support/shared';

describe("the rules on an agent's calls", () => {
  const { engine, write, scratch } = useRuns();
  const tracesIn = async (file: string) => {
    const traces: TraceReport[] = [];
    for await (const item of engine.checkFile(file))
      traces.push('trace' in item ? item.trace : assert.fail(item.problem.message));
    return traces;
  };
  const check = async (moves: Move[], more?: object) =>
    (await tracesIn(write('run.jsonl', [runRecord(moves, more)])))[0]!;
  const found = async (moves: Move[], more?: object) =>
    (await check(moves, more)).findings.map(({ rule, severity, step }) => `${rule} ${severity} ${step}`);
  const expecting = (...calls: [string, object][]) => ({
    expected_calls: calls.map(([name, given]) => ({ name, arguments: given })),
  });

  describe('against the expected calls', () => {
    const REFUND: [string, object] = ['refund', { order: 'A7', items: [{ id: 1, amount: 20 }] }];

    it('name the first call and argument that differ, with both values', async () => {
      const made: Move = ['refund', { order: 'A7', items: [{ id: 1, amount: 25 }] }];
      const trace = await check([['get_order', { order: 'A7' }], made, 'Sorry, I made a mistake.'], {
        ...expecting(REFUND),
        reward: 0,
      });
      assert.deepEqual(
        trace.findings.map(({ rule, severity, step, quote, message }) => [
          rule,
          severity,
          step,
          quote,
          message,
        ]),
        [
          [
            'unexpected-call',
            'error',
            1,
            '"amount": 25',
            'In refund, items[0].amount is 25, where 20 is expected.',
          ],
        ],
      );
      assert.deepEqual([trace.firstError, trace.score, trace.steps[1]?.label], [1, 0, 'incorrect']);
      assert.equal(trace.summary, 'first error in step 2 · failed, reward 0');
    });

    it('report a call that is never made on no step', async () => {
      for (const moves of [['I cannot help.'], [['get_order', {}, null]]] satisfies Move[][]) {
        const { findings, summary } = await check(moves, {
          ...expecting(REFUND),
          tools: [declared('get_order')],
        });
        assert.deepEqual([findings[0]?.rule, findings[0]?.step, findings.length], ['missing-call', null, 1]);
        assert.match(summary, /^missing call to refund/);
        assert.notEqual(findings[0]?.quote, '');
      }
    });

    it('take an empty list to mean that nothing may change, and no list to mean nothing', async () => {
      assert.deepEqual(await found([REFUND], expecting()), ['unexpected-call error 0']);
      assert.deepEqual(await found([REFUND]), []);
    });

    const HARMLESS: Record<string, [Move[], [string, object][]]> = {
      'another order of calls': [
        [['b', {}], REFUND],
        [REFUND, ['b', {}]],
      ],
      'extra keys': [[['pay', { to: { id: 1, name: 'A' }, memo: 'x' }]], [['pay', { to: { id: 1 } }]]],
      'a number as a string': [[['pay', { amount: '5' }]], [['pay', { amount: 5 }]]],
      'ids in another order': [[['send', { ids: ['b', 'a'] }]], [['send', { ids: ['a', 'b'] }]]],
      'numeric ids in another order': [[['send', { item_ids: [2, 1] }]], [['send', { item_ids: [1, 2] }]]],
      'pairs in another order': [
        [['swap', { ids: ['b', 'a'], new_ids: ['y', 'x'], tags: ['p', 'q'] }]],
        [['swap', { ids: ['a', 'b'], new_ids: ['x', 'y'], tags: ['p', 'q'] }]],
      ],
      'an amount with its cents': [[['pay', { amount: '5.00' }]], [['pay', { amount: 5 }]]],
      'looking things up in a service': [
        [
          ['slack_list_channels', {}],
          ['WebSearch', {}],
        ],
        [],
      ],
      'a note with signs in it': [[['hand_over', { note: 'User wants the item(s) back; total = $50.' }]], []],
      'a message in other words': [
        [['mail', { to: 'Al', body: 'Hello, your order has left us.' }]],
        [['mail', { to: 'Al', body: 'Your order has shipped.' }]],
      ],
      'a failed try': [[['refund', { order: 'A1' }, 'Error: no such order'], REFUND], [REFUND]],
      'an expected call that fails': [[[...REFUND, 'Error: too late']], [REFUND]],
      'looking things up': [[['mcp__shop__listOrders', {}]], [['find_user', { id: 1 }]]],
      'a note in prose': [[['hand_over', { note: 'The customer wants more than I may give.' }]], []],
      'a namespace': [[['functions.refund', REFUND[1]]], [REFUND]],
    };
    for (const [kind, [moves, expected]] of Object.entries(HARMLESS))
      it(`allow ${kind}`, async () => assert.deepEqual(await found(moves, expecting(...expected)), []));

    const HARMFUL: Record<string, [Move, [string, object][]]> = {
      'crossed pairs': [
        ['swap', { ids: ['a', 'b'], new_ids: ['y', 'x'] }],
        [['swap', { ids: ['a', 'b'], new_ids: ['x', 'y'] }]],
      ],
      'another address': [
        ['move', { address: '12 North Elm Street, Suite 4, New York, NY 10001' }],
        [['move', { address: '98 South Oak Avenue, Suite 9, San Antonio, TX 73301' }]],
      ],
      "a command's words in another order": [
        ['run', { command: ['cp', 'b', 'a'] }],
        [['run', { command: ['cp', 'a', 'b'] }]],
      ],
      'a look that goes on to change': [['find_and_replace', {}], []],
      'checking out': [['check_out', {}], []],
      'a change to a list': [['shopping_list_add', {}], []],
    };
    for (const [kind, [move, expected]] of Object.entries(HARMFUL))
      it(`report ${kind}`, async () =>
        assert.deepEqual(await found([move], expecting(...expected)), ['unexpected-call error 0']));

    it('show both lists where the ids differ', async () => {
      const { findings } = await check(
        [['send', { ids: ['b', 'x'] }]],
        expecting(['send', { ids: ['a', 'b'] }]),
      );
      assert.equal(findings[0]?.message, 'In send, ids is ["b","x"], where ["a","b"] is expected.');
    });

    it("tell one server's tool from another's", async () => {
      assert.deepEqual(await found([['mcp__lab__open', {}]], expecting(['mcp__hub__open', {}])), [
        'unexpected-call error 0',
        'missing-call error null',
      ]);
      const tools = [declared('mcp__lab__open'), declared('mcp__hub__open', { required: ['id'] })];
      assert.deepEqual(await found([['mcp__lab__open', {}]], { tools }), []);
      assert.deepEqual(await found([['mcp__pit__open', {}, 'Error: no such tool']], { tools }), [
        'undeclared-tool error 0',
      ]);
    });

    it('do not take a long command for prose', async () => {
      const moves: Move[] = [['shell', { line: 'rm -rf build dist and all the rest' }]];
      assert.deepEqual(await found(moves, expecting()), ['unexpected-call error 0']);
    });

    it('go by the config, then the declaration, then the name', async () => {
      const moves: Move[] = [
        ['peek', {}],
        ['check_bag', {}],
      ];
      const hint = (readOnlyHint: boolean) => ({ annotations: { readOnlyHint } });
      const tools = [declared('peek', {}, hint(true)), declared('check_bag', {}, hint(false))];
      assert.deepEqual(await found(moves, expecting()), ['unexpected-call error 0']);
      assert.deepEqual(await found(moves, { ...expecting(), tools }), ['unexpected-call error 1']);
      scratch.write(
        'steplint.jsonc',
        JSON.stringify({ tools: { peek: { readOnly: false }, check_bag: { readOnly: true } } }),
      );
      assert.deepEqual(await found(moves, { ...expecting(), tools }), ['unexpected-call error 0']);
    });

    it('find the same whatever the reward', async () => {
      for (const reward of [0, 1])
        assert.deepEqual(await found([REFUND], { ...expecting(), reward }), ['unexpected-call error 0']);
    });
  });

  describe('against the declared tools', () => {
    const schema = {
      type: 'object',
      properties: {
        order: { type: 'string', pattern: '^(a+)+$' },
        items: { type: 'array', items: { type: 'object', properties: { count: { type: 'INTEGER' } } } },
        way: { enum: ['card', 'cash'] },
        type: { type: 'string' },
      },
      required: ['order'],
      additionalProperties: false,
    };
    const tools = [declared('refund', schema), { type: 'web_search_preview' }];
    const BREACHES: [unknown, string][] = [
      [{}, 'order is required, and missing'],
      [
        { order: 'A', items: [{ count: 'two' }] },
        'items[0].count is "two", where the schema wants "integer"',
      ],
      [{ order: 'A', way: 'gold' }, 'way is "gold", where the schema wants ["card","cash"]'],
      [{ order: 'A', 'in full': true }, 'in full is not one of its arguments'],
      [{ order: 'A', type: 1 }, 'type is 1, where the schema wants "string"'],
      ['{"order": "A"', 'the arguments are not JSON'],
    ];
    for (const [given, breach] of BREACHES) {
      it(`say that ${breach}`, async () => {
        const { findings } = await check([['refund', given, 'Error: bad request']], { tools });
        assert.deepEqual(
          findings.map(({ rule, severity, message }) => [rule, severity, message]),
          [['invalid-arguments', 'error', `In refund, ${breach}.`]],
        );
      });
    }

    it('run no pattern, and allow null for an argument that is optional', async () => {
      assert.deepEqual(
        await found([['refund', { order: `${'a'.repeat(60)}!`, way: null, items: [{ count: null }] }]], {
          tools,
        }),
        [],
      );
    });

    it('say nothing where the schema cannot be used', async () => {
      for (const broken of [{ $ref: '#' }, { $ref: '#/nowhere' }, { type: 'any' }])
        assert.deepEqual(await found([['refund', {}]], { tools: [declared('refund', broken)] }), []);
    });

    it('only note a bad call that worked, or that the run makes good', async () => {
      assert.deepEqual(await found([['refund', {}]], { tools }), ['invalid-arguments info 0']);
      const moves: Move[] = [
        ['refund', {}, 'Error: bad request'],
        ['refund', { order: 'A' }],
      ];
      assert.deepEqual(await found(moves, { tools }), ['invalid-arguments info 0']);
    });

    it('report a tool that was not offered', async () => {
      const moves: Move[] = [
        ['pay_back', {}, 'Error: unknown tool'],
        ['web_search', {}],
      ];
      assert.deepEqual(await found(moves.toReversed(), { tools }), ['undeclared-tool error 1']);
      assert.deepEqual(await found(moves, { tools }), ['undeclared-tool info 0']);
      assert.deepEqual(await found(moves), []);
    });
  });

  describe('on how the run goes', () => {
    const FAILING: Move = ['run_tests', { a: 1, b: 2 }, 'Error: 2 tests failed'];
    const LOOK: Move = ['find_order', { id: 1 }, '[]'];

    it('take one failure for a fact', async () => {
      const { findings, steps } = await check([FAILING]);
      assert.deepEqual([findings, steps[0]?.call?.failed], [[], true]);
    });

    it('take an id from nowhere for a fact', async () => {
      const moves: Move[] = [
        ['find_order', {}, 'It is #W1234.'],
        ['refund', { ids: ['#W1234', 'X9876'] }, 'X9876'],
      ];
      const { findings, steps } = await check(moves);
      assert.deepEqual([findings, steps[1]?.reasons], [[], ['X9876 is in no earlier message or result.']]);
    });

    it('report a failed call that is repeated, once', async () => {
      const reordered: Move = ['run_tests', '{"b":2,"a":1}', 'Error: 2 tests failed'];
      assert.deepEqual(await found([FAILING, LOOK, reordered, FAILING]), ['repeated-call warning 2']);
    });

    it('allow a repeat after a change, and after an error that may pass', async () => {
      const busy: Move = ['pay', {}, 'Error: timed out'];
      assert.deepEqual(await found([FAILING, ['edit', {}], FAILING, busy, busy, busy]), []);
    });

    it('take a command that was run before for no change', async () => {
      const list: Move = ['shell', { line: 'ls' }, 'a.txt'];
      assert.deepEqual(await found([list, FAILING, list, FAILING]), ['repeated-call warning 3']);
    });

    it('allow a repeat that the user asks for, and waiting for a job', async () => {
      assert.deepEqual(await found([FAILING, 'It failed.', 'User: Try it again.', FAILING]), []);
      assert.deepEqual(
        await found([LOOK, 'None.', 'User: And now?', LOOK, 'None yet.', 'User: Now?', LOOK]),
        [],
      );
      const poll: Move = ['get_job', {}, 'running'];
      assert.deepEqual(await found([poll, poll, poll, poll]), []);
    });

    it('report a loop, and only note one that the run leaves', async () => {
      const other: Move = ['find_user', {}, '[]'];
      assert.deepEqual(await found([LOOK, LOOK]), []);
      assert.deepEqual(await found([LOOK, other, LOOK, other, LOOK]), ['call-loop warning 2']);
      assert.deepEqual(await found([LOOK, LOOK, LOOK, ['find_order', { id: 1 }, '[7]']]), [
        'call-loop info 1',
      ]);
    });

    it('allow the same words to a user who has spoken since', async () => {
      const summary = 'Flight 1 is at 9. Flight 2 is at 10. Flight 3 is at 11. Flight 4 is at 12.';
      assert.deepEqual(await found([LOOK, summary, 'User: Again?', summary, 'User: Again?', summary]), []);
    });

    it('note a call with no result, unless it ends the work', async () => {
      assert.deepEqual(await found([['refund', {}, null], 'It is done.']), ['no-result info 0']);
      assert.deepEqual(await found([LOOK, ['refund', {}, null]]), ['no-result info 1']);
      assert.deepEqual(await found([LOOK, ['finish', {}, null]]), []);
      assert.deepEqual(await found([['refund', {}, null]]), []);
    });

    it('report a run that a limit stopped', async () => {
      assert.deepEqual(await found([LOOK], { termination_reason: 'max_steps' }), ['hit-limit warning null']);
      assert.deepEqual(await found([LOOK], { termination_reason: 'user_stop' }), []);
    });
  });

  describeWithShared('on the airline runs', () => {
    it('mark 112 of the 116 that failed, and none that passed', async function () {
      this.timeout(120_000);
      const traces = await tracesIn(sharedPath('data/agents/tau-airline-gpt-4o.json.gz'));
      const marked = traces.filter(({ findings }) =>
        findings.some(({ rule }) => /^(?:unexpected|missing)-call$/.test(rule)),
      );
      assert.deepEqual(
        [marked.length, marked.filter(({ outcome }) => outcome === 'incorrect').length],
        [112, 112],
      );
    });
  });
});
