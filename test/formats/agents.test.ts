import assert from 'node:assert/strict';
import { judgeOutcome } from '../../server/src/core/maths/answers/outcome';
import { runRecord } from '../support/agent-run';
import { appendFileSync, readFileSync } from 'node:fs';
import { callsOf } from '../../server/src/core/trace/calls';
import { applyEdits } from '../../server/src/core/text/span';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import { writeBack } from '../../server/src/formats/editing/write-back';
import { RecordIndex } from '../../server/src/formats/files/record-index';
import { readRecord } from '../../server/src/formats/read';
import { BREAKS_OFF, DAMAGED } from '../../server/src/formats/read-runs';
import type { SourcedTrace } from '../../server/src/formats/record';
import { exportRecords } from '../../server/src/workspace/export-records';
import {
  failuresIn,
  fixture,
  jsonl,
  readText,
  scratchFiles,
  STEPS,
  stepsOf,
  traceOf,
  tracesIn,
  tracesOf,
} from './support';

const SEQUENCES = ['claude-code', 'codex', 'otel-genai', 'openinference'];
const WHOLE = [STEPS[0], 'calc({"x": "7*12"})', STEPS[1]];

const textOf = (name: string) =>
  readFileSync(fixture(`pears/${name}.${name === 'swe-agent' ? 'traj' : 'jsonl'}`), 'utf8');
const linesOf = (name: string) => textOf(name).split(/(?<=\n)/);
const valueOf = (name: string) => JSON.parse(textOf(name));
const resultsOf = (run: SourcedTrace) =>
  callsOf(run).map(({ call }) => call.result && [call.result.text.text, call.result.failed]);

describe('a run that many lines hold', () => {
  const write = scratchFiles();

  for (const name of SEQUENCES) {
    const lines = linesOf(name);
    const read = (changed: readonly string[]) => readText(changed.join(''), `${name}.jsonl`);

    it(`is the same in any order, and as an indented list: ${name}`, () => {
      const listed = JSON.stringify(
        lines.map((line) => JSON.parse(line)),
        null,
        2,
      );
      for (const text of [
        lines.toReversed().join(''),
        lines.join('').replaceAll('\n', '\r\n'),
        lines.join('\n'),
        listed,
        `\uFEFF${listed.replaceAll('\n', '\r\n')}`,
      ]) {
        const run = traceOf(text);
        assert.deepEqual([stepsOf(run), resultsOf(run)], [WHOLE, [['84', false]]]);
      }
    });

    it(`is told from the next run in its file: ${name}`, () => {
      const other = lines.map((line) =>
        line.replace(/"([stu])(\d)"/g, '"$1$2b"').replaceAll('pears', 'plums'),
      );
      const mixed =
        name === 'codex' ? [...lines, ...other] : lines.flatMap((line, index) => [line, other[index]]);
      const runs = tracesOf(mixed.join(''));
      assert.deepEqual(runs.map(stepsOf), [WHOLE, WHOLE]);
      assert.deepEqual(
        runs.map(({ problem }) => problem?.text.includes('plums')),
        [false, true],
      );
    });

    it(`gives what it holds when it is cut off, and says so: ${name}`, () => {
      const [run] = tracesIn(read([lines.join('').slice(0, -40)]));
      assert.deepEqual([stepsOf(run), run.notes], [WHOLE.slice(0, 2), [BREAKS_OFF]]);
    });

    it(`outlives a broken line, and names it: ${name}`, () => {
      const readings = read(lines.toSpliced(2, 0, `${lines[1].slice(0, 50)}\n`));
      const [run] = tracesIn(readings);
      assert.deepEqual(
        [stepsOf(run), run.notes, failuresIn(readings).map(({ line }) => line)],
        [WHOLE, [DAMAGED], [2]],
      );
    });

    it(`is exported whole: ${name}`, async () => {
      const listed = JSON.stringify(
        lines.map((line) => JSON.parse(line)),
        null,
        2,
      );
      for (const text of [lines.join(''), listed]) {
        const file = write('run.json', text);
        await exportRecords(file, new Set([0]), `${file}.copy`);
        assert.deepEqual(stepsOf(traceOf(readFileSync(`${file}.copy`, 'utf8'))), WHOLE);
      }
    });

    it(`stays one record while it grows: ${name}`, async () => {
      const file = write('run.jsonl', lines.slice(0, -1).join(''));
      const index = new RecordIndex(file);
      const stepsNow = async () => {
        await index.refresh();
        return [index.count, readRecord((await index.record(0))!).traces.flatMap(stepsOf)];
      };
      assert.deepEqual(await stepsNow(), [1, WHOLE.slice(0, 2)]);
      appendFileSync(file, lines.at(-1)!);
      assert.deepEqual(await stepsNow(), [1, WHOLE]);
    });
  }

  it('counts a line or a span that was written twice once', () => {
    // The lines of Codex have no ids.
    for (const name of SEQUENCES.filter((each) => each !== 'codex'))
      assert.deepEqual(stepsOf(traceOf(textOf(name).repeat(2))), WHOLE, name);
  });

  it('says that a transcript lacks a line', () => {
    assert.match(traceOf(linesOf('claude-code').toSpliced(2, 1).join('')).notes.join(), /lines are missing/);
  });

  it('is read record by record where a map names the reasoning', () => {
    const spans = jsonl(...valueOf('langfuse').observations.slice(0, 2));
    assert.equal(tracesOf(spans, '', { map: { response: 'output.content' } }).length, 2);
  });
});

