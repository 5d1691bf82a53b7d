import { impliedPassage, type Passage } from '../../core/text/passage';
import {
  conversationDrafts,
  conversationParts,
  isModelsOwn,
  showsThinking,
  usesTools,
} from '../chat/conversation';
import { messageParts, systemParts } from '../chat/message';
import { promptOf } from '../chat/prompt';
import { hasRole, roleName, roleOf, unwrapped } from '../chat/roles';
import { factsIfRun } from '../chat/run-facts';
import { unseenThinking, usageIn } from '../chat/usage';
import { withReactTurns } from '../documents/react';
import { partsOf, problemAmong, type Draft, type Part } from '../draft';
import { finishIn, isCutOff, reasonText } from '../endings';
import { couldBeResponse, problemIn, referenceIn } from '../fields/guess';
import { messageLabelsIn } from '../fields/labels';
import { NAMES } from '../fields/names';
import { optionsIn, withOptions } from '../fields/options';
import { Unreadable } from '../record';
import type { Value } from '../tree/value';

/**
 * A conversation: `messages`, ShareGPT's `conversations`, a bare list, or a `prompt` and a `completion` that are
 * both lists of messages.
 */
export function readMessages(record: Value): Draft[] | null {
  const lists = record.type === 'list' ? [record] : record.fields.map(({ value }) => value);
  const conversations = lists
    .filter((list) => hasRole(list.at(0)))
    .map((list) => ({
      parts: [...conversationParts(list), ...emptyReply(list.at(-1), record)],
      list,
      last: list.at(-1),
    }));
  if (conversations.length === 0) return null;
  const answered = conversations.filter(({ parts }) => parts.some(isModelsOwn));
  const unanswered = conversations.find(({ parts }) => !parts.some(isModelsOwn))?.parts ?? [];
  const endsAnswered = (): boolean =>
    answered.some(({ last }) => messageParts(last, 'user').some(isModelsOwn));
  // The messages are then only the prompt, with its few-shot examples.
  if (
    hasOwnResponse(record) &&
    (problemIn(record).type === 'string' || !endsAnswered() || isPredictedAnew(record, answered[0]?.parts))
  )
    return null;
  if (answered.length === 0) throw new Unreadable('This conversation has no reply from the assistant.');
  return answered.flatMap(({ parts, list }) => {
    const before = parts.some(({ kind }) => kind === 'user') ? [] : unanswered;
    const all = [...systemParts(record.at('system')), ...before, ...withReactTurns(parts)];
    const facts = factsIfRun(record, all, list.items.map(unwrapped));
    const last = unwrapped(list.at(-1));
    const finish = reasonText([finishIn(last), finishIn(record)].find(isCutOff) ?? finishIn(last));
    const turns = conversationDrafts(all, showsThinking, facts !== null);
    const options = turns.length === 1 ? optionsIn(record) : [];
    const problemOf = ({ parts }: Draft): Passage | undefined => {
      const problem = problemAmong(parts) ?? problemAmong(promptOf(record));
      return problem && withOptions(problem, options);
    };
    return turns.map((turn) => ({
      ...turn,
      ...facts,
      messageLabels: messageLabelsIn(record, list.items),
      problem: problemOf(turn),
      model: record.named(NAMES.model).or(last.at('response_metadata').named(NAMES.model)).text,
      ...(turn === turns.at(-1) && {
        parts: [...turn.parts, ...unseenThinking(turn.parts, usageIn(last), finish)],
        references: referenceIn(record).passages,
        ending: facts?.ending ?? finish,
      }),
    }));
  });
}

/** With a finish reason, an empty last turn is the model's answer, and no blank that waits to be filled in. */
function emptyReply(last: Value, record: Value): Part[] {
  const hasEnded = finishIn(unwrapped(last)).or(finishIn(record)).exists;
  const isEmpty =
    hasEnded && roleOf(roleName(last) ?? '') === 'reply' && !messageParts(last).some(isModelsOwn);
  return isEmpty ? partsOf('reply', impliedPassage('', last.span)) : [];
}

function hasOwnResponse(record: Value): boolean {
  const values = [NAMES.response, NAMES.steps, NAMES.thinking, NAMES.prediction].map((names) =>
    record.named(names),
  );
  return values.some((value) => value.exists && !hasRole(value.at(0)));
}

/** A test set's conversation ends with the gold reply, and the model's own stands beside it. */
function isPredictedAnew(record: Value, parts: readonly Part[] = []): boolean {
  const prediction = record.named(NAMES.prediction);
  const text = prediction.text?.trim() ?? '';
  const last = parts.at(-1);
  return (
    couldBeResponse(prediction) &&
    !usesTools(parts) &&
    last?.kind === 'reply' &&
    !last.text.text.includes(text)
  );
}
