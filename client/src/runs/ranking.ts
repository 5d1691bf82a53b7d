import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import type { Ranking } from '../../../server/src/protocol/ranking';
import type { FromRanking, ToRanking } from '../../../server/src/protocol/run-pages';
import type { RankChoices } from '../../../server/src/protocol/run-requests';
import { confirmTrust, judgeSetup } from '../judge/settings';
import { nameOf } from '../records/address';
import { askForTarget, tellExported } from './exports';
import { ReportJob } from './report-job';
import type { Controller, RunPage } from './run-pages';
import type { Run } from './watch-runs';

export function controlRanking(
  { server, view, post }: RunPage<ToRanking>,
  run: Run,
): Controller<FromRanking> {
  let choices: RankChoices = { by: 'best', usesJudge: false };
  const job = new ReportJob<Ranking>({
    post,
    names: () => [nameOf(run.uri)],
    request: async (afresh, token) => {
      if (choices.usesJudge && confirmTrust() && judgeSetup() === 'none')
        await vscode.commands.executeCommand('steplint.chooseJudge');
      return server.request('steplint/rank', { view, afresh, run: run.uri.toString(), ...choices }, token);
    },
  });

  const exportPicks = async (): Promise<void> => {
    const sharesRecords = job.result?.groups.some(({ samples }) =>
      samples.some(({ place }) => place.trace > 0),
    );
    const target = await askForTarget(
      run,
      'Export Picks',
      'picks',
      run.isFolder || sharesRecords ? '.jsonl' : null,
    );
    if (!target) return;
    const { count, areUnchanged } = await server.request('steplint/exportPicks', {
      view,
      target: target.toString(),
    });
    const form = areUnchanged ? 'as they are in the run' : 'as JSON lines of their text';
    await tellExported(`Exported ${counted(count, 'pick')} to ${nameOf(target)}, ${form}.`, target);
  };

  return job.controller<FromRanking>((message) => {
    if (message.type === 'exportPicks') return exportPicks();
    if (message.type === 'rank') {
      choices = message.choices;
      return job.start();
    }
    if (message.type === 'ready') post({ type: 'choices', choices });
    return job.receive(message.type);
  });
}
