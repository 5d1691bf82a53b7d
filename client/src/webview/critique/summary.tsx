import type { VNode } from 'preact';
import { MARK_SYMBOLS, markText, scoreText, traceMark } from '../../../../server/src/protocol/marks';
import type { ShownTrace } from '../../../../server/src/protocol/pages';
import { SummaryLine } from '../rich-text';
import { toneStyle } from '../tone';

export function Summary({ shown }: { readonly shown: ShownTrace }): VNode {
  const { trace } = shown;
  const mark = traceMark(trace);
  // Why steps are unscored is said here once, not at each of them.
  const said = [trace.scoreNote, ...trace.notes];
  const reasons = new Set(
    trace.steps.flatMap(({ label, note }) =>
      label === 'unscored' && !said.includes(note) ? (note ?? []) : [],
    ),
  );
  const unscored = `Steps marked ${MARK_SYMBOLS.unscored} are not scored. ${[...reasons].join(' ')}`;
  const notes = [...(reasons.size > 0 ? [unscored] : []), ...trace.notes];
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
