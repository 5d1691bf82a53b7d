import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readRecord, splitText } from '../../server/src/formats/read';
import type {
  RecordContents,
  ReadOptions,
  SourcedTrace,
  SourceRecord,
} from '../../server/src/formats/record';
import { fileRecords } from '../../server/src/formats/files/file-records';
import { sourceSpan, type Passage } from '../../server/src/core/text/passage';
import { contains, textAt } from '../../server/src/core/text/span';

export const PROBLEM = 'How many pears are in 7 boxes of 12?';
export const STEPS = ['There are 7 boxes of 12.', 'That makes 7 * 12 = 84.'];
export const THINKING = STEPS.join('\n\n');

export const jsonl = (...records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const stepsOf = (trace: SourcedTrace) => trace.steps.map(({ text }) => text);
export const tracesIn = (readings: RecordContents[]) => readings.flatMap(({ traces }) => traces);
export const failuresIn = (readings: RecordContents[]) => readings.flatMap(({ failures }) => failures);
export const fixture = (name: string) => path.join(__dirname, '../fixtures/formats', name);

export function filesUnder(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && entry.name !== 'README.md');
  return files.map((entry) => path.join(entry.parentPath, entry.name));
}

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

/** A comment, an escaped marker, or a tool's indented output. */
const HAS_GAPS = /<!--|\n\\|^\[Tool (?:result|error)[ \d]*\]$/m;
const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, 'g');

/** Every event, and every step and argument in it, maps to the source that spells it out. */
export function assertSpansMapBack({ record, traces }: RecordContents) {
  for (const event of traces.flatMap(({ events }) => events)) {
    const steps = 'steps' in event ? event.steps : [];
    const given = steps.flatMap(({ call }) => call?.arguments ?? []);
    for (const passage of [event.text, ...steps, ...given]) assertMapsBack(record, passage);
    for (const step of steps) assert.ok(contains(sourceSpan(event.text), sourceSpan(step)));
  }
}

/** The source is decoded by other means than the reader's. */
function assertMapsBack(record: SourceRecord, passage: Passage) {
  const span = sourceSpan(passage);
  assert.ok(span.start >= 0 && span.start <= span.end && span.end <= record.text.length);
  const raw = textAt(record.text, span);
  if (passage.standsFor) {
    // A batch's request is in another file.
    const words = record.request === undefined ? (passage.text.match(/(?<!\\)\b[a-z]{5,}/gi) ?? []) : [];
    assert.deepEqual([raw !== '', words.filter((word) => !raw.includes(word))], [true, []]);
  } else if (passage.readOnly !== undefined || HAS_GAPS.test(record.text)) {
    // The source has gaps here, or escapes within escapes. An option's letter may be ours.
    for (const { 0: letter, index: start } of passage.text.matchAll(/(?!^[A-J]\. )[a-z\d]/gim))
      assert.equal(textAt(record.text, sourceSpan(passage, { start, end: start + 1 })), letter);
  } else {
    const unquoted = passage.escaping === 'csv' ? raw.replaceAll('""', '"') : raw;
    const decoded = passage.escaping === 'json' ? JSON.parse(`"${raw}"`) : unquoted;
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
