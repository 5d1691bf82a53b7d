import type Fraction from 'fraction.js';
import { supportByStep, type Support } from '../support/support';
import { Memo } from '../text/memo';
import { overlaps } from '../text/span';
import { byPosition } from '../trace/edits';
import type { Finding } from '../trace/finding';
import type { Checkable } from '../trace/trace';
import { changeOf, valueOf } from './carry/changes';
import type { CheckResult, Signal } from './report/check';
import { completeFixes } from './complete-fixes';
import { findCorrection } from './corrections';
import { weigherOf, type Mitigation } from './materiality';
import { checks } from './registry';
import { leftBehind } from './rules/stale-value';
import { sentencesIn } from './subject/grounding';
import { isTentative } from './subject/stance';
import { subjectOf, textOf, type Subject } from './subject/subject';

/** All that the checks know about a trace. */
export interface Evidence {
  readonly findings: readonly Finding[];
  readonly signals: readonly Signal[];
  readonly steps: readonly StepRelations[];
  /** By step, for the sentences of an answer from documents. */
  readonly support?: ReadonlyMap<number, Support>;
}

export interface StepRelations {
  /** The proved-wrong step whose value this one uses. */
  readonly buildsOn: number | null;
  /** The later step that takes this one back. */
  readonly correctedBy: number | null;
}

/** Seeking a slip's correction and its uses goes through the rest of the trace, so it is bounded. Later slips stand. */
const MOST_SLIPS_WEIGHED = 100;

/** Nothing, or the start of more of a formula. */
const OPEN_END = /^[ .,+\-*/×÷^({]{0,4}(?:\\[a-z]*\{?)?$/;

export const REFERENCE_RULES = new Set(checks.flatMap(({ rule }) => (rule?.usesReference ? rule.id : [])));

/** With the memo of a document, it costs about what has changed since the last version. The result is the same. */
export function gatherEvidence(reasoning: Checkable, memo = Memo.forOneRun()): Evidence {
  const subject = subjectOf(reasoning, memo);
  const { findings: found, signals, corrections } = runChecks(subject);
  const { findings, buildsOn } = completeFixes(
    subject,
    found,
    (fixed) => runChecks(subjectOf(fixed, memo)).findings,
  );
  for (const { spots } of leftBehind(subject)) {
    const [first = 0, ...others] = new Set(spots.map(({ line }) => line.step));
    for (const step of others) if (!buildsOn.has(step)) buildsOn.set(step, first);
  }
  // A step with a slip of its own is a cause, and one that keeps a slip is not taken back.
  const causes = new Set(findings.flatMap(({ severity, place }) => (severity === 'error' ? place : [])));
  const steps = subject.steps.map((_, step) =>
    causes.has(step)
      ? { buildsOn: null, correctedBy: null }
      : { buildsOn: buildsOn.get(step) ?? null, correctedBy: corrections.get(step) ?? null },
  );
  const sentences = sentencesIn(subject);
  return { findings, signals, steps, ...(sentences && { support: supportByStep(sentences) }) };
}

/** For a scorer or a judge, which the reference must never reach. */
export function withoutReference(evidence: Evidence): Evidence {
  const findings = evidence.findings.filter(({ rule }) => !REFERENCE_RULES.has(rule));
  return findings.length === evidence.findings.length ? evidence : { ...evidence, findings };
}

/** What the checks find, less the claims that are only tried. `corrections` gives the step that takes each one back. */
function runChecks(subject: Subject): CheckResult & { corrections: Map<number, number> } {
  const results = checks.map((check) => check.run(subject));
  const signals = ([] as Signal[]).concat(...results.map((result) => result.signals));
  const corrections = new Map<number, number>();
  const findings: Finding[] = [];
  const weigh = weigherOf(subject);
  let slips = 0;
  for (const finding of inReadingOrder(results.flatMap((result) => result.findings))) {
    const { place: step, span, message } = finding;
    if (isUnfinished(subject, finding)) continue;
    if (finding.severity !== 'error' || step === 'answer' || subject.steps[step]?.call) {
      findings.push(finding);
      continue;
    }
    if (isTentative(subject, step, span)) {
      signals.push({
        name: 'tried-false-claim',
        step,
        span,
        detail: `${message} The trace only tries or rejects this.`,
      });
      continue;
    }
    const isWeighed = slips++ < MOST_SLIPS_WEIGHED;
    const correctedBy = isWeighed
      ? findCorrection(subject, { step, span, right: rightNumberOf(subject, finding) })
      : null;
    if (correctedBy === null) {
      const mitigation = isWeighed ? weigh(finding, step) : null;
      findings.push(mitigation ? asMitigated(finding, mitigation) : finding);
      if (mitigation)
        signals.push({ name: 'minor-slip', step, span, detail: `${message} ${mitigation.reason}` });
      continue;
    }
    findings.push(asCorrected(finding, correctedBy));
    signals.push({
      name: 'corrected-slip',
      step,
      span,
      detail: `${message} The trace corrects this itself.`,
    });
    if (correctedBy > step) corrections.set(step, correctedBy);
  }
  return { findings, signals, corrections };
}

/** The `48 * 26 = 12` with which a cut-off trace ends might have become 1248. */
function isUnfinished(subject: Subject, { place, span }: Finding): boolean {
  const { isCutOff, steps, answer } = subject;
  const isLast = place === (answer ? 'answer' : steps.length - 1) && !steps.at(-1)?.call;
  return isCutOff === true && isLast && OPEN_END.test(textOf(subject, place).slice(span.end));
}

/** Where several checks prove the same text wrong, the first in the registry speaks. */
function inReadingOrder(findings: readonly Finding[]): Finding[] {
  const errorsByPlace = new Map<Finding['place'], Finding[]>();
  const distinct = findings.filter((finding) => {
    if (finding.severity !== 'error') return true;
    const others = errorsByPlace.get(finding.place) ?? [];
    errorsByPlace.set(finding.place, others);
    return (
      !others.slice(-50).some((other) => other.rule !== finding.rule && overlaps(other.span, finding.span)) &&
      others.push(finding) > 0
    );
  });
  return distinct.sort(byPosition);
}

function rightNumberOf(subject: Subject, { fix, place }: Finding): Fraction | null {
  const change = fix?.edits[0] && changeOf(textOf(subject, place), fix.edits[0]);
  return change ? valueOf(change.to) : null;
}

function asCorrected(finding: Finding, correctedBy: number): Finding {
  const where = correctedBy === finding.place ? 'The step' : `Step ${correctedBy + 1}`;
  return {
    ...finding,
    severity: 'info',
    message: `${finding.message} ${where} takes this back.`,
    directive: 'Nothing to change: the trace corrects itself.',
    fix: null,
  };
}

/** It has no fix, since only an error's is carried through the later steps. */
function asMitigated(finding: Finding, { severity, reason }: Mitigation): Finding {
  return { ...finding, severity, message: `${finding.message} ${reason}`, fix: null };
}
