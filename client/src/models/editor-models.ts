import type * as vscode from 'vscode';
import type { ChatFault } from '../../../server/src/protocol/chat';
import type { RelayedCall, RelayedReply } from '../../../server/src/protocol/judging';

/** Passed in, so that a test can stand in for it. */
type EditorApi = Pick<typeof vscode, 'lm' | 'LanguageModelChatMessage'>;

const JUSTIFICATION = 'steplint sends a trace or a prompt only when you ask it to.';
/**
 * No second try can mend a lack of consent, a spent quota or a model that is gone. The first three are codes of
 * `LanguageModelError`, and the others are the names of Copilot's errors.
 */
const FAULTS = new Map<string | undefined, ChatFault>([
  ['NoPermissions', 'refused'],
  ['Blocked', 'refused'],
  ['NotFound', 'refused'],
  ['ChatQuotaExceeded', 'refused'],
  ['ChatRateLimited', 'busy'],
]);
const OVERLONG = /token limit|context (?:length|window)/i;

/** An id alone can repeat between vendors. */
export function editorModelName({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

/** The editor does not say where a model runs. */
export function editorTerms(name: string): string {
  return name.startsWith('copilot/')
    ? "Counts against your Copilot plan · text is sent to GitHub and the model's vendor"
    : "At its provider's price · text goes to that provider, and may leave this machine";
}

/** Makes one attempt, and never rejects. */
export async function chatWithEditorModel(
  { lm, LanguageModelChatMessage }: EditorApi,
  call: RelayedCall,
  onText: (piece: string) => void,
  token: vscode.CancellationToken,
): Promise<RelayedReply> {
  try {
    const model = (await lm.selectChatModels()).find((each) => editorModelName(each) === call.model);
    if (!model) {
      return {
        fault: 'refused',
        message: `The editor does not offer ${call.model} now. Sign in, or choose another model.`,
      };
    }
    // The editor's models take no system message.
    const messages = call.messages.map(({ role, content }) =>
      role === 'assistant'
        ? LanguageModelChatMessage.Assistant(content)
        : LanguageModelChatMessage.User(content),
    );
    const response = await model.sendRequest(messages, { justification: JUSTIFICATION }, token);
    let text = '';
    for await (const piece of response.text) {
      text += piece;
      onText(piece);
    }
    const usage = await Promise.all([
      model.countTokens(call.messages.map(({ content }) => content).join('\n'), token),
      model.countTokens(text, token),
    ]).then(
      ([inputTokens, outputTokens]) => ({ inputTokens, outputTokens }),
      // The reply is paid for, and good without its count.
      () => undefined,
    );
    return { text, usage };
  } catch (error) {
    const { code, name, cause, message = String(error) } = error as Partial<vscode.LanguageModelError>;
    const known = FAULTS.get(code) ?? FAULTS.get(name) ?? FAULTS.get((cause as Error | undefined)?.name);
    return { fault: known ?? (OVERLONG.test(message) ? 'overlong' : 'busy'), message };
  }
}
