import { conversationParts, showsThinking, turnsOf } from '../chat/conversation';
import { isCutOff } from '../chat/finish-reason';
import { hasRole, systemParts } from '../chat/message';
import type { JsonFormat } from '../format';
import { NAMES } from '../home-made/field-names';
import { valueNamed } from '../home-made/fields';
import { problemIn, referenceIn } from '../home-made/guess-fields';
import { promptOf } from '../home-made/home-made';
import { at, fieldsOf, itemsOf, passagesOf, textOf, type Value } from '../tree/value';
import { Unreadable } from '../unreadable';

/**
 * A conversation: `messages`, ShareGPT's `conversations`, a bare list, or a `prompt` and a `completion` that are
 * both lists of messages. The last turn is a trace, and so is each earlier turn that shows thinking.
 */
export const messages: JsonFormat = {
  read: (record) => {
    const lists = record.type === 'list' ? [record] : fieldsOf(record).map(([, value]) => value);
    const conversations = lists.filter((list) => hasRole(at(list, 0)));
    if (conversations.length === 0) return null;
    const answered = conversations.filter((list) => turnsOf(conversationParts(list), () => false).length > 0);
    const unanswered = conversations.find((list) => !answered.includes(list));
    // The messages are then only the prompt, with its few-shot examples.
    const asksItself = problemIn(record)?.type === 'string';
    if (hasOwnResponse(record) && (asksItself || !answered.some(endsWithAssistant))) return null;
    if (answered.length === 0) throw new Unreadable('This conversation has no reply from the assistant.');
    const references = passagesOf(referenceIn(record));
    return answered.flatMap((list) => {
      const own = conversationParts(list);
      const asks = own.some((part) => part.kind === 'context' && part.role === 'user');
      const before = asks || !unanswered ? [] : conversationParts(unanswered);
      const turns = turnsOf([...systemParts(at(record, 'system')), ...before, ...own], showsThinking);
      return turns.map((turn, index) => ({
        ...turn,
        problem: turn.problem ?? promptOf(record).problem,
        model: textOf(valueNamed(record, NAMES.model)),
        ...(index === turns.length - 1 && {
          references,
          cutOff: [record, at(list, -1)].some((holder) => isCutOff(valueNamed(holder, NAMES.finishReason))),
        }),
      }));
    });
  },
};

function hasOwnResponse(record: Value): boolean {
  return [NAMES.response, NAMES.steps, NAMES.thinking].some((names) => {
    const value = valueNamed(record, names);
    return value !== undefined && !hasRole(at(value, 0));
  });
}

function endsWithAssistant(list: Value): boolean {
  const last = itemsOf(list).slice(-1);
  return turnsOf(conversationParts({ ...list, type: 'list', items: last }), () => false).length > 0;
}
