import { tryGates } from '../core/gates/trace-gates';
import { sourceSpan } from '../core/text/passage';
import { textAt, type TextEdit } from '../core/text/span';
import { kindOf } from '../core/trace/calls';
import { editsOf, passageAt, sourceEdits, usableFix } from '../core/trace/edits';
import type { Finding, Fix, TraceEdit } from '../core/trace/finding';
import { contextDigest } from '../core/trace/identity';
import { statedConfidence } from '../core/trace/stated-confidence';
import { confidenceFindings, confidenceReward } from '../core/verdict/confidence';
import { applyPolicy, fingerprinter } from '../core/verdict/policy';
import { asShown } from '../core/verdict/shown';
import { weighFix } from '../core/verdict/weigh-fix';
import type { Edit, FindingReport, Severity, TraceReport } from '../protocol/report';
import type { Examined } from './examine';
import { reportCall, reportRun } from './report-run';
import { supportReporter } from './report-support';
import { fixOutcomeOf, fixTitleOf, summaryOf } from './wording';

type FixReport = Pick<
  FindingReport,
  'fix' | 'fixSafety' | 'fixDoubts' | 'fixTitle' | 'fixOutcome' | 'slipFix'
>;

const GRAVEST_FIRST: readonly Severity[] = ['error', 'warning', 'info'];
const NO_FIX: FixReport = {
  fix: null,
  fixSafety: null,
  fixDoubts: [],
  fixTitle: null,
  fixOutcome: null,
  slipFix: null,
};

export function reportTrace(examined: Examined): TraceReport {
  const { trace, job, rangeOf, verdict, failures } = examined;
  const { answer } = verdict;
  const confidence = statedConfidence(trace);
  const found = [...examined.assessment.findings, ...confidenceFindings(confidence, verdict.outcome)];
  const { shown: findings, dismissed } = applyPolicy(found, trace, job);
  const assessment = asShown(examined.assessment, findings, verdict.outcome);
  const supportAt = supportReporter(examined);
  const fingerprint = fingerprinter(trace, job.dismissed);
  const reported = (finding: Finding): FindingReport =>
    reportFinding(finding, fingerprint(finding), examined);
  const report: TraceReport = {
    file: job.name,
    id: trace.id,
    hasOwnId: trace.hasOwnId,
    field: trace.field,
    place: trace.place,
    range: rangeOf(trace.span),
    problem: trace.problem?.text ?? null,
    contextDigest: contextDigest(trace),
    problemRange: trace.problem && rangeOf(sourceSpan(trace.problem)),
    answer: answer?.text ?? null,
    answerUnit: answer?.withUnit.slice(answer.text.length).trim() || null,
    answerRange: answer && rangeOf(sourceSpan(passageAt(trace, answer.place), answer.span)),
    reference: verdict.reference,
    ...(examined.isReferenceUnretrieved && { isReferenceUnretrieved: true }),
    outcome: verdict.outcome,
    disputedGrade: verdict.disputedGrade ?? null,
    confidence: confidence?.value ?? null,
    confidenceReward: confidenceReward(confidence?.value ?? null, verdict.outcome),
    score: assessment.score,
    scoreNote: assessment.scoreNote,
    ...assessment.caveats,
    decidedBy: assessment.decidedBy,
    label: assessment.label,
    firstError: assessment.firstError,
    suspects: assessment.suspects,
    weakest: assessment.weakest,
    severity: gravest(findings),
    summary: summaryOf({ ...examined, assessment }, trace.notes, dismissed.length),
    notes: [...trace.notes, ...Object.values(failures).filter((failure) => failure !== null)],
    ...reportRun(examined),
    steps: trace.steps.flatMap((step, index) => {
      const assessed = assessment.steps[index];
      if (!assessed) return [];
      const severity = gravest(findings.filter(({ place }) => place === index));
      return {
        text: step.text,
        range: rangeOf(sourceSpan(step)),
        kind: kindOf(step),
        channel: step.channel,
        call: step.call ? reportCall(step.call) : null,
        ...supportAt(index),
        ...assessed,
        severity,
      };
    }),
    findings: findings.map(reported),
    dismissed: dismissed.map(reported),
  };
  if (!job.gates?.length) return report;
  const gates = tryGates(job.gates, {
    reasoning: trace,
    answer: report.answer,
    findings: report.findings,
    isCutOff: trace.metadata.cutOff,
    checksFailure: failures.checks,
  });
  return { ...report, gates };
}

function reportFinding(finding: Finding, fingerprint: string, examined: Examined): FindingReport {
  const { rule, severity, place, span, title, message, directive } = finding;
  const fix = usableFix(finding);
  const passage = passageAt(examined.trace, place);
  return {
    rule,
    severity,
    fingerprint,
    step: place === 'answer' ? null : place,
    quote: textAt(passage.text, span),
    span: place === 'answer' ? null : { start: span.start, end: span.end },
    ...(title !== undefined && { title }),
    message,
    directive,
    ...(fix ? reportFix(fix, examined) : NO_FIX),
    range: examined.rangeOf(sourceSpan(passage, span)),
  };
}

function reportFix(fix: Fix, { trace, record, rangeOf, verdict }: Examined): FixReport {
  const located = (edits: readonly TraceEdit[], inRecord: readonly TextEdit[] = []): Edit[] | null => {
    const made = record.readOnly === null ? sourceEdits(trace, edits) : null;
    return made && [...made, ...inRecord].map(({ span, newText }) => ({ range: rangeOf(span), newText }));
  };
  const { after, doubts, gradeRemoval } = weighFix(trace, fix, verdict);
  const edits = located(editsOf(fix), gradeRemoval);
  const { alone } = fix.notes;
  const slipEdits = fix.carried.length > 0 ? located([...fix.edits, ...(alone ? [alone] : [])]) : null;
  return {
    fix: edits,
    fixSafety: edits && (doubts.length === 0 ? 'safe' : 'unsafe'),
    fixDoubts: (edits ? doubts : []).map(({ place, span, message }) => ({
      range: rangeOf(sourceSpan(passageAt(trace, place), span)),
      message,
    })),
    fixTitle: fixTitleOf(fix),
    fixOutcome: fixOutcomeOf(fix, verdict, after),
    slipFix: slipEdits && { title: `${fix.title} here only`, edits: slipEdits },
  };
}

function gravest(findings: readonly Finding[]): Severity | null {
  return GRAVEST_FIRST.find((severity) => findings.some((finding) => finding.severity === severity)) ?? null;
}
