import * as vscode from 'vscode';
import { baseUrlOf } from '../../../server/src/protocol/endpoints';
import { failureText } from '../notices';

/** A row of a picker, and what picking it does. */
export interface Offer extends vscode.QuickPickItem {
  readonly take?: () => Promise<unknown>;
}

export function section(label: string, offers: readonly (Offer | null | false)[]): Offer[] {
  const present = offers.filter((offer) => offer !== null && offer !== false);
  return present.length === 0 ? [] : [{ label, kind: vscode.QuickPickItemKind.Separator }, ...present];
}

/** Gives the server's base address. */
export async function askForAddress(title: string, example: string): Promise<string | undefined> {
  const address = await vscode.window.showInputBox({
    title,
    prompt: "The server's address",
    placeHolder: example,
    ignoreFocusOut: true,
    validateInput: (typed) => {
      try {
        baseUrlOf(typed);
        return null;
      } catch (error) {
        return failureText(error);
      }
    },
  });
  return address === undefined ? undefined : baseUrlOf(address);
}
