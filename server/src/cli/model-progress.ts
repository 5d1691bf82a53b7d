import { detailRows, progressText, type ModelDetails, type ModelProgress } from '../protocol/models';
import type { ModelOptions } from '../service/models/local-models';
import { tell } from './output';
import { StatusLine } from './status-line';

const LABEL_WIDTH = 10;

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
      line.show(progressText(progress));
    },
    onSettled: () => line.clear(),
  };
}

export function detailLines(details: ModelDetails): string[] {
  const rows = detailRows(details).map(([label, value]) => `  ${label.padEnd(LABEL_WIDTH)}${value}`);
  return [`${details.name}, a ${details.use}`, ...rows];
}
