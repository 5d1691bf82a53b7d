import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Cutter } from '../../server/src/formats/cutting/cutter';
import { HEAD_BYTES } from '../../server/src/formats/cutting/layout';
import { LIMITS } from '../../server/src/formats/limits';
import { splitText } from '../../server/src/formats/read';
import { rangeFinder } from '../../server/src/formats/record';
import { sourceSpan } from '../../server/src/core/text/passage';
import { positionFinder } from '../../server/src/core/text/position';
import {
  assertSpansMapBack,
  fixture,
  gist,
  jsonl,
  failuresIn,
  readFile,
  readText,
  scratchFiles,
  tracesIn,
  tracesOf,
} from './support';

const records = [1, 2, 3].map((n) => ({
  question: `Is "${n}" 🍐, or; not?`,
  response: `One\u2028{[ ${n}.\n\n${n} + 1 = ${n + 1}.`,
  target: `${n}`,
}));
const clean = jsonl(...records);
const expected = records.map(({ question, response, target }) => ({
  problem: question,
  steps: response.split('\n\n'),
  answer: undefined,
  references: [target],
}));
const table = (delimiter: string, header = 'question,response,target') =>
  [
    header.split(','),
    ...records.map((record) => Object.values(record).map((cell) => `"${cell.replaceAll('"', '""')}"`)),
  ]
    .map((cells) => `${cells.join(delimiter)}\n`)
    .join('');

describe('ordinary variety', () => {
  const variants: [string, string, string][] = [
    [
      'a byte order mark, CRLF and blank lines',
      'a.jsonl',
      `\uFEFF\r\n${clean.replaceAll('\n', '\r\n \r\n')}`,
    ],
    [
      'joined files that each have a mark',
      'a.jsonl',
      records.map((record) => `\uFEFF${jsonl(record)}`).join(''),
    ],
    ['no last line end and no name', '', clean.trimEnd()],
    [
      "Python's NaN",
      'a.jsonl',
      clean.replaceAll('{"q', '{"x": NaN, "y": [NaN, -Infinity, 1, Infinity], "z": {"w": NaN}, "q'),
    ],
    [
      'pretty-printed objects back to back',
      'a.jsonl',
      records.map((record) => JSON.stringify(record, null, 2)).join(''),
    ],
    ['a list on one line', 'a.json', JSON.stringify(records)],
    ['a list without indentation', 'a.json', JSON.stringify(records, null, 1).replace(/^ +/gm, '')],
    [
      'a list in a wrapper',
      'a.json',
      JSON.stringify({ about: { tags: [{ a: '[' }] }, data: records, count: 3 }, null, 2),
    ],
    ['CSV', 'a.csv', table(',')],
    ['CSV with a mark and CRLF', 'a.csv', `\uFEFF${table(',').replaceAll('\n', '\r\n')}`],
    ['CSV with no last line end and no name', '', table(',').trimEnd()],
    ['semicolons', 'a.csv', table(';')],
    ['a space after each comma', 'a.csv', table(', ')],
    ['tabs', 'a.tsv', table('\t')],
    ['a title above the header, and empty rows', 'a.csv', `Run 3, "final"\n\n${table(',')},,\n\n`],
    ['another letter case in the header', 'a.csv', table(',', 'QUESTION, Response,Target')],
  ];
  for (const [name, file, text] of variants) {
    it(`reads ${name}`, () => {
      assert.deepEqual(tracesOf(text, file).map(gist), expected);
      const shown = text.replace(/^\uFEFF/, '');
      for (const { record, traces } of readText(text, file)) {
        assert.equal(text.slice(record.offset, record.offset + record.text.length), record.text);
        const span = sourceSpan(traces[0].steps[1]);
        assert.deepEqual(
          rangeFinder(record)(span).start,
          positionFinder(shown)(record.offset + span.start - (text.length - shown.length)),
        );
      }
    });
  }

  it('keeps empty cells of a TSV in their columns', () => {
    const [trace] = tracesOf('id\tnote\tquestion\tresponse\n\t\t Why?\t1 + 1 = 2', 'a.tsv');
    assert.deepEqual([trace.id, trace.problem?.text, trace.steps[0].text], ['0', 'Why?', '1 + 1 = 2']);
  });

  it('cuts the same records wherever the chunks end', () => {
    for (const [, file, text] of variants) {
      const bytes = Buffer.from(text + '\n'.repeat(file.endsWith('sv') || !file ? 0 : 1));
      const padded = file.endsWith('jsonl')
        ? Buffer.concat([bytes, Buffer.alloc(HEAD_BYTES, ' '), Buffer.from('\r\n'), bytes])
        : bytes;
      const cutter = new Cutter(file, {});
      const slowFrom = padded.length - bytes.length - 2;
      const cuts = [
        padded.subarray(0, Math.max(0, slowFrom)),
        ...Array.from(padded.subarray(Math.max(0, slowFrom)), (byte) => Buffer.of(byte)),
      ].flatMap((chunk) => cutter.push(chunk));
      cuts.push(...cutter.finish());
      assert.deepEqual(
        cuts.map(({ record }) => record),
        splitText(padded.toString(), file),
      );
      for (const { record, bytes } of cuts)
        assert.equal(padded.toString('utf8', bytes.start, bytes.end), record.text);
    }
  });

  it('reads a table that is longer than one chunk', () => {
    const rows = table(',').replace(/^.*\n/, '');
    const bytes = Buffer.from(table(',') + rows.repeat(2000));
    const cutter = new Cutter('a.csv', {});
    let count = 0;
    for (let at = 0; at < bytes.length; at += 1001)
      count += cutter.push(bytes.subarray(at, at + 1001)).length;
    assert.deepEqual([count > 6000, count + cutter.finish().length], [true, 6003]);
  });
});

