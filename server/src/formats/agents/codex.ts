import { runParts } from '../chat/conversation';
import { messageParts, systemParts } from '../chat/message';
import { tokensOf } from '../chat/usage';
import { note, type Draft, type Part } from '../draft';
import { tryJson } from '../tree/parse-json';
import type { Value } from '../tree/value';
import { inTimeOrder, OUT_OF_ORDER, spanOver } from './lines';

export function isCodexLine(line: Value): boolean {
  return (
    (LINE_TYPE.test(line.at('type').text ?? '') && line.has('payload')) ||
    line.at('record_type').text === 'state'
  );
}

/** A transcript of Codex. Its events repeat the text of its items, and are read only for what else they say. */
export function readCodex(file: readonly Value[]): Draft[] {
  const sessions = sessionsOf(file);
  return sessions.map((given) => {
    const lines = inTimeOrder(given);
    const payloads = (type: string): Value[] =>
      lines.filter((line) => line.at('type').text === type).map((line) => line.at('payload'));
    const [meta, events] = [payloads('session_meta')[0], payloads('event_msg')];
    const instructions = meta?.at('base_instructions').or(meta.at('instructions'));
    const last = lines.findLast((line) => isItem(line) || line.at('payload', 'type').text === 'turn_aborted');
    const usage = events.findLast((event) => event.has('info', 'total_token_usage'));
    return {
      id: meta?.at('id').text,
      span: sessions.length > 1 ? spanOver(lines) : undefined,
      parts: runParts([
        ...(instructions ? systemParts(instructions.at('text').or(instructions)) : []),
        ...lines
          .filter(isItem)
          .flatMap((line) => messageParts(line.at('payload').or(line)).map(asCodexMeansIt)),
        ...(last && !isItem(last) ? [note(ABORTED)] : []),
      ]),
      model: payloads('turn_context')[0]?.at('model').text,
      tokens: usage && tokensOf(usage.at('info', 'total_token_usage')),
      ending: last && !isItem(last) ? last.at('payload', 'reason').text : undefined,
      notes: [
        ...(lines.every((line, index) => line === given[index]) ? [] : [OUT_OF_ORDER]),
        ...(meta || !lines.some((line) => line.has('payload')) ? [] : [NO_START]),
      ],
    };
  });
}

const LINE_TYPE = /^(?:session_meta|response_item|event_msg|turn_context|compacted)$/;
/** What Codex tells the model in the user's name. */
const SETTING =
  /^\s*(?:<(?:environment_context|user_instructions|turn_aborted|user_shell_command|skill)>|# AGENTS\.md instructions)/;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;
const REFUSED =
  /^(?:apply_patch verification failed|failed (?:in sandbox|to parse)|(?:exec command|patch) rejected|execution error|unsupported call)/;
/** The lines that Codex puts above a command's output. */
const HEADER_LENGTH = 200;
const ABORTED = 'The last turn was aborted.';
const NO_START = "The transcript's first lines are missing.";

/** Early versions wrote items with nothing around them. */
function isItem(line: Value): boolean {
  return line.has('payload') ? line.at('type').text === 'response_item' : line.has('type');
}

/** Files may have been joined. A fork opens with its own header and then its parent's. */
function sessionsOf(lines: readonly Value[]): Value[][] {
  const sessions: Value[][] = [[]];
  let [id, hasItems] = [undefined as string | undefined, false];
  for (const line of lines) {
    const opened = line.at('type').text === 'session_meta' ? line.at('payload', 'id').text : undefined;
    if (opened !== undefined && id !== undefined && opened !== id && hasItems) {
      sessions.push([]);
      [id, hasItems] = [undefined, false];
    }
    id ??= opened;
    hasItems ||= isItem(line);
    sessions.at(-1)?.push(line);
  }
  return sessions;
}

function asCodexMeansIt(part: Part): Part {
  if (part.kind === 'user') return SETTING.test(part.text.text) ? { ...part, kind: 'system' } : part;
  if (part.kind !== 'tool-result') return part;
  const { text } = part.text;
  const wrapper = text.startsWith('{"output"') ? tryJson(part.text) : undefined;
  const code = wrapper?.at('metadata', 'exit_code').text ?? EXIT_CODE.exec(text.slice(0, HEADER_LENGTH))?.[1];
  if (code === undefined) return REFUSED.test(text) ? { ...part, failed: true } : part;
  return { ...part, text: wrapper?.at('output').passage ?? part.text, failed: code !== '0' };
}
