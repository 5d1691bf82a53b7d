import assert from 'node:assert/strict';
import fc from 'fast-check';
import { contextOf } from '../../server/src/core/trace/events';
import { blockText } from '../../server/src/formats/documents/marked-document';
import { renderRecord, shownBlocks } from '../../server/src/formats/editing/render-record';
import { writeBack } from '../../server/src/formats/editing/write-back';
import { readRecord } from '../../server/src/formats/read';
import { applyEdits } from '../../server/src/core/text/span';
import {
  fixture,
  gist,
  jsonl,
  PROBLEM,
  readFile,
  readText,
  STEPS,
  THINKING,
  traceOf,
  tracesIn,
} from './support';

/** The file after its first record's document is edited, or why it was not saved. */
function saved(text: string, edit: (document: string) => string, name = '') {
  const [{ record, traces }] = readText(text, name);
  const result = writeBack(record, 0, edit(renderRecord(traces[0]).text));
  if ('refusal' in result) return result.refusal;
  return (
    text.slice(0, record.offset) +
    applyEdits(record.text, result.edits) +
    text.slice(record.offset + record.text.length)
  );
}

describe('a record as a document', () => {
  it('reads well', () => {
    const trace = traceOf({
      id: 'p',
      model: 'm',
      system: 'Be brief.',
      question: PROBLEM,
      response: `<think>${THINKING}</think>84`,
      target: 84,
    });
    assert.deepEqual(renderRecord(trace), {
      text: `[Trace] p\n[Model] m\n\n[System] Be brief.\n\n[Problem] ${PROBLEM}\n\n[Thinking 1] ${STEPS[0]}\n\n[Thinking 2] ${STEPS[1]}\n\n[Answer] 84\n\n[Reference] 84\n`,
      readOnly: null,
    });
  });

  it('reads back as the same trace, with no step split again', async () => {
    const steps = ['1. a\n\n2. b\n[Step 9] c\n\\[Answer]', '', '```\nProblem: x', '</think>\nAnswer: 4'];
    const logs = await Promise.all(['inspect.json', 'promptfoo.json'].map((name) => readFile(fixture(name))));
    for (const trace of [traceOf({ steps }), ...tracesIn(logs.flat())]) {
      const essence = (each: typeof trace) => [
        each.id,
        gist(each),
        contextOf(each),
        { ...each.metadata, gradeRemoval: null },
        each.notes,
        each.steps.map(({ channel }) => channel),
      ];
      assert.deepEqual(essence(traceOf(renderRecord(trace).text)), essence(trace));
    }
  });
});

