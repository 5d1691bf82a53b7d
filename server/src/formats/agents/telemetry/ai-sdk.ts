import { toolsOf } from '../../chat/tools';
import { partsOf } from '../../draft';
import type { Value } from '../../tree/value';
import type { Attributes } from './attributes';
import type { Operation } from './operation';
import { inputOf, objectOf, outputOf } from './payloads';

/** A span of Vercel's AI SDK, which keeps the messages under names of its own. */
export function aiSdkOperation(span: Value, attributes: Attributes): Operation | undefined {
  const at = (...names: string[]): Value => attributes.get(...names.map((name) => `ai.${name}`));
  const name = at('toolCall.name').text;
  if (name !== undefined) {
    const [given, result] = [at('toolCall.args', 'toolCall.input'), at('toolCall.result', 'toolCall.output')];
    return { kind: 'tool', name, callId: at('toolCall.id').text, arguments: given, result };
  }
  if (!at('prompt.messages').exists) return undefined;
  const count = (side: string): Value => attributes.get(`gen_ai.usage.${side}_tokens`);
  return {
    kind: 'model',
    input: inputOf(at('prompt.messages')).input,
    output: [
      ...partsOf('thinking', at('response.reasoning').passage),
      ...partsOf('reply', at('response.text', 'response.object').passage),
      ...outputOf(at('response.toolCalls')),
    ],
    tools: toolsOf(at('prompt.tools')),
    model: at('response.model', 'model.id').text,
    usage: objectOf({ input_tokens: count('input'), output_tokens: count('output') }, span),
    finishReason: at('response.finishReason').text,
  };
}
