import { groupBy } from '../../core/text/group-by';
import { runParts } from '../chat/conversation';
import { messageParts } from '../chat/message';
import { tokensOf } from '../chat/usage';
import { note, type Draft, type Part } from '../draft';
import type { Value } from '../tree/value';
import { inTimeOrder, OUT_OF_ORDER, spanOver } from './lines';

export function isClaudeCodeLine(line: Value): boolean {
  const type = line.at('type').text ?? '';
  if (line.fields.some(({ path }) => path === 'parentUuid')) return true;
  if (line.has('sessionId') && BOOKKEEPING.test(type)) return true;
  if (line.has('sessionId') || line.has('session_id'))
    return SPOKEN.test(type) ? line.has('message', 'role') : type === 'system' && line.has('subtype');
  return type === 'file-history-snapshot' || (type === 'summary' && line.has('leafUuid'));
}

/** A transcript of Claude Code, as it is saved or as `--output-format stream-json` prints it. */
export function readClaudeCode(file: readonly Value[]): Draft[] {
  const byId = new Map<string | Value, Value>();
  // A resumed session writes its earlier lines again.
  for (const line of file) if (!byId.has(idOf(line))) byId.set(idOf(line), line);
  const parentOf = (line: Value): Value | undefined =>
    byId.get(line.firstOf('parentUuid', 'logicalParentUuid').text ?? '');
  const sessions = sessionsOf([...byId.values()], parentOf).filter((lines) => lines.some(isSpoken));
  return sessions.map((given) => {
    const ordered = parentsFirst(given, parentOf);
    const isInOrder = ordered.every((line, index) => line === given[index]);
    const lines = isInOrder ? given : parentsFirst(inTimeOrder(given), parentOf);
    const spoken = lines.filter(isSpoken);
    const replies = spoken.filter(isModelsOwn).map((line) => line.at('message'));
    // Each line of a message repeats its usage, and the last has the final count.
    const usages = new Map(replies.map((message) => [message.at('id').text ?? message, message.at('usage')]));
    const first = spoken[0];
    return {
      id:
        (first?.at('isSidechain').flag ? first.at('agentId').text : undefined) ?? (first && sessionOf(first)),
      span: sessions.length > 1 ? spanOver(lines) : undefined,
      parts: runParts(spoken.flatMap(partsIn)),
      model: replies[0]?.at('model').text,
      tokens: tokensOf(...usages.values()),
      ending:
        lines.findLast((line) => line.at('type').text === 'result')?.at('subtype').text ??
        replies.at(-1)?.at('stop_reason').text,
      notes: [
        ...(isInOrder ? [] : [OUT_OF_ORDER]),
        ...(lines.some((line) => line.has('parentUuid') && !parentOf(line)) ? [LINES_MISSING] : []),
      ],
    };
  });
}

const BOOKKEEPING = /^(?:queue-operation|permission-mode|last-prompt|\w+-title|agent-\w+)$/;
const SPOKEN = /^(?:user|assistant)$/;
/** What the program, and not the user, wrote in the user's name. */
const LOCAL_COMMAND =
  /^\s*(?:<(?:local-command-\w+|bash-\w+|system-reminder|ide_\w+)>[^]*>\s*$|<command-name>(?![^]*<command-args>[^<]))/;
const LINES_MISSING = 'Some lines are missing: a line follows one that this file does not hold.';

function idOf(line: Value): string | Value {
  return line.at('uuid').text ?? line;
}

function sessionOf(line: Value): string | undefined {
  return line.firstOf('sessionId', 'session_id').text;
}

function isSpoken(line: Value): boolean {
  return SPOKEN.test(line.at('type').text ?? '') && line.has('message') && !line.at('isMeta').flag;
}

function isModelsOwn(line: Value): boolean {
  return line.at('type').text === 'assistant' && line.at('message', 'model').text !== '<synthetic>';
}

/** Files may have been joined. A session that carries on from another's line is the same conversation. */
function sessionsOf(lines: readonly Value[], parentOf: (line: Value) => Value | undefined): Value[][] {
  const earlier = new Map<string | undefined, string | undefined>();
  const originOf = (session: string | undefined): string | undefined =>
    earlier.has(session) ? originOf(earlier.get(session)) : session;
  for (const line of lines) {
    const [own, parents] = [line, parentOf(line) ?? line].map((each) => originOf(sessionOf(each)));
    if (own !== parents) earlier.set(own, parents);
  }
  return [...groupBy(lines, (line) => originOf(sessionOf(line))).values()];
}

/** Moves a line only to put it before one that follows from it. */
function parentsFirst(lines: readonly Value[], parentOf: (line: Value) => Value | undefined): Value[] {
  const waiting = new Set(lines);
  return lines.flatMap((line) => {
    const chain: Value[] = [];
    for (let next: Value | undefined = line; next && waiting.delete(next); next = parentOf(next))
      chain.push(next);
    return chain.reverse();
  });
}

function partsIn(line: Value): Part[] {
  const parts = messageParts(line.at('message'), line.at('type').text === 'user' ? 'user' : 'reply');
  if (line.at('isApiErrorMessage').flag)
    return parts.flatMap((part) =>
      part.kind === 'reply' ? note(`A request failed: ${part.text.text.slice(0, 300)}`) : [],
    );
  if (line.at('type').text === 'assistant') return isModelsOwn(line) ? parts : [];
  const isSummary = line.at('isCompactSummary').flag;
  return parts.map((part) =>
    part.kind === 'user' && (isSummary || LOCAL_COMMAND.test(part.text.text))
      ? { ...part, kind: 'system' }
      : part,
  );
}
