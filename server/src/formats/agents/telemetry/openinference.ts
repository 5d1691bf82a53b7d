import { toolsOf } from '../../chat/tools';
import { Value } from '../../tree/value';
import { decoded } from '../decoded';
import type { Attributes } from './attributes';
import type { Operation } from './operation';
import { documentsOf, inputOf, objectOf, outputOf } from './payloads';

/** A span by the conventions of OpenInference. */
export function openInferenceOperation(span: Value, attributes: Attributes): Operation | undefined {
  const kind = attributes.get('openinference.span.kind').or(span.at('span_kind')).text?.toUpperCase();
  const [input, output] = [attributes.get('input.value'), attributes.get('output.value')];
  if (kind === 'RETRIEVER')
    return { kind: 'retrieval', documents: documentsOf(attributes.under('retrieval.documents')) };
  if (kind === 'TOOL') {
    const name = attributes.get('tool.name').or(span.at('name')).text ?? 'tool';
    const callId = attributes.get('tool_call.id', 'tool.id', 'gen_ai.tool.call.id').text;
    return { kind: 'tool', name, callId, arguments: input, result: output };
  }
  if (kind !== 'LLM') return undefined;
  const messages = (name: string): Value => attributes.under(name, asChatKey);
  const schemas = attributes.under('llm.tools').items.map((each) => decoded(each.at('tool', 'json_schema')));
  const asked = inputOf(messages('llm.input_messages').or(input));
  const count = (name: string): Value => attributes.get(`llm.token_count.${name}`);
  return {
    kind: 'model',
    input: asked.input,
    output: outputOf(messages('llm.output_messages').or(output)),
    tools: schemas.length > 0 ? toolsOf(new Value('list', span.span, { items: schemas })) : asked.tools,
    model: attributes.get('llm.model_name').text,
    usage: objectOf(
      { input_tokens: count('prompt'), output_tokens: count('completion'), total_tokens: count('total') },
      span,
    ),
    finishReason: attributes.get('llm.finish_reason').text,
  };
}

const WRAPPERS = ['message', 'message_content', 'tool_call'];

/** Without their wrappers, the messages are those of OpenAI's chat. */
function asChatKey(key: string): string | null {
  return WRAPPERS.includes(key) ? null : key === 'contents' ? 'parts' : key;
}
