import { URI } from 'vscode-uri';
import type { CheckOptions } from '../../analysis/job';
import { runFiles } from '../../analysis/find-files';
import { Exploration } from '../../features/explore/exploration';
import type { RankOptions } from '../../features/rank/rank-files';
import { findAnchored } from '../../features/records/anchors';
import { counted } from '../../protocol/figures';
import { GONE } from '../../protocol/records';
import { withShortResults } from '../../protocol/run-text';
import type { Answer, Reporter, Services } from './requests';
import { fileOf } from './uris';

const FORGOTTEN = 'The language server has restarted since this page was filled. Reload the page.';

/** The requests behind the explorer, the comparison and the ranking. */
export function answerRunRequests(answer: Answer, services: Services): void {
  const { client, engine, judges, dataFiles } = services;
  const explorations = new Map<string, Exploration>();
  const optionsFor = (run: string, signal: AbortSignal): Promise<CheckOptions> =>
    runOptions(services, run, signal);
  const withJudge = async (): Promise<RankOptions> => {
    const setup = await judges.requireSetup();
    return {
      judge: await judges.criticFor(setup),
      beforeCalls: async (estimate) => {
        if (!(await client.ask('steplint/confirmCalls', { ...estimate, model: setup.model })))
          throw new Error('The judge was not asked.');
      },
    };
  };

  answer('steplint/explore', async ({ run, scores }, signal, { sendPart }) => {
    const exploration = explorations.get(run) ?? new Exploration(engine.analysis, fileOf(run));
    explorations.set(run, exploration);
    // A page that is loaded anew closes its run first, and must hear no more of the pass before.
    const onUpdate: typeof sendPart = (update) => explorations.get(run) === exploration && sendPart(update);
    await exploration.update({ ...(await optionsFor(run, signal)), scores, onUpdate });
  });
  answer('steplint/exportRows', ({ run, kind, keys, target }) => {
    const exploration = explorations.get(run);
    if (!exploration) throw new Error(FORGOTTEN);
    return exploration.export(kind, keys, fileOf(target));
  });
  answer('steplint/findCauses', async ({ run }, signal, reporter) => {
    const { method, effort } = await judges.requireSetup();
    const options = { ...(await optionsFor(run, signal)), ...inBackground(reporter), ...(await withJudge()) };
    const { usage, problems } = await engine.runs.faults(await filesOf(run), { ...options, method, effort });
    return { usage, problems };
  });
  answer('steplint/closeRun', ({ run }) => void explorations.delete(run));

  answer('steplint/compare', async (runs, signal, reporter) => {
    const options = { ...(await optionsFor(runs.new, signal)), ...inBackground(reporter), only: runs.only };
    return engine.runs.compare(await filesOf(runs.old), await filesOf(runs.new), options);
  });
  answer('steplint/runTrace', async ({ file, ...anchor }, signal) => {
    // As the comparison counts them.
    const options = { ...(await optionsFor(URI.file(file).toString(), signal)), showDismissed: true };
    const found = await findAnchored(await dataFiles.onDisk(file), anchor, signal);
    if (!found) throw new Error(GONE);
    return withShortResults(await engine.runs.trace(file, found.trace.place, options));
  });

  answer('steplint/rank', async ({ run, by, usesJudge }, signal, reporter) => {
    const options = { ...(await optionsFor(run, signal)), ...inBackground(reporter), by };
    return engine.runs.rank(await filesOf(run), { ...options, ...(usesJudge && (await withJudge())) });
  });
  answer('steplint/exportPicks', async ({ run, groups, target }) =>
    engine.runs.exportPicks(await filesOf(run), { groups }, fileOf(target)),
  );
}

/** How the user's settings have a run checked. */
export async function runOptions(
  { client, scorers, judges }: Services,
  run: string,
  signal: AbortSignal,
): Promise<CheckOptions> {
  return {
    aggregate: await client.aggregateFor(run),
    scorer: await scorers.waiting(),
    critiquesBy: await judges.chosenCache(),
    signal,
  };
}

export async function filesOf(run: string): Promise<string[]> {
  const { files } = await runFiles(fileOf(run));
  if (files.length === 0) throw new Error(`No trace found in the folder ${fileOf(run)}.`);
  return files.map(({ path }) => path);
}

function inBackground({ report }: Reporter): RankOptions {
  return {
    inBackground: true,
    onProgress: (checked) => report(`Checked ${counted(checked, 'trace')}…`),
    onEvent: (event) => {
      if (event.kind !== 'usage') return;
      report(`The judge has given ${counted(event.usage.calls + event.usage.cached, 'reply', 'replies')}…`);
    },
  };
}
