import { textEdits } from '../../formats/editing/block-changes';
import { Refusal, SourceEdits } from '../../formats/editing/source-edits';
import { stepEditor } from '../../formats/editing/step-edits';
import { restOfChannel, type Redraft } from '../../judges/rewriting';
import type { RewriteChoices } from '../../protocol/critique';
import type { Passage } from '../../text/passage';
import type { TextEdit } from '../../text/span';
import { passageAt } from '../trace-edits';
import type { FoundTrace } from './target';

const BLANK_LINE = /\n[ \t]*\n/;

/** The edits to a record's text that put a redraft in its place. Throws a `Refusal` where the source allows none. */
export function redraftEdits(
  { trace, record }: FoundTrace,
  { step, extent }: RewriteChoices,
  redraft: Redraft,
): TextEdit[] {
  const edits = new SourceEdits(record.text);
  const editor = stepEditor(trace, record.text, edits);
  const lineEnd = record.kind === 'text' && record.text.includes('\r\n') ? '\r\n' : '\n';

  const replace = (passage: Passage, text: string): void => {
    for (const edit of textEdits(passage.text, text)) edits.edit(passage, edit);
  };
  /** Where the number of steps cannot change, or is told by their markers, the last step takes the surplus. */
  const replaceSteps = (indices: readonly number[], texts: readonly string[]): void => {
    const isListed = trace.sources.steps === 'listed';
    for (const [position, index] of indices.entries()) {
      const isLast = position === indices.length - 1;
      const [text, ...surplus] = texts.slice(position, isLast ? undefined : position + 1);
      if (text === undefined) editor.remove(index, true);
      else replace(passageAt(trace, index), isListed ? text : [text, ...surplus].join(' '));
      if (isListed) for (const more of surplus) editor.insert(more, 'after', index);
    }
  };

  const own = extent === 'step' ? [step] : restOfChannel(trace, step);
  replaceSteps(own, redraft.steps);
  if (redraft.closing !== null) {
    const later = [...trace.steps.keys()].slice(step + own.length);
    const parts = later.length > 0 ? redraft.closing.split(BLANK_LINE) : [redraft.closing];
    if (trace.answer) replace(trace.answer, parts.pop() ?? '');
    replaceSteps(later, parts);
  }
  const made = edits
    .finish()
    .map(({ span, newText }) => ({ span, newText: newText.replaceAll('\n', lineEnd) }));
  if (made.length === 0) throw new Refusal('The judge would change nothing here.');
  return made;
}
