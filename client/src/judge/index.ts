import * as vscode from 'vscode';
import { EFFORTS, METHODS } from '../../../server/src/protocol/critique';
import type { Place } from '../../../server/src/protocol/judging';
import type { CurrentTrace, JudgeAction } from '../../../server/src/protocol/pages';
import { stepIndexAt } from '../../../server/src/protocol/positions';
import { placeFrom } from '../documents';
import type { ModelSources } from '../models';
import { chatWithEditorModel } from '../models/editor-models';
import { POLICY_WORK, requirePolicy } from '../models/policy';
import { confirmTrust, registerCommands } from '../notices';
import type { Server } from '../server';
import { type Asking, critique, rewrite, suggestPrompt } from './actions';
import { askBeforeCalls } from './consent';
import { chooseJudge, chooseSetting } from './picker';
import { Rollouts } from './rollouts';
import { chosenJudge, judgeSetup } from './settings';
import type { JudgeWork } from './work';

type Command = (given?: Place | vscode.Uri) => void | Promise<void>;

/** `panelPlace` stands in for the cursor while the panel has the focus. */
export function registerJudge(
  server: Server,
  work: JudgeWork,
  sources: ModelSources,
  panelPlace: () => Place | undefined,
): vscode.Disposable {
  const rollouts = new Rollouts();
  server.answerWith({
    'steplint/judge': chosenJudge,
    'steplint/chat': (call, token, sendPart) => chatWithEditorModel(vscode, call, sendPart, token),
    'steplint/confirmCalls': async ({ model, ...estimate }) =>
      (await askBeforeCalls(estimate, ['Ask the Judge'], `The traces are sent to ${model}.`)) !== undefined,
  });

  const traceAt = async (given?: Place | vscode.Uri): Promise<{ asking: Asking; current: CurrentTrace }> => {
    const place = placeFrom(given) ?? panelPlace();
    const current = place && (await server.request('steplint/trace', place));
    if (!place || !current) throw new Error('Put the cursor in a trace first.');
    return { asking: { server, work, place: { ...place, version: current.version } }, current };
  };
  const onTrace =
    (
      act: (asking: Asking, step: number, traceCount: number) => Promise<unknown>,
      needsStep = false,
    ): Command =>
    async (given) => {
      if (!confirmTrust()) return;
      const { asking, current } = await traceAt(given);
      const step = stepIndexAt(current.trace.steps, asking.place.position);
      if (needsStep && step < 0) throw new Error('Put the cursor in a step first.');
      if (judgeSetup() !== 'none') {
        await act(asking, step, current.traceCount);
        return;
      }
      await chooseJudge(server, sources);
      // A download or a trial can take minutes, in which the text may have changed.
      if (chosenJudge()) await onTrace(act, needsStep)(asking.place);
    };
  const rollOut: Command = async (given) => {
    if (!confirmTrust(POLICY_WORK)) return;
    const { place } = (await traceAt(given)).asking;
    const policy = await requirePolicy(sources);
    if (policy) await rollouts.run((await traceAt(place)).asking, policy);
  };
  const onStep = (act: (asking: Asking, step: number) => Promise<unknown>): Command => onTrace(act, true);

  const commands: Record<JudgeAction | 'rollOut', Command> = {
    chooseJudge: () => chooseJudge(server, sources),
    chooseMethod: () => chooseSetting('method', METHODS),
    chooseEffort: () => chooseSetting('effort', EFFORTS),
    critiqueTrace: onTrace((asking) => critique(asking, 'all')),
    critiqueSuspects: onTrace((asking) => critique(asking, 'suspects')),
    critiqueStep: onStep(critique),
    cancelCritique: () => work.job.cancel(),
    dismissCritique: onStep(({ place }, step) => server.request('steplint/dismiss', { ...place, step })),
    rewriteStep: onStep((asking, step) => rewrite(asking, { step, extent: 'step' })),
    rewriteFromHere: onStep((asking, step) => rewrite(asking, { step, extent: 'rest' })),
    rollOut,
    suggestPrompt: onTrace((asking, _, traceCount) => suggestPrompt(asking, traceCount)),
  };
  return vscode.Disposable.from(rollouts, registerCommands(commands));
}
