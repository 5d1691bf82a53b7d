import { confidentlyWrong } from './confidence';
import { doubtfulStep, judgedWrong } from './warnings';
import type { Rule } from '../checks/report/check';
import { gatherEvidence } from '../checks/evidence';
import { checks } from '../checks/registry';
import { plainPassage } from '../text/passage';
import { fromEvents, fromTexts } from '../trace/events';
import type { Checkable, TraceEvent } from '../trace/trace';

/** Only the checks' rules have an example. */
export type ListedRule = Omit<Rule, 'example'> & Partial<Rule>;

export const RULES: readonly ListedRule[] = [
  ...checks.flatMap(({ rule }) => rule ?? []),
  doubtfulStep,
  judgedWrong,
  confidentlyWrong,
];

export const RULE_IDS = RULES.map(({ id }) => id);

export function exampleOf(example: Rule['example']): Checkable {
  const { problem, thinking = [], passages = [], calls = [], steps, tools, expectedCalls, ending } = example;
  const given = passages.map((text): TraceEvent => ({ kind: 'passage', text: plainPassage(text) }));
  const events = fromTexts(problem, steps, thinking).events.toSpliced(
    1,
    0,
    ...given,
    ...calls.map(callEvent),
  );
  const declared = Object.entries(tools ?? {}).map(([name, schema]) => ({
    name,
    schema,
    description: null,
    isReadOnly: null,
  }));
  return { ...fromEvents(events), tools: tools && declared, expectedCalls, ending };
}

function callEvent([name, given, said]: NonNullable<Rule['example']['calls']>[number]): TraceEvent {
  const result = said === null ? null : { text: plainPassage(said), failed: said.startsWith('Error') };
  const [text, call] = [
    plainPassage(`${name}(${given})`),
    { name, arguments: plainPassage(given), id: null, result },
  ];
  return { kind: 'tool-call', text, steps: [{ ...text, channel: 'reply', call }] };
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
  const at = finding.place === 'answer' ? reasoning.steps.length - 1 : finding.place;
  const steps = reasoning.steps.flatMap(({ text, channel, call }, step) => [
    `${step + 1}. ${channel === 'thinking' ? '(thinking) ' : ''}${text}${call?.result ? ` → ${call.result.text.text}` : ''}`,
    ...(step === at ? report.map((line) => `   | ${line}`) : []),
  ]);
  return [
    ...(example.passages ?? []).map((text) => `Context: ${text}`),
    `Problem: ${example.problem}`,
    ...steps,
  ];
}