describe('any log of an agent, cut anywhere', () => {
  for (const name of [...SEQUENCES, 'tau-bench', 'tau2', 'swe-agent', 'atif', 'langfuse']) {
    it(`never passes for whole: ${name}`, () => {
      const text = textOf(name).trim();
      for (let end = 1; end < text.length; end += 23) {
        if (text[end] === '\n' || text[end - 1] === '\n') continue;
        const readings = readText(text.slice(0, end), `${name}.jsonl`);
        const isSaid =
          failuresIn(readings).length > 0 ||
          tracesIn(readings).every(({ notes }) => notes.includes(BREAKS_OFF));
        assert.ok(readings.length > 0 && isSaid, text.slice(0, end));
        for (const run of tracesIn(readings)) assert.equal(run.expectedCalls, undefined);
      }
    });
  }

  it('keeps the turns of a plain conversation only if it uses tools', () => {
    const { traj } = valueOf('tau-bench');
    const stepsBeforeEnd = (whole: object) =>
      tracesIn(readText(JSON.stringify(whole).slice(0, -12), 'run.json')).map(stepsOf);
    assert.deepEqual([traj, { messages: traj }].map(stepsBeforeEnd), [
      [WHOLE.slice(0, 2)],
      [WHOLE.slice(0, 2)],
    ]);
    assert.deepEqual(stepsBeforeEnd([traj[0], traj[3], traj[0], traj[3]]), []);
  });

  it('keeps the runs and the turns before the cut', () => {
    const text = JSON.stringify([valueOf('tau-bench'), valueOf('tau-bench')], null, 2);
    const readings = readText(text.slice(0, text.lastIndexOf('That makes')), 'runs.json');
    assert.deepEqual(tracesIn(readings).map(stepsOf), [WHOLE, WHOLE.slice(0, 2)]);
    assert.match(failuresIn(readings)[0].message, /cut short/);
  });
});

describe('the facts of a run', () => {
  it('are read from tau-bench, but for what its user was told', () => {
    const run = traceOf(valueOf('tau-bench'));
    const { reward, taskId, trial } = run.metadata;
    assert.deepEqual([run.id, reward, taskId, trial], ['3@0', 1, '3', 0]);
    assert.deepEqual(run.expectedCalls, [{ name: 'calc', arguments: { x: '7*12' } }]);
    assert.ok(run.events.every(({ text }) => !text.text.includes('You want')));
  });

  it("come from the top of a file of tau2, without the user's own calls", () => {
    const [own, users] = [
      { name: 'calc', arguments: { x: '1' } },
      { name: 'reboot', arguments: {}, requestor: 'user' },
    ];
    const simulation = valueOf('tau2');
    simulation.messages.splice(
      1,
      0,
      { role: 'user', tool_calls: [{ id: 'u', ...users }] },
      { id: 'u', role: 'tool', content: 'Done', requestor: 'user' },
    );
    const tasks = [
      { id: '2', evaluation_criteria: { actions: [] } },
      { id: '3', evaluation_criteria: { actions: [users, own] } },
    ];
    const run = traceOf({
      info: { environment_info: { policy: 'Be exact.' } },
      tasks,
      simulations: [simulation],
    });
    assert.deepEqual([run.events[0].text.text, run.expectedCalls], ['Be exact.', [own]]);
    assert.deepEqual([stepsOf(run), resultsOf(run)], [WHOLE, [['84', false]]]);
  });

  it('include the declared tools, and which of them only read', () => {
    const tool = { name: 'calc', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } };
    const { tools } = traceOf({ ...valueOf('atif'), agent: { tool_definitions: [tool] } });
    assert.deepEqual(tools, [
      { name: 'calc', description: null, schema: { type: 'object' }, isReadOnly: true },
    ]);
  });

  it("include a tool's failure, as each log marks it", () => {
    const marks = [
      ['claude-code', '"content": "84"', '"content": "84", "is_error": true'],
      ['codex', 'exit_code\\": 0', 'exit_code\\": 1'],
      ['tau2', '"error": false', '"error": true'],
      ['langfuse', '"type": "TOOL"', '"type": "TOOL", "level": "ERROR"'],
      ['otel-genai', '"spanId": "s1"', '"spanId": "s1", "status": {"code": 2}'],
      ['openinference', '"start_time": "2026-01-05T10:00:02Z"', '"status_code": "ERROR", $&'],
    ];
    for (const [name, sound, failed] of marks)
      assert.deepEqual(resultsOf(traceOf(textOf(name).replace(sound, failed))), [['84', true]], name);
  });

  it('include the limit on which it ended', () => {
    const { ending } = traceOf(textOf('swe-agent').replace('submitted', 'submitted (exit_cost)'));
    assert.equal(ending?.isLimit, true);
  });
});

