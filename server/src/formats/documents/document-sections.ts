import { isBlank } from '../../core/text/lines';
import type { Span } from '../../core/text/span';
import { isRule } from '../../core/trace/step-markers';
import { labelsOf, type Label } from './labels';

/** One span for each trace of a document. A title or an introduction above the first is no trace. */
export function documentSections(source: string): Span[] {
  const text = withoutComments(source);
  const labels = labelsOf(text);
  // A model that restates "Question:" under our "Problem:" does not start a new trace.
  const name = labels.find(({ role }) => role === 'problem')?.name;
  const starts = labels.flatMap((label, index) => {
    const opens = label.name === name || (label.role === 'problem' && isClosing(labels[index - 1]));
    return opens ? frontMatterStart(text, labels, index) : [];
  });
  const first = starts[0] ?? text.length;
  if (first === text.length || labels.some((label) => label.start < first && label.role === 'answer'))
    starts.unshift(0);
  return starts
    .map((start, index) => withoutTrailingTitles(text, { start, end: starts[index + 1] ?? text.length }))
    .filter(({ start, end }) => end > start);
}

/** The span less the blank lines, rules and headings at its end, which lead to whatever follows. */
export function withoutTrailingTitles(text: string, { start, end }: Span): Span {
  const isFiller = (line: string): boolean =>
    isBlank(line) || isRule(line) || (end < text.length && TITLE.test(line));
  let lineEnd = end;
  for (let at = end; at >= start; at--) {
    if (at > start && text[at - 1] !== '\n' && text[at - 1] !== '\r') continue;
    if (!isFiller(text.slice(at, lineEnd))) return { start, end: lineEnd };
    lineEnd = at - 1;
  }
  return { start, end: start };
}

/** Blanks the comments that start a line, keeping every offset. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT, (comment) =>
    comment.endsWith('-->') ? comment.replace(/[^\r\n]/g, ' ') : comment,
  );
}

const COMMENT = /^<!--[^]*?(?:-->|(?![^]))/gm;
const TITLE = /^#{1,3}[ \u00a0](?!.*(?:=|\\boxed|answer))/i;
const FRONT_ROLES = new Set(['id', 'model', 'system', 'context']);
const PARAGRAPH_BREAK = /\n[ \t\r]*\n/;

function isClosing(label: Label | undefined): boolean {
  return label?.role === 'answer' || label?.role === 'reference';
}

function frontMatterStart(text: string, labels: readonly Label[], problem: number): number {
  let start = labels[problem]?.start ?? 0;
  for (let index = problem - 1, label; (label = labels[index]) && FRONT_ROLES.has(label.role); index--) {
    const mayBeLong = label.role === 'system' || label.role === 'context';
    const earlier = labels.slice(Math.max(0, index - FRONT_ROLES.size), index);
    const inReasoning = earlier.some(({ role }) => role === 'problem') && !isClosing(labels[index - 1]);
    // Where the first trace opens with its context, so do the others.
    const isUsual =
      label.role === 'context' &&
      labels.find(({ role }) => role === 'context' || role === 'problem')?.role === 'context';
    if (!isUsual && PARAGRAPH_BREAK.test(text.slice(label.end, start).trim()) && (!mayBeLong || inReasoning))
      break;
    start = label.start;
  }
  return start;
}
