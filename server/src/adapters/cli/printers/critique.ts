import { groupBy } from '../../../core/text/group-by';
import { votesText } from '../../../protocol/critique';
import { counted } from '../../../protocol/figures';
import type { Critique, CritiquedTrace, PromptSuggestion, Review } from '../../library/index';
import { colours } from '../terminal/output';
import { clipEnd, present, wrap } from '../terminal/text';
import { MARGIN, traceLines, WIDTH } from './pretty';
import type { Printer } from './printer';

type Closing = Record<'promptSuggestion', PromptSuggestion | null>;

/** The JSON has all of it. */
const LONGEST_REMARK = 1200;

/** The check's view of a trace, with what the judge said beneath the steps. */
export function critiquePrinter(everyStep: boolean): Printer<CritiquedTrace, Closing> {
  return {
    trace: (trace) => {
      const remarksOn = (step: number): string[] =>
        judgementLines(trace, step, everyStep).map((line) => MARGIN + line);
      return [...traceLines(trace, { everyStep, remarksOn }), ...reviewLines(trace), '', ''].join('\n');
    },
    end: ({ promptSuggestion }) => (promptSuggestion ? suggestionLines(promptSuggestion).join('\n') : ''),
  };
}

function judgementLines({ steps, findings }: CritiquedTrace, index: number, everyStep: boolean): string[] {
  const { critique, unjudged, label } = steps[index] ?? {};
  const isShown = everyStep || label === 'incorrect';
  if (!critique) return unjudged && isShown ? paragraph(`Unjudged: ${unjudged.cause}`).map(colours.dim) : [];
  if (!isShown && critique.votes.incorrect === 0) return [];
  const isTold = (text: string): boolean =>
    findings.some(
      ({ step, message, directive }) => step === index && (message === text || directive === text),
    );
  const { reason, directive, rewrite, source, verdict } = critique;
  return [
    ...paragraph(`Judge: ${verdictWords(critique)}.${isTold(reason) ? '' : ` ${reason}`}`),
    ...(source ? paragraph(`It relies on: "${source.text}"`) : []),
    ...(verdict !== 'incorrect' || isTold(directive) ? [] : paragraph(directive)),
    ...(rewrite === null ? [] : paragraph(`Rewrite: ${rewrite}`).map(colours.green)),
  ];
}

function verdictWords({ verdict, probability, basis, votes }: Critique): string {
  const chance = basis === 'tokens' ? `${Math.min(99, Math.round(100 * probability))}% sound` : null;
  const details = present(votesText(votes), chance);
  return details.length === 0 ? verdict : `${verdict} (${details.join('; ')})`;
}

function reviewLines({ steps, review }: CritiquedTrace): string[] {
  const byState = groupBy(
    steps,
    ({ critique, unjudged }) =>
      critique?.verdict ?? (unjudged?.kind === 'not-asked' ? 'not asked' : 'unjudged'),
  );
  const tally = Array.from(byState, ([state, { length }]) => `${length} ${state}`).join(', ') || 'no steps';
  const heading = `Judge ${review.judge} (${review.method}): ${tally}.`;
  const lines = [heading, ...rubricLines(review), ...trackLines(review)];
  return lines.flatMap(paragraph).map((line) => `  ${line}`);
}

function rubricLines({ rubric }: Review): string[] {
  if (!rubric) return [];
  const score = rubric.score === null ? '' : ` (score ${Number(rubric.score.toFixed(1))} of 10)`;
  return [
    `Principles${score}:`,
    ...rubric.principles.map(({ text, weight }) => `- ${Math.round(100 * weight)}% ${text}`),
  ];
}

function trackLines({ tracks }: Review): string[] {
  if (!tracks) return [];
  const { breadth, depth, leansOn } = tracks;
  return [
    'Breadth:',
    ...breadth.map(({ text, mentions }) => `- ${text} (${counted(mentions, 'outline')})`),
    `Depth: ${depth.solution}`,
    ...depth.findings.map((finding) => `- ${finding}`),
    `The verdicts lean on ${leansOn}.`,
  ];
}

function suggestionLines({ changes, faults, traces }: PromptSuggestion): string[] {
  const body = changes.flatMap(({ instruction, replaces, reason }) => [
    ...(replaces === null ? [] : paragraph(`Replace: ${replaces}`).map(colours.red)),
    ...paragraph(`${replaces === null ? 'Add' : 'With'}: ${instruction}`).map(colours.green),
    ...(reason === '' ? [] : paragraph(`Why: ${reason}`)),
    '',
  ]);
  const heading = `Prompt changes to try, from ${counted(faults, 'fault')} in ${counted(traces, 'trace')}`;
  return [colours.bold(heading), '', ...body.map((line) => line && `  ${line}`), ''];
}

function paragraph(text: string): string[] {
  return wrap(clipEnd(text.replace(/\s+/g, ' '), LONGEST_REMARK), WIDTH);
}
