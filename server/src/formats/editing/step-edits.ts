import { sourceSpan } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import type { Step } from '../../core/trace/trace';
import type { SourcedTrace } from '../record';
import { Refusal, type SourceEdits } from './source-edits';

/** Adds and removes whole steps of one trace. */
export interface StepEditor {
  readonly insert: (text: string, side: 'before' | 'after', neighbour: number) => void;
  /** `keptBefore` says whether any earlier step stays. */
  readonly remove: (index: number, keptBefore: boolean) => void;
}

export function stepEditor(trace: SourcedTrace, recordText: string, edits: SourceEdits): StepEditor {
  const stepAt = (index: number): Step => {
    const step = trace.steps[index];
    if (!step) throw new Refusal('At least one of the steps must stay.');
    if (step.readOnly !== undefined) throw new Refusal(step.readOnly);
    if (trace.sources.steps === 'fixed') throw new Refusal(FIXED);
    return step;
  };
  return trace.sources.steps === 'listed'
    ? listEditor(stepAt, edits)
    : textEditor(trace.steps, stepAt, recordText, edits);
}

const FIXED = 'Steps cannot be added or removed here, because labels or other fields depend on their number.';
/** Line ends and spaces, raw or as JSON escapes them. */
const WHITE_SPACE = /^(?:\s|\\[nrt]){1,40}$/;
const LINE_END = /\n|\\n/g;

function listEditor(stepAt: (index: number) => Step, edits: SourceEdits): StepEditor {
  const element = (index: number): Span => {
    const { start, end } = sourceSpan(stepAt(index));
    return { start: start - 1, end: end + 1 };
  };
  return {
    insert: (text, side, neighbour) => {
      const at = side === 'after' ? element(neighbour).end : element(neighbour).start;
      const newText = side === 'after' ? `, ${JSON.stringify(text)}` : `${JSON.stringify(text)}, `;
      edits.editSource({ span: { start: at, end: at }, newText });
    },
    remove: (index, keptBefore) => {
      const span = keptBefore
        ? { start: element(index - 1).end, end: element(index).end }
        : { start: element(index).start, end: element(index + 1).start };
      edits.editSource({ span, newText: '' });
    },
  };
}

function textEditor(
  steps: readonly Step[],
  stepAt: (index: number) => Step,
  recordText: string,
  edits: SourceEdits,
): StepEditor {
  /** The white space between a step and the next, if nothing else parts them. */
  const gapAfter = (index: number): Span | undefined => {
    const [step, next] = [steps[index], steps[index + 1]];
    if (!step || !next || step.bareValue) return undefined;
    const gap = { start: sourceSpan(step).end, end: sourceSpan(next).start };
    return WHITE_SPACE.test(recordText.slice(gap.start, gap.end)) ? gap : undefined;
  };
  return {
    insert: (text, side, neighbour) => {
      const step = stepAt(neighbour);
      const gap = gapAfter(neighbour) ?? gapAfter(neighbour - 1);
      const separator =
        gap && recordText.slice(gap.start, gap.end).match(LINE_END)?.length === 1 ? '\n' : '\n\n';
      const at = side === 'after' ? step.text.length : 0;
      const newText = side === 'after' ? separator + text : text + separator;
      edits.edit(step, { span: { start: at, end: at }, newText });
    },
    remove: (index, keptBefore) => {
      const step = stepAt(index);
      edits.edit(step, { span: { start: 0, end: step.text.length }, newText: '' });
      const gap = gapAfter(keptBefore ? index - 1 : index);
      if (gap) edits.editSource({ span: gap, newText: '' });
    },
  };
}
