import { createHash } from 'node:crypto';
import type { Severity } from '../../protocol/report';
import type { Passage } from '../text/passage';
import { textAt } from '../text/span';
import type { Finding } from '../trace/finding';
import type { Trace } from '../trace/trace';
import { passageAt } from '../trace/edits';
import { hasLaterTurns, turnAt } from '../trace/turns';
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
  const isDismissed = (finding: Finding): boolean =>
    dismissed?.has(fingerprintOf(finding, trace, dismissed)) === true;
  return { shown: levelled.filter((each) => !isDismissed(each)), dismissed: levelled.filter(isDismissed) };
}

/**
 * Users store these, so the recipe must never change. It leaves out the file, the position and the message, so that a
 * dismissal survives a move, an edit elsewhere and a new wording.
 */
export function fingerprintOf(
  { rule, place, span }: Finding,
  trace: Trace,
  stored?: ReadonlySet<string>,
): string {
  const quoted = textAt(passageAt(trace, place).text, span);
  const under = (problem: Passage | null | undefined): string => {
    const parts = [rule, problem?.text ?? '', quoted].map(unspaced);
    return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, FINGERPRINT_LENGTH);
  };
  const ofTask = under(trace.problem);
  if (!hasLaterTurns(trace) || stored?.has(ofTask)) return ofTask;
  // In a conversation, a step's problem is the message that it answers.
  return under(turnAt(trace, place === 'answer' ? trace.steps.length - 1 : place)?.text);
}

function unspaced(text: string): string {
  return text.normalize().replace(/\s+/g, '');
}
