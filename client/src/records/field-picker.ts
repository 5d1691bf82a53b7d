import * as vscode from 'vscode';
import type { FieldChoice } from '../../../server/src/protocol/records';
import { nameOf } from '../documents';
import { registerCommands, sayBriefly } from '../notices';
import type { Server } from '../server';
import { activeSource, recordSource } from './address';

const QUESTIONS = [
  { role: 'response', prompt: "Which field holds the model's reasoning?", isOptional: false },
  { role: 'problem', prompt: 'Which field holds the problem?', isOptional: true },
  { role: 'reference', prompt: 'Which field holds the right answer?', isOptional: true },
];

/** Few files need these, so they are asked on request. */
const FURTHER_QUESTIONS = [
  { role: 'answer', prompt: "Which field holds the model's final answer?", isOptional: true },
  { role: 'grade', prompt: 'Which field says whether the answer was right?', isOptional: true },
  { role: 'context', prompt: 'Which field holds the passages that the model was given?', isOptional: true },
  { role: 'system', prompt: 'Which field holds the system prompt?', isOptional: true },
];
const MORE = {
  label: 'More fields…',
  detail: 'First name the answer, the grade, the context or the system prompt.',
  path: null,
};

/** Asks which field is which in a home-made format, and saves the answers to the config file. */
export function registerFieldPicker(server: Server, onSaved: () => void): vscode.Disposable {
  const pickFields = async (given?: unknown): Promise<void> => {
    const source = typeof given === 'string' ? vscode.Uri.parse(given) : activeSource();
    if (!source) return;
    if (source.scheme !== 'file')
      throw new Error("Save the text first: fields are remembered by the file's name.");
    const uri = source.toString();
    const choices = await server.request('steplint/fieldChoices', { source: recordSource(uri) });
    const fields = await ask(choices, nameOf(source));
    if (!fields) return;
    const folderUri = vscode.workspace.getWorkspaceFolder(source)?.uri.toString() ?? null;
    const config = await server.request('steplint/saveFields', { uri, fields, folderUri });
    sayBriefly(`saved the fields in ${vscode.workspace.asRelativePath(config)}`);
    onSaved();
  };
  return registerCommands({ pickFields });
}

async function ask(
  choices: readonly FieldChoice[],
  name: string,
): Promise<Record<string, string> | undefined> {
  const fieldsFor = (role: string): FieldChoice['fields'] =>
    choices.find((choice) => choice.role === role)?.fields ?? [];
  const fields: Record<string, string> = {};
  const questions = [...QUESTIONS];
  for (const [index, question] of questions.entries()) {
    const { role, prompt, isOptional } = question;
    const items = fieldsFor(role)
      .filter(({ path }) => !Object.values(fields).includes(path))
      .map(({ path, preview }) => ({ label: path, detail: preview, path }));
    if (items.length === 0) continue;
    const skip = { label: 'Skip', detail: 'Leave this one to be guessed from its name.', path: null };
    const more = index === QUESTIONS.length - 1 ? [MORE] : [];
    const picked = await vscode.window.showQuickPick([...items, ...(isOptional ? [skip] : []), ...more], {
      title: `Fields of ${name} (${index + 1} of ${questions.length})`,
      placeHolder: prompt,
      matchOnDetail: true,
      ignoreFocusOut: true,
    });
    if (!picked) return undefined;
    if (picked === MORE) questions.push(...FURTHER_QUESTIONS, question);
    if (picked.path === null) continue;
    const isList = role === 'response' && fieldsFor('steps').some(({ path }) => path === picked.path);
    const pickedRole = isList ? await askWhatListHolds(picked.path) : role;
    if (pickedRole === undefined) return undefined;
    fields[pickedRole] = picked.path;
  }
  return fields;
}

async function askWhatListHolds(path: string): Promise<string | undefined> {
  const meanings = [
    { label: 'The steps of one trace', role: 'steps' },
    { label: 'Several responses, each a trace', role: 'response' },
  ];
  const placeHolder = `What does the list ${path} hold?`;
  return (await vscode.window.showQuickPick(meanings, { placeHolder, ignoreFocusOut: true }))?.role;
}
