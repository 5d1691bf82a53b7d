import assert from 'node:assert/strict';
import { callsOf } from '../../server/src/core/trace/calls';
import { contextOf, rewritten } from '../../server/src/core/trace/events';
import type { Trace } from '../../server/src/core/trace/trace';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import { jsonl, PROBLEM, STEPS, THINKING, traceOf } from './support';

const outline = ({ events }: Trace) => events.map(({ kind, text }) => `${kind}: ${text.text.trim()}`);
const callsIn = (trace: Trace) =>
  callsOf(trace).map(({ call }) => [call.id, call.name, call.arguments?.text]);
const resultsOf = ({ events }: Trace) =>
  events.flatMap((event) => (event.kind === 'tool-result' ? [[event.call?.name, event.text.text]] : []));

const asked = { role: 'user', content: PROBLEM };
const done = { role: 'assistant', content: '84' };
const calling = (...calls: [name: string, id?: string][]) => ({
  role: 'assistant',
  tool_calls: calls.map(([name, id]) => ({ id, function: { name, arguments: '{}' } })),
});
const result = (content: string, id?: string) => ({ role: 'tool', tool_call_id: id, content });

describe('the events of a trace', () => {
  const run = {
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Hello.' },
      { role: 'assistant', content: 'Hello!' },
      asked,
      calling(['count', 'a']),
      result('12', 'a'),
      {
        role: 'assistant',
        content: `<think>${THINKING}</think>I multiplied.\n\nIt took a while.\n\nAnswer: 84`,
      },
    ],
  };

  it('stand in the order in which they happened', () => {
    assert.deepEqual(outline(traceOf(run)), [
      'system: Be brief.',
      'user: Hello.',
      'reply: Hello!',
      `user: ${PROBLEM}`,
      'tool-call: count({})',
      'tool-result: 12',
      `thinking: ${THINKING}`,
      'reply: I multiplied.\n\nIt took a while.',
      'answer: Answer: 84',
    ]);
  });

  it('hold the very problem, steps and answer of the trace, and the rest is context', () => {
    const trace = traceOf(run);
    const steps = trace.events.flatMap((event) => ('steps' in event ? event.steps : []));
    assert.deepEqual(
      steps.map((step) => trace.steps.indexOf(step)),
      [0, 1, 2, 3, 4, 5],
    );
    assert.equal(trace.problem, trace.events[1].text);
    assert.equal(trace.answer, trace.events[8].text);
    assert.deepEqual(
      contextOf(trace).map(({ role, beforeStep }) => `${role} ${beforeStep}`),
      ['system 0', 'user 1', 'tool 2'],
    );
  });

  it('keep their places when steps are doubled or dropped', () => {
    const messages = [
      asked,
      { ...calling(['add']), content: STEPS[0] },
      result('84'),
      { ...done, content: THINKING },
    ];
    const trace = traceOf({ messages });
    const changed = (copies: number[]) => {
      const made = rewritten(trace, (step, index) => Array(copies[index]).fill(step));
      return [made.steps.length, ...contextOf(made).map(({ beforeStep }) => beforeStep)];
    };
    assert.deepEqual(
      [changed([1, 1, 1, 1]), changed([2, 1, 0, 1]), changed([0, 1, 1, 1])],
      [
        [4, 2],
        [4, 3],
        [3, 1],
      ],
    );
  });

  it("keep their context in the record's document", () => {
    const reread = traceOf(renderRecord(traceOf(run)).text);
    assert.deepEqual(contextOf(reread), contextOf(traceOf(run)));
    assert.deepEqual([callsIn(reread), resultsOf(reread)], [[['2', 'count', '{}']], [['count', '12']]]);
  });

  it('take a context field or label for a passage', () => {
    const record = { context: 'A box holds 12.', question: PROBLEM, steps: STEPS };
    for (const source of [record, `Context: A box holds 12.\nProblem: ${PROBLEM}\n\n${THINKING}`]) {
      assert.deepEqual(outline(traceOf(source)).slice(0, 2), [
        'passage: A box holds 12.',
        `user: ${PROBLEM}`,
      ]);
      assert.deepEqual(contextOf(traceOf(source)), [
        { role: 'user', text: 'A box holds 12.', beforeStep: 0, passage: 0 },
      ]);
    }
  });

  it('tie a result to the latest call with its id', () => {
    const first = [
      calling(['add', 'a'], ['halve', 'b']),
      result('2', 'b'),
      result('4', 'a'),
      result('0', 'c'),
    ];
    const trace = traceOf({ messages: [asked, ...first, calling(['double', 'a']), result('8', 'a'), done] });
    assert.deepEqual(resultsOf(trace), [
      ['halve', '2'],
      ['add', '4'],
      [undefined, '0'],
      ['double', '8'],
    ]);
  });

  it('tie results without ids to their calls in order, past a call that got none', () => {
    const again = { ...calling(['add'], ['halve']), content: 'I will try another way.' };
    const trace = traceOf({ messages: [asked, calling(['lost']), again, result('4'), result('2'), done] });
    assert.deepEqual(resultsOf(trace), [
      ['add', '4'],
      ['halve', '2'],
    ]);
  });

  it('keep apart the results that one message holds for several calls', () => {
    const content = ['a', 'b'].map((id) => ({ type: 'tool-result', toolCallId: id, output: id }));
    const trace = traceOf({
      messages: [asked, calling(['add', 'a'], ['halve', 'b']), { role: 'tool', content }, done],
    });
    assert.deepEqual(resultsOf(trace), [
      ['add', 'a'],
      ['halve', 'b'],
    ]);
  });

  it('join the pieces of each streamed call', () => {
    const chunk = (call: object) => ({ choices: [{ delta: { tool_calls: [call] } }] });
    const openAi = jsonl(
      chunk({ id: 'a', function: { name: 'add', arguments: '{"x"' } }),
      chunk({ function: { arguments: ': 2}' } }),
      chunk({ id: 'b', function: { name: 'stop', arguments: '' } }),
    );
    const anthropic = jsonl(
      { type: 'content_block_start', index: 0, content_block: { type: 'tool_use', id: 'a', name: 'add' } },
      { type: 'content_block_delta', index: 0, delta: { partial_json: '{"x"' } },
      { type: 'content_block_delta', index: 0, delta: { partial_json: ': 2}' } },
      { type: 'content_block_start', index: 1, content_block: { type: 'tool_use', id: 'b', name: 'stop' } },
    );
    for (const stream of [openAi, anthropic])
      assert.deepEqual(callsIn(traceOf(stream)), [
        ['a', 'add', '{"x": 2}'],
        ['b', 'stop', undefined],
      ]);
  });

  it("take a ReAct action's arguments from its input line", () => {
    const trace = traceOf(
      'Question: Why?\nThought: Look.\nAction: search\nAction Input: pears\nObservation: None.',
    );
    assert.deepEqual(
      [callsIn(trace), resultsOf(trace)],
      [[[null, 'search', 'pears']], [['search', 'None.']]],
    );
  });
});
