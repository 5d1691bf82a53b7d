import { runChecks, runOutcomeChecker } from '../../analysis/examine';
import type { Job } from '../../analysis/job';
import { inBatches, readSafely, type ReadRecord } from '../../analysis/read';
import { staleValue } from '../../core/checks/rules/stale-value';
import { Memo } from '../../core/text/memo';
import { sourceSpan } from '../../core/text/passage';
import { applyEdits, overlaps, type Span, type TextEdit } from '../../core/text/span';
import { byPosition, editsOf, passageAt, placeOrder, sourceEdits, usableFix } from '../../core/trace/edits';
import type { Finding } from '../../core/trace/finding';
import type { Trace } from '../../core/trace/trace';
import { applyPolicy, type Policy } from '../../core/verdict/policy';
import { weighFix } from '../../core/verdict/weigh-fix';
import { isJudged } from '../../formats/grade-fields';
import { rangeFinder, type SourceRecord } from '../../formats/record';
import type { Failure } from '../../protocol/report';

export interface FixOptions {
  /** Also takes the fixes that may change what a trace means. */
  readonly unsafeFixes?: boolean;
}

export interface FixCounts {
  /** How many slips were corrected. */
  readonly fixed: number;
  /** How many records were left as they are because they carry a grade or step labels. */
  readonly graded: number;
  /** What could not be fixed, with the reason. */
  readonly problems: readonly Failure[];
}

/** Replaces one whole record, whose text was `oldText`. */
type RecordEdit = TextEdit & { readonly oldText: string };
type FixJob = Job & FixOptions;
type Attempt =
  | { readonly edits: readonly TextEdit[]; readonly isSafe: boolean }
  | { readonly span: Span; readonly refusal: string };

/** Far above the slips of any real trace. It only ends fixes that keep undoing each other. */
const MAX_ROUNDS = 1000;
const NEEDS_QUOTES = 'The new value would need quotes that its field lacks.';

/** Works out how to correct every proved slip. No scorer takes part: only a proof may change a user's text. */
export async function planFixes(
  records: AsyncIterable<SourceRecord>,
  job: FixJob,
): Promise<FixCounts & { readonly edits: readonly RecordEdit[] }> {
  const plan = { edits: [] as RecordEdit[], fixed: 0, graded: 0, problems: [] as Failure[] };
  for await (const batch of inBatches(records, { signal: job.signal })) {
    for (const record of batch) {
      // A copy of a compressed file is ours to change.
      const contents = readSafely({ ...record, readOnly: null }, job);
      if (isJudged(contents)) {
        plan.graded++;
        continue;
      }
      const { text, fixed, failures } = fixRecord(contents, job);
      const span = { start: record.offset, end: record.offset + record.text.length };
      if (text !== record.text) plan.edits.push({ span, oldText: record.text, newText: text });
      plan.problems.push(...failures);
      plan.fixed += fixed;
    }
  }
  return plan;
}

export function notFixed({ name }: Job, line: number | null, reason: string): Failure {
  return { file: name, line, message: `Not fixed. ${reason}` };
}

/** A fix changes what later steps claim, so each round makes the first for each trace and then checks again. */
function fixRecord(original: ReadRecord, job: FixJob): { text: string; fixed: number; failures: Failure[] } {
  const memo = new Memo();
  let { record, traces } = original;
  let fixed = 0;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    memo.turn();
    const attempts = traces.map((trace) => attemptsOn(trace, job, memo));
    const edits: TextEdit[] = [];
    for (const next of attempts.flatMap(firstFixes)) {
      // Traces of one record can share text, such as an earlier turn.
      if (next.edits.some((edit) => edits.some(({ span }) => overlaps(span, edit.span)))) continue;
      edits.push(...next.edits);
      fixed++;
    }
    if (edits.length === 0) {
      const rangeOf = rangeFinder(record);
      const refused = attempts.flat().filter((attempt) => 'refusal' in attempt);
      const failures = refused.map(({ span, refusal }) => notFixed(job, rangeOf(span).start.line, refusal));
      return { text: record.text, fixed, failures };
    }
    ({ record, traces } = readSafely({ ...record, text: applyEdits(record.text, edits) }, job));
  }
  const { text, start } = original.record;
  return { text, fixed: 0, failures: [notFixed(job, start.line, 'Its fixes never settle.')] };
}

/** Safe fixes owe nothing to each other, so several go together. */
function firstFixes(attempts: readonly Attempt[]): Extract<Attempt, { isSafe: boolean }>[] {
  const fixes = attempts.filter((attempt) => 'edits' in attempt);
  return fixes[0]?.isSafe ? fixes.filter(({ isSafe }) => isSafe) : fixes.slice(0, 1);
}

function attemptsOn(trace: Trace, job: FixJob, memo: Memo): Attempt[] {
  const slips = provedSlips(trace, job, memo);
  if (slips.length === 0) return [];
  const { verdict } = runOutcomeChecker(trace);
  return slips.flatMap((slip): Attempt[] => {
    const fix = usableFix(slip);
    if (!fix) return [];
    const isSafe = fix.doubts.length === 0 && weighFix(trace, fix, verdict).doubts.length === 0;
    if (!job.unsafeFixes && !isSafe) return [];
    const edits = sourceEdits(trace, editsOf(fix));
    if (edits) return [{ edits, isSafe }];
    const locks = editsOf(fix).map(({ place }) => passageAt(trace, place).readOnly);
    const span = sourceSpan(passageAt(trace, slip.place), slip.span);
    return [{ span, refusal: locks.find(Boolean) ?? NEEDS_QUOTES }];
  });
}

/** A slip that the user has dismissed or turned down may be no slip, so it stays as it is. */
function provedSlips(trace: Trace, policy: Policy, memo: Memo): Finding[] {
  const isError = ({ severity }: Finding): boolean => severity === 'error';
  const { findings } = runChecks(trace, { memo }).evidence;
  // From where a fix has stopped, what looks like a slip may be only its unfinished work.
  const stale = findings.find(({ rule }) => rule === staleValue.rule?.id);
  return applyPolicy(findings.filter(isError), trace, policy)
    .shown.filter((slip) => isError(slip) && (!stale || placeOrder(slip.place) < placeOrder(stale.place)))
    .sort(byPosition);
}
