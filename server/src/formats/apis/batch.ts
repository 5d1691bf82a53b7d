import { conversationOf } from '../chat/prompt';
import type { SourceRecord } from '../record';
import { parseJsonLoosely } from '../tree/parse-json';

/** A line of a batch's input or output file, at OpenAI, Anthropic or a vendor that copies them. */
export interface BatchLine {
  readonly kind: 'request' | 'result';
  readonly customId: string;
}

export function batchLineOf({ kind, text }: SourceRecord): BatchLine | undefined {
  if (kind !== 'json' || !text.includes('"custom_id"')) return undefined;
  const line = parseJsonLoosely(text);
  const customId = line.at('custom_id').text;
  if (customId === undefined) return undefined;
  if (line.firstOf('response', 'result', 'error').exists)
    return line.has('request') ? undefined : { kind: 'result', customId };
  return conversationOf(line.firstOf('body', 'params')).exists ? { kind: 'request', customId } : undefined;
}
