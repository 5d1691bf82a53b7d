import type { VNode } from 'preact';
import { type Critique, votesText } from '../../../../server/src/protocol/critique';
import { chanceText, deservesRewrite, judgementAt } from '../../../../server/src/protocol/judging';
import type { Judging, ShownTrace } from '../../../../server/src/protocol/pages';
import { draftText } from '../../../../server/src/protocol/progress';
import type { StepReport } from '../../../../server/src/protocol/report';
import { RichText } from '../rich-text';
import { Action } from './action';
import { Quoted } from './quoted';

export interface StepProps {
  readonly step: StepReport;
  readonly index: number;
  readonly shown: ShownTrace;
  readonly judging: Judging;
  readonly isSelected: boolean;
}

const TONES = { incorrect: 'warning', neutral: 'neutral', correct: 'right' } as const;

/** What the judge says of a step, is saying, or can be asked. */
export function JudgementView({ step, index, shown, judging, isSelected }: StepProps): VNode | null {
  const { judge, job } = judging;
  const progress = job?.isHere ? job.progress : null;
  const arrived = progress?.judgements[index];
  if (progress?.asked.includes(index) && !arrived) {
    return (
      <section class="critique neutral pending" aria-busy="true">
        <p class="rule">Judging…</p>
        <p class="draft aside">{draftText(progress, index)}</p>
      </section>
    );
  }
  const judgement = judgementAt(shown.trace, index);
  const { critique, unjudged } = (progress?.asked.includes(index) ? arrived : judgement) ?? {};
  const canAsk = typeof judge !== 'string' && !job;
  const canRewrite = canAsk && shown.isEditable && deservesRewrite(step, judgement);
  const actions = canAsk && (isSelected || canRewrite) && (
    <div class="actions">
      {!critique && (
        <Action action="critiqueStep" step={index}>
          Critique this step
        </Action>
      )}
      {canRewrite && (
        <>
          <Action action="rewriteStep" step={index} look={critique?.rewrite ? 'primary' : 'secondary'}>
            {critique?.rewrite ? 'Apply rewrite…' : 'Rewrite this step…'}
          </Action>
          <Action action="rewriteFromHere" step={index}>
            Rewrite from here…
          </Action>
        </>
      )}
      {critique && (
        <Action action="dismissCritique" step={index}>
          Dismiss
        </Action>
      )}
    </div>
  );
  if (!critique && !unjudged) return actions || null;
  return (
    <section
      class={`critique ${critique && !isOverruled(critique, step) ? TONES[critique.verdict] : 'unscored'}`}
    >
      {critique && <CritiqueBody critique={critique} step={step} />}
      {unjudged && (
        <p>
          <span class="rule">Unjudged</span> {unjudged.cause}
        </p>
      )}
      {actions}
    </section>
  );
}

function isOverruled({ verdict }: Critique, { severity }: StepReport): boolean {
  return verdict !== 'incorrect' && severity === 'error';
}

function CritiqueBody({ critique, step }: { readonly critique: Critique; readonly step: StepReport }): VNode {
  const { verdict, votes, quote, instruction, source, reason, directive, rewrite, reasoning } = critique;
  return (
    <>
      <p class="rule">
        Judge: {verdict}{' '}
        <span class="aside">
          {[isOverruled(critique, step) && 'overruled by a check', votesText(votes), chanceText(critique)]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </p>
      {quote.text.length < step.text.length && <Quoted {...quote} isVerbatim={step.call !== null} />}
      <p class={verdict === 'incorrect' ? 'message' : undefined}>
        <RichText text={reason} />
      </p>
      {instruction && (
        <p>
          It breaks: <Quoted {...instruction} isVerbatim />
        </p>
      )}
      {source && (
        <p>
          It relies on: <Quoted {...source} isVerbatim />
        </p>
      )}
      {verdict === 'incorrect' && (
        <p>
          <RichText text={directive} />
        </p>
      )}
      {rewrite !== null && (
        <p class="proposal">
          <RichText text={rewrite} />
        </p>
      )}
      {reasoning !== '' && reasoning !== reason && (
        <details>
          <summary>The judge's reasoning</summary>
          <RichText text={reasoning} />
        </details>
      )}
      {votes.dropped.length > 0 && (
        <details>
          <summary>Why votes were dropped</summary>
          <RichText text={votes.dropped.join('\n')} />
        </details>
      )}
    </>
  );
}