describe('saving a record', () => {
  const listed = String.raw`{"problem":"Caf\u00e9?",  "steps": ["\u00bd of 8 = 5\r\n\/ \ud83c\udf50 ", "So 5."], "x": NaN, "answer": 4}`;
  const split = jsonl({ problem: PROBLEM, response: 'One is 1.\nTwo is 2.\nThree is 3.' });

  it('changes only the changed characters, leaving escapes and line ends as written', () => {
    assert.equal(
      saved(`\uFEFF${listed}\r\n${listed}`, (text) =>
        text.replace('8 = 5', '8 = "4"').replaceAll('\n', '\r\n'),
      ),
      `\uFEFF${listed.replace('= 5', '= \\"4\\"')}\r\n${listed}`,
    );
    assert.equal(
      saved(listed, (text) => text),
      listed,
    );
  });

  it('quotes a number or a bare cell once it needs quotes', () => {
    assert.equal(
      saved(listed, (text) => text.replace('] 4', '] 40')),
      listed.replace(': 4}', ': 40}'),
    );
    assert.equal(
      saved(listed, (text) => text.replace('] 4', '] 4/1')),
      listed.replace(': 4}', ': "4/1"}'),
    );
    const csv = 'question,response,x\nWhy?,A 5" nail is 2 + 3 = 6 long,1\n';
    assert.equal(
      saved(csv, (text) => text.replace('6 long', '5, long'), 'a.csv'),
      'question,response,x\nWhy?,"A 5"" nail is 2 + 3 = 5, long",1\n',
    );
  });

  it('adds and removes steps in a response, parted as the others are', () => {
    assert.equal(
      saved(split, (text) => text.replace('[Step 2] Two is 2.', '')),
      split.replace('\\nTwo is 2.', ''),
    );
    assert.equal(
      saved(split, (text) => text.replace('[Step 1] One is 1.', '')),
      split.replace('One is 1.\\n', ''),
    );
    assert.equal(
      saved(split, (text) => text.replace('[Step 2]', '[Step] New.\n[Step 2]')),
      split.replace('Two', 'New.\\nTwo'),
    );
  });

  const message = {
    role: 'assistant',
    content: [
      { type: 'thinking', thinking: THINKING, signature: 's' },
      { type: 'text', text: 'It is 86.' },
    ],
  };
  const refusals: [string, string, (text: string) => string, RegExp][] = [
    ['signed thinking', jsonl(message), (text) => text.replace('84', '85'), /signed/],
    [
      'a stream',
      jsonl(...['1 + 1 ', '= 3'].map((content) => ({ choices: [{ delta: { content } }] }))),
      (text) => text.replace('3', '2'),
      /joined from several/,
    ],
    [
      'a new step among labelled ones',
      jsonl({ problem: PROBLEM, steps: STEPS, label: 1 }),
      (text) => `${text}[Step 3] More.`,
      /labels/,
    ],
    ['a part that the record lacks', split, (text) => `${text}[Reference] 3`, /Only steps can be added/],
    [
      'a changed id',
      jsonl({ id: 0, steps: STEPS }),
      (text) => text.replace('] 0', '] 1'),
      /cannot be changed/,
    ],
    ['a new id', split, (text) => text.replace('[Trace] 0', '[Trace] pears'), /cannot be changed/],
    ['text above the first marker', split, (text) => `Hello\n${text}`, /must start with/],
  ];
  for (const [name, text, edit, reason] of refusals)
    it(`refuses ${name}`, () => assert.match(saved(text, edit), reason));

  it('saves a record without an id that has moved since it was opened', () => {
    const edit = (text: string) => text.replace('[Trace] 0', '[Trace] 7').replace('is 2', 'is 4');
    assert.equal(saved(split, edit), split.replace('is 2', 'is 4'));
  });

  it('saves the reply beside signed thinking', () => {
    assert.equal(
      saved(jsonl(message), (text) => text.replace('86', '84')),
      jsonl(message).replace('86', '84'),
    );
  });

  it('refuses an archive, and a trace that is gone', async () => {
    const [{ record, traces }] = await readFile(fixture('inspect-zstd.eval'));
    const { text, readOnly } = renderRecord(traces[0]);
    assert.match(readOnly!, /archive/);
    assert.deepEqual(writeBack(record, 0, text.replace('7 days', '8 days')), { refusal: readOnly });
    assert.match(JSON.stringify(writeBack(record, traces.length, text)), /has changed/);
  });

  const unit = fc.constantFrom(
    'a',
    '7',
    ' ',
    '\n',
    '"',
    '\\',
    ',',
    ';',
    '\t',
    'é',
    '🍐',
    '🍏',
    '\u2028',
    '\n[Step 1] ',
    '\n\\[Answer]',
    '</think>',
    '\u0001',
  );
  const text = fc.string({ unit, minLength: 1, maxLength: 12 }).map((each) => `<${each}>`);
  const ascii = (value: unknown) =>
    JSON.stringify(value).replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

  it('round-trips any edit of a JSON record, with all other bytes unchanged', () => {
    const fate = fc.record({
      old: text,
      action: fc.constantFrom('keep', 'keep', 'change', 'remove', 'add'),
      fresh: text,
    });
    fc.assert(
      fc.property(
        text,
        fc.option(text),
        fc.array(fate, { maxLength: 5 }),
        fc.nat(),
        fc.constantFrom(ascii, JSON.stringify),
        (problem, newProblem, rest, anchor, encode) => {
          const fates = rest.toSpliced(anchor % (rest.length + 1), 0, {
            old: 'Stays é.',
            action: 'keep',
            fresh: '',
          });
          const steps = fates.flatMap(
            ({ old, action, fresh }) =>
              ({ keep: [old], change: [fresh + old.slice(0, 1)], remove: [], add: [old, fresh] })[action],
          );
          const [head, tail] = [
            `\uFEFF{ "id" : 1.50,\t"problem":`,
            `], "other": "\\u0041\\/", "n": NaN }\r\n{"steps": ["x"]}`,
          ];
          const source = `${head}${encode(problem)}, "steps": [${fates.map(({ old }) => encode(old)).join(' , ')}${tail}`;
          const document = [
            '[Trace] 1.50',
            blockText('Problem', newProblem ?? problem),
            ...steps.map((step) => blockText('Step', step)),
          ].join('\n\n');
          const result = saved(source, () => document);
          assert.ok(
            result.startsWith(newProblem === null ? head + encode(problem) : head) && result.endsWith(tail),
            result,
          );
          const [{ traces }] = readText(result, '');
          assert.deepEqual(
            [traces[0].problem?.text, traces[0].steps.map((step) => step.text)],
            [newProblem ?? problem, steps],
          );
        },
      ),
      { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 300) },
    );
  });

  it('round-trips any edit within a step of a response, in JSON and in CSV', () => {
    const quote = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
    const files = [
      {
        name: 'a.jsonl',
        write: (response: string) =>
          `{"question": "Why?", "response": ${JSON.stringify(response)}, "n": 1e3}\n`,
      },
      {
        name: 'a.csv',
        write: (response: string) => `question;response;n\r\nWhy?;${quote(response)};"1"\r\n`,
      },
    ];
    const line = fc
      .string({ unit: fc.constantFrom('a', ' b', '"', '\\', ';', 'é', '🍐'), maxLength: 8 })
      .map((each) => `Say ${each}.`);
    fc.assert(
      fc.property(
        fc.constantFrom(...files),
        fc.array(line, { minLength: 2, maxLength: 5 }),
        fc.nat(),
        text,
        fc.constantFrom('\n\n', '\r\n\r\n'),
        ({ name, write }, steps, pick, fresh, gap) => {
          const index = pick % steps.length;
          const [{ record }] = readText(write(steps.join(gap)), name);
          const blocks = shownBlocks(readRecord(record).traces[0]);
          const document = blocks
            .map((block) => blockText(block.marker, block.step === index ? fresh : block.text))
            .join('\n');
          assert.equal(
            saved(write(steps.join(gap)), () => document, name),
            write(steps.with(index, fresh).join(gap)),
          );
        },
      ),
      { seed: 6, numRuns: Number(process.env.FUZZ_RUNS ?? 300) },
    );
  });
});
