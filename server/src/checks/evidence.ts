import type Fraction from 'fraction.js';
import { overlaps } from '../text/span';
import type { Finding } from '../trace/finding';
import type { Reasoning } from '../trace/trace';
import { stepsDerivedFrom } from './algebra/derivations';
import { carry } from './carry/carry';
import { changeOf, valueOf } from './carry/changes';
import type { Signal } from './check';
import { findCorrection } from './corrections';
import { checks } from './registry';
import { isTentative } from './stance';
import { subjectOf, textOf, type Subject } from './subject';

/** All that the checks know about a trace. */
export interface Evidence {
  readonly findings: readonly Finding[];
  readonly signals: readonly Signal[];
  readonly steps: readonly StepRelations[];
}

export interface StepRelations {
  /** The proved-wrong step whose value this one uses. */
  readonly buildsOn: number | null;
  /** The later step that takes this one back. */
  readonly correctedBy: number | null;
}

/** Both search the rest of the trace, so they are bounded. Later slips stand, with a fix of their own. */
const MOST_CORRECTIONS_SOUGHT = 100;
const MOST_CARRIED = 8;
const MOST_CARRIED_EDITS = 400;

export function gatherEvidence(reasoning: Reasoning): Evidence {
  const subject = subjectOf(reasoning);
  const results = checks.map((check) => check.run(subject));
  const signals = results.flatMap((result) => result.signals);
  const steps = subject.steps.map(() => ({
    buildsOn: null as number | null,
    correctedBy: null as number | null,
  }));
  const findings: Finding[] = [];
  let [slips, standing, carriedEdits] = [0, 0, 0];
  for (const finding of inReadingOrder(results.flatMap((result) => result.findings))) {
    const { place: step, span, message, fix } = finding;
    if (finding.severity !== 'error' || step === 'answer') {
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
    const correctedBy =
      slips++ < MOST_CORRECTIONS_SOUGHT
        ? findCorrection(subject, { step, span, right: rightNumberOf(subject, finding) })
        : null;
    if (correctedBy !== null) {
      findings.push(asCorrected(finding, correctedBy));
      signals.push({
        name: 'corrected-slip',
        step,
        span,
        detail: `${message} The trace corrects this itself.`,
      });
      if (steps[step] && correctedBy > step) steps[step].correctedBy = correctedBy;
    } else if (standing++ < MOST_CARRIED && carriedEdits < MOST_CARRIED_EDITS) {
      const { carried, dependents } = carryThrough(subject, finding, step);
      findings.push(carried);
      carriedEdits += carried.fix?.carried.length ?? 0;
      for (const dependent of [...dependents, ...stepsDerivedFrom(subject, step, span)])
        if (steps[dependent]) steps[dependent].buildsOn ??= step;
    } else {
      findings.push({
        ...finding,
        fix: fix && { ...fix, stopped: 'Correct the earlier slips first to carry this one through.' },
      });
    }
  }
  // A step with a slip of its own is a cause, and one that keeps a slip is not taken back.
  for (const { severity, place } of findings)
    if (severity === 'error' && place !== 'answer') steps[place] = { buildsOn: null, correctedBy: null };
  return { findings, signals, steps };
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
  const rank = ({ place }: Finding): number => (place === 'answer' ? Number.MAX_SAFE_INTEGER : place);
  return distinct.sort((a, b) => rank(a) - rank(b) || a.span.start - b.span.start);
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

function carryThrough(
  subject: Subject,
  finding: Finding,
  step: number,
): { carried: Finding; dependents: readonly number[] } {
  const { fix } = finding;
  if (!fix || fix.carried.length > 0 || fix.edits.some((edit) => edit.place !== step))
    return { carried: finding, dependents: [] };
  const { edits, dependents, stopped } = carry(subject, step, fix.edits);
  const later = listOfSteps(dependents);
  const directive = later
    ? finding.directive.replace(/\.(?= |$)/, ` here, and carry it through ${later}.`)
    : finding.directive;
  return { carried: { ...finding, directive, fix: { ...fix, carried: edits, stopped } }, dependents };
}

function listOfSteps(steps: readonly number[]): string | null {
  const numbers = steps.map((step) => step + 1);
  if (numbers.length <= 1) return numbers.length === 1 ? `step ${numbers.join()}` : null;
  if (numbers.length > 4) return `${numbers.length} later steps`;
  return `steps ${numbers.slice(0, -1).join(', ')} and ${numbers.slice(-1).join()}`;
}
