import type { VNode } from 'preact';
import { usageText } from '../../../../server/src/protocol/judging';
import { shortfallText } from '../../../../server/src/protocol/prompt-text';
import type { TryOutcome } from '../../../../server/src/protocol/prompting';
import { FailureList, Note } from '../header';
import { send } from '../host';

export function triedFacts({ policy, usage }: TryOutcome): string[] {
  return [`answered by ${policy}`, usageText(usage)].filter(Boolean);
}

/** What a try could not do, and how to read what it did. */
export function TryNotices(tried: TryOutcome): VNode {
  const { isCancelled, notes, problems } = tried;
  const shortfall = shortfallText(tried);
  return (
    <>
      {shortfall && (
        <p class="notice warning" role="alert">
          {shortfall}{' '}
          <button class="link" onClick={() => send({ type: 'resume' })}>
            {isCancelled ? 'Resume' : 'Try those again'}
          </button>
        </p>
      )}
      <FailureList failures={problems} isAll={false} during="trying the prompt" />
      {notes.length > 0 && <Note>{notes.join(' ')}</Note>}
    </>
  );
}
