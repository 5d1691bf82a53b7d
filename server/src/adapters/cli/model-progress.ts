import { counted } from '../../protocol/figures';
import { detailRows, progressText, type ModelDetails, type ModelProgress } from '../../protocol/models';
import type { ModelOptions } from '../../models/catalog/local-models';
import type { ScorerOptions } from '../../models/catalog/scorer-choice';
import { tell } from './output';
import { StatusLine } from './status-line';

const LABEL_WIDTH = 10;
/** A job that is over by then needs no progress. */
const QUIET_MS = 5000;

/** Tells on stderr what a model needs, and then how far it has come. */
export function modelWatcher(): Pick<ModelOptions, 'onDetails' | 'onProgress' | 'onSettled'> {
  let line = new StatusLine();
  let phase: ModelProgress['phase'] | null = null;
  return {
    onDetails: (details) => {
      line.clear();
      detailLines(details).forEach(tell);
    },
    onProgress: (progress) => {
      if (progress.phase !== phase) {
        line.clear();
        [line, phase] = [new StatusLine(), progress.phase];
      }
      line.show(progressText(progress), progress.phase === 'waiting' ? undefined : progress.fraction);
    },
    onSettled: () => line.clear(),
  };
}

/** Results come a batch at a time, which can take a large model minutes. */
export function scoringWatcher(): Pick<ScorerOptions, 'onScored'> {
  const line = new StatusLine();
  const began = Date.now();
  let count = 0;
  return {
    onScored: (isBusy) => {
      count++;
      if (!isBusy) line.clear();
      else if (Date.now() - began > QUIET_MS) line.show(`Scored ${counted(count, 'trace')}`);
    },
  };
}

export function detailLines(details: ModelDetails): string[] {
  const rows = detailRows(details).map(([label, value]) => `  ${label.padEnd(LABEL_WIDTH)}${value}`);
  return [`${details.name}, a ${details.use}`, ...rows];
}
