import * as vscode from 'vscode';
import type { VersionedPlace } from '../../../server/src/protocol/judging';
import type { TraceOverview } from '../../../server/src/protocol/messages';
import type { Judging } from '../../../server/src/protocol/panel';
import { nearestIndex } from '../../../server/src/protocol/positions';
import type { Jobs } from './jobs';
import { JUDGE_SECTION, judgeSetup } from './settings';

const FRAME_MS = 80;

/** The judge's work as the panel shows it beside one of a document's traces. */
export function judgingAt(
  { running, suggestion }: Jobs,
  shown: VersionedPlace | null,
  traces: readonly TraceOverview[],
): Judging {
  const isShown = ({ uri, version, position }: VersionedPlace): boolean =>
    uri === shown?.uri &&
    version === shown.version &&
    nearestIndex(traces, position) === nearestIndex(traces, shown.position);
  return {
    judge: judgeSetup(),
    job: running && { title: running.title, progress: running.progress, isHere: isShown(running) },
    suggestion: suggestion?.uri === shown?.uri ? suggestion : null,
  };
}

/** A reply arrives a token at a time, so changes are told a frame at a time. */
export function onJudgingChange(jobs: Jobs, listener: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const soon = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      listener();
    }, FRAME_MS);
  };
  return vscode.Disposable.from(
    jobs.onChange(soon),
    vscode.workspace.onDidGrantWorkspaceTrust(soon),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(JUDGE_SECTION)) soon();
    }),
    { dispose: () => clearTimeout(timer) },
  );
}
