import { createHash } from 'node:crypto';
import type { Severity } from '../../protocol/report';
import { Memo } from '../text/memo';
import { textAt } from '../text/span';
import type { Finding } from '../trace/finding';
import type { Trace } from '../trace/trace';
import { passageAt } from '../trace/edits';
import { contextOf } from '../trace/events';
import { hasLaterTurns, isRun, turnAt } from '../trace/turns';
import { RULES } from './rules';

export const RULE_LEVELS = ['off', 'info', 'warning', 'error'] as const;

export type RuleLevel = (typeof RULE_LEVELS)[number];

/** Which findings the user wants to see. It changes no score. */
export interface Policy {
  readonly rules?: Readonly<Partial<Record<string, RuleLevel>>>;
  /** Fingerprints. */
  readonly dismissed?: ReadonlySet<string>;
}

const USUAL_SEVERITY = new Map<string, Severity>(RULES.map(({ id, severity }) => [id, severity]));
const FINGERPRINT_LENGTH = 16;

/** Parts the findings of a trace, each at its configured level. Those of a rule that is off are in neither part. */
export function applyPolicy(
  findings: readonly Finding[],
  trace: Trace,
  { rules = {}, dismissed }: Policy,
): { shown: Finding[]; dismissed: Finding[] } {
  const levelled = findings.flatMap((finding) => {
    const level = rules[finding.rule];
    if (level === 'off') return [];
    // A slip that the trace corrects has dropped below its rule's level, and stays there.
    const isUsual = finding.severity === USUAL_SEVERITY.get(finding.rule);
    return level && isUsual ? { ...finding, severity: level } : finding;
  });
  const fingerprint = fingerprinter(trace, dismissed);
  const isDismissed = (finding: Finding): boolean =>
    dismissed !== undefined && dismissed.size > 0 && dismissed.has(fingerprint(finding));
  return { shown: levelled.filter((each) => !isDismissed(each)), dismissed: levelled.filter(isDismissed) };
}

/**
 * Users store these, so the recipe must never change. It leaves out the file, the position and the message, so that a
 * dismissal survives a move, an edit elsewhere and a new wording.
 */
export function fingerprinter(trace: Trace, stored?: ReadonlySet<string>): (finding: Finding) => string {
  // A long problem would be most of the cost of each finding.
  const memo = Memo.forOneRun();
  return (finding) => fingerprintOf(finding, trace, memo, stored);
}

function fingerprintOf(
  { rule, place, span }: Finding,
  trace: Trace,
  memo: Memo,
  stored?: ReadonlySet<string>,
): string {
  const quoted = textAt(passageAt(trace, place).text, span);
  const under = (problem = ''): string => {
    const parts = [unspaced(rule), memo.read(unspaced, problem), unspaced(quoted)];
    return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, FINGERPRINT_LENGTH);
  };
  const ofTask = under(trace.problem?.text);
  if (!isRun(trace) || (place !== 'answer' && trace.steps[place]?.call)) return ofTask;
  // In a conversation, the problem of what the model writes is the message that it answers.
  const step = place === 'answer' ? trace.steps.length - 1 : place;
  const earlier = stored?.size ? [ofTask, ...resultsAsMessages(trace, step).map(under)] : [];
  const own = hasLaterTurns(trace) ? under(turnAt(trace, step)?.text.text) : ofTask;
  return earlier.find((each) => stored?.has(each)) ?? own;
}

/** Earlier versions took a user's message for the problem even where it only passed on the results of tools. */
function resultsAsMessages(trace: Trace, step: number): string[] {
  const before = contextOf(trace).filter(({ role, beforeStep }) => role === 'tool' && beforeStep <= step);
  const latest = before.filter(({ beforeStep }) => beforeStep === before.at(-1)?.beforeStep);
  return [
    latest.map(({ text }) => `<tool_response>${text}</tool_response>`).join(''),
    ...latest.map(({ text }) => `Observation:${text}`),
  ];
}

function unspaced(text: string): string {
  return text.normalize().replace(/\s+/g, '');
}
