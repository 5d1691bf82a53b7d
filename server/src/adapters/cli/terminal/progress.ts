import { counted } from '../../../protocol/figures';
import { detailRows, progressText, type ModelDetails, type ModelProgress } from '../../../protocol/models';
import type { ModelOptions } from '../../library/index';
import { clearStatus, showStatus, tell } from './output';

/** With the `share` that is done, a terminal gets a bar before the text. */
export type ShowProgress = (text: string, share?: number) => void;

const BAR_COLUMNS = 20;
const REDRAW_INTERVAL_MS = 100;
/** A log gets a line now and then, where a terminal gets one line that changes. */
const LOG_INTERVAL_MS = 10_000;
/** A job that is over by then needs no progress. */
const QUIET_MS = 5000;
const LABEL_WIDTH = 10;

/** The progress of one job, on stderr. */
export function progressLine(): ShowProgress {
  const { isTTY } = process.stderr;
  let shownAt = 0;
  return (text, share) => {
    if (Date.now() - shownAt < (isTTY ? REDRAW_INTERVAL_MS : LOG_INTERVAL_MS)) return;
    shownAt = Date.now();
    if (isTTY) showStatus(share === undefined ? text : `${barFor(share)} ${text}`);
    else tell(text);
  };
}

function barFor(share: number): string {
  return '█'.repeat(Math.round(Math.min(1, share) * BAR_COLUMNS)).padEnd(BAR_COLUMNS, '░');
}

/** Tells a terminal how many traces are checked, with a bar once it knows what share has been read. */
export function runWatcher(): Record<'onRead' | 'onProgress', (done: number) => void> {
  const show = progressLine();
  let shareRead: number | undefined;
  return {
    onRead: (share) => (shareRead = share),
    onProgress: (traces) => {
      if (process.stderr.isTTY) show(`Checked ${counted(traces, 'trace')}`, shareRead);
    },
  };
}

/** Tells what a model needs, and then how far it has come. */
export function modelWatcher(): Pick<ModelOptions, 'onDetails' | 'onProgress' | 'onSettled'> {
  let show = progressLine();
  let phase: ModelProgress['phase'] | null = null;
  return {
    onDetails: (details) => detailLines(details).forEach(tell),
    onProgress: (progress) => {
      if (progress.phase !== phase) [show, phase] = [progressLine(), progress.phase];
      show(progressText(progress), progress.phase === 'waiting' ? undefined : progress.fraction);
    },
    onSettled: clearStatus,
  };
}

/** Results come a batch at a time, which can take a large model minutes. */
export function scoringWatcher(): (isBusy: boolean) => void {
  const show = progressLine();
  const began = Date.now();
  let count = 0;
  return (isBusy) => {
    count++;
    if (!isBusy) clearStatus();
    else if (Date.now() - began > QUIET_MS) show(`Scored ${counted(count, 'trace')}`);
  };
}

export function detailLines(details: ModelDetails): string[] {
  const rows = detailRows(details).map(([label, value]) => `  ${label.padEnd(LABEL_WIDTH)}${value}`);
  return [`${details.name}, a ${details.use}`, ...rows];
}
