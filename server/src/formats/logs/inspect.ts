import { conversationParts, lastTurn, showsThinking, turnsOf } from '../chat/conversation';
import { isCutOff } from '../chat/finish-reason';
import { messageParts } from '../chat/message';
import { gradeOf, type Draft, type Part } from '../draft';
import type { JsonFormat } from '../format';
import {
  at,
  fieldsOf,
  flagOf,
  passageOf,
  passagesOf,
  textOf,
  type MaybeValue,
  type Value,
} from '../tree/value';
import { Unreadable } from '../unreadable';

/** A sample of an Inspect log. Its events repeat its messages, so they are left alone. */
export const inspect: JsonFormat = {
  listPath: (log) => ((at(log, 'eval', 'task') ?? at(log, 'eval', 'run_id')) ? ['samples'] : undefined),

  read: (sample) => {
    if (!at(sample, 'epoch') || !at(sample, 'target') || at(sample, 'messages')?.type !== 'list') return null;
    const choice = at(sample, 'output', 'choices', 0);
    const resolve = (part: Part): Part => withAttachment(part, sample);
    const conversation = conversationParts(at(sample, 'messages')).map(resolve);
    const logged = turnsOf(conversation, showsThinking);
    const output = messageParts(at(choice, 'message')).map(resolve);
    if (logged.length === 0 && output.length === 0) throw failure(sample);
    const turns = logged.length > 0 ? logged : [lastTurn([...conversation, ...output])];
    const [id, epoch] = [textOf(at(sample, 'id')), textOf(at(sample, 'epoch'))];
    return turns.map((turn, index): Draft => {
      const shared = {
        ...turn,
        id: epoch === '1' ? id : `${id ?? ''}@${epoch ?? ''}`,
        model: textOf(at(sample, 'output', 'model')),
      };
      if (index < turns.length - 1) return shared;
      return {
        ...shared,
        ...withTaskAsProblem(turn, passageOf(at(sample, 'input'))),
        references: passagesOf(at(sample, 'target')),
        cutOff: isCutOff(at(choice, 'stop_reason')) || at(sample, 'limit') !== undefined,
        grade: gradeIn(fieldsOf(at(sample, 'scores'))[0]?.[1]),
      };
    });
  },
};

const ATTACHMENT = 'attachment://';

function withAttachment(part: Part, sample: Value): Part {
  if (part.kind === 'note' || !part.text.text.startsWith(ATTACHMENT)) return part;
  const text = passageOf(at(sample, 'attachments', part.text.text.slice(ATTACHMENT.length)));
  return text
    ? { ...part, text }
    : { kind: 'note', note: 'A message is an attachment that the log lacks, so it was not read.' };
}

/** An agent's last prompt is often only a nudge, such as "Please proceed", and the sample's input is the task. */
function withTaskAsProblem(
  turn: Pick<Draft, 'problem' | 'parts'>,
  input: Draft['problem'],
): Pick<Draft, 'problem' | 'parts'> {
  const { problem, parts } = turn;
  if (!input || input.text.startsWith(ATTACHMENT) || problem?.text.includes(input.text.trim())) return turn;
  const firstOwn = parts.findIndex(({ kind }) => kind !== 'context');
  const nudge: Part[] = problem ? [{ kind: 'context', role: 'user', text: problem }] : [];
  return { problem: input, parts: parts.toSpliced(Math.max(0, firstOwn), 0, ...nudge) };
}

/** `C` is correct, not option C. Partial credit is no verdict. */
function gradeIn(score: MaybeValue): Draft['grade'] {
  const value = at(score, 'value');
  return gradeOf(textOf(value) === 'C' ? true : textOf(value) === 'I' ? false : flagOf(value), value);
}

function failure(sample: Value): Unreadable {
  const cause = textOf(at(sample, 'error', 'message'))?.slice(0, 300);
  return new Unreadable(
    `Sample ${textOf(at(sample, 'id')) ?? ''} has no output from the model${cause ? `: ${cause}` : '.'}`,
  );
}
