import type { VNode } from 'preact';
import { markText, scoreText, traceMark } from '../../../../server/src/protocol/marks';
import type { ShownTrace } from '../../../../server/src/protocol/pages';
import { SummaryLine } from '../rich-text';
import { toneStyle } from '../tone';

export function Summary({ shown }: { readonly shown: ShownTrace }): VNode {
  const { trace } = shown;
  const mark = traceMark(trace);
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
        {trace.notes.map((note) => (
          <p key={note} class="aside">
            {note}
          </p>
        ))}
      </div>
    </section>
  );
}
