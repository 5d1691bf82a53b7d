import * as vscode from 'vscode';
import type { VersionedPlace } from '../../../server/src/protocol/judging';
import type { Judging } from '../../../server/src/protocol/panel';
import type { Jobs } from './jobs';
import { JUDGE_SECTION, judgeSetup } from './settings';

const FRAME_MS = 80;

/** `isShown` tells whether a place lies in the panel's trace. */
export function judgingNow(
  { running, suggestion }: Jobs,
  isShown: (place: VersionedPlace) => boolean,
): Judging {
  const job = running && { title: running.title, progress: running.progress, isHere: isShown(running) };
  return { judge: judgeSetup(), job, suggestion };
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
