import assert from 'node:assert/strict';
import fc from 'fast-check';
import { applyEdits } from '../../server/src/core/text/span';
import { callsOf, kindOf } from '../../server/src/core/trace/calls';
import type { Trace } from '../../server/src/core/trace/trace';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import { writeBack } from '../../server/src/formats/editing/write-back';
import { readText, traceOf, tracesIn } from './support';

function run(
  output = 'Error: no such order',
  name = 'refund',
  given = '{"order":"A7","id":12345678901234567890}',
) {
  return {
    id: 'r',
    task_id: 4,
    reward: 0,
    tools: [{ name: 'refund', annotations: { readOnlyHint: false } }],
    expected_calls: [{ name: 'refund', arguments: { order: 'B2' } }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Refund my order.' },
      { role: 'assistant', content: 'Which one?' },
      { role: 'user', content: 'The last.' },
      { role: 'assistant', tool_calls: [{ id: 'a', function: { name, arguments: given } }] },
      { role: 'tool', tool_call_id: 'a', content: output },
      { role: 'assistant', content: 'I owe you 2 * 6 = 14 dollars.' },
    ],
  };
}

const shapeOf = ({ events, steps }: Trace) => [events.map(({ kind }) => kind), steps.map(kindOf)];

function saved(edit: (document: string) => string) {
  const [{ record, traces }] = readText(JSON.stringify(run()), '');
  const result = writeBack(record, 0, edit(renderRecord(traces[0]).text));
  return 'refusal' in result ? result.refusal : JSON.parse(applyEdits(record.text, result.edits));
}

describe('a run as a document', () => {
  it('sets its turns apart, and each result under its call', () => {
    const rule = '─'.repeat(32);
    assert.equal(
      renderRecord(traceOf(run())).text,
      `[Trace] r
[Run task] 4
[Run reward] 0

[System] Be brief.

[Declared tools] [
  {
    "name": "refund",
    "readOnly": false
  }
]


[Run turn 1] ${rule}

[Problem] Refund my order.

[Step 1] Which one?


[Run turn 2] ${rule}

[User] The last.

[Tool call 2] refund({"order": "A7", "id": 12345678901234567890})
[Tool error 2] Error: no such order

[Step 3] I owe you 2 * 6 = 14 dollars.

[Expected call] refund({"order": "B2"})
`,
    );
  });

  it('spreads long arguments over lines', () => {
    const given = { flights: [{ number: 'X'.repeat(40) }, { number: 'Y'.repeat(40) }], bags: [] };
    assert.equal(
      traceOf(run('', 'book', JSON.stringify(given))).steps[1].text,
      `book(${JSON.stringify(given, null, 2)})`,
    );
  });

  it('reads back with all that the checks use', () => {
    const used = (trace: Trace) => [
      shapeOf(trace),
      [trace.tools, trace.expectedCalls, trace.metadata.reward, trace.metadata.taskId],
      callsOf(trace).map(({ call, text }) => [
        call.name,
        text.text,
        call.result?.text.text,
        call.result?.failed,
      ]),
    ];
    const trace = traceOf(run('Error: first\n\n  indented\nlast'));
    assert.deepEqual(used(traceOf(renderRecord(trace).text)), used(trace));
  });

  it("lets nothing in a tool's output, name or arguments forge a marker", () => {
    const pieces = [
      '[Trace]',
      '[Step 9]',
      '[User]',
      '[Run reward] 1',
      '[Tool result 2]',
      '<think>',
      '</think>',
      '<!--',
      '-->',
      'a',
      '(',
      ')',
    ];
    const gaps = [
      '\n',
      '\r',
      '\r\n',
      '\n\n',
      '\u2028',
      '\u0085',
      '\f',
      '\\',
      '    ',
      '\u001b[0m',
      '\0',
      '\uFEFF',
    ];
    const hostile = fc
      .array(fc.constantFrom(...pieces, ...gaps), { maxLength: 12 })
      .map((all) => all.join(''));
    const expected = [shapeOf(traceOf(run())), 0];
    fc.assert(
      fc.property(hostile, hostile, hostile, (output, name, given) => {
        const [{ record, traces }] = readText(JSON.stringify(run(output, `x${name}`, given)), '');
        const { text } = renderRecord(traces[0]);
        const reread = tracesIn(readText(text, 'r.trace'));
        assert.deepEqual(
          reread.map((trace) => [shapeOf(trace), trace.metadata.reward]),
          [expected],
        );
        assert.deepEqual(writeBack(record, 0, text), { edits: [] });
      }),
      { seed: 18, numRuns: 300 },
    );
  });

  it('saves an edit to a reply, a message or a result in its place', () => {
    const expected = run('Error: no order');
    expected.messages[3].content = 'The first.';
    expected.messages[6].content = 'I owe you 2 * 6 = 12 dollars.';
    const edit = (text: string) =>
      text.replace('such ', '').replace('The last', 'The first').replace('= 14', '= 12');
    assert.deepEqual(saved(edit), expected);
  });

  it('adds a step to the message that it touches', () => {
    const { messages } = saved((text) => text.replace('[Step 3]', '[Step] I looked.\n\n[Step 3]'));
    assert.deepEqual(
      [messages[2].content, messages[6].content],
      ['Which one?', 'I looked.\n\nI owe you 2 * 6 = 14 dollars.'],
    );
  });

  it('refuses to change a call or a fact, and says why', () => {
    assert.match(
      saved((text) => text.replace('"A7"', '"B2"')),
      /Change it in its file/,
    );
    assert.match(
      saved((text) => text.replace('reward] 0', 'reward] 1')),
      /only reports a fact/,
    );
    assert.match(
      saved((text) => text.replace(/\[Tool call.*\n/, '')),
      /Only steps can be added or removed/,
    );
  });
});
