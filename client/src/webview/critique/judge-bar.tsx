import type { VNode } from 'preact';
import { EFFORTS, METHODS } from '../../../../server/src/protocol/critique';
import { counted } from '../../../../server/src/protocol/figures';
import { isCritiqued, isServed, judgementAt, usageText } from '../../../../server/src/protocol/judging';
import type { Judging } from '../../../../server/src/protocol/pages';
import type { TraceReport } from '../../../../server/src/protocol/report';
import { Action } from './action';

interface Props {
  readonly trace: TraceReport;
  readonly judging: Judging;
}

/** Who judges, what it can be asked, and what that has cost. */
export function JudgeBar({ trace, judging: { judge, job } }: Props): VNode {
  if (typeof judge === 'string') {
    return (
      <section class="judge-bar toolbar" aria-label="Judge">
        <Action action="critiqueTrace">Ask a judge…</Action>
        <p class="aside invitation">
          The critiques below come from the checks.{' '}
          {judge === 'none'
            ? 'A language model as judge can also critique steps without maths, and rewrite them.'
            : 'Judges wait until you trust this workspace.'}
        </p>
      </section>
    );
  }
  return (
    <section class="judge-bar toolbar" aria-label="Judge">
      {/* One button starts and cancels, so that it keeps the focus. */}
      <Action action={job ? 'cancelCritique' : 'critiqueTrace'} look="primary">
        {job ? 'Cancel' : 'Critique trace'}
      </Action>
      {!job && <Action action="critiqueSuspects">Suspects only</Action>}
      {!job && <Action action="suggestPrompt">Suggest a prompt change</Action>}
      <p class="aside tally" role="status">
        {(job ? progressParts(job) : resultParts(trace)).filter(Boolean).join(' · ')}
      </p>
      <p class="aside setup">
        <Action
          action="chooseJudge"
          look="link"
          title={isServed(judge) ? `The judge, at ${judge.endpoint}` : 'The judge'}
        >
          {judge.model}
        </Action>
        {' · '}
        <Action action="chooseMethod" look="link" title={`Method: ${METHODS[judge.method]}`}>
          {judge.method}
        </Action>
        {' · '}
        <Action action="chooseEffort" look="link" title={`Effort: ${EFFORTS[judge.effort]}`}>
          {judge.effort}
        </Action>
      </p>
    </section>
  );
}

/** Without this, the checks' and the scorer's marks could be taken for the judge's. */
export function JudgeFailure({ trace }: Pick<Props, 'trace'>): VNode | null {
  const causes = trace.steps.flatMap((_, step) => {
    const unjudged = judgementAt(trace, step)?.unjudged;
    return unjudged?.kind === 'failed' ? unjudged.cause : [];
  });
  if (causes.length === 0) return null;
  return (
    <p class="notice warning" role="alert">
      <strong>The judge gave no verdict on {counted(causes.length, 'step')}.</strong> {causes[0]} The marks
      there come from the checks and the scorer.
    </p>
  );
}

function progressParts({ title, progress }: NonNullable<Judging['job']>): (string | null | false)[] {
  const { asked, judgements, usage, delay } = progress;
  const done = asked.filter((step) => judgements[step]).length;
  return [
    `${title}…`,
    asked.length > 0 && `${done} of ${counted(asked.length, 'step')}`,
    usageText(usage),
    delay,
  ];
}

function resultParts(trace: TraceReport): (string | false)[] {
  if (!isCritiqued(trace)) return [];
  const judged = trace.steps.filter(({ critique }) => critique).length;
  const unjudged = trace.steps.filter((_, step) => judgementAt(trace, step)?.unjudged).length;
  return [
    `${judged} of ${counted(trace.steps.length, 'step')} judged`,
    unjudged > 0 && `${unjudged} unjudged`,
    usageText(trace.review.usage),
  ];
}
