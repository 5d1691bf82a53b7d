import * as vscode from 'vscode';
import { EFFORTS, METHODS } from '../../../server/src/protocol/critique';
import type { Place, VersionedPlace } from '../../../server/src/protocol/judging';
import type { JudgeAction } from '../../../server/src/protocol/panel';
import { stepIndexAt } from '../../../server/src/protocol/positions';
import { toPosition } from '../documents';
import type { Installer } from '../models/installer';
import { showFailure } from '../notices';
import type { Server } from '../server';
import { Actions } from './actions';
import { Connector } from './connector';
import { chatWithEditorModel } from './editor-models';
import { registerHoverOffers } from './hover';
import type { Jobs } from './jobs';
import { Keys } from './keys';
import { chooseJudge, chooseSetting } from './picker';
import { Rollouts } from './rollouts';
import { confirmTrust, judgeSetup } from './settings';

type Command = (place?: Place) => void | Promise<void>;

/** `panelPlace` stands in for the cursor while the panel has the focus. */
export function registerJudge(
  server: Server,
  jobs: Jobs,
  installer: Installer,
  context: vscode.ExtensionContext,
  panelPlace: () => Place | undefined,
): vscode.Disposable {
  const keys = new Keys(context.secrets, context.globalState);
  const connector = new Connector(server, keys);
  const actions = new Actions(server, jobs);
  const rollouts = new Rollouts(server, jobs);
  server.answerWith({
    'steplint/judge': () => {
      const setup = judgeSetup();
      return typeof setup === 'string' ? null : setup;
    },
    'steplint/judgeKey': ({ endpoint }) => keys.keyFor(endpoint),
    'steplint/chat': (call, token) =>
      chatWithEditorModel(vscode, call, (text) => void server.relayText({ call: call.call, text }), token),
  });

  const onTrace =
    (act: (place: VersionedPlace, step: number, traceCount: number) => Promise<void>): Command =>
    async (given) => {
      if (!confirmTrust()) return;
      const place = given ?? cursorPlace() ?? panelPlace();
      const current = place && (await server.request('steplint/trace', place));
      if (!place || !current) throw new Error('Put the cursor in a trace first.');
      if (judgeSetup() === 'none') await chooseJudge(connector, keys, installer);
      if (judgeSetup() === 'none') return;
      const step = stepIndexAt(current.trace.steps, place.position);
      await act({ ...place, version: current.version }, step, current.traceCount);
    };
  const onStep = (act: (place: VersionedPlace, step: number) => Promise<void>): Command =>
    onTrace((place, step) => {
      if (step < 0) throw new Error('Put the cursor in a step first.');
      return act(place, step);
    });

  const commands: Record<JudgeAction | 'rollOut', Command> = {
    chooseJudge: () => chooseJudge(connector, keys, installer),
    chooseMethod: () => chooseSetting('method', METHODS),
    chooseEffort: () => chooseSetting('effort', EFFORTS),
    critiqueTrace: onTrace((place) => actions.critique(place, 'all')),
    critiqueSuspects: onTrace((place) => actions.critique(place, 'suspects')),
    critiqueStep: onStep((place, step) => actions.critique(place, step)),
    cancelCritique: () => jobs.cancel(),
    dismissCritique: onStep((place, step) => actions.dismiss(place, step)),
    rewriteStep: onStep((place, step) => actions.rewrite(place, { step, extent: 'step' })),
    rewriteFromHere: onStep((place, step) => actions.rewrite(place, { step, extent: 'rest' })),
    rollOut: onTrace((place) => rollouts.run(place)),
    suggestPrompt: onTrace((place, _, traceCount) => actions.suggestPrompt(place, traceCount)),
  };
  return vscode.Disposable.from(
    rollouts,
    registerHoverOffers(server),
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`steplint.${name}`, async (given?: Place | vscode.Uri) => {
        try {
          // A menu passes a Uri, which is the active editor's.
          await command(given instanceof vscode.Uri ? undefined : given);
        } catch (error) {
          void showFailure('steplint', error);
        }
      }),
    ),
  );
}

function cursorPlace(): Place | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && { uri: editor.document.uri.toString(), position: toPosition(editor.selection.active) };
}
