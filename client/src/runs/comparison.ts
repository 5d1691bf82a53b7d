import * as vscode from 'vscode';
import type { Comparison } from '../../../server/src/protocol/comparison';
import type { FromComparison, ToComparison } from '../../../server/src/protocol/run-pages';
import type { TraceAddress } from '../../../server/src/protocol/runs';
import { failureText } from '../notices';
import { nameOf } from '../records/address';
import { ReportJob } from './report-job';
import type { Controller, RunPage } from './run-pages';

type Sides = readonly [old: vscode.Uri, new: vscode.Uri];

export function comparisonTitle(sides: Sides): string {
  return namesOf(sides).join(' → ');
}

export function controlComparison(page: RunPage<ToComparison>, given: Sides): Controller<FromComparison> {
  const { server, view, post, panel } = page;
  let sides = given;
  let reading: vscode.CancellationTokenSource | undefined;
  const job = new ReportJob<Comparison>({
    post,
    names: () => namesOf(sides),
    request: (afresh, token) =>
      server.request(
        'steplint/compare',
        { view, afresh, old: sides[0].toString(), new: sides[1].toString() },
        token,
      ),
  });

  const readPair = async (index: number): Promise<void> => {
    const comparison = job.result;
    const pair = comparison?.pairs[index];
    if (!pair) return;
    reading?.cancel();
    const { token } = (reading = new vscode.CancellationTokenSource());
    const read = ({ file, id, place }: TraceAddress) =>
      server.request('steplint/runTrace', { file, id, place }, token);
    const text = await Promise.all([read(pair.old), read(pair.new)]).then(
      ([old, now]) => ({ old, new: now }),
      (error: unknown) => ({ failure: failureText(error) }),
    );
    if (!token.isCancellationRequested && job.result === comparison)
      post({ type: 'pair', pair: { index, ...text } });
  };

  return job.controller<FromComparison>((message) => {
    if (message.type === 'readPair') return readPair(message.index);
    if (message.type !== 'swap') return job.receive(message.type);
    sides = [sides[1], sides[0]];
    panel.title = comparisonTitle(sides);
    return job.start();
  });
}

/** Runs often differ only in their folder, as `v1/results.jsonl` and `v2/results.jsonl` do. */
function namesOf(sides: Sides): string[] {
  const areNamesakes = nameOf(sides[0]) === nameOf(sides[1]);
  return sides.map((uri) =>
    uri.path
      .split('/')
      .slice(areNamesakes ? -2 : -1)
      .join('/'),
  );
}
