import { conversationParts, isModelsOwn, showsThinking, turnsOf } from '../chat/conversation';
import { hasRole, isCutOff, messageParts, systemParts } from '../chat/message';
import { promptOf } from '../chat/prompt';
import { problemAmong, type Draft } from '../draft';
import { problemIn, referenceIn } from '../fields/guess';
import { NAMES } from '../fields/names';
import { Unreadable } from '../record';
import type { Value } from '../tree/value';

/**
 * A conversation: `messages`, ShareGPT's `conversations`, a bare list, or a `prompt` and a `completion` that are
 * both lists of messages. The last turn is a trace, and so is each earlier turn that shows thinking.
 */
export function readMessages(record: Value): Draft[] | null {
  const lists = record.type === 'list' ? [record] : record.fields.map(({ value }) => value);
  const conversations = lists
    .filter((list) => hasRole(list.at(0)))
    .map((list) => ({ parts: conversationParts(list), last: list.at(-1) }));
  if (conversations.length === 0) return null;
  const answered = conversations.filter(({ parts }) => parts.some(isModelsOwn));
  const unanswered = conversations.find(({ parts }) => !parts.some(isModelsOwn))?.parts ?? [];
  const endsAnswered = (): boolean =>
    answered.some(({ last }) => messageParts(last, 'user').some(isModelsOwn));
  // The messages are then only the prompt, with its few-shot examples.
  if (hasOwnResponse(record) && (problemIn(record).type === 'string' || !endsAnswered())) return null;
  if (answered.length === 0) throw new Unreadable('This conversation has no reply from the assistant.');
  return answered.flatMap(({ parts, last }) => {
    const before = parts.some(({ kind }) => kind === 'user') ? [] : unanswered;
    const turns = turnsOf([...systemParts(record.at('system')), ...before, ...parts], showsThinking);
    return turns.map((turn) => ({
      ...turn,
      problem: problemAmong(turn.parts) ?? problemAmong(promptOf(record)),
      model: record.named(NAMES.model).text,
      ...(turn === turns.at(-1) && {
        references: referenceIn(record).passages,
        cutOff: [record, last].some((holder) => isCutOff(holder.named(NAMES.finishReason))),
      }),
    }));
  });
}

function hasOwnResponse(record: Value): boolean {
  const values = [NAMES.response, NAMES.steps, NAMES.thinking].map((names) => record.named(names));
  return values.some((value) => value.exists && !hasRole(value.at(0)));
}
