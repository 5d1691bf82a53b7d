import assert from 'node:assert/strict';
import { Engine, type Scorer, type StepScore } from '../../server/src/adapters/library/index';
import { streamScores } from '../../server/src/adapters/lsp/scoring/stream-scores';
import type { Result } from '../../server/src/adapters/lsp/session';
import { Cache } from '../../server/src/analysis/cache';
import { LiveScores } from '../../server/src/analysis/scorers/live-scores';
import { fakeScorer } from '../service/fake-scorer';
import { eventually } from '../support/eventually';
import { SOUND_DOCUMENT as text } from '../support/plums';

describe('streaming scores', () => {
  it("draws each of a slow scorer's steps before it has the next", async () => {
    const drawn: string[] = [];
    const marksOf = ({ report }: Result) =>
      report.traces[0]!.steps.map(({ score, isStandIn }) => `${score}${isStandIn ? '?' : ''}`).join(' ');
    const slow: Scorer = {
      id: 'slow',
      async score(_inputs, _signal, onSteps) {
        const steps: StepScore[] = [];
        for (const score of [0.6, 0.7, 0.8]) {
          steps.push({ score, reasons: [], note: null });
          onSteps!(0, { steps: [...steps], sound: null });
          await eventually(() => assert.ok(drawn.at(-1)!.includes(String(score))));
        }
        return [{ steps, sound: null }];
      },
    };
    const live = new LiveScores('slow', fakeScorer(), new Cache(1));
    const document = new Engine({ model: live }).openDocument('a.trace');
    const check = async (): Promise<Result> => ({
      report: (await document.check(text))!,
      layout: 'steps',
      source: { file: 'a.trace', text },
    });

    const last = await streamScores(await check(), {
      scorer: {
        isAvailable: true,
        catchUp: async (_target, _signal, onNews) =>
          void (await new Engine({ model: live.listeningTo(slow, onNews) }).checkText(text)),
      },
      signal: new AbortController().signal,
      pending: ({ report }) => report.traces.filter(({ isStandIn }) => isStandIn),
      renew: (trace) => {
        document.forgetScores(trace);
        return check();
      },
      publish: (soFar) => drawn.push(marksOf(soFar)),
    });
    assert.deepEqual(drawn, ['0.9? 0.9? 0.9?', '0.6 0.9? 0.9?', '0.6 0.7 0.9?', '0.6 0.7 0.8']);
    assert.deepEqual([last!.report.traces[0]!.isStandIn, last!.report.traces[0]!.score], [undefined, 0.6]);
  });
});