describe('the history in spans', () => {
  const [first, tool, last] = linesOf('otel-genai');

  it('counts a call once that two libraries logged, one without its id', () => {
    const echo = first.replace('"s0"', '"echo"').replace('\\"id\\": \\"c1\\", ', '');
    assert.notEqual(echo.length, first.length + 2);
    const run = traceOf(echo + first + tool + last);
    assert.deepEqual([stepsOf(run), resultsOf(run)], [WHOLE, [['84', false]]]);
  });

  it('stands in for the spans that are lost', () => {
    const run = traceOf(last);
    assert.deepEqual([stepsOf(run), resultsOf(run)], [WHOLE, [['84', false]]]);
  });

  it('keeps a call that the model really made twice', () => {
    const again = (line: string) =>
      line
        .replace(/"s(\d)"/, '"again$1"')
        .replaceAll('c1', 'c2')
        .replaceAll('00000000"', '00000100"')
        .replace(/0000000([1-3])"/g, '0000010$1"');
    assert.deepEqual(resultsOf(traceOf(first + tool + again(first) + again(tool))), [
      ['84', false],
      ['84', false],
    ]);
  });

  it('is asked for where the spans hold none', () => {
    const bare = { trace_id: 't', span_id: 's', attributes: { 'gen_ai.operation.name': 'chat' } };
    assert.match(failuresIn(readText(jsonl(bare), 'spans.jsonl'))[0].message, /capture the content/);
  });
});

describe("the answer in a run's closing prose", () => {
  const answerTo = (task: string, reply: string) =>
    judgeOutcome(traceOf(runRecord([`User: ${task}`, ['look', {}], reply]))).answer?.text;
  const report = 'The chart is at revision 5, and it has 3 pods running.';

  it('is read where a value was asked for, and not from the report on an errand', () => {
    assert.deepEqual(
      ['How many pods run?', 'List the charts.', 'Can you restart it?'].map(
        (task) => answerTo(task, report) !== undefined,
      ),
      [true, false, false],
    );
  });

  it('is read where only the first request asked for it', () => {
    const { messages } = runRecord([['look', {}], 'User: Go on.', report]);
    const asked = messages.with(1, { role: 'user', content: 'How many pods run?' });
    assert.notEqual(judgeOutcome(traceOf({ messages: asked })).answer, null);
  });

  it('is never a part of a version', () => {
    assert.notEqual(answerTo('Which version runs?', 'The chart that runs has the version 0.9.1 now.'), '0.9');
  });
});

describe('long output of a tool', () => {
  const runWith = (content: string) => textOf('tau-bench').replace('"84"', () => JSON.stringify(content));

  it('maps back to its source, as does what follows it', () => {
    const content = '"fig" \\ é\n'.repeat(500);
    const run = traceOf(runWith(content));
    assert.deepEqual([stepsOf(run), resultsOf(run)], [WHOLE, [[content, false]]]);
  });

  it('is found at fault where it is not JSON', () => {
    const broken = runWith(`${'fig '.repeat(1000)}#`).replace('#', '\\q');
    assert.match(failuresIn(readText(broken, 'runs.jsonl'))[0].message, /backslash/);
  });

  it('counts against no limit on reasoning, and loses its middle only in a document', () => {
    const [{ record, traces }] = readText(runWith(`first${' fig'.repeat(1_200_000)} last`), 'runs.jsonl');
    const { text } = renderRecord(traces[0]);
    assert.equal(callsOf(traces[0])[0].call.result?.text.text.length, 4_800_010);
    assert.ok(text.length < 4_001_000 && /first[^]*800010 more characters[^]* last/.test(text));
    const edited = writeBack(record, 0, text.replace('That makes', 'This makes'));
    assert.equal(
      'edits' in edited && applyEdits(record.text, edited.edits),
      record.text.replace('That makes', 'This makes'),
    );
    assert.ok('refusal' in writeBack(record, 0, text.replace('first', 'second')));
  });
});

describe('calls in other shapes', () => {
  const [asked, called, answered, replied] = valueOf('tau-bench').traj;
  const gistOf = (input: unknown) => {
    const run = traceOf(input);
    return [run.problem?.text, stepsOf(run), resultsOf(run)];
  };
  const sdkCall = { toolCallId: 'c1', toolName: 'calc', input: '{"x": "7*12"}' };
  const outputs = {
    'the AI SDK': [[sdkCall], STEPS[1]],
    'a list that became text': [
      { role: 'assistant', content: 'None', tool_calls: JSON.stringify(called.tool_calls) },
      replied,
    ],
    LangChain: [
      { generations: [[{ message: { ...called, content: '' } }]] },
      { generations: [[{ text: STEPS[1] }]] },
    ],
    LlamaIndex: [
      { message: { role: 'assistant', blocks: [], additional_kwargs: { tool_calls: called.tool_calls } } },
      { message: { role: 'assistant', blocks: [{ block_type: 'text', text: STEPS[1] }] } },
    ],
  };
  const expected = [asked.content, WHOLE.slice(1), [['84', false]]];

  for (const [framework, [first, last]] of Object.entries(outputs)) {
    it(`are read as Langfuse stores them for ${framework}`, () => {
      const exported = valueOf('langfuse');
      const [later, earlier] = exported.observations;
      Object.assign(later, { input: [asked, { ...called, content: 'null' }, answered], output: last });
      earlier.output = JSON.stringify(first);
      assert.deepEqual(gistOf(exported), expected);
    });
  }

  it("are read from the AI SDK's spans", () => {
    const spans = [
      { 'ai.prompt.messages': JSON.stringify([asked]), 'ai.response.toolCalls': JSON.stringify([sdkCall]) },
      { 'ai.toolCall.name': 'calc', 'ai.toolCall.id': 'c1', 'ai.toolCall.result': '"84"' },
      {
        'ai.prompt.messages': JSON.stringify([asked, { ...called, content: '' }, answered]),
        'ai.response.text': STEPS[1],
      },
    ];
    assert.deepEqual(
      gistOf(spans.map((attributes, at) => ({ trace_id: 't', span_id: at, start_time: at, attributes }))),
      expected,
    );
  });

  it('are read from the text of a ReAct agent of tau-bench', () => {
    const acts = (name: string, given: object) => `Action:\n${JSON.stringify({ name, arguments: given })}`;
    const traj = [
      asked,
      { role: 'assistant', content: `Thought:\n${STEPS[0]}\n${acts('calc', { x: '7*12' })}` },
      { role: 'user', content: 'API output: 84' },
      { role: 'assistant', content: acts('respond', { content: STEPS[1] }) },
    ];
    assert.deepEqual(gistOf({ task_id: 1, traj }), [asked.content, WHOLE, [['84', false]]]);
  });

  it('are read from the commands of mini-SWE-agent and of codex exec', () => {
    const [mini, exec] = ['mini-swe-agent', 'codex-exec'].map((name) =>
      traceOf(readFileSync(fixture(`${name}.jsonl`), 'utf8')),
    );
    assert.deepEqual(
      [stepsOf(mini), resultsOf(mini)[0]?.[1], mini.ending?.isLimit],
      [['I will look.', 'bash: ls pears'], true, true],
    );
    assert.deepEqual(
      [stepsOf(exec), resultsOf(exec), exec.metadata.tokens?.total],
      [['command_execution({"command": "ls pears"})', 'There are no pears.'], [['No such folder', true]], 42],
    );
  });

  it('are found below any number of lines that only keep the books', () => {
    const opening = jsonl({ type: 'queue-operation', sessionId: 's1' }).repeat(9);
    assert.deepEqual(stepsOf(traceOf(opening + textOf('claude-code'))), WHOLE);
  });
});
