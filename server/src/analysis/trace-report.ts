import { confidenceFindings, confidenceReward } from '../core/verdict/confidence';
import { withShownFindings } from '../core/verdict/shown-findings';
import { rangeFinder, type SourceRecord } from '../formats/record';
import type { Edit, FindingReport, Range, Severity, TraceReport } from '../protocol/report';
import { contextDigest } from './run-trace';
import { sourceSpan } from '../core/text/passage';
import { textAt, type Span, type TextEdit } from '../core/text/span';
import type { Finding, Fix, TraceEdit } from '../core/trace/finding';
import { statedConfidence } from '../core/trace/stated-confidence';
import type { Examined } from './examine';
import { applyPolicy, fingerprintOf, type Policy } from '../core/verdict/policy';
import { editsOf, passageAt, sourceEdits, usableFix } from '../core/trace/edits';
import { weighFix } from '../core/verdict/weigh-fix';
import { fixOutcomeOf, fixTitleOf, summaryOf } from './wording';

/** Where a trace's spans lie. */
export interface Source {
  readonly name: string;
  readonly rangeOf: (span: Span) => Range;
  readonly isEditable: boolean;
}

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

export function sourceOf(record: SourceRecord, name: string): Source {
  return { name, rangeOf: rangeFinder(record), isEditable: record.readOnly === null };
}

export function reportTrace(examined: Examined, source: Source, policy: Policy): TraceReport {
  const { trace, examination } = examined;
  const { verdict, failures } = examination;
  const { answer } = verdict;
  const { rangeOf } = source;
  const confidence = statedConfidence(trace);
  const found = [...examination.assessment.findings, ...confidenceFindings(confidence, verdict.outcome)];
  const { shown: findings, dismissed } = applyPolicy(found, trace, policy);
  const assessment = withShownFindings(examination.assessment, findings);
  return {
    file: source.name,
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
    outcome: verdict.outcome,
    confidence: confidence?.value ?? null,
    confidenceReward: confidenceReward(confidence?.value ?? null, verdict.outcome),
    score: assessment.score,
    ...assessment.caveats,
    firstError: assessment.firstError,
    weakest: assessment.weakest,
    severity: gravest(findings),
    summary: summaryOf({ ...examination, assessment }, trace.notes, dismissed.length),
    notes: [...trace.notes, ...Object.values(failures).filter((failure) => failure !== null)],
    steps: trace.steps.flatMap((step, index) => {
      const assessed = assessment.steps[index];
      if (!assessed) return [];
      const severity = gravest(findings.filter(({ place }) => place === index));
      return {
        text: step.text,
        range: rangeOf(sourceSpan(step)),
        channel: step.channel,
        ...assessed,
        severity,
      };
    }),
    findings: findings.map((finding) => reportFinding(finding, examined, source)),
    dismissed: dismissed.map((finding) => reportFinding(finding, examined, source)),
  };
}

function reportFinding(finding: Finding, examined: Examined, source: Source): FindingReport {
  const { rule, severity, place, span, message, directive } = finding;
  const fix = usableFix(finding);
  const passage = passageAt(examined.trace, place);
  return {
    rule,
    severity,
    fingerprint: fingerprintOf(finding, examined.trace),
    step: place === 'answer' ? null : place,
    quote: textAt(passage.text, span),
    span: place === 'answer' ? null : { start: span.start, end: span.end },
    message,
    directive,
    ...(fix ? reportFix(fix, examined, source) : NO_FIX),
    range: source.rangeOf(sourceSpan(passage, span)),
  };
}

function reportFix(fix: Fix, { trace, examination }: Examined, source: Source): FixReport {
  const located = (edits: readonly TraceEdit[], inRecord: readonly TextEdit[] = []): Edit[] | null => {
    const made = source.isEditable ? sourceEdits(trace, edits) : null;
    return (
      made && [...made, ...inRecord].map(({ span, newText }) => ({ range: source.rangeOf(span), newText }))
    );
  };
  const { after, doubts, gradeRemoval } = weighFix(trace, fix, examination.verdict);
  const edits = located(editsOf(fix), gradeRemoval);
  const { alone } = fix.notes;
  const slipEdits = fix.carried.length > 0 ? located([...fix.edits, ...(alone ? [alone] : [])]) : null;
  return {
    fix: edits,
    fixSafety: edits && (doubts.length === 0 ? 'safe' : 'unsafe'),
    fixDoubts: (edits ? doubts : []).map(({ place, span, message }) => ({
      range: source.rangeOf(sourceSpan(passageAt(trace, place), span)),
      message,
    })),
    fixTitle: fixTitleOf(fix),
    fixOutcome: fixOutcomeOf(fix, examination.verdict, after),
    slipFix: slipEdits && { title: `${fix.title} here only`, edits: slipEdits },
  };
}

function gravest(findings: readonly Finding[]): Severity | null {
  return GRAVEST_FIRST.find((severity) => findings.some((finding) => finding.severity === severity)) ?? null;
}
