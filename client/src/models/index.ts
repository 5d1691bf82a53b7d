import type * as vscode from 'vscode';
import type { Server } from '../server';
import { Installer } from './installer';
import { Keys } from './keys';
import { Servers } from './servers';

/** Where a judge or a scorer can come from. */
export interface ModelSources {
  readonly installer: Installer;
  readonly servers: Servers;
}

export function modelSources(
  server: Server,
  { secrets, globalState }: vscode.ExtensionContext,
): ModelSources {
  const keys = new Keys(secrets, globalState);
  server.answerWith({ 'steplint/judgeKey': ({ endpoint }) => keys.keyFor(endpoint) });
  return { installer: new Installer(server), servers: new Servers(server, keys) };
}
