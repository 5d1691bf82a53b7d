import { createHash } from 'node:crypto';
import type { TraceText } from '../../protocol/labels';
import type { TraceReport } from '../../protocol/report';
import { argumentsOf } from './calls';
import { contextOf } from './events';
import { sentenceSteps } from './passages';
import type { Reasoning, Trace } from './trace';
import { isRun, turnsOf } from './turns';

type OfAProblem = Pick<
  TraceReport,
  'file' | 'id' | 'hasOwnId' | 'place' | 'problem' | 'taskId' | 'taskScope'
>;

interface Steps {
  readonly steps: readonly { readonly text: string }[];
}

const LATER_EPOCH = /@\d+$/;
const HASH_BYTES = 6;
const DIGEST_BYTES = 12;

/** Of what a trace says and of its own id. It is known by this wherever it moves. */
export function sampleDigest(
  trace: Steps & Pick<TraceReport, 'id' | 'hasOwnId' | 'problem' | 'contextDigest' | 'answer'>,
): string {
  const { id, hasOwnId, problem, answer, steps } = trace;
  const content = [hasOwnId && id, problem, trace.contextDigest, answer, steps.map(({ text }) => text)];
  return digestOf(JSON.stringify(content)).toString('base64url', 0, DIGEST_BYTES);
}

/** White space at its ends is left out: the last trace of a document gains some when another follows it. */
export function recordDigest({ text }: { readonly text: string }): string {
  return createHash('sha1').update(text.trim()).digest('base64');
}

/** The system prompt is left out: it is what a prompt engineer changes between runs of one problem. */
export function contextDigest(reasoning: Reasoning): string | null {
  const given = contextOf(reasoning).filter(({ role, beforeStep }) => role === 'user' && beforeStep === 0);
  return given.length === 0 ? null : hashOf(given.map(({ text }) => plainText(text)).join('\n')).toString(16);
}

export function textOf(trace: Trace): TraceText & Pick<TraceReport, 'contextDigest'> {
  const { id, problem } = trace;
  const sentences = new Set(sentenceSteps(trace));
  const steps = trace.steps.map(({ text, channel, call }, index) => ({
    text,
    channel,
    call: call && { name: call.name, arguments: argumentsOf(call), result: call.result?.text.text ?? null },
    ...(sentences.has(index) && { support: {} }),
  }));
  const turns = isRun(trace) ? turnsOf(trace).map((turn) => ({ ...turn, text: turn.text.text })) : undefined;
  return { id, problem: problem?.text ?? null, contextDigest: contextDigest(trace), steps, turns };
}

export function stepHashesOf({ steps }: Steps): number[] {
  return steps.map(({ text }) => hashOf(plainText(text)));
}

/** The same for the samples of one problem. The trials of a task share it, although a simulated user words each anew. */
export function groupKey(trace: OfAProblem): string {
  return trace.taskId === undefined ? wordingKey(trace) : `\ntask ${trace.taskId}\n${trace.taskScope ?? ''}`;
}

/** Without a problem's text, only a shared id or a shared record shows that two traces answer the same one. */
export function wordingKey(trace: OfAProblem): string {
  if (trace.problem !== null) return plainText(trace.problem);
  const id = givenId(trace);
  return id === null ? `\nrecord ${trace.place.record} of ${trace.file}` : `\nid ${id}`;
}

/** The id that the file gives, without the `#1` or `@2` by which we number its samples; null if it gives none. */
export function givenId({ id, hasOwnId, place }: OfAProblem): string | null {
  if (!hasOwnId) return null;
  const numbering = `#${place.trace}`;
  return (id.endsWith(numbering) ? id.slice(0, -numbering.length) : id).replace(LATER_EPOCH, '');
}

/** Text without what editors and exports change: white space and the form of accents. */
export function plainText(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim();
}

export function hashOf(text: string): number {
  return digestOf(text).readUIntBE(0, HASH_BYTES);
}

export function digestOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** What a check or a scorer reads, without where it stands in its file: the setting, then each step. */
export function wordsOf(reasoning: Reasoning): unknown[] {
  const context = contextOf(reasoning).map(({ role, text, beforeStep }) => [role, text, beforeStep]);
  return [[context, reasoning.problem?.text], ...reasoning.steps.map(({ text, channel }) => [channel, text])];
}
