import { MANY_CALLS } from '../../../server/src/protocol/critique';
import type { TrustAction, TrustView } from '../../../server/src/protocol/pages';
import type { Watcher } from '../../../server/src/protocol/requesting';
import type { Task } from '../job';
import { askBeforeCalls } from '../judge/consent';
import { chosenJudge } from '../judge/settings';
import type { Controller, Page } from '../pages/page';
import type { Server } from '../server';
import { sidecarOf } from './files';

const SCORING = 'Scoring the labelled traces…';

export function controlTrust(page: Page<TrustView>, server: Server): Controller<TrustAction> {
  const uris = page.files.map(String);
  const work = (text: string, task: Task<Partial<TrustView>>): Promise<void> => {
    page.show({ calibration: null, judge: chosenJudge()?.model ?? null });
    return page.work(text, task);
  };
  const measure = async (watcher: Watcher, isOfJudge = false): Promise<Partial<TrustView>> => ({
    evaluation: await server.request('steplint/evaluate', { uris, ofJudge: isOfJudge }, watcher),
    isOfJudge,
  });
  const actions = {
    measureJudge: async () => {
      const estimate = await server.request('steplint/estimateEvaluation', { uris });
      if (estimate.most > MANY_CALLS && !(await askBeforeCalls(estimate, ['Measure']))) return;
      await work('Asking the judge about the labelled traces…', (watcher) => measure(watcher, true));
    },
    calibrate: () =>
      work('Calibrating…', async (watcher) => {
        const calibration = await server.request('steplint/calibrate', { uris }, watcher);
        return { calibration, ...(calibration.savedIn !== null && (await measure(watcher))) };
      }),
    removeCalibration: () =>
      work(SCORING, (watcher) =>
        server.request('steplint/removeCalibration', { uris }).then(() => measure(watcher)),
      ),
  };
  return {
    load: () => work(SCORING, measure),
    receive: ({ type }) => actions[type](),
    watched: page.files.map(sidecarOf),
    // Its own calibration would count as a change of settings.
    ignoresSettings: true,
  };
}
