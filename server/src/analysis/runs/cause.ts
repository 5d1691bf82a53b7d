import { callLoop } from '../../core/checks/rules/call-loop';
import { hitLimit } from '../../core/checks/rules/hit-limit';
import { loop } from '../../core/checks/rules/loop';
import { repeatedCall } from '../../core/checks/rules/repeated-call';
import { KEEP_TO_PASSAGES, UNSUPPORTED_CLAIM } from '../../core/checks/rules/unsupported-claim';
import { compareAnswers } from '../../core/maths/answers/compare';
import { agrees } from '../../core/maths/answers/comparison';
import { brief } from '../../core/text/brief';
import { NEAR_MISS } from '../../core/verdict/limits';
import { RULES } from '../../core/verdict/rules';
import { doubtfulStep } from '../../core/verdict/warnings';
import type { Check } from '../../core/checks/report/check';
import { percent } from '../../protocol/figures';
import { isCritiqued, isFromJudge } from '../../protocol/judging';
import type { FindingReport, TraceReport } from '../../protocol/report';
import type { Cause } from '../../protocol/runs';
import { oneLine } from './row-result';

type Finder = (trace: TraceReport) => Cause | null;

const RULE_BY_ID = new Map(RULES.map((rule) => [rule.id, rule]));
const WORK_IN_SMALL_STEPS =
  'Have the model take smaller steps and check each one, or give it a tool for this.';
const LONGEST_END = 60;
const DECIMAL = /\d\.\d/;

export const NO_KNOWN_CAUSE: Cause = {
  title: 'No known cause',
  kind: 'unknown',
  rule: null,
  step: null,
  message: 'No step is proved wrong.',
  directive: 'Read the examples from the steps named, or have a judge look for the cause.',
};

/** Roots come before what they lead to, and then the stronger evidence. Each of these shows that a trace failed. */
const PROOFS: readonly Finder[] = [badCall, cutOff, failedRetrieval, provedError, stoppedRun, closingError];

/** These only explain a failure that is known already. */
const EXPLANATIONS: readonly Finder[] = [nearMiss, failedCall];

/**
 * Null unless the trace failed. Where it is graded, the grade decides. Otherwise it failed if it was cut off, lacks a
 * passage that it needed, fails a gate, or has an error or a warning other than the scorer's doubt.
 */
export function causeOf(trace: TraceReport): Cause | null {
  if (trace.outcome === 'correct') return disputedGrade(trace);
  const firstOf = (finders: readonly Finder[]): Cause | null =>
    finders.reduce<Cause | null>((cause, find) => cause ?? find(trace), null);
  const found = firstOf([disputedGrade, ...PROOFS, missingAnswer, likelyError]);
  if (found || trace.outcome !== 'incorrect') return found ?? failedGate(trace);
  return firstOf(EXPLANATIONS) ?? unexplained(trace);
}

/** A proved error backs our outcome against a log that passes the trace. */
function disputedGrade({ disputedGrade: grade, outcome, severity }: TraceReport): Cause | null {
  if (grade === 'incorrect' && outcome === 'correct')
    return other('grader', "The log's grader disagrees: it fails an answer that matches the reference", {
      message: 'The answer matches the reference, but the log grades it wrong.',
      directive: 'Mend the grader, or say in the prompt which form of answer it reads.',
    });
  if (grade !== 'correct' || severity === 'error') return null;
  return other('grader', "The log's grader disagrees: it passes an answer that is missing or differs", {
    message: `The log grades it right, but ${outcome === 'incorrect' ? 'the answer differs from the reference' : 'no final answer was found'}.`,
    directive:
      'Check the reference and the grader. If near answers count, set "tolerance" in steplint.jsonc.',
  });
}

/** It comes before a failed retrieval, since the call may be the search. */
function badCall(trace: TraceReport): Cause | null {
  const first = firstStepError(trace);
  return first && trace.steps[first.step ?? -1]?.call ? ofFinding(first) : null;
}

/** A slip on the way does not matter: the trace had no chance to correct it, or to give any answer. */
function cutOff(trace: TraceReport): Cause | null {
  if (trace.outcome !== 'cut-off') return null;
  return (
    stoppedRun(trace) ??
    endlessLoop(trace) ??
    other('cut-off', 'Cut off before an answer', {
      step: lastStep(trace),
      message: `It ends with "${endOf(trace)}"`,
      directive: 'Raise the token limit, or ask for shorter reasoning.',
    })
  );
}

/** Whatever is said without the needed passage is likely to be unsupported too. */
function failedRetrieval({ isReferenceUnretrieved }: TraceReport): Cause | null {
  if (!isReferenceUnretrieved) return null;
  return other('retrieval', 'Retrieval failed: the expected answer is in no passage', {
    message: 'No passage holds the expected answer.',
    directive:
      'Mend the search or its queries, and tell the model what to do when the passages do not answer.',
  });
}

function provedError(trace: TraceReport): Cause | null {
  const first = firstStepError(trace);
  return first ? ofFinding(first) : null;
}

/** The calls that such a run lacks are those that it never got to. */
function stoppedRun(trace: TraceReport): Cause | null {
  const limit = trace.findings.filter(counts).find(isBy(hitLimit));
  return limit ? (endlessLoop(trace) ?? { ...ofFinding(limit), kind: 'cut-off' }) : null;
}

