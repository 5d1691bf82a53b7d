import { hasCalculation } from '../../core/trace/calculation';
import { isBlank, linesOf } from '../../core/text/lines';
import { slicePassage, sourceSpan, trimPassage, withLineFeeds, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { firstParagraphEnd } from '../../core/trace/split-steps';
import { markedStarts } from '../../core/trace/step-markers';
import { hasThinkTag } from '../../core/trace/think-tags';
import { partsOf, type Draft, type Part } from '../draft';
import { documentsIn } from '../passages/pasted';
import { Unreadable, type ReadOptions } from '../record';
import { contextBelow } from './context-extent';
import { documentSections, withoutComments, withoutTrailingTitles } from './document-sections';
import type { TextFormat } from './format';
import { labelsOf, type Label } from './labels';
import { endOfProblem, questionEnd, STATED_ANSWER, THINK_OPENER } from './problem-extent';

/** `Problem:`, reasoning, `Answer:` and `Reference:`; and, failing all else, any text as one trace. */
export const traceDocument: TextFormat = { recognises, sections: documentSections, read };

const TITLE_LINE = /^\s*#{1,3} [^?\n]*\n/;
const NAMES_STEP = /\bstep \d/i;

/** A README has a "Problem" heading and a FAQ has questions and answers, so this asks for worked steps too. */
function recognises(text: string): boolean {
  if (hasThinkTag(text)) return true;
  const roles = new Set(labelsOf(text).map(({ role }) => role));
  const prose = linesOf(text).filter((line) => !line.enclosed);
  const calculates = prose.some((line) => hasCalculation(line.text));
  const isMarked = markedStarts(prose.filter((line) => !line.text.startsWith('#'))).kind !== null;
  const isBoxed = prose.some((line) => line.text.includes('\\boxed{'));
  if (roles.has('context') && roles.has('problem') && (roles.has('reasoning') || roles.has('answer')))
    return true;
  const answered = roles.has('answer') || roles.has('trial') || isBoxed;
  return answered && (calculates || (isMarked && roles.has('problem')));
}

function read(source: Passage, options: ReadOptions): Draft[] {
  const section = withLineFeeds({ ...source, text: withoutComments(source.text) });
  const labels = labelsOf(section.text);
  const opening = labels.find(({ role }) => role === 'problem');
  if (!opening) return [unlabelled(section, labels, options)];

  const slice = (start: number, end: number): Passage => trimPassage(slicePassage(section, { start, end }));
  const front = labels
    .slice(0, labels.indexOf(opening))
    .map(({ role, end }, index) => ({ role, text: slice(end, labels[index + 1]?.start ?? end) }));
  const [id, model] = ['id', 'model'].map(
    (wanted) => front.find(({ role }) => role === wanted)?.text.text.split('\n')[0],
  );

  const later = labels.filter(
    ({ start, name }) => start > opening.start && (name !== 'a' || opening.name === 'q'),
  );
  const trials = later.filter(({ role }) => role === 'trial');
  const end = trials.length > 1 ? (trials[0]?.start ?? 0) : section.text.length;
  const own = later.filter(({ start }) => start < end);
  const problemEnd = endOfProblem(section.text.slice(0, end), opening, own);
  const below = contextBelow(section.text.slice(0, end), problemEnd, own);
  const context = [
    ...front,
    ...below.map((span) => ({ role: 'context', text: slice(span.start, span.end) })),
  ].flatMap(({ role, text }) => {
    if (role === 'context' && text.text !== '') return partsOf('passage', documentsIn(text));
    return role === 'system' ? partsOf(role, text) : [];
  });
  const { parts, references } = body(section, { start: below.at(-1)?.end ?? problemEnd, end }, own);
  const shared = { id, model, problem: slice(opening.end, problemEnd), references };
  if (trials.length <= 1) return [{ ...shared, parts: [...context, ...parts] }];

  return trials.map((trial, index) => {
    const end = trials[index + 1]?.start ?? section.text.length;
    const span = withoutTrailingTitles(section.text, { start: trial.start, end });
    const text = slice(Math.min(trial.lineEnd, span.end), span.end);
    return { ...shared, span: sourceSpan(section, span), parts: [...context, { kind: 'reply', text }] };
  });
}

function unlabelled(section: Passage, labels: readonly Label[], { force }: ReadOptions): Draft {
  const { text } = section;
  if (!force && !showsReasoning(text))
    throw new Unreadable('No trace found: this text has no "Problem:" line, steps, calculation or answer.');
  const problemStart = TITLE_LINE.exec(text)?.[0].length ?? 0;
  const asked = problemStart + questionEnd(text.slice(problemStart));
  const asks =
    text.slice(0, asked).trimEnd().endsWith('?') && !isBlank(text.slice(asked)) && !hasThinkTag(text);
  const end = THINK_OPENER.exec(text)?.index ?? (asks ? asked : 0);
  const start = problemStart < end && asks ? problemStart : 0;
  const later = labels.filter((label) => label.start >= end);
  const problem = trimPassage(slicePassage(section, { start, end }));
  return { problem, ...body(section, { start: end, end: text.length }, later) };
}

/** Under headings, a numbered list is more likely a manual's than a model's. */
function showsReasoning(text: string): boolean {
  const prose = linesOf(text).filter((line) => !line.enclosed);
  const isOutlined = prose.some((line) => line.text.startsWith('#') && !NAMES_STEP.test(line.text));
  if (hasThinkTag(text) || prose.some((line) => hasCalculation(line.text) || STATED_ANSWER.test(line.text)))
    return true;
  return markedStarts(isOutlined ? prose.filter((line) => NAMES_STEP.test(line.text)) : prose).kind !== null;
}

/** The reasoning, and the reference that stands before or after it. */
function body(section: Passage, span: Span, labels: readonly Label[]): Draft {
  const { text } = section;
  const parts: Part[] = [];
  const references: Passage[] = [];
  let kind: 'thinking' | 'reply' = 'reply';
  let copied = span.start;
  const flush = (end: number, resume: number): void => {
    if (!isBlank(text.slice(copied, end)))
      parts.push({ kind, text: slicePassage(section, { start: copied, end }) });
    copied = resume;
  };
  const lastAnswer = labels.findLast(({ role }) => role === 'answer');
  labels.forEach((label, index) => {
    if (label.start < copied) return;
    const opens = parts.length === 0 && isBlank(text.slice(copied, label.start));
    const limit = labels[index + 1]?.start ?? span.end;
    if (label.role === 'reference') {
      const end = label.end + firstParagraphEnd(text.slice(label.end, limit));
      const afterAnswer = lastAnswer !== undefined && lastAnswer.start < label.start;
      // A model may close with "Correct answer: B" itself.
      const isLast = limit === span.end || labels[index + 1] === lastAnswer;
      const closes = label.name !== 'correct answer' && isLast && isBlank(text.slice(end, limit));
      if (!opens && !afterAnswer && !closes) return;
      references.push(trimPassage(slicePassage(section, { start: label.end, end })));
      flush(label.start, end);
    } else if ((label.role === 'thinking' || label.role === 'reasoning') && (opens || kind === 'thinking')) {
      flush(label.start, label.end);
      kind = label.role === 'thinking' ? 'thinking' : 'reply';
    } else if (label === lastAnswer && kind === 'thinking') {
      flush(label.start, label.start);
      kind = 'reply';
    }
  });
  flush(span.end, span.end);
  return { parts, references };
}
