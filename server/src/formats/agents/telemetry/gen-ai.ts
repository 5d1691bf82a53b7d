import { systemParts } from '../../chat/message';
import { toolsOf } from '../../chat/tools';
import { ABSENT, Value } from '../../tree/value';
import { decoded } from '../decoded';
import { Attributes } from './attributes';
import type { Operation } from './operation';
import { documentsOf, inputOf, objectOf, outputOf } from './payloads';

/** A span by OpenTelemetry's conventions for generative AI, in any of their versions. */
export function genAiOperation(span: Value, attributes: Attributes): Operation | undefined {
  const operation =
    attributes.get('gen_ai.operation.name', 'traceloop.span.kind', 'llm.request.type').text ?? '';
  const logged = messagesInEvents(span);
  if (operation === 'retrieval')
    return { kind: 'retrieval', documents: documentsOf(attributes.get('gen_ai.retrieval.documents')) };
  if (operation === 'execute_tool' || operation === 'tool' || attributes.get('gen_ai.tool.name').exists) {
    const name =
      attributes.get('gen_ai.tool.name', 'traceloop.entity.name').or(span.at('name')).text ?? 'tool';
    // Google's ADK adds a span for each batch of parallel calls.
    if (name.startsWith('(merged')) return undefined;
    const said = decoded(attributes.get('gen_ai.output.messages'))
      .at(0, 'parts', 0)
      .firstOf('response', 'result');
    return {
      kind: 'tool',
      name,
      callId: attributes.get('gen_ai.tool.call.id').text,
      arguments: attributes.get(...TOOL_ARGUMENTS).or(logged.input.at(0, 'content')),
      result: attributes
        .get(...TOOL_RESULT)
        .or(said)
        .or(logged.output.at(0, 'content')),
    };
  }
  const stored = (whole: string, flattened: string, vendors: string): Value =>
    attributes.get(whole).or(attributes.under(flattened)).or(attributes.get(vendors));
  const input = stored('gen_ai.input.messages', 'gen_ai.prompt', 'gcp.vertex.agent.llm_request').or(
    logged.input,
  );
  const output = stored('gen_ai.output.messages', 'gen_ai.completion', 'gcp.vertex.agent.llm_response').or(
    logged.output,
  );
  if ((!input.exists && !output.exists) || operation.startsWith('embedding')) return undefined;
  const asked = inputOf(input);
  const hasSystem = asked.input.some(({ kind }) => kind === 'system');
  const count = (...names: string[]): Value =>
    attributes.get(...names.map((name) => `gen_ai.usage.${name}_tokens`));
  return {
    kind: 'model',
    input: [
      ...(hasSystem ? [] : systemParts(decoded(attributes.get('gen_ai.system_instructions')))),
      ...asked.input,
    ],
    output: outputOf(output),
    tools:
      toolsOf(attributes.get('gen_ai.tool.definitions').or(attributes.under('llm.request.functions'))) ??
      asked.tools,
    model: attributes.get('gen_ai.response.model', 'gen_ai.request.model').text,
    usage: objectOf(
      { input_tokens: count('input', 'prompt'), output_tokens: count('output', 'completion') },
      span,
    ),
    finishReason: decoded(
      attributes.get('gen_ai.response.finish_reasons', 'gen_ai.completion.0.finish_reason'),
    ).oneOrMany[0]?.text,
    isSummary: SUMMARY.test(operation),
  };
}

const TOOL_ARGUMENTS = [
  'gen_ai.tool.call.arguments',
  'gcp.vertex.agent.tool_call_args',
  'tool_arguments',
  'traceloop.entity.input',
];
const TOOL_RESULT = [
  'gen_ai.tool.call.result',
  'gcp.vertex.agent.tool_response',
  'tool_response',
  'traceloop.entity.output',
];
const SUMMARY = /agent|workflow|task|loop/;
const MESSAGE_EVENT = /^gen_ai\.(?:(system|user|assistant|tool)\.message|choice)$/;

export function eventsOf(span: Value): readonly Value[] {
  return span.firstOf('events', 'span_events').items;
}

/** Until version 1.36 of the conventions, each message was an event. */
function messagesInEvents(span: Value): Record<'input' | 'output', Value> {
  const [input, output]: [Value[], Value[]] = [[], []];
  for (const event of eventsOf(span)) {
    const match = MESSAGE_EVENT.exec(event.firstOf('name', 'event_name').text ?? '');
    if (!match) continue;
    const attributes = new Attributes(event.at('attributes'));
    const given = attributes.get('content', 'message');
    const content = decoded(given).type === 'list' || decoded(given).has('role') ? decoded(given) : given;
    const role = new Value('string', event.span, { text: match[1] ?? 'assistant' });
    const fields = {
      role,
      content,
      tool_calls: decoded(attributes.get('tool_calls')),
      tool_call_id: attributes.get('id'),
    };
    (match[1] ? input : output).push(content.has('role') ? content : objectOf(fields, event));
  }
  const listOf = (items: Value[]): Value =>
    items.length > 0 ? new Value('list', span.span, { items }) : ABSENT;
  return { input: listOf(input), output: listOf(output) };
}
