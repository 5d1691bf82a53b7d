import type { Hover, Position } from 'vscode-languageserver';
import { votesText } from '../../../protocol/critique';
import { chanceText, isFromJudge, judgementAt } from '../../../protocol/judging';
import { MARK_SYMBOLS, scoreText, stepMark, traceMark, verdictText } from '../../../protocol/marks';
import { holds, stepIndexAt } from '../../../protocol/positions';
import {
  adviceText,
  consequenceText,
  fixHeading,
  furtherRemarks,
  sourceHeading,
  suspectRank,
  UNSEEN,
} from '../../../protocol/remarks';
import type { FindingReport, Report, StepReport, TraceReport } from '../../../protocol/report';
import type { ClientTraits } from '../client';
import type { Snapshot } from '../snapshot';
import { excerpt, markdown, type Markup, plainText } from './markup';

const LONGEST_RESULT = 200;
const LONGEST_SENTENCE = 1000;

/** Each section is a list of paragraphs. */
type Section = readonly (string | null | false)[];

/** A step's verdict and evidence, or the whole trace's where the position is on its problem or answer. */
export function hover({ report, layout }: Snapshot, position: Position, client: ClientTraits): Hover | null {
  const markup = client.readsMarkdown ? markdown : plainText;
  const show = (sections: readonly Section[]): Hover => ({
    contents: { kind: markup.kind, value: sections.flat().filter(Boolean).join('\n\n') },
  });

  // VS Code puts the diagnostic's message above ours, and once is enough.
  const isMessageShown = ({ range }: FindingReport): boolean => client.isCompanion && holds(range, position);

  for (const trace of report.traces.filter(({ range }) => holds(range, position))) {
    const describe = (finding: FindingReport): Section =>
      findingSection(finding, trace, markup, isMessageShown(finding));
    const index = stepIndexAt(trace.steps, position);
    const step = trace.steps[index];
    if (step && (layout === 'steps' || holds(step.range, position))) {
      const findings = trace.findings.filter(
        (each) => each.step === index || (each.step === null && step.call && holds(each.range, position)),
      );
      return show([
        stepHeading(step, index, suspectRank(trace, index), markup),
        ...findings.filter((finding) => !isFromJudge(finding)).map(describe),
        supportSection(step, markup),
        critiqueSection(trace, index, findings.filter(isMessageShown), markup),
        resultSection(step, markup),
        evidence(step, findings, markup),
      ]);
    }
    const findings = trace.findings.filter((finding) => finding.step === null);
    const places = [trace.problemRange, trace.answerRange, ...findings.map(({ range }) => range)];
    if (places.some((range) => range && holds(range, position))) {
      return show([traceHeading(trace, report, markup), ...findings.map(describe)]);
    }
  }
  return null;
}

function stepHeading(step: StepReport, index: number, rank: string | null, markup: Markup): Section {
  const [{ kind }, { points }] = [stepMark(step, rank !== null), stepMark(step)];
  const score = points === null ? '' : ` · ${step.isStandIn ? 'built-in ' : ''}score ${points} of 100`;
  return [
    `${markup.strong(`${MARK_SYMBOLS[kind]} Step ${index + 1}`)} · ${verdictText(step, rank !== null)}${score}`,
    rank !== null &&
      `The outcome is wrong and no step is proved so. By the scorer, this is the ${rank} cause.`,
  ];
}

function traceHeading(trace: TraceReport, report: Report, markup: Markup): Section {
  return [
    markup.strong(trace.summary),
    markup.plain(scoreText(traceMark(trace), report)),
    ...trace.notes.map((note) => markup.plain(note)),
  ];
}

function findingSection(
  finding: FindingReport,
  trace: TraceReport,
  markup: Markup,
  isMessageShown: boolean,
): Section {
  const advice = markup.plain(adviceText(finding));
  return [
    markup.plain(`${isMessageShown ? '' : finding.message} ${consequenceText(finding, trace) ?? ''}`.trim()),
    finding.fixTitle === null ? advice : `${markup.strong(fixHeading(finding))} ${advice}`,
  ];
}

function critiqueSection(
  trace: TraceReport,
  step: number,
  shown: readonly FindingReport[],
  markup: Markup,
): Section {
  const { critique, unjudged } = judgementAt(trace, step) ?? {};
  if (unjudged) return [`${markup.strong('Unjudged:')} ${markup.plain(unjudged.cause)}`];
  if (!critique) return [];
  const { verdict, votes, quote, instruction, source, reason, directive } = critique;
  const standing = [verdict, votesText(votes), chanceText(critique)].filter(Boolean).join(' · ');
  const isPartOfStep = quote.text.length < (trace.steps[step]?.text.length ?? 0);
  return [
    `${markup.strong('Judge:')} ${standing}`,
    !shown.some(({ message }) => message === reason) &&
      markup.plain(isPartOfStep ? `“${quote.text}”: ${reason}` : reason),
    instruction && `${markup.strong('It breaks:')} ${markup.plain(`“${instruction.text}”`)}`,
    source && `${markup.strong('It relies on:')} ${markup.plain(`“${source.text}”`)}`,
    verdict === 'incorrect' && markup.plain(directive),
  ];
}

function supportSection({ text, support }: StepReport, markup: Markup): Section {
  if (!support) return [];
  const { source, unseen } = support;
  const shown = text.slice(0, LONGEST_SENTENCE);
  const words = unseen.filter(({ end }) => end <= shown.length);
  return [
    source && `${markup.strong(sourceHeading(source))} ${markup.plain(`“${source.text}”`)}`,
    words.length > 0 && `${UNSEEN} “${markup.marked(shown, words)}${shown === text ? '' : '…'}”`,
  ];
}

/** A long result is folded in the document. */
function resultSection({ call }: StepReport, markup: Markup): Section {
  if (!call) return [];
  if (call.result === null) return ['The log has no result for this call.'];
  const heading = markup.strong(call.failed ? 'The call failed:' : 'Result:');
  return [`${heading} ${markup.plain(excerpt(call.result, LONGEST_RESULT) || '(empty)')}`];
}

function evidence(step: StepReport, findings: readonly FindingReport[], markup: Markup): Section {
  const { reasons, directive } = furtherRemarks(step, findings);
  return [
    reasons.map((reason) => `- ${markup.plain(reason)}`).join('\n'),
    directive !== null && markup.plain(directive),
    step.note !== null && markup.plain(step.note),
  ];
}
