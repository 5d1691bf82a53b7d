import type { VNode } from 'preact';
import { AGGREGATE_MEANINGS, markText, traceMark } from '../../../../server/src/protocol/marks';
import type { ShownTrace } from '../../../../server/src/protocol/panel';

export function Summary({ shown }: { readonly shown: ShownTrace }): VNode {
  const { trace, scorer, aggregate } = shown;
  const mark = traceMark(trace);
  return (
    <section class="summary">
      <div class={`trace-mark ${mark.kind}`}>{markText(mark)}</div>
      <div>
        <h1>{trace.summary}</h1>
        <p class="aside">
          {mark.points === null
            ? 'The trace is not scored.'
            : `Score ${mark.points} of 100: ${AGGREGATE_MEANINGS[aggregate]}, by ${scorer}.`}
        </p>
        {trace.notes.map((note) => (
          <p key={note} class="aside">
            {note}
          </p>
        ))}
      </div>
    </section>
  );
}
