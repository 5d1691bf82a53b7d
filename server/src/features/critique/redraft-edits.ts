import { textEdits } from '../../formats/editing/block-changes';
import { Refusal, SourceEdits } from '../../formats/editing/source-edits';
import { stepEditor } from '../../formats/editing/step-edits';
import { restOfChannel, type Redraft } from '../../models/judges/rewriting';
import type { RewriteChoices } from '../../protocol/critique';
import type { Passage } from '../../core/text/passage';
import type { TextEdit } from '../../core/text/span';
import { passageAt } from '../../core/trace/edits';
import type { FoundTrace } from '../../analysis/examine';

const BLANK_LINE = /\n[ \t]*\n/;
const LABEL = String.raw`(?:step \d{1,4}[:.]|\d{1,4}[.)]|(?:final )?answer:)`;
/** Such as "2. ", "**Step 2:** " or "Answer: ". */
const MARKER = new RegExp(String.raw`^(?:#{1,6} )?(?:\*\*${LABEL}\*\*|${LABEL}|[*•]|####) +`, 'i');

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
    for (const edit of textEdits(passage.text, withMarkerOf(passage.text, text))) edits.edit(passage, edit);
  };
  /** Where the number of steps is fixed, or is told by their markers, the last step takes any surplus. */
  const replaceSteps = (indices: readonly number[], texts: readonly string[]): void => {
    for (const [position, index] of indices.entries()) {
      const passage = passageAt(trace, index);
      const [text, ...rest] = texts.slice(
        position,
        position === indices.length - 1 ? undefined : position + 1,
      );
      const surplus = rest.map((more) => more.replace(MARKER, ''));
      const { steps: storage } = trace.sources;
      const canAdd = storage === 'listed' || (storage === 'split' && !MARKER.test(passage.text));
      if (text === undefined) editor.remove(index, true);
      else replace(passage, canAdd ? text : [text, ...surplus].join(' '));
      if (canAdd) for (const more of surplus) editor.insert(more, 'after', index);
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

/** The source's own marker stays, whether the judge left it out or wrote another. */
function withMarkerOf(old: string, text: string): string {
  const marker = MARKER.exec(old)?.[0] ?? '';
  return marker + text.replace(MARKER, '');
}
