import type { ToolResult } from '../core/trace/trace';
import type { CallPart, Part, ResultPart } from './draft';

export interface Paired {
  /** Each result stands after its call, and only once. */
  readonly parts: readonly Part[];
  readonly results: ReadonlyMap<CallPart, ResultPart>;
}

/**
 * Ties results to calls. Ids may repeat or be missing, so a result answers the oldest open call that fits it, among the
 * latest calls that were made together. Failing that it answers the latest open call with its id, or else the next.
 */
export function pairCalls(given: readonly Part[]): Paired {
  const parts: Part[] = [];
  const results = new Map<CallPart, ResultPart>();
  const byId = new Map<string | null | undefined, CallPart[]>();
  const early = new Map<string | null | undefined, ResultPart>();
  const moved = new Map<CallPart, ResultPart>();
  let together: CallPart[] = [];
  const isOpen = (call: CallPart): boolean => !results.has(call);
  for (const part of given) {
    if (part.kind === 'tool-call') {
      if (parts.findLast(({ kind }) => kind !== 'note')?.kind !== 'tool-call') together = [];
      together.push(part);
      if (part.id !== null)
        byId
          .set(part.id, byId.get(part.id) ?? [])
          .get(part.id)
          ?.push(part);
      const before = early.get(part.id);
      if (before && early.delete(part.id)) moved.set(part, before);
    } else if (part.kind === 'tool-result') {
      const namesakes = byId.get(part.callId) ?? [];
      const latest = namesakes.at(-1);
      const call =
        together.find((each) => isOpen(each) && fits(part, each, namesakes.length > 0)) ??
        (latest && isOpen(latest) ? latest : undefined);
      if (call) results.set(call, part);
      else if (latest && results.get(latest)?.text.text === part.text.text) continue;
      else if (part.callId !== undefined) early.set(part.callId, part);
    }
    parts.push(part);
  }
  for (const [call, result] of moved) {
    if (isOpen(call)) results.set(call, result);
    else moved.delete(call);
  }
  const misplaced = new Set<Part>(moved.values());
  const inOrder = parts.flatMap((part): Part | Part[] => {
    const result = part.kind === 'tool-call' && moved.get(part);
    return result ? [part, result] : misplaced.has(part) ? [] : part;
  });
  return { parts: inOrder, results };
}

export function resultOf({ text, failed }: ResultPart): ToolResult {
  return { text, failed: failed ?? FAILURE.test(text.text.slice(0, OPENING_LENGTH)) };
}

const OPENING_LENGTH = 200;
/** As tools report it: `Error: …`, an exception, or a JSON object that opens with an error. */
const FAILURE =
  /^\s*(?:error(?: ?[:(-]|\s*$| (?:in|while|when|during|\w+ing)\b)|[\w.]+(?:error|exception)[:(]|traceback \(most recent|<tool_use_error>|\{\s*["'](?:error["']: ?(?:["'][^"']|\{\s*["']|true)|status["']: ?["']error|is_?error["']: ?true))/i;

function fits({ callId, name }: ResultPart, call: CallPart, isIdKnown: boolean): boolean {
  if (callId !== undefined && (call.id !== null || isIdKnown)) return callId === call.id;
  // A recipient may carry a namespace, as in `functions.search`, on one side only.
  return name === undefined || name.split('.').at(-1) === call.name.split('.').at(-1);
}
