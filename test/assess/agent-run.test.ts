import assert from 'node:assert/strict';
import { Engine } from '../../server/src/adapters/library/index';

const GIVEN = { note: '3 * 3 = 10' };

async function reportOf(reward: number) {
  const messages = [
    { role: 'user', content: 'What do 7 tickets cost at 18 dollars each?' },
    {
      role: 'assistant',
      reasoning_content: 'They cost 7 * 18 = 136 dollars.',
      content: 'Shall I book them?',
    },
    { role: 'user', content: 'Yes, and add 2 maps at 6 dollars.' },
    {
      role: 'assistant',
      tool_calls: [{ id: 'a', function: { name: 'book', arguments: JSON.stringify(GIVEN) } }],
    },
    { role: 'tool', tool_call_id: 'a', content: 'Error: 2 + 2 = 5' },
    { role: 'assistant', content: 'The maps cost 2 * 6 = 18 dollars.' },
  ];
  return (await new Engine().checkText(JSON.stringify({ reward, messages }))).traces[0];
}

describe("the report on an agent's run", () => {
  it('checks the maths of thinking and replies in every turn, and of no call or result', async () => {
    const { findings } = await reportOf(0);
    assert.deepEqual(
      findings.filter(({ rule }) => rule === 'false-equation').map(({ step, quote }) => [step, quote]),
      [
        [0, '7 * 18 = 136'],
        [3, '2 * 6 = 18'],
      ],
    );
  });

  it('gives each step its kind, and a call its result but no score', async () => {
    const { steps } = await reportOf(0);
    assert.deepEqual(
      steps.map(({ kind, call }) => [kind, call]),
      [
        ['thinking', null],
        ['reply', null],
        ['tool-call', { name: 'book', arguments: GIVEN, result: 'Error: 2 + 2 = 5', failed: true }],
        ['reply', null],
      ],
    );
    assert.deepEqual([steps[2].label, steps[2].score], ['unscored', null]);
  });

  it('takes a tool that the vendor runs for declared, under whatever name it is called', async () => {
    const pairs = [
      [{ tools: [{ type: 'web_search_preview' }] }, { type: 'web_search_call', status: 'completed' }],
      [{ tools: [{ type: 'code_interpreter' }] }, { type: 'code_interpreter_call', code: 'print(1)' }],
      [
        { tools: [{ type: 'mcp', server_label: 'sky' }] },
        { type: 'mcp_call', server_label: 'sky', name: 'ask' },
      ],
      [{ tools: [{ codeExecution: {} }] }, { executableCode: { code: 'print(1)' } }],
      [
        { tools: [{ type: 'code_execution_20250825', name: 'code_execution' }] },
        { type: 'server_tool_use', name: 'bash_code_execution' },
      ],
      [
        { tools: [{ name: 'add' }], mcp_servers: [{ type: 'url', name: 'sky' }] },
        { type: 'mcp_tool_use', server_name: 'sky', name: 'ask' },
      ],
      [{ tools: [{ name: 'add' }] }, { type: 'web_search_call', status: 'completed' }],
    ];
    const records = pairs.map(([declared, call]) => {
      const messages = [
        { role: 'user', content: 'Is it sunny?' },
        { role: 'assistant', content: [call] },
      ];
      return JSON.stringify({ ...declared, messages });
    });
    const { traces } = await new Engine().checkText(records.join('\n'));
    assert.deepEqual(
      traces.map(({ findings }) => findings.map(({ rule }) => rule).join()),
      ['', '', '', '', '', '', 'undeclared-tool'],
    );
  });

  it('lets the reward set the outcome, and move no finding or score', async () => {
    const [lost, won] = [await reportOf(0), await reportOf(1)];
    const seen = ({ findings, steps, score }: typeof lost) => [
      findings.map(({ rule, step, severity }) => [rule, step, severity]),
      steps.map((step) => step.score),
      score,
    ];
    assert.deepEqual([lost.outcome, won.outcome, seen(lost)], ['incorrect', 'correct', seen(won)]);
  });
});
