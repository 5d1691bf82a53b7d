import { VIEW_NOTIFICATION, type VisibleLines } from '../../protocol/messages';
import { progressText } from '../../protocol/models';
import { testScorer } from '../library/endpoints';
import type { Answer, Services } from './requests';
import { pendingTraces } from './scoring/views';

/** The requests about models. Nothing else that our own client says can start a download. */
export function answerModelRequests(
  answer: Answer,
  { client, engine, scorers, checkers, sessions }: Services,
): void {
  const { connection } = client;
  const models = engine.localModels;
  answer('steplint/localModels', () => models.list());
  answer('steplint/describeModel', ({ name }, signal) => models.describe(name, { signal }));
  answer('steplint/addModel', ({ name }, signal, { report }) =>
    models.add(name, {
      signal,
      // The download gets the first half of the bar, and the conversion the rest.
      onProgress: (now) =>
        report(progressText(now), 50 * now.fraction + (now.phase === 'converting' ? 50 : 0)),
    }),
  );
  answer('steplint/removeModel', ({ name }) => models.remove(name));
  answer('steplint/testScorer', async ({ endpoint, model }, signal) =>
    testScorer(engine, { ...(await client.endpointAt(endpoint)), model }, signal),
  );
  answer('steplint/restartScorer', () => {
    scorers.refresh(true);
    sessions.recheckAll();
  });

  connection.onNotification(VIEW_NOTIFICATION, async ({ visible }: { visible: readonly VisibleLines[] }) => {
    const before = checkers.visible;
    checkers.visible = visible;
    if (!(await scorers.background())?.isAvailable) return;
    sessions.recheckWhere(
      ({ uri, report }) => pendingTraces(before, uri, report)[0] !== pendingTraces(visible, uri, report)[0],
    );
  });
}
