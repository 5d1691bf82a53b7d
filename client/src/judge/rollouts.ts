import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import { type Judge, usageText } from '../../../server/src/protocol/judging';
import type { RolloutOrder } from '../../../server/src/protocol/prompting';
import {
  callsText,
  DEAD_END_SYMBOL,
  probeText,
  rolloutLabels,
  type RolloutTrace,
} from '../../../server/src/protocol/rollouts';
import { decorate, findOpenDocument, toRange } from '../documents';
import { inform, sayBriefly } from '../notices';
import { sourceOf } from '../records/address';
import type { Asking } from './actions';

const SAVE_LABELS = 'Save as Labels';
const EXTENTS = [
  { label: 'Find the first step that leads nowhere', allSteps: false },
  { label: 'Measure every step', allSteps: true },
];

/** Has the user's model continue a trace, and writes what came of it beside the steps until the text changes. */
export class Rollouts implements vscode.Disposable {
  readonly #results = new Map<string, RolloutTrace>();
  readonly #style = vscode.window.createTextEditorDecorationType({ after: { margin: '0 0 0 1.5em' } });
  readonly #listeners: vscode.Disposable;

  constructor() {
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

  async run(asking: Asking, policy: Judge): Promise<void> {
    const { server, work, place } = asking;
    const choices = await chooseExtent(asking, policy);
    if (!choices) return;
    const result = await work.run('Rolling out', place, (watcher) =>
      server.request('steplint/rollOut', { ...place, ...choices }, watcher),
    );
    if (!result) return;
    if (findOpenDocument(place.uri)?.version !== place.version)
      throw new Error('The text has changed. Ask again.');
    this.#results.set(place.uri, result);
    this.#draw();
    if (result.failure !== null) throw new Error(result.summary);
    await offerLabels(asking, result);
  }

  dispose(): void {
    vscode.Disposable.from(this.#listeners, this.#style).dispose();
  }

  #draw(): void {
    decorate(this.#style, ({ document }) => marksOf(this.#results.get(document.uri.toString())));
  }
}

async function chooseExtent({ server, place }: Asking, policy: Judge): Promise<RolloutOrder | undefined> {
  const settings = vscode.workspace.getConfiguration('steplint.rollouts');
  const offers = EXTENTS.map(async ({ label, allSteps }) => {
    const choices = {
      policy,
      rollouts: settings.get<number>('count'),
      prefill: settings.get<boolean>('prefill'),
      allSteps,
    };
    const estimate = await server.request('steplint/estimateRollouts', { ...place, ...choices });
    return { label, description: callsText(estimate), choices };
  });
  const placeHolder = `How far should ${policy.model} go? Cached replies cost nothing.`;
  return (await vscode.window.showQuickPick(await Promise.all(offers), { placeHolder }))?.choices;
}

async function offerLabels({ server, place }: Asking, result: RolloutTrace): Promise<void> {
  const uri = sourceOf(vscode.Uri.parse(place.uri)) ?? place.uri;
  const count = rolloutLabels(result).filter(({ label }) => label !== null).length;
  const cost = usageText(result.usage);
  const actions = count > 0 && uri.startsWith('file:') ? [SAVE_LABELS] : [];
  if ((await inform(`${result.summary}${cost && ` (${cost})`}`, ...actions)) !== SAVE_LABELS) return;
  await server.request('steplint/saveRolloutLabels', { uri, trace: result });
  sayBriefly(`saved ${counted(count, 'label')} from rollouts`);
}

function marksOf(result: RolloutTrace | undefined): vscode.DecorationOptions[] {
  const { steps = [], deadEnd } = result ?? {};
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