describe('bad input', () => {
  const write = scratchFiles();
  const outcome = (text: string, name: string) => {
    const readings = readText(text, name);
    return {
      read: tracesIn(readings).map(({ references }) => references[0]),
      lines: failuresIn(readings).map(({ line }) => line),
    };
  };

  it('reports a line that is cut short anywhere, and reads the others', () => {
    const lines = clean.trimEnd().split('\n');
    for (const broken of [0, 1, 2]) {
      for (let length = 1; length < lines[broken].length; length++) {
        const text = lines.map((line, index) => (index === broken ? line.slice(0, length) : line)).join('\n');
        assert.deepEqual(
          outcome(text, 'a.jsonl'),
          { read: ['1', '2', '3'].toSpliced(broken, 1), lines: [broken] },
          text,
        );
      }
    }
  });

  it('reads on after stray lines', () => {
    assert.deepEqual(outcome(`Loading…\n${clean.replace('\n', '\nnull\n42 "\n')}`, 'a.jsonl'), {
      read: ['1', '2', '3'],
      lines: [0, 2, 3],
    });
  });

  it('reads on after a broken element of a list, and reports a list that does not close', () => {
    const text = JSON.stringify(records, null, 2);
    assert.deepEqual(outcome(text.replace('2 + 1 = 3."', '2 + 1'), 'a.json'), {
      read: ['1', '3'],
      lines: [8],
    });
    assert.deepEqual(outcome(text.slice(0, -2), 'a.json'), { read: ['1', '2', '3'], lines: [15] });
  });

  it('reports a row with too few cells, too many or an open quote', () => {
    assert.deepEqual(outcome(`${table(',')}a?,b\na?,1, 2,3\n"a?","b`, 'a.csv'), {
      read: ['1', '2', '3'],
      lines: [10, 11, 12],
    });
  });

  it('names the cause', async () => {
    const causeOf = async (name: string, content: string | Uint8Array) =>
      failuresIn(await readFile(write(name, content)))[0].message;
    assert.match(await causeOf('a.jsonl', clean.slice(0, 20)), /cut short/);
    assert.match(await causeOf('a.jsonl', `// Run 3\n${clean}`), /comment/);
    assert.match(await causeOf('a.jsonl', "{'question': 'a'}"), /single quotes/);
    assert.match(await causeOf('a.jsonl', Buffer.from(clean, 'utf16le')), /not UTF-8/);
    assert.match(await causeOf('a.jsonl.gz', gzipSync(clean).subarray(0, -20)), /archive is cut short/);
    assert.match(
      await causeOf('a.eval', readFileSync(fixture('inspect-zstd.eval')).subarray(0, 4000)),
      /cannot be read/,
    );
    assert.match(failuresIn(await readFile(fixture('absent')))[0].message, /no such file/);
  });

  const around = (line: string) => `${jsonl(records[0])}${line}\n${jsonl(records[2])}`;

  it('refuses past each limit, and reads the records around', async () => {
    const deep = around(`{"a": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`);
    assert.deepEqual(outcome(deep, 'a.jsonl'), { read: ['1', '3'], lines: [1] });
    assert.match(failuresIn(readText(deep, ''))[0].message, /limit of 200 levels/);
    const large = around(`{"a": "${'x'.repeat(LIMITS.recordBytes + 2 * HEAD_BYTES)}"}`);
    const readings = await readFile(write('a.jsonl', large));
    assert.deepEqual(
      [tracesIn(readings).length, failuresIn(readings)],
      [2, [{ line: 1, message: 'This record is larger than the limit of 64 MB.' }]],
    );
    assert.match(
      failuresIn(await readFile(write('a.gz', gzipSync(large)))).at(-1)!.message,
      /limit of 500 times/,
    );
  });

  it('reads a trace up to its limits, and refuses only the one past them', () => {
    const record = (count: number, length: number) =>
      around(JSON.stringify({ problem: 'Count.', steps: Array(count).fill('a'.repeat(length)) }));
    const { steps, reasoningCharacters } = LIMITS;
    assert.deepEqual(outcome(record(steps, reasoningCharacters / steps), 'a.jsonl').lines, []);
    for (const text of [record(steps + 1, 1), record(1, reasoningCharacters + 1)]) {
      assert.deepEqual(outcome(text, 'a.jsonl'), { read: ['1', '3'], lines: [1] });
      assert.match(failuresIn(readText(text, ''))[0].message, /limit of 25000 steps or 2 million characters/);
    }
  });

  it('never throws on a damaged file, and keeps every span inside its record', () => {
    const files = ['promptfoo.jsonl', 'promptfoo.csv', 'lm-eval.jsonl'].map((name) =>
      readFileSync(fixture(name), 'utf8').slice(0, 3000),
    );
    const texts = [
      ...files,
      clean,
      table(';'),
      'Id: a\nProblem: Why?\n\n<think>\n1. a\n2. b\n</think>\nAnswer: 4\nReference: 4\n### Trial 1\nx\n### Trial 2\n',
      'Question: a?\nThought 1: b\nAction 1: Finish[c]\n',
      '<|start|>user<|message|>a<|end|><|start|>assistant<|channel|>analysis<|message|>b<|end|>',
      'data: {"choices":[{"delta":{"content":"a"}}]}\n\ndata: {"choices":[{"delta":{"content":"b"}}]}\n',
    ];
    const insert = fc.constantFrom(
      '',
      '"',
      '\\',
      '\n',
      '\r',
      '{',
      '}',
      '[',
      ']',
      ',',
      ';',
      'null',
      'NaN',
      '</think>',
      '\nProblem:',
      '\nReference:',
      '🍐',
    );
    fc.assert(
      fc.property(
        fc.constantFrom(...texts),
        fc.array(fc.tuple(fc.nat(), fc.nat(12), insert), { maxLength: 4 }),
        (original, damage) => {
          const text = damage.reduce(
            (each, [at, length, added]) =>
              each.slice(0, at % (each.length + 1)) + added + each.slice((at % (each.length + 1)) + length),
            original,
          );
          for (const name of ['', 'a.csv']) readText(text, name).forEach(assertSpansMapBack);
        },
      ),
      { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 400) },
    );
  });

  it('never throws on any arrangement of the fields that formats look for', () => {
    const key = fc.constantFrom(
      ...'id role content type text thinking messages request response choices message delta output candidates parts done problem steps label labels question completions input prompt raw doc doc_id resps epoch target generations answer'.split(
        ' ',
      ),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, true, 0, 1, '', 'assistant', 'user', 'reasoning', 'a ки', '1 + 1 = 2\n\nb'),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(key, tie('value'), { maxKeys: 5 }),
      ),
    }));
    fc.assert(
      fc.property(fc.dictionary(key, value, { minKeys: 3 }), (record) => {
        const readings = readText(jsonl(record, record), 'a.jsonl');
        readings.forEach(assertSpansMapBack);
        for (const { traces, failures } of readings) assert.ok(traces.length + failures.length > 0);
      }),
      { seed: 4, numRuns: Number(process.env.FUZZ_RUNS ?? 400) },
    );
  });
});
