import { confidentlyWrong } from './confidence';
import { doubtfulStep, judgedWrong } from './warnings';
import type { Rule } from '../checks/report/check';
import { gatherEvidence } from '../checks/evidence';
import { checks } from '../checks/registry';
import { fromTexts } from '../trace/events';
import type { Reasoning } from '../trace/trace';

/** Only the checks' rules have an example. */
export type ListedRule = Omit<Rule, 'example'> & Partial<Rule>;

export const RULES: readonly ListedRule[] = [
  ...checks.flatMap(({ rule }) => rule ?? []),
  doubtfulStep,
  judgedWrong,
  confidentlyWrong,
];

export const RULE_IDS = RULES.map(({ id }) => id);

export function exampleOf({ problem, thinking = [], steps }: Rule['example']): Reasoning {
  return fromTexts(problem, steps, thinking);
}

/** The rule's example, with what the checks really report for it. */
export function exampleLines({ id, example }: ListedRule): string[] {
  if (!example) return [];
  const reasoning = exampleOf(example);
  const finding = gatherEvidence(reasoning).findings.find(({ rule }) => rule === id);
  if (!finding) throw new Error(`The example of ${id} does not raise it.`);
  const report = [
    `${finding.severity}: ${finding.message}`,
    finding.directive,
    ...(finding.fix ? [`Quick fix: ${finding.fix.title}`] : []),
  ];
  const steps = reasoning.steps.flatMap(({ text, channel }, step) => [
    `${step + 1}. ${channel === 'thinking' ? '(thinking) ' : ''}${text}`,
    ...(step === finding.place ? report.map((line) => `   | ${line}`) : []),
  ]);
  return [`Problem: ${example.problem}`, ...steps];
}
