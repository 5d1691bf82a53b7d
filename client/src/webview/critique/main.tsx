import '@vscode-elements/elements/dist/vscode-collapsible/index.js';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { isCritiqued } from '../../../../server/src/protocol/judging';
import type { CritiqueView } from '../../../../server/src/protocol/pages';
import { hasCalls } from '../../../../server/src/protocol/run-text';
import { Problem } from '../rich-text';
import { DismissedView, FindingView } from './finding';
import { send, startPage } from '../host';
import { JudgeBar, JudgeFailure } from './judge-bar';
import { ReviewView } from './review';
import { ScoreChart } from './score-chart';
import { StepList } from './step-list';
import { SuggestionView } from './suggestion';
import { Summary } from './summary';
import { Timeline } from './timeline';
import './critique.css';
import './judge.css';

startPage(CritiquePage);

function CritiquePage({ shown, judging, cursor }: CritiqueView): VNode {
  const [selected, setSelected] = useState<number | null>(null);
  useLayoutEffect(() => setSelected(cursor?.step ?? null), [cursor]);
  if (!shown || !judging) return <p class="empty">Put the cursor in a trace to see its critique.</p>;

  const { trace } = shown;
  const Picture = hasCalls(trace) ? Timeline : ScoreChart;
  const select = (step: number, takeFocus = false): void => {
    setSelected(step);
    send({ type: 'select', step, takeFocus });
  };
  return (
    <>
      <header>
        <Summary shown={shown} />
        <Picture trace={trace} selected={selected} onSelect={select} />
        <JudgeBar trace={trace} judging={judging} />
      </header>
      {!judging.job?.isHere && <JudgeFailure trace={trace} />}
      {/* The key starts another trace at its top. */}
      <main key={`${trace.file} ${trace.id}`}>
        {judging.suggestion && <SuggestionView suggestion={judging.suggestion} />}
        {trace.problem !== null && !trace.turns?.length && (
          <vscode-collapsible heading="Problem" open>
            <Problem text={trace.problem} />
          </vscode-collapsible>
        )}
        {isCritiqued(trace) && <ReviewView review={trace.review} />}
        <StepList shown={shown} judging={judging} selected={selected} onSelect={select} />
        {trace.findings
          .filter((finding) => finding.step === null)
          .map((finding, key) => (
            <FindingView key={key} finding={finding} shown={shown} />
          ))}
        {trace.dismissed
          .filter((finding) => finding.step === null)
          .map((finding, key) => (
            <DismissedView key={key} finding={finding} />
          ))}
      </main>
    </>
  );
}
