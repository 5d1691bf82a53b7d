import { type InitializeParams, MarkupKind } from 'vscode-languageserver';
import type { InitializationOptions } from '../protocol/messages';

/** What the connected editor can do. */
export interface ClientTraits {
  readonly isCompanion: boolean;
  readonly hasSettings: boolean;
  readonly readsMarkdown: boolean;
  readonly checksEditVersions: boolean;
  readonly refreshesLenses: boolean;
  readonly registersForSettings: boolean;
}

export function traitsOf({ capabilities, initializationOptions }: InitializeParams): ClientTraits {
  const { workspace, textDocument } = capabilities;
  const options = initializationOptions as InitializationOptions | null | undefined;
  return {
    isCompanion: options?.isCompanion === true,
    hasSettings: workspace?.configuration === true,
    readsMarkdown: textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true,
    checksEditVersions: workspace?.workspaceEdit?.documentChanges === true,
    refreshesLenses: workspace?.codeLens?.refreshSupport === true,
    registersForSettings: workspace?.didChangeConfiguration?.dynamicRegistration === true,
  };
}
