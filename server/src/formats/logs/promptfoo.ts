import { slicePassage, sourceSpan, type Passage } from '../../core/text/passage';
import { blockParts, isItem } from '../chat/blocks';
import { conversationParts, promptParts } from '../chat/conversation';
import { messageParts } from '../chat/message';
import { hasRole } from '../chat/roles';
import { tokensOf } from '../chat/usage';
import { note, NOTES, partsOf, type Draft, type Part } from '../draft';
import { problemIn, referenceIn } from '../fields/guess';
import { NAMES } from '../fields/names';
import { contextIn } from '../fields/passages';
import { Unreadable, type SourceRecord } from '../record';
import { tryJson } from '../tree/parse-json';
import { ABSENT, Value } from '../tree/value';

export function promptfooListPath(log: Value): string[] | undefined {
  return log.has('results', 'version') && log.has('results', 'timestamp')
    ? ['results', 'results']
    : undefined;
}

/** One result of `promptfoo eval --output`, in versions 2 and 3 of its JSON, or a line of its JSONL. */
export function readPromptfoo(result: Value): Draft[] | null {
  if (!result.has('prompt', 'raw') || !result.has('provider')) return null;
  if (!result.fields.some(({ path }) => path === 'success')) return null;
  const [output, success] = [result.at('response', 'output'), result.at('success')];
  if (!output.exists) throw noOutput(result.at('error').or(result.at('response', 'error')).text);
  const listed = result.at('testCase', 'assert').items;
  const graded = result.at('gradingResult', 'componentResults').items.map((each) => each.at('assertion'));
  const assertions = listed.length > 0 ? listed : graded.filter(({ exists }) => exists);
  const [test, column] = [result.at('testIdx').text, result.at('promptIdx').text];
  const draft = {
    // The result's own id is random, so it would match nothing in another run.
    id: test === undefined ? undefined : `${test}.${column ?? 0}`,
    parts: [...rawPromptParts(result.at('prompt', 'raw').passage), ...outputParts(output)],
    references: referencesOf(assertions, result.at('vars').or(result.at('testCase', 'vars'))),
    model: result.at('provider', 'label').text || result.at('provider', 'id').text,
    ending: result.at('response', 'finishReason').text,
    tokens: tokensOf(result.at('response', 'tokenUsage')),
    grade: { isCorrect: isCorrect(assertions, success.flag), spans: [success.span] },
  };
  return [draft];
}

/** A row of its CSV: the test's variables, then a column named `[provider] prompt` for each prompt. */
export function readPromptfooTable({ fields, span }: Value, { table, index }: SourceRecord): Draft[] | null {
  if (!table) return null;
  const outputs = fields.flatMap(({ path, value }, position) => {
    const model = PROVIDER.exec(path)?.[1];
    return model ? { model, text: value.passage, status: fields[position + 1]?.value ?? ABSENT } : [];
  });
  if (outputs.length === 0) return null;
  const variables = fields
    .filter(({ path }) => !PROVIDER.test(path))
    .map(({ path, value }) => [path, value] as const);
  const vars = new Value('object', span, { fields: new Map(variables) });
  const drafts = outputs.flatMap(({ model, text, status }, column): Draft | [] => {
    // Older versions put the status in front of the output instead of in the next column.
    const [prefix = '', verdict = status.text] = STATUS_PREFIX.exec(text?.text ?? '') ?? [];
    if (!text || verdict === 'ERROR') return [];
    const spans = [prefix ? sourceSpan(text, { start: 0, end: prefix.length }) : status.span];
    return {
      id: `${index}.${column}`,
      problem: problemIn(vars).passage,
      parts: joinedOutputParts(slicePassage(text, { start: prefix.length, end: text.text.length })),
      references: referenceIn(vars).passages,
      model,
      // A test without assertions passes too, so only a failure says anything.
      grade: verdict === 'FAIL' ? { isCorrect: false, spans } : undefined,
    };
  });
  if (drafts.length === 0) throw noOutput();
  return drafts;
}

