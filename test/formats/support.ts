import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readRecord, splitText } from '../../server/src/formats/read';
import type { RecordContents, ReadOptions, SourcedTrace } from '../../server/src/formats/record';
import { fileRecords } from '../../server/src/formats/files/file-records';
import { sourceSpan } from '../../server/src/core/text/passage';
import { textAt } from '../../server/src/core/text/span';

export const PROBLEM = 'How many pears are in 7 boxes of 12?';
export const STEPS = ['There are 7 boxes of 12.', 'That makes 7 * 12 = 84.'];
export const THINKING = STEPS.join('\n\n');

export const jsonl = (...records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const stepsOf = (trace: SourcedTrace) => trace.steps.map(({ text }) => text);
export const tracesIn = (readings: RecordContents[]) => readings.flatMap(({ traces }) => traces);
export const failuresIn = (readings: RecordContents[]) => readings.flatMap(({ failures }) => failures);
export const fixture = (name: string) => path.join(__dirname, '../fixtures/formats', name);

export function readText(text: string, name: string, options?: ReadOptions) {
  return splitText(text, name, options).map((record) => readRecord(record, options));
}

/** The traces of text that must read without a problem. */
export function tracesOf(text: string, name = '', options?: ReadOptions) {
  const readings = readText(text, name, options);
  assert.deepEqual(failuresIn(readings), []);
  readings.forEach(assertSpansMapBack);
  return tracesIn(readings);
}

export function traceOf(input: unknown, name = '', options?: ReadOptions) {
  const traces = tracesOf(typeof input === 'string' ? input : JSON.stringify(input), name, options);
  assert.equal(traces.length, 1);
  return traces[0];
}

export async function readFile(file: string, options?: ReadOptions) {
  const readings: RecordContents[] = [];
  for await (const record of fileRecords(file, options)) readings.push(readRecord(record, options));
  return readings;
}

/** What a user sees of a trace, less where it stands in its file. */
export function gist(trace: SourcedTrace) {
  return {
    problem: trace.problem?.text,
    steps: stepsOf(trace),
    answer: trace.answer?.text,
    references: trace.references,
  };
}

const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, 'g');

/** Decoding the source under each passage, by other means than the reader's, gives the passage's text. */
export function assertSpansMapBack({ record, traces }: RecordContents) {
  for (const passage of traces.flatMap(({ problem, steps, answer }) => [problem, ...steps, answer])) {
    if (!passage) continue;
    const span = sourceSpan(passage);
    assert.ok(span.start >= 0 && span.start <= span.end && span.end <= record.text.length);
    if (passage.readOnly !== undefined || record.text.includes('<!--') || record.text.includes('\n\\'))
      continue;
    const raw = textAt(record.text, span);
    const decoded =
      passage.escaping === 'json'
        ? JSON.parse(`"${raw}"`)
        : passage.escaping === 'csv'
          ? raw.replaceAll('""', '"')
          : raw;
    assert.equal(
      decoded.replace(COLOUR_CODE, '').replace(/\r\n?/g, '\n'),
      passage.text.replace(/\r\n?/g, '\n'),
    );
  }
}

/** Call inside `describe`. Each test gets an empty folder, and the result writes a file into it. */
export function scratchFiles() {
  let folder = '';
  beforeEach(() => (folder = mkdtempSync(path.join(tmpdir(), 'steplint-'))));
  afterEach(() => rmSync(folder, { recursive: true }));
  return (name: string, content: string | Uint8Array) => {
    writeFileSync(path.join(folder, name), content);
    return path.join(folder, name);
  };
}
