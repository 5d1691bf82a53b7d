import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../core/text/group-by';
import type { Tool } from '../../../core/trace/trace';
import { runParts } from '../../chat/conversation';
import { tokensOf } from '../../chat/usage';
import type { Draft } from '../../draft';
import { spanOver } from '../lines';
import type { ModelCall, Timed } from './operation';
import { keyOf, Transcript } from './transcript';

/** The one run that some operations add up to, in whatever order they come. Undefined if they show none. */
export function runOf(given: readonly Timed[]): Draft | undefined {
  const isDetailed = given.some((each) => each.kind === 'model' && !each.isSummary && each.output.length > 0);
  const kept = given.filter((each) => each.kind !== 'model' || !each.isSummary || !isDetailed);
  const operations = withoutEchoes(
    kept.toSorted((a, b) => Number(a.start - b.start) || Number(a.end - b.end)),
  );
  const transcript = new Transcript();
  // A tool's result comes after all that a sub-agent did within it, and an agent's summary after its tools.
  const moments = operations.flatMap((operation) => [
    { time: operation.start, happen: () => transcript.begin(operation) },
    { time: operation.end, happen: () => transcript.end(operation) },
  ]);
  for (const { happen } of moments.sort((a, b) => Number(a.time - b.time))) happen();
  const { parts } = transcript;
  if (parts.every(({ kind }) => kind === 'passage' || kind === 'note')) return undefined;
  const calls = operations.filter((each) => each.kind === 'model');
  return {
    span: spanOver(given.map(({ source }) => source).filter(({ exists }) => exists)),
    parts: runParts(parts),
    model: calls.find(({ model }) => model)?.model,
    tools: toolsIn(calls),
    tokens: tokensOf(...calls.map(({ usage }) => usage)),
    ending: calls.at(-1)?.finishReason,
    notes: [
      ...(given.some(({ lacksParent }) => lacksParent) ? [SPANS_MISSING] : []),
      ...(calls.length === 0 ? [NO_MESSAGES] : []),
    ],
  };
}

/** Found without parsing. An id inside a string has its quotes escaped, and is not found. */
export function traceIdsIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(TRACE_ID), (match) => match[1] ?? ''))];
}

const TRACE_ID = /["."]trace_?id"\s*:\s*"([^"]+)"/gi;
const SPANS_MISSING =
  'Some spans are missing, or are not written yet: a span has a parent that this file does not hold.';
const NO_MESSAGES = "The model's messages were not recorded, so only its tool calls were read.";

/** Two libraries may log the same call to a model. */
function withoutEchoes(operations: readonly Timed[]): Timed[] {
  const kept: Timed[] = [];
  const latest = new Map<string, number>();
  for (const operation of operations) {
    const said = operation.kind === 'model' ? saidIn(operation) : '';
    const at = latest.get(said) ?? -1;
    const earlier = kept[at];
    if (
      operation.kind === 'model' &&
      earlier?.kind === 'model' &&
      isEcho(operation, earlier, at === kept.length - 1)
    )
      kept[at] = merged(earlier, operation);
    else if (kept.push(operation) && said !== '') latest.set(said, kept.length - 1);
  }
  return kept;
}

function saidIn({ output }: ModelCall): string {
  return output
    .flatMap((part) => (part.kind === 'reply' || part.kind === 'tool-call' ? keyOf(part) : []))
    .join('\n');
}

function idsIn({ output }: ModelCall): string {
  return output.flatMap((part) => (part.kind === 'tool-call' ? (part.id ?? []) : [])).join();
}

function isEcho(call: Timed<ModelCall>, earlier: Timed<ModelCall>, isNext: boolean): boolean {
  const overlaps = call.start < earlier.end;
  if (idsIn(call) && idsIn(earlier)) return idsIn(call) === idsIn(earlier) && (overlaps || isNext);
  const [ours, theirs] = [call, earlier].map(({ input }) => input.slice(-1).map(keyOf).join());
  return overlaps || (isNext && ours === theirs && call.input.length === earlier.input.length);
}

function merged(first: Timed<ModelCall>, second: Timed<ModelCall>): Timed<ModelCall> {
  return {
    ...first,
    input: first.input.length > 0 ? first.input : second.input,
    output: !idsIn(first) && idsIn(second) ? second.output : first.output,
    tools: first.tools ?? second.tools,
    model: first.model ?? second.model,
    usage: tokensOf(first.usage) ? first.usage : second.usage,
  };
}

/** Sub-agents have tools of their own. Unless all are known, a call to an unknown one is no fault. */
function toolsIn(calls: readonly ModelCall[]): Tool[] | undefined {
  const callsTools = ({ output }: ModelCall): boolean => output.some(({ kind }) => kind === 'tool-call');
  if (calls.every(({ tools }) => !tools) || calls.some((call) => !call.tools && callsTools(call)))
    return undefined;
  const namesakes = groupBy(
    calls.flatMap(({ tools = [] }) => tools),
    ({ name }) => name,
  );
  return [...namesakes.values()].flatMap(([tool, ...others]) => {
    if (!tool) return [];
    return others.every(({ schema }) => isDeepStrictEqual(schema, tool.schema))
      ? tool
      : { ...tool, schema: null };
  });
}
