import { groupBy } from '../../core/text/group-by';
import { runParts } from '../chat/conversation';
import { isItem } from '../chat/blocks';
import { messageParts } from '../chat/message';
import { hasRole, roleName, roleOf, unwrapped } from '../chat/roles';
import { tokensOf, usageIn } from '../chat/usage';
import { withReactTurns } from '../documents/react';
import type { Draft } from '../draft';
import { finishIn, reasonText } from '../endings';
import { NAMES } from '../fields/names';
import type { Value } from '../tree/value';
import { spanOver } from './lines';

/** Only what the model was told shows a conversation. A file of its messages alone is a list of responses. */
export function isMessageLine(line: Value): boolean {
  const role = roleOf(roleName(line) ?? '');
  const answersItself = [NAMES.response, NAMES.steps, NAMES.thinking].some((names) =>
    line.fieldsNamed(names).some(({ path }) => !SAID.includes(path)),
  );
  return role !== undefined && role !== 'reply' && unwrapped(line).firstOf(...SAID).exists && !answersItself;
}

/** A conversation that was logged with a line for each message. Lines that name their conversation are parted by that. */
export function readMessageLines(file: readonly Value[]): Draft[] {
  let current: string | undefined;
  const conversations = groupBy(
    file.filter((line) => hasRole(line) || isItem(line)),
    (line) => (current = line.named(CONVERSATION_ID).text ?? current),
  );
  return Array.from(conversations, ([id, lines]) => {
    const messages = lines.map(unwrapped);
    const replies = lines.filter((line) => roleOf(roleName(line) ?? '') === 'reply').map(unwrapped);
    const last = messages.at(-1);
    return {
      id,
      span: conversations.size > 1 ? spanOver(lines) : undefined,
      parts: runParts(withReactTurns(lines.flatMap((line) => messageParts(line, 'user')))),
      model: replies[0]?.named(NAMES.model).text,
      tokens: tokensOf(...replies.map((reply) => usageIn(reply))),
      ending: last && reasonText(finishIn(last)),
    };
  });
}

const SAID = ['content', 'parts', 'value'];
const CONVERSATION_ID = ['conversationid', 'sessionid', 'threadid', 'chatid', 'runid'];
