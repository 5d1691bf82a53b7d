import * as vscode from 'vscode';
import { nameOf } from '../documents';
import { activeSource } from '../records/address';
import { ageByName, oldThenNew } from './run-names';

interface Item extends vscode.QuickPickItem {
  readonly choose: () => Thenable<vscode.Uri | undefined>;
}

const DATA_FILES = '**/*.{jsonl,ndjson,eval,traj,parquet,csv,tsv,jsonl.gz,json.gz,csv.gz}';
const MOST_OFFERED = 2000;

/** A menu passes a Uri and a lens a string. From the palette it is the active file, and failing that the user's choice. */
export async function runFrom(given: unknown, question: string): Promise<vscode.Uri | undefined> {
  const named =
    typeof given === 'string' ? vscode.Uri.parse(given) : given instanceof vscode.Uri ? given : undefined;
  const active = activeSource();
  return [named, active].find((uri) => uri?.scheme === 'file') ?? chooseRun(question);
}

/** Offers the workspace's data files, those beside `other` first. */
export async function chooseRun(question: string, other?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const browser = (label: string, canSelectFolders: boolean): Item => ({
    label,
    alwaysShow: true,
    choose: () => {
      const options = { title: question, canSelectFolders, canSelectFiles: !canSelectFolders };
      return vscode.window.showOpenDialog(options).then((chosen) => chosen?.[0]);
    },
  });
  const folderOf = (uri: vscode.Uri): string => vscode.Uri.joinPath(uri, '..').path;
  const isBeside = (uri: vscode.Uri): number =>
    Number(other !== undefined && folderOf(uri) === folderOf(other));
  const items = vscode.workspace.findFiles(DATA_FILES, '**/node_modules/**', MOST_OFFERED).then((files) => [
    ...files
      .filter((uri) => uri.toString() !== other?.toString())
      .sort((a, b) => isBeside(b) - isBeside(a) || a.path.localeCompare(b.path))
      .map((uri): Item => ({
        label: nameOf(uri),
        description: vscode.workspace.asRelativePath(uri).slice(0, -nameOf(uri).length),
        choose: () => Promise.resolve(uri),
      })),
    browser('$(file) Another file…', false),
    browser('$(folder) A folder…', true),
  ]);
  return (
    await vscode.window.showQuickPick(items, { placeHolder: question, matchOnDescription: true })
  )?.choose();
}

/** Which of two runs is the old one is a guess, by their names, that the page can swap. */
export async function runsToCompare(given: unknown, selection: unknown): Promise<vscode.Uri[] | undefined> {
  const selected = Array.isArray(selection) ? selection.filter((each) => each instanceof vscode.Uri) : [];
  if (selected.length > 2) throw new Error('Select two runs to compare.');
  if (selected.length === 2) return oldThenNew(selected);
  const first = await runFrom(given, 'The new run');
  if (!first) return undefined;
  const isOld = ageByName(nameOf(first)) < 0;
  const other = await chooseRun(`The ${isOld ? 'new' : 'old'} run, to compare ${nameOf(first)} with`, first);
  return other && (isOld ? [first, other] : [other, first]);
}
