import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { isCritiqued } from '../../../../server/src/protocol/judging';
import type { Judging, ShownTrace } from '../../../../server/src/protocol/panel';
import { RichText } from '../rich-text';
import { FindingView } from './finding';
import { listen, send } from './host';
import { JudgeBar } from './judge-bar';
import { ReviewView } from './review';
import { ScoreChart } from './score-chart';
import { StepList } from './step-list';
import { SuggestionView } from './suggestion';
import { Summary } from './summary';

export function CritiquePage(): VNode {
  const [shown, setShown] = useState<ShownTrace | null>(null);
  const [selected, setSelected] = useState<number | null>(null);
  const [judging, setJudging] = useState<Judging | null>(null);

  useEffect(() => {
    const stop = listen((message) => {
      if (message.type === 'show') setShown(message.shown);
      else if (message.type === 'judging') setJudging(message.judging);
      else setSelected(message.step);
    });
    send({ type: 'ready' });
    return stop;
  }, []);

  if (!shown || !judging) return <p class="empty">Put the cursor in a trace to see its critique.</p>;

  const { trace } = shown;
  const select = (step: number, takeFocus = false): void => {
    setSelected(step);
    send({ type: 'select', step, takeFocus });
  };
  return (
    <>
      <header>
        <Summary shown={shown} />
        <ScoreChart steps={trace.steps} selected={selected} onSelect={select} />
        <JudgeBar trace={trace} judging={judging} />
      </header>
      {/* The key starts another trace at its top. */}
      <main key={`${trace.file} ${trace.id}`}>
        {judging.suggestion && <SuggestionView suggestion={judging.suggestion} />}
        {trace.problem !== null && (
          <vscode-collapsible heading="Problem" open>
            <p class="problem">
              <RichText text={trace.problem} />
            </p>
          </vscode-collapsible>
        )}
        {isCritiqued(trace) && <ReviewView review={trace.review} />}
        <StepList shown={shown} judging={judging} selected={selected} onSelect={select} />
        {trace.findings
          .filter((finding) => finding.step === null)
          .map((finding, key) => (
            <FindingView key={key} finding={finding} shown={shown} />
          ))}
      </main>
    </>
  );
}
