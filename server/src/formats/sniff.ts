import type { Trace } from '../core/trace/trace';
import { TRACE_DOCUMENT_NAME } from '../protocol/sniff';
import { Cutter } from './cutting/cutter';
import { HEAD_BYTES, layoutOf } from './cutting/layout';
import { isRecognised } from './documents/registry';
import { holdsTrace, holdsTraceNames } from './fields/names';
import { readRecord } from './read';
import type { ReadOptions, SourceRecord } from './record';
import { parseJsonLoosely } from './tree/parse-json';

/** Whether to check a file that the user has merely opened. It reads only the first few records. */
export function looksLikeTraces(text: string, name: string, options: ReadOptions = {}): boolean {
  if (TRACE_DOCUMENT_NAME.test(name)) return true;
  const shows = (part: string): boolean =>
    firstRecords(part, name, options).some((record) => showsTrace(record, options));
  const head = text.slice(0, HEAD_BYTES);
  // A long transcript is one record, and its start reads by itself.
  const isLongRun = text.length > HEAD_BYTES && layoutOf(head, name, options).kind === 'sequence';
  return (isLongRun && shows(head)) || shows(text);
}

const MODEL_TURN =
  /"(?:role|from)"\s*:\s*"(?:assistant|model|gpt)"|"resps"\s*:|"type"\s*:\s*"ai"|"AIMessage"/;
const RECORDS_TRIED = 25;

function firstRecords(text: string, name: string, options: ReadOptions): SourceRecord[] {
  const cutter = new Cutter(name, options);
  const records: SourceRecord[] = [];
  for (let start = 0; records.length < RECORDS_TRIED && !cutter.givenUp; start += HEAD_BYTES) {
    const ended = start >= text.length;
    const cut = ended ? cutter.finish() : cutter.push(Buffer.from(text.slice(start, start + HEAD_BYTES)));
    records.push(...cut.slice(0, RECORDS_TRIED).map(({ record }) => record));
    if (ended) break;
  }
  return records;
}

function showsTrace(record: SourceRecord, options: ReadOptions): boolean {
  if (record.kind === 'text') return isRecognised(record.text);
  const { traces } = readRecord(record, options);
  if (traces.length > 0) return MODEL_TURN.test(record.text) || traces.some(isTelling);
  if (record.kind === 'unreadable') return false;
  // The record is broken or ambiguous, which is worth saying only if it is plainly about a model's answer.
  if (record.table) return holdsTraceNames(record.table.columns);
  return holdsTrace(parseJsonLoosely(record.text));
}

/** A build file has `input`, `output` and `steps` too, but no sentence for a problem and no model. */
function isTelling({ problem, steps, metadata }: Trace): boolean {
  if (steps.some(({ call }) => call)) return true;
  if (steps.some(({ channel }) => channel === 'thinking') && (problem !== null || steps.length > 1))
    return true;
  return steps.length > 0 && (problem ? NOT_A_PATH.test(problem.text) : metadata.model !== null);
}

const NOT_A_PATH = /[\s?=\p{Script=Han}]/u;
