import {
  type Connection,
  type InitializeParams,
  MarkupKind,
  MessageType,
  ShowMessageNotification,
} from 'vscode-languageserver';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { AGGREGATE_MEANINGS } from '../../protocol/marks';
import type { ClientRequests, InitializationOptions, PartOf } from '../../protocol/messages';
import type { Aggregate } from '../../protocol/report';
import { request, type Watcher } from '../../protocol/requesting';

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

/** The editor at the other end of the connection. */
export class Client {
  readonly connection: Connection;
  readonly traits: ClientTraits;

  constructor(connection: Connection, { capabilities, initializationOptions }: InitializeParams) {
    const { workspace, textDocument } = capabilities;
    const isCompanion =
      (initializationOptions as InitializationOptions | null | undefined)?.isCompanion === true;
    // Helix spells it in the singular.
    const { diagnostic } = (workspace ?? {}) as { diagnostic?: { refreshSupport?: boolean } };
    this.connection = connection;
    this.traits = {
      isCompanion,
      hasSettings: workspace?.configuration === true,
      readsMarkdown: textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true,
      checksEditVersions: workspace?.workspaceEdit?.documentChanges === true,
      pullsDiagnostics: !isCompanion && textDocument?.diagnostic !== undefined,
      refreshesDiagnostics: (workspace?.diagnostics ?? diagnostic)?.refreshSupport === true,
      refreshesLenses: workspace?.codeLens?.refreshSupport === true,
      registersForSettings: workspace?.didChangeConfiguration?.dynamicRegistration === true,
    };
  }

  /** Only our own client answers. */
  ask<Method extends keyof ClientRequests>(
    method: Method,
    params: ClientRequests[Method]['params'],
    watcher?: Watcher<PartOf<ClientRequests[Method]>>,
  ): Promise<ClientRequests[Method]['result']> {
    return request(this.connection, method, params, watcher);
  }

  /** With the key that the user has saved for it. */
  async endpointAt(address: string): Promise<Endpoint> {
    const url = baseUrlOf(address);
    return { url, key: (await this.ask('steplint/judgeKey', { endpoint: url })) ?? undefined };
  }

  /** A value that is missing or misspelt gives the default; the editor's settings page points that out. */
  async aggregateFor(scopeUri: string): Promise<Aggregate> {
    if (!this.traits.hasSettings) return 'calibrated';
    const settings: unknown = await this.connection.workspace.getConfiguration({
      scopeUri,
      section: 'steplint',
    });
    const { aggregate = 'calibrated' } = (settings ?? {}) as { aggregate?: Aggregate };
    return Object.hasOwn(AGGREGATE_MEANINGS, aggregate) ? aggregate : 'calibrated';
  }

  warn(message: string): void {
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message,
    });
  }
}
