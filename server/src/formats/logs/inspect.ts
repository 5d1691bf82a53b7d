import type { Passage } from '../../core/text/passage';
import { conversationDrafts, promptParts, showsThinking, usesTools } from '../chat/conversation';
import { messageParts } from '../chat/message';
import { toolsIn } from '../chat/tools';
import { tokensOf, unseenThinking } from '../chat/usage';
import { asContext, note, partsOf, problemAmong, type Draft, type Part } from '../draft';
import { Unreadable } from '../record';
import { tryJson } from '../tree/parse-json';
import type { Value } from '../tree/value';

export function inspectListPath(log: Value): string[] | undefined {
  return log.at('eval').firstOf('task', 'run_id').exists ? ['samples'] : undefined;
}

/** Why a log may lack samples, from its header. A run that is under way has none yet. */
export function inspectFault(header: Value): string | undefined {
  const cause = header.at('error', 'message').text?.slice(0, 300);
  // Where the keys are sorted, the status comes after the samples, and so past the start that is read first.
  const status = header.exists ? (header.at('status').text ?? (cause && 'error')) : 'started';
  const ending = ENDINGS.get(status ?? '');
  if (ending === undefined) return undefined;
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
  const conversation = sample.at('messages').items.flatMap(givenOrWritten).map(resolve);
  const turns = conversationDrafts(conversation, showsThinking);
  if (turns.length === 0) {
    const output = messageParts(choice.at('message')).map(resolve);
    const cause = sample.at('error', 'message').text?.slice(0, 300);
    if (output.length === 0)
      throw new Unreadable(`Sample ${id ?? ''} has no output from the model${cause ? `: ${cause}` : '.'}`);
    turns.push({ parts: promptParts([...conversation, ...output]) });
  }
  const score = sample.at('scores', sample.at('scores').fields[0]?.path ?? '', 'value');
  // `C` is correct, not option C. Partial credit is no verdict.
  const isCorrect = score.text === 'C' ? true : score.text === 'I' ? false : score.flag;
  const usage = sample.at('output', 'usage').or(sample.at('model_usage').fields[0]?.value);
  return turns.map((turn) => ({
    ...turn,
    id: epoch === '1' ? id : `${id ?? ''}@${epoch ?? ''}`,
    model: sample.at('output', 'model').text,
    ...(turn === turns.at(-1) && {
      ...withTaskAsProblem(
        [...turn.parts, ...unseenThinking(turn.parts, usage, choice.at('stop_reason').text)],
        sample.at('input').passage,
      ),
      ...(usesTools(turn.parts) && runOf(sample, turn.parts)),
      tokens: tokensOf(...sample.at('model_usage').fields.map(({ value }) => value)),
      references: sample.at('target').passages,
      ending: sample.has('limit')
        ? `${sample.at('limit', 'type').text ?? 'a'} limit`
        : choice.at('stop_reason').text,
      grade: { isCorrect, spans: [score.span] },
    }),
  }));
}

const ATTACHMENT = 'attachment://';
const NO_ATTACHMENT = 'A message is an attachment that the log lacks, so it was not read.';

/** The model's messages in a sample's input are examples. */
function givenOrWritten(message: Value): Part[] {
  const parts = messageParts(message, 'user');
  const isExample = message.at('source').text === 'input' && message.at('role').text !== 'user';
  return isExample ? asContext(parts) : parts;
}

/** The tools are those of every call to the model. An agent gives its answer to the tool `submit`. */
function runOf(sample: Value, parts: readonly Part[]): Partial<Draft> {
  const offered = sample.at('events').items.flatMap((event) => toolsIn(event) ?? []);
  const tools = [...new Map(offered.map((tool) => [tool.name, tool])).values()];
  const last = parts.findLast(({ kind }) => kind === 'tool-call' || kind === 'reply');
  const submitted = last?.kind === 'tool-call' && last.name === 'submit' && last.arguments;
  return {
    taskId: sample.at('id').text,
    trial: sample.at('epoch').number,
    tools: tools.length > 0 ? tools : undefined,
    answer: submitted ? tryJson(submitted).at('answer').passage : undefined,
  };
}

function withAttachment(part: Part, sample: Value): Part {
  if (part.kind === 'note' || !part.text.text.startsWith(ATTACHMENT)) return part;
  const text = sample.at('attachments', part.text.text.slice(ATTACHMENT.length)).passage;
  return text ? { ...part, text } : note(NO_ATTACHMENT);
}

/** An agent's last prompt is often only a nudge, such as "Please proceed", and the sample's input is the task. */
function withTaskAsProblem(parts: readonly Part[], input: Passage | undefined): Draft {
  const [asked, nudge] = [problemAmong(parts), parts.findLast(({ kind }) => kind === 'user')];
  if (!input || input.text.startsWith(ATTACHMENT)) return { parts };
  const isNudged = usesTools(parts) && nudge !== undefined && asked?.text !== input.text;
  if (!isNudged && asked?.text.includes(input.text.trim())) return { parts };
  return {
    problem: input,
    parts: parts.flatMap((part) => (part.kind === 'problem' ? partsOf('user', part.text) : part)),
  };
}
