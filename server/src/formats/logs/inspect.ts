import type { Passage } from '../../core/text/passage';
import { conversationParts, lastTurn, showsThinking, turnsOf } from '../chat/conversation';
import { isCutOff, messageParts } from '../chat/message';
import { isContext, note, partsOf, problemAmong, type Draft, type Part } from '../draft';
import { Unreadable } from '../record';
import type { Value } from '../tree/value';

export function inspectListPath(log: Value): string[] | undefined {
  return log.at('eval').firstOf('task', 'run_id').exists ? ['samples'] : undefined;
}

/** Why a log may lack samples, from its header. A run that is under way has none yet. */
export function inspectFault(header: Value): string | undefined {
  const status = header.exists ? header.at('status').text : 'started';
  const ending = ENDINGS.get(status ?? '');
  if (ending === undefined) return undefined;
  const cause = header.at('error', 'message').text?.slice(0, 300);
  return `The evaluation ${ending} (status "${status ?? ''}"), so samples may be missing${cause ? `: ${cause}` : '.'}`;
}

const ENDINGS = new Map([
  ['error', 'failed'],
  ['cancelled', 'was cancelled'],
  ['started', 'has not ended'],
]);

/** A sample of an Inspect log. Its events repeat its messages, so they are left alone. */
export function readInspect(sample: Value): Draft[] | null {
  if (!sample.has('epoch') || !sample.has('target') || sample.at('messages').type !== 'list') return null;
  const [id, epoch] = [sample.at('id').text, sample.at('epoch').text];
  const choice = sample.at('output', 'choices', 0);
  const resolve = (part: Part): Part => withAttachment(part, sample);
  const conversation = conversationParts(sample.at('messages')).map(resolve);
  const turns = turnsOf(conversation, showsThinking);
  if (turns.length === 0) {
    const output = messageParts(choice.at('message')).map(resolve);
    const cause = sample.at('error', 'message').text?.slice(0, 300);
    if (output.length === 0)
      throw new Unreadable(`Sample ${id ?? ''} has no output from the model${cause ? `: ${cause}` : '.'}`);
    turns.push({ parts: lastTurn([...conversation, ...output]) });
  }
  const score = sample.at('scores', sample.at('scores').fields[0]?.path ?? '', 'value');
  // `C` is correct, not option C. Partial credit is no verdict.
  const isCorrect = score.text === 'C' ? true : score.text === 'I' ? false : score.flag;
  return turns.map((turn) => ({
    ...turn,
    id: epoch === '1' ? id : `${id ?? ''}@${epoch ?? ''}`,
    model: sample.at('output', 'model').text,
    ...(turn === turns.at(-1) && {
      ...withTaskAsProblem(turn.parts, sample.at('input').passage),
      references: sample.at('target').passages,
      cutOff: isCutOff(choice.at('stop_reason')) || sample.has('limit'),
      grade: { isCorrect, spans: [score.span] },
    }),
  }));
}

const ATTACHMENT = 'attachment://';
const NO_ATTACHMENT = 'A message is an attachment that the log lacks, so it was not read.';

function withAttachment(part: Part, sample: Value): Part {
  if (part.kind === 'note' || !part.text.text.startsWith(ATTACHMENT)) return part;
  const text = sample.at('attachments', part.text.text.slice(ATTACHMENT.length)).passage;
  return text ? { ...part, text } : note(NO_ATTACHMENT);
}

/** An agent's last prompt is often only a nudge, such as "Please proceed", and the sample's input is the task. */
function withTaskAsProblem(parts: readonly Part[], input: Passage | undefined): Draft {
  const nudge = problemAmong(parts);
  if (!input || input.text.startsWith(ATTACHMENT) || nudge?.text.includes(input.text.trim()))
    return { parts };
  const others = parts.filter(({ kind }) => kind !== 'problem');
  const firstOwn = others.findIndex((part) => !isContext(part));
  return { problem: input, parts: others.toSpliced(Math.max(0, firstOwn), 0, ...partsOf('user', nudge)) };
}
