import { plainPassage } from '../../core/text/passage';
import { conversationOf } from '../chat/request';
import type { SourceRecord } from '../record';
import { parseJsonLoosely } from '../tree/parse-json';
import { at, firstOf, textOf } from '../tree/value';

/** A line of a batch's input or output file, at OpenAI, Anthropic or a vendor that copies them. */
export interface BatchLine {
  readonly kind: 'request' | 'result';
  readonly customId: string;
}

export function batchLineOf({ kind, text }: SourceRecord): BatchLine | undefined {
  if (kind !== 'json' || !text.includes('"custom_id"')) return undefined;
  const { root } = parseJsonLoosely(plainPassage(text));
  const customId = textOf(at(root, 'custom_id'));
  if (customId === undefined) return undefined;
  if (firstOf(root, 'response', 'result', 'error'))
    return at(root, 'request') ? undefined : { kind: 'result', customId };
  return conversationOf(firstOf(root, 'body', 'params')) ? { kind: 'request', customId } : undefined;
}
