import { createHash } from 'node:crypto';
import { plainPassage, slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import { gradeOf } from '../draft';
import type { JsonFormat } from '../format';
import { problemIn } from '../home-made/guess-fields';
import { parseJsonLoosely } from '../tree/parse-json';
import {
  at,
  firstOf,
  flagOf,
  oneOrMany,
  passageOf,
  passagesOf,
  textOf,
  type MaybeValue,
  type Value,
} from '../tree/value';
import { Unreadable } from '../unreadable';

/** A row of lm-evaluation-harness's `--log_samples`, which writes each sample once for each filter. */
export const lmEval: JsonFormat = {
  repeats: { appliesTo: (first) => isRow(first) || isRow(at(first, 0)), identity },

  read: (row) => {
    if (!isRow(row)) return null;
    const responses = oneOrMany(at(row, 'resps', 0));
    if (responses.some(({ type }) => type !== 'string') || responses.length === 0) {
      throw new Unreadable('This task scores likelihoods, so its log holds no text to check.');
    }
    return responses.flatMap(passagesOf).map((text) => ({
      id: textOf(at(row, 'doc_id')),
      problem: problemOf(row),
      parts: [{ kind: 'reply', text }],
      references: passagesOf(at(row, 'target')).map(finalValue),
      grade:
        responses.length === 1 ? gradeOf(isCorrect(row), ...METRICS.map((key) => at(row, key))) : undefined,
    }));
  },
};

const METRICS = ['math_verify', 'exact_match', 'acc'];
const RESULT_MARK = /#{3,4} /g;

function isRow(value: MaybeValue): boolean {
  return at(value, 'doc_id') !== undefined && firstOf(value, 'resps', 'doc') !== undefined;
}

function identity(text: string): string | undefined {
  const { root, valid } = parseJsonLoosely(plainPassage(text));
  if (!valid || !isRow(root)) return undefined;
  const hash = createHash('sha256');
  for (const key of ['doc_id', 'doc', 'resps'])
    hash.update(text.slice(at(root, key)?.span.start, at(root, key)?.span.end));
  return hash.digest('base64');
}

/** The prompt starts with few-shot examples, so the document's own question is better, unless it lacks its options. */
function problemOf(row: Value): Passage | undefined {
  const doc = at(row, 'doc');
  const question = doc && passageOf(problemIn(doc));
  const prompt = passageOf(at(row, 'arguments', 'gen_args_0', 'arg_0') ?? at(row, 'arguments', 0, 0));
  if (!question || !prompt) return question ?? prompt;
  const start = prompt.text.lastIndexOf(question.text.trim());
  const hasOptions = firstOf(doc, 'choices', 'options', 'choice1', 'A') !== undefined;
  return hasOptions && start >= 0 ? slicePassage(prompt, { start, end: prompt.text.length }) : question;
}

function finalValue(target: Passage): Passage {
  const mark = [...target.text.matchAll(RESULT_MARK)].at(-1);
  return mark
    ? trimPassage(slicePassage(target, { start: mark.index + mark[0].length, end: target.text.length }))
    : target;
}

/** A filter that extracted nothing, or none at all, has graded the answer's form and not the answer. */
function isCorrect(row: Value): boolean | undefined {
  const correct = flagOf(firstOf(row, ...METRICS));
  if (correct) return true;
  const extracted = textOf(at(row, 'filtered_resps', 0));
  const judged = extracted !== '[invalid]' && extracted !== textOf(at(row, 'resps', 0, 0));
  return correct === false && judged ? false : undefined;
}
