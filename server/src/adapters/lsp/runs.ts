import type { Connection } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Ranking } from '../../protocol/ranking';
import {
  CONFIRM_CALLS_REQUEST,
  type PlannedCalls,
  RUN_NOTIFICATION,
  type RunEvent,
  type RunNews,
} from '../../protocol/run-requests';
import type { Engine } from '../library/engine';
import { Exploration } from '../../features/explore/exploration';
import { runFiles } from '../../analysis/find-files';
import type { RankOptions } from '../../features/rank/rank-files';
import type { Judges } from './judging/judges';
import { answering } from './requests';
import type { ActiveScorer } from './scoring/active-scorer';
import type { Settings } from './settings';
import { fileOf } from './uris';

interface Parts {
  readonly engine: Engine;
  readonly scorers: ActiveScorer;
  readonly judges: Judges;
  readonly settingsOf: (uri: string) => Promise<Settings>;
}

interface View {
  exploration?: Exploration;
  ranked?: { readonly files: readonly string[]; readonly ranking: Ranking };
}

const TELLING_MS = 200;
const FORGOTTEN = 'The language server has restarted since this page was filled. Reload the page.';

/** The requests behind the explorer, the comparison and the ranking. */
export function answerRunRequests(
  connection: Connection,
  { engine, scorers, judges, settingsOf }: Parts,
): void {
  const answer = answering(connection);
  const views = new Map<number, View>();
  const stateOf = (view: number): View => {
    const state = views.get(view) ?? {};
    views.set(view, state);
    return state;
  };
  const tell = (view: number, news: RunNews): void =>
    void connection.sendNotification(RUN_NOTIFICATION, { view, ...news } satisfies RunEvent);

  const optionsFor = async (view: number, run: string, signal: AbortSignal): Promise<RankOptions> => {
    const counts = { checked: 0, calls: 0 };
    let toldAt = 0;
    const count = (news: Partial<typeof counts>): void => {
      Object.assign(counts, news);
      if (Date.now() - toldAt < TELLING_MS) return;
      toldAt = Date.now();
      tell(view, counts);
    };
    return {
      aggregate: (await settingsOf(run)).aggregate,
      scorer: await scorers.waiting(),
      inBackground: true,
      signal,
      onProgress: (checked) => count({ checked }),
      onEvent: (event) => event.kind === 'usage' && count({ calls: event.usage.calls + event.usage.cached }),
    };
  };

  const withJudge = async (): Promise<RankOptions> => {
    const setup = await judges.requireSetup();
    return {
      judge: await judges.criticFor(setup),
      beforeCalls: async (estimate) => {
        const planned: PlannedCalls = { ...estimate, model: setup.model };
        if (!(await connection.sendRequest<boolean>(CONFIRM_CALLS_REQUEST, planned)))
          throw new Error('The judge was not asked.');
      },
    };
  };

  answer('steplint/explore', async ({ view, run, ...choices }, signal) => {
    const exploration = (stateOf(view).exploration ??= new Exploration(engine.analysis, fileOf(run)));
    const { aggregate } = await settingsOf(run);
    await exploration.update({
      ...choices,
      scorer: await scorers.waiting(),
      aggregate,
      signal,
      onUpdate: (update) => tell(view, { update }),
    });
    return null;
  });
  answer('steplint/exportRows', ({ view, kind, keys, target }) => {
    const exploration = views.get(view)?.exploration;
    if (!exploration) throw new Error(FORGOTTEN);
    return exploration.export(kind, keys, fileOf(target));
  });

  answer('steplint/compare', async ({ view, ...runs }, signal) => {
    const options = await optionsFor(view, runs.new, signal);
    return engine.runs.compare(await filesOf(runs.old), await filesOf(runs.new), options);
  });
  answer('steplint/runTrace', async ({ file, id, place }, signal) => {
    const { aggregate } = await settingsOf(URI.file(file).toString());
    const trace = await engine.runs.trace(file, place, {
      scorer: await scorers.waiting(),
      aggregate,
      signal,
    });
    if (trace.id !== id) throw new Error('The file has changed since it was read.');
    return trace;
  });

  answer('steplint/rank', async ({ view, run, by, usesJudge }, signal) => {
    const state = stateOf(view);
    const options = {
      ...(await optionsFor(view, run, signal)),
      ...(usesJudge && (await withJudge())),
      by,
    };
    const files = await filesOf(run);
    const ranking = await engine.runs.rank(files, options);
    signal.throwIfAborted();
    state.ranked = { files, ranking };
    return ranking;
  });
  answer('steplint/exportPicks', async ({ view, target }) => {
    const ranked = views.get(view)?.ranked;
    if (!ranked) throw new Error(FORGOTTEN);
    return engine.runs.exportPicks(ranked.files, ranked.ranking, fileOf(target));
  });

  answer('steplint/closeRun', ({ view }) => {
    views.delete(view);
    return null;
  });
}

async function filesOf(run: string): Promise<string[]> {
  const { files } = await runFiles(fileOf(run));
  if (files.length === 0) throw new Error(`No trace found in the folder ${fileOf(run)}.`);
  return files.map(({ path }) => path);
}
