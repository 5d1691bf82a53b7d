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

/** A picker that can be used at once, while more of its rows are still being looked for. */
export class OfferList {
  readonly #picker = vscode.window.createQuickPick<Offer>();
  readonly #offers: () => readonly Offer[];

  constructor(title: string, placeholder: string, offers: () => readonly Offer[]) {
    // A page that had the focus takes it back a moment after the palette closes.
    Object.assign(this.#picker, { title, placeholder, matchOnDescription: true, ignoreFocusOut: true });
    this.#offers = offers;
  }

  /** Shows that it is busy until `search` ends. Undefined if the user backs out. */
  async show(search: Promise<unknown>): Promise<Offer | undefined> {
    const picker = this.#picker;
    picker.busy = true;
    void search.then(() => (picker.busy = false));
    this.refresh();
    return new Promise<Offer | undefined>((resolve) => {
      picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0]));
      picker.onDidHide(() => resolve(undefined));
      picker.show();
    }).finally(() => picker.dispose());
  }

  /** A user who has moved to a row stays on it. */
  refresh(): void {
    const picker = this.#picker;
    const [active] = picker.activeItems;
    const hasMoved = active !== picker.items.find(({ take }) => take);
    picker.items = this.#offers();
    const same = picker.items.find(
      ({ label, description }) => label === active?.label && description === active.description,
    );
    if (hasMoved && same) picker.activeItems = [same];
  }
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