/** Why a trace that never finished did not. Elsewhere a loop is only waste. */
function endlessLoop({ findings, outcome }: TraceReport): Cause | null {
  const inCalls = findings.filter(counts).findLast(isBy(callLoop, repeatedCall));
  if (inCalls) return ofFinding(inCalls);
  const inText = findings.find(isBy(loop));
  if (!inText || outcome !== 'cut-off') return null;
  return { ...ofFinding({ ...inText, title: 'Cut off while repeating itself' }), kind: 'cut-off' };
}

function closingError({ findings }: TraceReport): Cause | null {
  const error = findings.find(({ severity }) => severity === 'error');
  return error ? ofFinding(error) : null;
}

/** A missing answer is wrong only where one was expected. */
function missingAnswer(trace: TraceReport): Cause | null {
  if (trace.outcome !== 'no-answer' || (trace.reference === null && trace.steps.length > 0)) return null;
  return (
    endlessLoop(trace) ??
    other('no-answer', 'No answer is found', {
      step: lastStep(trace),
      message: trace.steps.length === 0 ? 'The response is empty.' : `It ends with "${endOf(trace)}"`,
      directive: 'Ask for the final answer on a line of its own, such as "Answer: …".',
    })
  );
}

/** That the scorer doubts a step says nothing of what is wrong with it. */
function likelyError({ findings }: TraceReport): Cause | null {
  const warnings = findings.filter((finding) => counts(finding) && finding.rule !== doubtfulStep.id);
  const first = warnings.find(isFromJudge) ?? warnings[0];
  return first ? ofFinding(first) : null;
}

/** A question for a judge that was never put is no failure. */
function failedGate({ gates }: TraceReport): Cause | null {
  const gate = gates?.find(({ status }) => status === 'failed');
  if (!gate) return null;
  return other('gate', `Fails the gate "${brief(gate.name)}"`, {
    message: gate.reason ?? '',
    directive: 'State this condition in the prompt.',
  });
}

/** Where all the working is in whole numbers, nothing was rounded, and a near answer is as wrong as any. */
function nearMiss({ answer, reference, steps }: TraceReport): Cause | null {
  if (answer === null || reference === null) return null;
  const isNear = (tolerance: number): boolean => agrees(compareAnswers(answer, reference, [], { tolerance }));
  if (!steps.some(({ text }) => DECIMAL.test(text)) || !isNear(NEAR_MISS) || isNear(0)) return null;
  return other('near-miss', `Misses the reference by under ${percent(NEAR_MISS, 0)}, as by rounding`, {
    message: 'The answer is near the reference.',
    directive:
      'Tell the model to round only at the end. If near answers count, set "tolerance" in steplint.jsonc.',
  });
}

/** Runs that pass have failed calls too, so only the one that a run ends on is blamed. */
function failedCall({ steps }: TraceReport): Cause | null {
  const step = steps.findLastIndex(({ call }) => call !== null);
  const call = steps[step]?.call;
  if (!call?.failed) return null;
  return other('tool', `Gives up after ${brief(call.name)} fails`, {
    step,
    message: call.result ?? '',
    directive: 'Have the error say what to do instead, or say in the prompt how to recover.',
  });
}

function unexplained(trace: TraceReport): Cause {
  const isPassed = isCritiqued(trace) && trace.decidedBy === 'judge' && trace.dismissed.length === 0;
  const message = isPassed
    ? 'The judge passed every step, so the reference or the grade may be wrong.'
    : trace.dismissed.some(counts)
      ? 'No other step is proved wrong than what is dismissed.'
      : NO_KNOWN_CAUSE.message;
  return { ...NO_KNOWN_CAUSE, step: trace.firstError, message };
}

function ofFinding(finding: FindingReport): Cause {
  const { rule, step, title, message } = finding;
  const listed = RULE_BY_ID.get(rule);
  return {
    title: `${title ?? listed?.title ?? rule} (${rule})`,
    kind: isFromJudge(finding) ? 'judge' : 'rule',
    rule,
    step,
    message: oneLine(message),
    directive: oneLine(adviceOn(finding)),
    ...(listed?.usesReference && { usesReference: true }),
  };
}

/** A fix such as "Use 84" mends one trace, and is no advice on the prompt. */
function adviceOn({ rule, directive, fixTitle }: FindingReport): string {
  if (fixTitle === null) return directive;
  return rule === UNSUPPORTED_CLAIM.id ? KEEP_TO_PASSAGES : WORK_IN_SMALL_STEPS;
}

function other(
  kind: Cause['kind'],
  title: string,
  { step = null, message, directive }: Pick<Cause, 'message' | 'directive'> & Partial<Pick<Cause, 'step'>>,
): Cause {
  return { title, kind, rule: null, step, message: oneLine(message), directive };
}

function firstStepError({ findings }: TraceReport): FindingReport | undefined {
  return findings.find(({ severity, step }) => severity === 'error' && step !== null);
}

function counts({ severity }: FindingReport): boolean {
  return severity !== 'info';
}

function isBy(...checks: Check[]): (finding: FindingReport) => boolean {
  return (finding) => checks.some(({ rule }) => rule?.id === finding.rule);
}

function lastStep({ steps }: TraceReport): number | null {
  return steps.length > 0 ? steps.length - 1 : null;
}

function endOf({ steps }: TraceReport): string {
  const characters = Array.from(
    steps
      .at(-1)
      ?.text.trim()
      .slice(-4 * LONGEST_END) ?? '',
  );
  return (characters.length > LONGEST_END ? '…' : '') + characters.slice(-LONGEST_END).join('');
}
