import { slicePassage, type Passage } from '../../core/text/passage';
import { conversationParts, lastTurn } from '../chat/conversation';
import { isCutOff } from '../chat/finish-reason';
import { hasRole, messageParts } from '../chat/message';
import { gradeOf, NOTES, type Draft, type Part } from '../draft';
import type { JsonFormat } from '../format';
import { referenceIn } from '../home-made/guess-fields';
import { parseJsonLoosely } from '../tree/parse-json';
import {
  at,
  flagOf,
  itemsOf,
  passageOf,
  passagesOf,
  textOf,
  type MaybeValue,
  type Value,
} from '../tree/value';
import { Unreadable } from '../unreadable';

/** One result of `promptfoo eval --output`, in versions 2 and 3 of its JSON, or a line of its JSONL. */
export const promptfoo: JsonFormat = {
  listPath: (log) =>
    at(log, 'results', 'version') && at(log, 'results', 'timestamp') ? ['results', 'results'] : undefined,

  read: (result) => {
    const isResult = result.type === 'object' && result.fields.has('success');
    if (!isResult || !at(result, 'prompt', 'raw') || !at(result, 'provider')) return null;
    const output = at(result, 'response', 'output');
    if (!output) {
      const cause = textOf(at(result, 'error') ?? at(result, 'response', 'error'))?.slice(0, 300);
      throw new Unreadable(`This test has no output from the model${cause ? `: ${cause}` : '.'}`);
    }
    const prompt = promptOf(at(result, 'prompt', 'raw'));
    const assertions = itemsOf(at(result, 'testCase', 'assert'));
    const checked =
      assertions.length > 0
        ? assertions
        : itemsOf(at(result, 'gradingResult', 'componentResults')).flatMap(
            (each) => at(each, 'assertion') ?? [],
          );
    const [test, column] = [textOf(at(result, 'testIdx')), textOf(at(result, 'promptIdx'))];
    return [
      {
        // The result's own id is random, so it would match nothing in another run.
        id: test === undefined ? undefined : `${test}.${column ?? 0}`,
        problem: prompt.problem,
        parts: [...prompt.parts, ...outputParts(output)],
        references: referencesOf(checked, at(result, 'vars') ?? at(result, 'testCase', 'vars')),
        model: textOf(at(result, 'provider', 'label')) || textOf(at(result, 'provider', 'id')),
        cutOff: isCutOff(at(result, 'response', 'finishReason')),
        grade: gradeOf(isCorrect(checked, flagOf(at(result, 'success'))), at(result, 'success')),
      },
    ];
  },
};

const THINKING = 'Thinking: ';
const SIGNATURE = /\nSignature: \S*/;
const REDACTED = /^Redacted Thinking: \S*/;
const VARIABLE = /^\{\{ ?(\w+) ?\}\}$/;
const UNCLEAR_BOUNDARY =
  'The log joins the thinking to the reply; the last paragraph was taken for the reply.';
/** These assertions fail a right answer too. */
const NOT_ABOUT_THE_ANSWER = /cost|latency|perplexity|json|xml|sql|html|moderation/;

function promptOf(raw: MaybeValue): Pick<Draft, 'problem' | 'parts'> {
  const text = passageOf(raw);
  const chat = text?.text.trimStart().startsWith('[') ? parseJsonLoosely(text) : undefined;
  return chat?.valid && hasRole(at(chat.root, 0))
    ? lastTurn(conversationParts(chat.root))
    : { problem: text, parts: [] };
}

/** promptfoo writes `Thinking: …`, a blank line and the reply into one string. */
export function joinedOutputParts(text: Passage): Part[] {
  const from = (start: number, end = text.text.length): Passage => slicePassage(text, { start, end });
  const redacted = REDACTED.exec(text.text);
  if (redacted)
    return [
      { kind: 'note', note: NOTES.redacted },
      { kind: 'reply', text: from(redacted[0].length) },
    ];
  if (!text.text.startsWith(THINKING)) return [{ kind: 'reply', text }];
  const signature = SIGNATURE.exec(text.text);
  const lastBreak = text.text.trimEnd().lastIndexOf('\n\n');
  const end = Math.max(THINKING.length, signature?.index ?? (lastBreak < 0 ? text.text.length : lastBreak));
  const unclear = !signature && text.text.indexOf('\n\n') < lastBreak;
  return [
    { kind: 'thinking', text: from(THINKING.length, end) },
    { kind: 'reply', text: from(end + (signature?.[0].length ?? 0)) },
    ...(unclear ? [{ kind: 'note', note: UNCLEAR_BOUNDARY } as const] : []),
  ];
}

function outputParts(output: Value): Part[] {
  const text = passageOf(output);
  if (text) return joinedOutputParts(text);
  const parts = messageParts(output);
  return parts.length > 0
    ? parts
    : [{ kind: 'note', note: 'The output is structured data, not text, and was not read.' }];
}

/** An `equals` assertion states the answer. A lone `contains` is taken to; a regular expression never is. */
function referencesOf(assertions: readonly Value[], vars: MaybeValue): Passage[] {
  const valuesOf = (...types: string[]): Passage[] =>
    assertions
      .filter((assertion) => types.includes(textOf(at(assertion, 'type')) ?? ''))
      .flatMap((assertion) => passagesOf(at(assertion, 'value')))
      .flatMap((value) => {
        const variable = VARIABLE.exec(value.text)?.[1];
        return variable === undefined ? [value] : passagesOf(at(vars, variable));
      });
  const contained = valuesOf('contains', 'icontains');
  const choices = [
    valuesOf('equals'),
    passagesOf(vars && referenceIn(vars)),
    contained.length === 1 ? contained : [],
  ];
  return choices.find((references) => references.length > 0) ?? valuesOf('contains-any', 'icontains-any');
}

function isCorrect(assertions: readonly Value[], passed: boolean | undefined): boolean | undefined {
  const isAboutTheAnswer = assertions.map(
    (each) => !NOT_ABOUT_THE_ANSWER.test(textOf(at(each, 'type')) ?? ''),
  );
  const isTelling = isAboutTheAnswer.includes(true) && (passed === true || !isAboutTheAnswer.includes(false));
  return isTelling ? passed : undefined;
}
