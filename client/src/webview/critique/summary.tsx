import type { VNode } from 'preact';
import { MARK_SYMBOLS, markText, scoreText, traceMark } from '../../../../server/src/protocol/marks';
import type { ShownTrace } from '../../../../server/src/protocol/pages';
import { sharedNote } from '../../../../server/src/protocol/remarks';
import { SummaryLine } from '../rich-text';
import { toneStyle } from '../tone';

export function Summary({ shown }: { readonly shown: ShownTrace }): VNode {
  const { trace } = shown;
  const mark = traceMark(trace);
  const [note, said] = [sharedNote(trace), [trace.scoreNote, ...trace.notes]];
  const notes = [
    ...(note === null || said.includes(note)
      ? []
      : [`Steps marked ${MARK_SYMBOLS.unscored} are not scored. ${note}`]),
    ...trace.notes,
  ];
  return (
    <section class="summary">
      <div class={`trace-mark ${mark.kind}`} style={toneStyle(mark)}>
        {markText(mark)}
      </div>
      <div>
        <h1>
          <SummaryLine trace={trace} />
        </h1>
        <p class="aside">{scoreText(mark, shown)}</p>
        {notes.map((text) => (
          <p key={text} class="aside">
            {text}
          </p>
        ))}
      </div>
    </section>
  );
}
