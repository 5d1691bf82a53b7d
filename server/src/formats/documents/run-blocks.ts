// What a marked document says of an agent's run, beside its events. The checks read it back from there.
import { groupBy } from '../../core/text/group-by';
import { plainPassage, type Passage } from '../../core/text/passage';
import { argumentsOf } from '../../core/trace/calls';
import type { Checkable, ExpectedCall, Trace } from '../../core/trace/trace';
import type { Tokens } from '../../protocol/vocabulary';
import { callText, readCallText } from '../call-text';
import { toolsOf } from '../chat/tools';
import type { Draft } from '../draft';
import { tryJson } from '../tree/parse-json';

export const RUN_MARKERS = [
  'Run task',
  'Run trial',
  'Run reward',
  'Run tokens',
  'Run ended',
  'Declared tools',
  'Expected call',
] as const;

export interface RunBlock {
  readonly marker: (typeof RUN_MARKERS)[number];
  readonly text: string;
  readonly number?: number;
}

interface ReadBlock {
  readonly marker: string;
  readonly number: string | undefined;
  readonly text: Passage;
}

export function factBlocks(
  { metadata: { taskId, trial, reward, tokens } }: Trace,
  ending?: string,
): RunBlock[] {
  const facts = [
    ['Run task', taskId],
    ['Run trial', trial],
    ['Run reward', reward],
    ['Run tokens', tokens && tokensText(tokens)],
    ['Run ended', ending],
  ] as const;
  return facts.flatMap(([marker, value]) => (value === undefined ? [] : { marker, text: String(value) }));
}

export function toolsBlock({ tools }: Checkable): RunBlock[] {
  const declared = tools?.map(({ name, description, schema, isReadOnly }) => ({
    name,
    description: description ?? undefined,
    readOnly: isReadOnly ?? undefined,
    parameters: schema ?? undefined,
  }));
  return declared ? [{ marker: 'Declared tools', text: JSON.stringify(declared, null, 2) }] : [];
}

/** Where several lists would do, each call has the number of its list. */
export function expectedBlocks({ expectedCalls, alternativeCalls = [] }: Checkable): RunBlock[] {
  return (expectedCalls ? [expectedCalls, ...alternativeCalls] : []).flatMap((calls, index, lists) =>
    (calls.length > 0 ? calls.map(expectedText) : [NO_CALL]).map((text) => ({
      marker: 'Expected call',
      text,
      number: lists.length > 1 ? index + 1 : undefined,
    })),
  );
}

export function readRunBlocks(blocks: readonly ReadBlock[]): Partial<Draft> {
  const first = (marker: RunBlock['marker']): Passage | undefined =>
    blocks.find((block) => block.marker === marker)?.text;
  const numbers = (marker: RunBlock['marker']): number[] =>
    (first(marker)?.text.match(NUMBER) ?? []).map(Number);
  const [total, input, output] = numbers('Run tokens');
  const tools = first('Declared tools');
  const expected = blocks.filter(({ marker }) => marker === 'Expected call');
  const [expectedCalls, ...alternatives] = Array.from(
    groupBy(expected, ({ number }) => number).values(),
    (list) => list.flatMap(({ text }) => (text.text === NO_CALL ? [] : expectedCall(text))),
  );
  return {
    taskId: first('Run task')?.text,
    trial: numbers('Run trial')[0],
    reward: numbers('Run reward')[0],
    tokens: total === undefined ? undefined : { total, ...(output !== undefined && { input, output }) },
    ending: first('Run ended')?.text,
    tools: tools && toolsOf(tryJson(tools)),
    expectedCalls,
    alternativeCalls: alternatives.length > 0 ? alternatives : undefined,
  };
}

const NO_CALL = 'none that changes anything';
const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;

function tokensText({ total, input, output }: Tokens): string {
  return input === undefined || output === undefined
    ? String(total)
    : `${total} (${input} in, ${output} out)`;
}

function expectedText({ name, arguments: given }: ExpectedCall): string {
  return callText({ name, arguments: plainPassage(JSON.stringify(given)) });
}

function expectedCall(text: Passage): ExpectedCall {
  const call = readCallText(text);
  return { name: call.name, arguments: argumentsOf(call) ?? call.arguments?.text ?? {} };
}
