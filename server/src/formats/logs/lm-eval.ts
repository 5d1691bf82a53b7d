import { createHash } from 'node:crypto';
import { plainPassage, slicePassage, trimPassage, type Passage } from '../../core/text/passage';
import { textAt } from '../../core/text/span';
import { conversationParts, promptParts } from '../chat/conversation';
import { partsOf, problemAmong, type Draft } from '../draft';
import { problemIn } from '../fields/guess';
import { Unreadable } from '../record';
import { tryJson } from '../tree/parse-json';
import { tryLiteral } from '../tree/parse-python';
import type { Value } from '../tree/value';

/** A row of lm-evaluation-harness's `--log_samples`. */
export function readLmEval(row: Value): Draft[] | null {
  if (!isRow(row)) return null;
  const responses = row.at('resps', 0).oneOrMany;
  if (responses.some(({ type }) => type !== 'string') || responses.length === 0)
    throw new Unreadable('This task scores likelihoods, so its log holds no text to check.');
  const grade = { isCorrect: isCorrect(row), spans: METRICS.map((key) => row.at(key).span) };
  return responses.map(({ passage }) => ({
    id: row.at('doc_id').text,
    problem: problemOf(row),
    parts: partsOf('reply', passage),
    references: targetsOf(row.at('target')).map(finalValue),
    grade: responses.length === 1 ? grade : undefined,
  }));
}

/** It writes each sample once for each filter. */
export function lmEvalIdentity(start: Value): typeof identity | undefined {
  return isRow(start) || isRow(start.at(0)) ? identity : undefined;
}

const METRICS = ['math_verify', 'exact_match', 'acc'];
const RESULT_MARK = /#{3,4} /g;

function isRow(value: Value): boolean {
  return value.has('doc_id') && value.firstOf('resps', 'doc').exists;
}

function identity(text: string): string | undefined {
  const row = tryJson(plainPassage(text));
  if (!isRow(row)) return undefined;
  const fields = ['doc_id', 'doc', 'resps'].map((key) =>
    row.has(key) ? textAt(text, row.at(key).span) : text,
  );
  return createHash('sha256').update(fields.join('')).digest('base64');
}

/** The prompt starts with few-shot examples, so the document's own question is better, unless it lacks its options. */
function problemOf(row: Value): Passage | undefined {
  const question = problemIn(row.at('doc')).passage;
  const prompt = lastAsked(row.at('arguments', 'gen_args_0', 'arg_0').or(row.at('arguments', 0, 0)));
  if (!question || !prompt) return question ?? prompt;
  const start = prompt.text.lastIndexOf(question.text.trim());
  const hasOptions = row.at('doc').firstOf('choices', 'options', 'choice1', 'A').exists;
  return hasOptions && start >= 0 ? slicePassage(prompt, { start, end: prompt.text.length }) : question;
}

/** For a chat API, the prompt is its messages as JSON, in a list of one. */
function lastAsked(prompt: Value): Passage | undefined {
  const text = prompt.at(0).or(prompt).passage;
  const messages = text ? tryLiteral(text) : prompt;
  return messages.has(0, 'role') ? problemAmong(promptParts(conversationParts(messages))) : text;
}

/** It logs a list of accepted answers as Python prints it. */
function targetsOf(target: Value): Passage[] {
  const listed = target.passage && tryLiteral(target.passage);
  return (listed?.at(0).type === 'string' ? listed : target).passages;
}

function finalValue(target: Passage): Passage {
  const mark = [...target.text.matchAll(RESULT_MARK)].at(-1);
  if (!mark) return target;
  return trimPassage(slicePassage(target, { start: mark.index + mark[0].length, end: target.text.length }));
}

/** A filter that extracted nothing, or none at all, has graded the answer's form and not the answer. */
function isCorrect(row: Value): boolean | undefined {
  const correct = row.firstOf(...METRICS).flag;
  const extracted = row.at('filtered_resps', 0).text;
  const judged = extracted !== '[invalid]' && extracted !== row.at('resps', 0, 0).text;
  return correct || judged ? correct : undefined;
}
