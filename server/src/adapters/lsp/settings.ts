import type { Connection } from 'vscode-languageserver';
import { AGGREGATE_MEANINGS } from '../../protocol/marks';
import type { Aggregate } from '../../protocol/report';

export interface Settings {
  readonly aggregate: Aggregate;
}

export const DEFAULT_SETTINGS: Settings = { aggregate: 'calibrated' };

/** A value that is missing or misspelt gives the default; the editor's settings page points that out. */
export async function fetchSettings(connection: Connection, scopeUri: string): Promise<Settings> {
  const section = (await connection.workspace.getConfiguration({ scopeUri, section: 'steplint' })) as {
    aggregate?: unknown;
  } | null;
  const aggregate = section?.aggregate;
  return isAggregate(aggregate) ? { aggregate } : DEFAULT_SETTINGS;
}

function isAggregate(value: unknown): value is Aggregate {
  return typeof value === 'string' && Object.hasOwn(AGGREGATE_MEANINGS, value);
}
