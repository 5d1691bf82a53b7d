import type { Connection } from 'vscode-languageserver';
import {
  MODEL_PROGRESS_NOTIFICATION,
  VIEW_NOTIFICATION,
  type ModelJobProgress,
  type VisibleLines,
} from '../../protocol/messages';
import { testScorer } from '../library/endpoints';
import type { Engine } from '../library/engine';
import type { Checkers } from './checkers';
import type { Judges } from './judging/judges';
import { answering } from './requests';
import type { Sessions } from './sessions';
import type { ActiveScorer } from './scoring/active-scorer';
import { Views } from './scoring/views';

interface Parts {
  readonly engine: Engine;
  readonly scorers: ActiveScorer;
  readonly judges: Judges;
  readonly checkers: Checkers;
  readonly sessions: Sessions;
}

const PROGRESS_INTERVAL_MS = 200;

/** The requests about models. Nothing else that our own client says can start a download. */
export function answerModelRequests(
  connection: Connection,
  { engine, scorers, judges, checkers, sessions }: Parts,
): void {
  const answer = answering(connection);
  const models = engine.localModels;
  const restart = (): null => {
    scorers.refresh(true);
    sessions.recheckAll();
    return null;
  };

  answer('steplint/localModels', () => models.list());
  answer('steplint/describeModel', ({ name }, signal) => models.describe(name, { signal }));
  answer('steplint/addModel', ({ name, job }, signal) => {
    let toldAt = 0;
    return models.add(name, {
      signal,
      onProgress: (progress) => {
        if (Date.now() - toldAt < PROGRESS_INTERVAL_MS) return;
        toldAt = Date.now();
        void connection.sendNotification(MODEL_PROGRESS_NOTIFICATION, {
          job,
          progress,
        } satisfies ModelJobProgress);
      },
    });
  });
  answer('steplint/removeModel', ({ name }) => models.remove(name));
  answer('steplint/testScorer', async ({ endpoint, model }, signal) =>
    testScorer(engine, { ...(await judges.endpointAt(endpoint)), model }, signal),
  );
  answer('steplint/restartScorer', restart);

  connection.onNotification(VIEW_NOTIFICATION, async ({ visible }: { visible: readonly VisibleLines[] }) => {
    const [before, now] = [checkers.views, new Views(visible)];
    checkers.views = now;
    if (!(await scorers.background())?.isAvailable) return;
    sessions.recheckWhere(
      ({ uri, report }) => before.pending(uri, report)[0] !== now.pending(uri, report)[0],
    );
  });
}
