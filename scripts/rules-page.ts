import { confidentlyWrong } from '../server/src/assess/confidence';
import { judgedWrong } from '../server/src/assess/judge-doubts';
import { doubtfulStep } from '../server/src/assess/warnings';
import type { Rule } from '../server/src/checks/check';
import { gatherEvidence } from '../server/src/checks/evidence';
import { checks } from '../server/src/checks/registry';
import { plainPassage } from '../server/src/text/passage';
import type { Channel, Reasoning, Step } from '../server/src/trace/trace';

export const rules: readonly Rule[] = checks.flatMap(({ rule }) => rule ?? []);

const INTRODUCTION = `# Rules

<!-- Written by \`npm run docs:rules\`. Edit the rules in server/src/checks/rules/ instead. -->

An \`error\` is a proof that a claim is false. A claim that the trace only tries, supposes or denies is not reported, and
one that it later corrects drops to \`info\`. A \`warning\` is the scorer's doubt, and \`info\` marks waste or style. What a
check suspects but cannot prove, such as a number from nowhere or a given that is never used, is no finding: the
built-in model weighs it, and the hover names it. The rules that read words read English.`;

/** The text of docs/rules.md. Each example is shown with what the checks really report for it. */
export function rulesPage(): string {
  const items = [...rules, doubtfulStep, judgedWrong, confidentlyWrong].map(({ id, severity, summary }) => {
    const name = rules.some((rule) => rule.id === id) ? `[\`${id}\`](#${id})` : `\`${id}\``;
    return `- ${name} (${severity}): ${summary}`;
  });
  return `${[INTRODUCTION, items.join('\n'), ...rules.map(section)].join('\n\n')}\n`;
}

export function exampleOf({ example: { problem, thinking = [], steps } }: Rule): Reasoning {
  const stepsIn = (channel: Channel, texts: readonly string[]): Step[] =>
    texts.map((text) => ({ ...plainPassage(text), channel }));
  return {
    context: [],
    problem: plainPassage(problem),
    steps: [...stepsIn('thinking', thinking), ...stepsIn('reply', steps)],
    answer: null,
  };
}

function section(rule: Rule): string {
  const example = exampleOf(rule);
  const finding = gatherEvidence(example).findings.find((found) => found.rule === rule.id);
  if (!finding) throw new Error(`The example of ${rule.id} does not raise it.`);
  const report = [
    `${finding.severity}: ${finding.message}`,
    finding.directive,
    ...(finding.fix ? [`Quick fix: ${finding.fix.title}`] : []),
  ];
  const lines = example.steps.flatMap(({ text, channel }, step) => [
    `${step + 1}. ${channel === 'thinking' ? '(thinking) ' : ''}${text}`,
    ...(step === finding.place ? report.map((line) => `   | ${line}`) : []),
  ]);
  return [
    `## ${rule.id}`,
    '',
    rule.summary,
    '',
    '```text',
    `Problem: ${rule.example.problem}`,
    ...lines,
    '```',
  ].join('\n');
}