const PROVIDER = /^\[([^\]]+)\] /;
const STATUS_PREFIX = /^\[(PASS|FAIL|ERROR)\] (?:\([\d.]+\) )?/;
const THINKING = 'Thinking: ';
const SIGNATURE = /\nSignature: \S*/;
const REDACTED = /^Redacted Thinking: \S*/;
const LINE_OF_CALL = /^\{"(?:type|id|functionCall)":.*\}$/gm;
const VARIABLE = /^\{\{ ?(\w+) ?\}\}$/;
const UNCLEAR = 'The log joins the thinking to the reply; the last paragraph was taken for the reply.';
/** These assertions fail a right answer too. */
const NOT_ABOUT_THE_ANSWER = /cost|latency|perplexity|json|xml|sql|html|moderation/;

function noOutput(cause?: string): Unreadable {
  return new Unreadable(`This test has no output from the model${cause ? `: ${cause.slice(0, 300)}` : '.'}`);
}

function rawPromptParts(raw: Passage | undefined): Part[] {
  const chat = raw?.text.trimStart().startsWith('[') ? tryJson(raw) : ABSENT;
  return hasRole(chat.at(0)) ? promptParts(conversationParts(chat)) : partsOf('problem', raw);
}

function outputParts(output: Value): Part[] {
  // A provider that retrieves gives its answer beside the passages.
  const text = (
    contextIn(output).exists ? output.named([...NAMES.response, ...NAMES.fromPassages, 'text']) : output
  ).passage;
  const parts = text ? joinedOutputParts(text) : structuredParts(output);
  return parts.length > 0 ? parts : [note('The output is structured data, not text, and was not read.')];
}

/** A message, or the bare list of its calls or parts. */
function structuredParts(output: Value): Part[] {
  return output.type === 'list' ? blockParts(output, 'reply') : messageParts(output);
}

/** For some providers, promptfoo writes each call into the text, as a line of JSON. */
function withCalls(reply: Passage): Part[] {
  const parts: Part[] = [];
  let copied = 0;
  for (const { 0: line, index } of reply.text.matchAll(LINE_OF_CALL)) {
    const block = tryJson(slicePassage(reply, { start: index, end: index + line.length }));
    if (!isItem(block)) continue;
    parts.push(
      { kind: 'reply', text: slicePassage(reply, { start: copied, end: index }) },
      ...blockParts(block, 'reply'),
    );
    copied = index + line.length;
  }
  return [...parts, { kind: 'reply', text: slicePassage(reply, { start: copied, end: reply.text.length }) }];
}

/** promptfoo writes `Thinking: …`, a blank line and the reply into one string. */
function joinedOutputParts(output: Passage): Part[] {
  const { text } = output;
  const from = (start: number, end = text.length): Passage => slicePassage(output, { start, end });
  const redacted = REDACTED.exec(text);
  if (redacted) return [note(NOTES.redacted), ...withCalls(from(redacted[0].length))];
  if (!text.startsWith(THINKING)) return withCalls(output);
  const signature = SIGNATURE.exec(text);
  const lastBreak = text.trimEnd().lastIndexOf('\n\n');
  const end = Math.max(THINKING.length, signature?.index ?? (lastBreak < 0 ? text.length : lastBreak));
  return [
    { kind: 'thinking', text: from(THINKING.length, end) },
    ...withCalls(from(end + (signature?.[0].length ?? 0))),
    ...(!signature && text.indexOf('\n\n') < lastBreak ? [note(UNCLEAR)] : []),
  ];
}

/** An `equals` assertion states the answer. A lone `contains` is taken to; a regular expression never is. */
function referencesOf(assertions: readonly Value[], vars: Value): Passage[] {
  const valuesOf = (...types: string[]): Passage[] =>
    assertions
      .filter((assertion) => types.includes(assertion.at('type').text ?? ''))
      .flatMap((assertion) => assertion.at('value').passages)
      .flatMap((value) => {
        const variable = VARIABLE.exec(value.text)?.[1];
        return variable === undefined ? value : vars.at(variable).passages;
      });
  const contained = valuesOf('contains', 'icontains');
  const choices = [valuesOf('equals'), referenceIn(vars).passages, contained.length === 1 ? contained : []];
  return choices.find((references) => references.length > 0) ?? valuesOf('contains-any', 'icontains-any');
}

function isCorrect(assertions: readonly Value[], passed: boolean | undefined): boolean | undefined {
  const telling = assertions.filter((each) => !NOT_ABOUT_THE_ANSWER.test(each.at('type').text ?? ''));
  return telling.length > 0 && (passed === true || telling.length === assertions.length) ? passed : undefined;
}
