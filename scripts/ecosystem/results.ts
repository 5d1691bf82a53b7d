import { existsSync, readFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { digestOf } from '../../server/src/core/trace/identity';
import type { FindingReport, TraceReport } from '../../server/src/protocol/report';
import { engineOf } from './engine';

export const PARTS = ['read', 'held-out', 'all'] as const;
export type Part = (typeof PARTS)[number];

export interface Result extends Pick<TraceReport, 'id' | 'outcome' | 'answer' | 'reference'> {
  readonly file: string;
  /** The source's grade, or ours where a record has no place for one. */
  readonly grade: 'right' | 'wrong' | 'ungraded';
  readonly problem: string;
  readonly findings: readonly Seen[];
}

/** A finding with the text on either side of it. */
export interface Seen extends Pick<
  FindingReport,
  'rule' | 'severity' | 'fingerprint' | 'step' | 'quote' | 'message'
> {
  readonly before: string;
  readonly after: string;
}

interface Row {
  readonly id?: unknown;
  readonly meta?: { readonly sourceCorrect?: boolean | null };
}

export const MOST_CONTEXT = 1500;
const GRADES: Partial<Record<TraceReport['outcome'], boolean>> = { correct: true, incorrect: false };

export function isHeldOut(id: string): boolean {
  return digestOf(id).readUInt8(0) % 3 === 0;
}

export function nameOf(file: string): string {
  return path.basename(file).replace(/\..*/, '');
}

/** What a build says of a part of a file. It is worked out once. */
export async function resultsOf(build: string, file: string, part: Part): Promise<Result[]> {
  const content = createHash('sha1').update(readFileSync(file)).digest('hex').slice(0, 8);
  const kept = path.join(build, `${nameOf(file)}.${content}.${part}.json`);
  if (existsSync(kept)) return JSON.parse(readFileSync(kept, 'utf8')) as Result[];
  const results = await check(build, file, part);
  await writeFileAtomic(kept, JSON.stringify(results));
  return results;
}

async function check(build: string, file: string, part: Part): Promise<Result[]> {
  const metas = new Map<number, Row['meta']>();
  const skip = ({ index, text }: { index: number; text: string }): boolean => {
    const { id, meta } = JSON.parse(text) as Row;
    metas.set(index, meta);
    return part !== 'all' && isHeldOut(typeof id === 'string' ? id : String(index)) !== (part === 'held-out');
  };
  const results: Result[] = [];
  for await (const item of engineOf(build).checkFile(file, { skip })) {
    if ('trace' in item) results.push(resultOf(nameOf(file), item.trace, metas.get(item.trace.place.record)));
    else console.error(`${nameOf(file)}: ${item.problem.message}`);
  }
  return results;
}

function resultOf(file: string, trace: TraceReport, meta: Row['meta']): Result {
  const { id, outcome, answer, reference } = trace;
  const isRight = meta?.sourceCorrect === undefined ? GRADES[outcome] : meta.sourceCorrect;
  return {
    file,
    id,
    grade: typeof isRight === 'boolean' ? (isRight ? 'right' : 'wrong') : 'ungraded',
    outcome,
    answer,
    reference,
    problem: trace.problem?.slice(0, MOST_CONTEXT) ?? '',
    findings: trace.findings.map((finding) => inContext(finding, trace.steps)),
  };
}

function inContext(finding: FindingReport, steps: TraceReport['steps']): Seen {
  const { rule, severity, fingerprint, step, span, quote, message } = finding;
  const at = step ?? steps.length;
  const textOf = (from: number, to: number): string[] => steps.slice(from, to).map(({ text }) => text);
  const own = steps[at]?.text ?? '';
  const before = [...textOf(Math.max(0, at - 20), at), own.slice(0, span?.start)].join('\n');
  const after = [own.slice(span?.end), ...textOf(at + 1, at + 21)].join('\n');
  const context = { before: before.slice(-MOST_CONTEXT), after: after.slice(0, MOST_CONTEXT) };
  return { rule, severity, fingerprint, step, quote, message, ...context };
}
