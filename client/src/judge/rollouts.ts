import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import { usageText, type VersionedPlace } from '../../../server/src/protocol/judging';
import {
  callsText,
  DEAD_END_SYMBOL,
  probeText,
  rolloutLabels,
  type RolloutChoices,
  type RolloutTrace,
} from '../../../server/src/protocol/rollouts';
import { findOpenDocument, toRange } from '../documents';
import { inform, sayBriefly } from '../notices';
import { sourceOf } from '../records/address';
import type { Server } from '../server';
import type { JudgeWork } from './work';

const SAVE_LABELS = 'Save as Labels';
const EXTENTS = [
  { label: 'Find the first step that leads nowhere', allSteps: false },
  { label: 'Measure every step', allSteps: true },
];

/** Has the judge's model continue a trace, and writes what came of it beside the steps until the text changes. */
export class Rollouts implements vscode.Disposable {
  readonly #server: Server;
  readonly #work: JudgeWork;
  readonly #results = new Map<string, RolloutTrace>();
  readonly #style = vscode.window.createTextEditorDecorationType({ after: { margin: '0 0 0 1.5em' } });
  readonly #listeners: vscode.Disposable;

  constructor(server: Server, work: JudgeWork) {
    this.#server = server;
    this.#work = work;
    const forget = ({ uri }: vscode.TextDocument): void => {
      if (this.#results.delete(uri.toString())) this.#draw();
    };
    this.#listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) forget(document);
      }),
      vscode.workspace.onDidCloseTextDocument(forget),
      vscode.window.onDidChangeVisibleTextEditors(() => this.#results.size > 0 && this.#draw()),
    );
  }

  async run(place: VersionedPlace): Promise<void> {
    const choices = await this.#choose(place);
    if (!choices) return;
    const result = await this.#work.run('Rolling out', place, (watcher) =>
      this.#server.request('steplint/rollOut', { ...place, ...choices }, watcher),
    );
    if (!result) return;
    if (findOpenDocument(place.uri)?.version !== place.version)
      throw new Error('The text has changed. Ask again.');
    this.#results.set(place.uri, result);
    this.#draw();
    if (result.failure !== null) throw new Error(result.summary);
    await this.#report(result, sourceOf(vscode.Uri.parse(place.uri)) ?? place.uri);
  }

  dispose(): void {
    vscode.Disposable.from(this.#listeners, this.#style).dispose();
  }

  async #choose(place: VersionedPlace): Promise<RolloutChoices | undefined> {
    const { rollouts, prefill } = rolloutSettings();
    const offers = EXTENTS.map(async ({ label, allSteps }) => {
      const choices = { rollouts, prefill, allSteps };
      const estimate = await this.#server.request('steplint/estimateRollouts', { ...place, ...choices });
      return { label, description: callsText(estimate), choices };
    });
    const placeHolder = "How far should the judge's model go? Cached replies cost nothing.";
    return (await vscode.window.showQuickPick(await Promise.all(offers), { placeHolder }))?.choices;
  }

  async #report(result: RolloutTrace, uri: string): Promise<void> {
    const changes = rolloutLabels(result);
    const count = changes.filter(({ label }) => label !== null).length;
    const cost = usageText(result.usage);
    const actions = count > 0 && uri.startsWith('file:') ? [SAVE_LABELS] : [];
    if ((await inform(`${result.summary}${cost && ` (${cost})`}`, ...actions)) !== SAVE_LABELS) return;
    await this.#server.request('steplint/saveRolloutLabels', { uri, trace: result });
    sayBriefly(`saved ${counted(count, 'label')} from rollouts`);
  }

  #draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const result = this.#results.get(editor.document.uri.toString());
      editor.setDecorations(this.#style, result ? marksOf(result) : []);
    }
  }
}

function rolloutSettings(): Pick<RolloutChoices, 'rollouts' | 'prefill'> {
  const settings = vscode.workspace.getConfiguration('steplint.rollouts');
  return { rollouts: settings.get('count'), prefill: settings.get('prefill') };
}

function marksOf({ steps, deadEnd }: RolloutTrace): vscode.DecorationOptions[] {
  return steps.flatMap(({ soft, range: { end } }, step) => {
    if (!soft) return [];
    const after =
      step === deadEnd
        ? {
            contentText: `${DEAD_END_SYMBOL} leads nowhere · ${probeText(soft)}`,
            color: new vscode.ThemeColor('charts.purple'),
            fontWeight: 'bold',
          }
        : { contentText: probeText(soft), color: new vscode.ThemeColor('editorCodeLens.foreground') };
    return { range: toRange({ start: end, end }), renderOptions: { after } };
  });
}
