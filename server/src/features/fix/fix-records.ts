import { staleValue } from '../../core/checks/rules/stale-value';
import { isJudged } from '../../formats/grade-fields';
import { rangeFinder, type SourceRecord } from '../../formats/record';
import type { Failure } from '../../protocol/report';
import { sourceSpan } from '../../core/text/passage';
import { applyEdits, overlaps, type TextEdit } from '../../core/text/span';
import { byPosition, editsOf, passageAt, placeOrder, sourceEdits, usableFix } from '../../core/trace/edits';
import type { Finding } from '../../core/trace/finding';
import type { Trace } from '../../core/trace/trace';
import { inBatches } from '../../analysis/batches';
import { runChecks, runOutcomeChecker } from '../../analysis/examine';
import type { Job } from '../../analysis/job';
import { applyPolicy, type Policy } from '../../core/verdict/policy';
import { readSafely } from '../../analysis/read';
import { weighFix } from '../../core/verdict/weigh-fix';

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

export interface FixPlan extends FixCounts {
  /** Each replaces one whole record, whose text was `oldText`. */
  readonly edits: readonly (TextEdit & { readonly oldText: string })[];
}

type FixJob = Job & FixOptions;
type Attempt =
  | { readonly edits: readonly TextEdit[]; readonly isSafe: boolean }
  | { readonly line: number; readonly refusal: string };

/** Far above the slips of any real trace. It only ends fixes that keep undoing each other. */
const MAX_ROUNDS = 1000;

/** Works out how to correct every proved slip. No scorer takes part: only a proof may change a user's text. */
export async function planFixes(records: AsyncIterable<SourceRecord>, job: FixJob): Promise<FixPlan> {
  const edits: FixPlan['edits'][number][] = [];
  const problems: Failure[] = [];
  let [fixed, graded] = [0, 0];
  for await (const batch of inBatches(records, { signal: job.signal })) {
    for (const record of batch) {
      const reading = readSafely(record, job);
      if (isJudged(reading)) {
        graded++;
        continue;
      }
      const result = fixRecord(record, reading.traces, job);
      const span = { start: record.offset, end: record.offset + record.text.length };
      if (result.text !== record.text) edits.push({ span, oldText: record.text, newText: result.text });
      problems.push(...result.problems);
      fixed += result.fixed;
    }
  }
  return { edits, fixed, graded, problems };
}

/** A fix changes what later steps claim, so each round makes the first for each trace and then checks again. */
function fixRecord(
  original: SourceRecord,
  itsTraces: readonly Trace[],
  job: FixJob,
): { text: string; fixed: number; problems: Failure[] } {
  const problem = (line: number, reason: string): Failure => ({
    file: job.name,
    line,
    message: `Not fixed. ${reason}`,
  });
  let [record, traces, fixed] = [original, itsTraces, 0];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const attempts = traces.map((trace) => attemptsOn(trace, record, job));
    const edits: TextEdit[] = [];
    for (const next of attempts.flatMap(firstFixes)) {
      // Traces of one record can share text, such as an earlier turn.
      if (next.edits.some((edit) => edits.some(({ span }) => overlaps(span, edit.span)))) continue;
      edits.push(...next.edits);
      fixed++;
    }
    if (edits.length === 0) {
      const refused = attempts.flat().filter((attempt) => 'refusal' in attempt);
      return {
        text: record.text,
        fixed,
        problems: refused.map(({ line, refusal }) => problem(line, refusal)),
      };
    }
    record = { ...record, text: applyEdits(record.text, edits) };
    ({ traces } = readSafely(record, job));
  }
  return {
    text: original.text,
    fixed: 0,
    problems: [problem(original.start.line, 'Its fixes never settle.')],
  };
}

/** Safe fixes owe nothing to each other, so several go together. */
function firstFixes(attempts: readonly Attempt[]): Extract<Attempt, { isSafe: boolean }>[] {
  const fixes = attempts.filter((attempt) => 'edits' in attempt);
  return fixes[0]?.isSafe ? fixes.filter(({ isSafe }) => isSafe) : fixes.slice(0, 1);
}

function attemptsOn(trace: Trace, record: SourceRecord, job: FixJob): Attempt[] {
  return provedSlips(trace, job).flatMap((slip): Attempt[] => {
    const { place, span } = slip;
    const fix = usableFix(slip);
    if (!fix) return [];
    const isSafe =
      fix.doubts.length === 0 && weighFix(trace, fix, runOutcomeChecker(trace).verdict).doubts.length === 0;
    if (!job.unsafeFixes && !isSafe) return [];
    const edits = record.readOnly === null ? sourceEdits(trace, editsOf(fix)) : null;
    if (edits) return [{ edits, isSafe }];
    const locked = editsOf(fix).map((edit) => passageAt(trace, edit.place).readOnly);
    const refusal =
      record.readOnly ?? locked.find(Boolean) ?? 'The new value would need quotes that its field lacks.';
    return [{ line: rangeFinder(record)(sourceSpan(passageAt(trace, place), span)).start.line, refusal }];
  });
}

/** A slip that the user has dismissed or turned down may be no slip, so it stays as it is. */
function provedSlips(trace: Trace, policy: Policy): Finding[] {
  const isError = ({ severity }: Finding): boolean => severity === 'error';
  const { findings } = runChecks(trace).evidence;
  // From where a fix has stopped, what looks like a slip may be only its unfinished work.
  const stale = findings.find(({ rule }) => rule === staleValue.rule?.id);
  return applyPolicy(findings.filter(isError), trace, policy)
    .shown.filter((slip) => isError(slip) && (!stale || placeOrder(slip.place) < placeOrder(stale.place)))
    .sort(byPosition);
}
