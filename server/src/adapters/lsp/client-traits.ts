import { type InitializeParams, MarkupKind } from 'vscode-languageserver';
import type { InitializationOptions } from '../../protocol/messages';

/** What the connected editor can do. */
export interface ClientTraits {
  readonly isCompanion: boolean;
  readonly hasSettings: boolean;
  readonly readsMarkdown: boolean;
  readonly checksEditVersions: boolean;
  /** It asks for diagnostics. Any other client is sent them, as ours is, with its gutter marks. */
  readonly pullsDiagnostics: boolean;
  readonly refreshesDiagnostics: boolean;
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
    pullsDiagnostics: options?.isCompanion !== true && textDocument?.diagnostic !== undefined,
    refreshesDiagnostics: workspace?.diagnostics?.refreshSupport === true,
    refreshesLenses: workspace?.codeLens?.refreshSupport === true,
    registersForSettings: workspace?.didChangeConfiguration?.dynamicRegistration === true,
  };
}
