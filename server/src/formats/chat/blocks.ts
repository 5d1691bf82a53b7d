import { isBlank } from '../../core/text/lines';
import { joinPassages, lockPassage, type Passage } from '../../core/text/passage';
import { note, NOTES, partsOf, type Part } from '../draft';
import { documentBlock } from '../fields/document';
import { ABSENT, type Value } from '../tree/value';
import { toolCall, toolResult } from './calls';

/** The kind of part that a message's text makes. */
export type Speaker = 'system' | 'user' | 'given' | 'reply';

export const SIGNED = 'This thinking is signed, and the API rejects it once it is changed.';

/** A message's content. A stream that was stored as it came has many pieces for each block, and those are joined. */
export function blockParts(content: Value, speaker: Speaker): Part[] {
  // Mistral cuts its content anywhere, and is known by thinking that is a list.
  const isChunked = content.items.some((block) => block.at('thinking').type === 'list');
  const runs: { key: string | undefined; pieces: [Value, ...Value[]] }[] = [];
  for (const block of content.oneOrMany) {
    if (isChunked && block.at('thinking').type === 'list' && !block.has('thinking', 0)) continue;
    const index = isChunked ? '' : block.at('index').text;
    const key = index === undefined || isToolBlock(block) ? undefined : `${typeOf(block)} ${index}`;
    const run = runs.at(-1);
    if (key !== undefined && run?.key === key) run.pieces.push(block);
    else runs.push({ key, pieces: [block] });
  }
  return runs.flatMap(({ pieces }) => runParts(pieces, speaker));
}

/** A call, a result or thinking, which some APIs set beside messages and not inside them. */
export function isItem(value: Value): boolean {
  return isToolBlock(value) || ['reasoning', 'thought'].includes(typeOf(value));
}

export function isToolResult(block: Value): boolean {
  return block.firstOf(...RESULT).exists || TOOL_RESULT_TYPE.test(typeOf(block));
}

export function thinking(texts: readonly Passage[], signed: boolean): Part[] {
  const filled = texts.filter(({ text }) => !isBlank(text));
  return partsOf('thinking', signed ? filled.map((text) => lockPassage(text, SIGNED)) : filled);
}

const THINKING_TYPE = /^(?:thinking$|thought$|reasoning)/;
const TOOL_CALL_TYPE = /tool[_-](?:use|call)$|_call$/;
const TOOL_RESULT_TYPE = /(?<!search|fetch)[_-]result$|^google_search_result$|_call_(?:output|response)$/;
const MEDIA_TYPE = /image|audio|video|file|document|^blob$|^uri$/;
const CALL = ['functionCall', 'function_call', 'toolUse', 'executableCode', 'executable_code'];
const RESULT = [
  'functionResponse',
  'function_response',
  'toolResult',
  'codeExecutionResult',
  'code_execution_result',
];
const MEDIA = ['inlineData', 'inline_data', 'fileData', 'file_data', 'image', 'document', 'video'];

function typeOf(block: Value): string {
  return block.at('type').text ?? '';
}

function isToolBlock(block: Value): boolean {
  const isFunction = typeOf(block) === 'function' && block.has('function', 'name');
  return (
    isFunction || block.firstOf(...CALL).exists || TOOL_CALL_TYPE.test(typeOf(block)) || isToolResult(block)
  );
}

function runParts(pieces: readonly [Value, ...Value[]], speaker: Speaker): Part[] {
  const [block] = pieces;
  const type = typeOf(block);
  if (type === 'redacted_thinking') return [note(NOTES.redacted)];
  if (type === 'reasoning.encrypted') return [note(NOTES.encrypted)];
  if (THINKING_TYPE.test(type) || block.has('reasoningContent')) return thinkingParts(pieces.map(thoughtIn));
  const document = speaker === 'reply' ? undefined : documentBlock(block);
  if (document) return partsOf('passage', document);
  if (isToolResult(block)) return [toolResult(block.firstOf(...RESULT).or(block))];
  if (isToolBlock(block)) return callParts(block.firstOf(...CALL).or(block));
  if (MEDIA_TYPE.test(type) || block.firstOf(...MEDIA).exists) return [note(NOTES.attachment)];
  const texts = pieces.flatMap((piece) => {
    const cited = piece.at('citationsContent', 'content');
    return cited.exists
      ? textsIn(cited)
      : (piece.firstOf('text', 'refusal', 'content').or(piece).passage ?? []);
  });
  const text = joinPassages(texts);
  if (texts.length === 0 || (speaker !== 'reply' && isBlank(text.text))) return [];
  const isThought = speaker === 'reply' && block.at('thought').flag;
  return isThought ? [{ kind: 'thinking', text }, note(NOTES.summary)] : partsOf(speaker, text);
}

/** A tool that the vendor runs has its result in the call, if it shows one at all. */
function callParts(block: Value): Part[] {
  const call = toolCall(block);
  const holdsResult = block.firstOf('output', 'outputs', 'result', 'results').exists;
  const isHosted = HOSTED_TYPE.test(typeOf(block));
  const hasEnded =
    isHosted && (block.has('error') || ['completed', 'failed'].includes(block.at('status').text ?? ''));
  return holdsResult || hasEnded ? [call, { ...toolResult(block), name: undefined }] : [call];
}

const HOSTED_TYPE = /^(?:web_search|file_search|code_interpreter|image_generation|mcp)_call$/;

/** Bedrock nests the thought, and so does LangChain for it. */
function thoughtIn(block: Value): Value {
  const inner = block.firstOf('reasoningContent', 'reasoning_content');
  return inner.type === 'object' ? inner.at('reasoningText').or(inner) : block;
}

function thinkingParts(pieces: readonly Value[]): Part[] {
  const some = (...keys: string[]): Value =>
    pieces.reduce((found, piece) => found.or(piece.firstOf(...keys)), ABSENT);
  const redacted = some('redacted').flag === true || some('redactedContent', 'redacted_content').exists;
  const signed = pieces.some((piece) => piece.at('signature').text);
  const textsAt = (...keys: string[]): Part[] => {
    const texts = pieces.flatMap((piece) => textsIn(piece.firstOf(...keys)));
    // The items of any other list are paragraphs.
    const isOneText = pieces.length > 1 || some('thinking').type === 'list';
    return thinking(isOneText ? [joinPassages(texts)] : texts, signed);
  };
  const [full, summary] = [textsAt('thinking', 'reasoning', 'text', 'content'), textsAt('summary')];
  if (full.length > 0 && !redacted) return full;
  if (summary.length > 0) return [...summary, note(NOTES.summary)];
  if (redacted) return [note(NOTES.redacted)];
  return [note(signed || some('encrypted_content').exists ? NOTES.encrypted : NOTES.withheld)];
}

function textsIn(blocks: Value): Passage[] {
  return blocks.oneOrMany.flatMap((block) => block.at('text').or(block).passage ?? []);
}
