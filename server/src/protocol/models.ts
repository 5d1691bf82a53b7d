import type { MethodName } from './critique';

// Language models that score or judge on this machine, and reward models on a server.

export const BUILTIN_MODEL = 'builtin';

/** Of every judge that is offered as a download. */
export const DOWNLOAD_TERMS = 'Free · takes gigabytes of disk and memory · text stays on this machine';
export const DOWNLOAD_CAVEAT = 'not measured to beat the built-in scorer';

export type ModelUse = 'scorer' | 'judge';

/** What there is to know before a model is downloaded or converted. */
export interface ModelDetails {
  /** As `--model` and `--judge` take it. */
  readonly name: string;
  readonly use: ModelUse;
  /** The hub's id or the folder that the weights come from. */
  readonly source: string;
  /** The commit on the hub; null for a folder. */
  readonly revision: string | null;
  readonly parameters: number;
  /** What is not on this machine yet. */
  readonly downloadBytes: number;
  readonly diskBytes: number;
  readonly memoryBytes: number;
  readonly licence: string | null;
  /** A sentence that also says whose figure it is. */
  readonly accuracy: string | null;
  readonly isReady: boolean;
}

export type StoredModel = Pick<
  ModelDetails,
  'name' | 'use' | 'revision' | 'diskBytes' | 'memoryBytes' | 'licence'
>;

/** What a download or conversion that did not finish has left. Adding the model again takes it up. */
export type UnfinishedModel = Pick<ModelDetails, 'name' | 'diskBytes'>;

/** A model that we know by name. */
export interface SuggestedModel {
  readonly name: string;
  readonly use: ModelUse;
  readonly summary: string;
  readonly accuracy: string | null;
  /** The format that a judge was trained in. */
  readonly method?: MethodName;
}

export interface ModelList {
  readonly folder: string;
  readonly models: readonly StoredModel[];
  readonly unfinished: readonly UnfinishedModel[];
  readonly suggested: readonly SuggestedModel[];
}

export interface ModelProgress {
  readonly phase: 'waiting' | 'downloading' | 'converting';
  /** Of the phase, from 0 to 1. */
  readonly fraction: number;
  /** All that the phase goes through. */
  readonly bytes: number;
}

export interface ScorerChoice {
  /** `builtin`, `reader`, a hub id or a folder; with an endpoint, the name that the server gives the model. */
  readonly model: string;
  /** The address of a vLLM server. */
  readonly endpoint: string | null;
  readonly stepSeparator: string | null;
}

/** How the editor's chosen scorer fares. Unless it is `ready`, the built-in scorer stands in. */
export type ScorerStatus =
  | { readonly model: string; readonly state: 'loading' | 'ready' }
  | { readonly model: string; readonly state: 'failed'; readonly cause: string };

const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function sizeText(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 0 && amount < 100 ? 1 : 0)} ${UNITS[power]}`;
}

/** Labels and values, the same in every view. */
export function detailRows(details: ModelDetails): [label: string, value: string][] {
  const { source, revision, downloadBytes } = details;
  return [
    ['Source', revision === null ? source : `${source} at ${revision.slice(0, 12)}`],
    ['Download', downloadBytes === 0 ? 'none needed' : sizeText(downloadBytes)],
    ['Disk', `about ${sizeText(details.diskBytes)} once converted`],
    ['Memory', `about ${sizeText(details.memoryBytes)}`],
    ['Licence', details.licence ?? 'not stated'],
    ['Accuracy', details.accuracy ?? 'no published figure is known'],
  ];
}

export function progressText({ phase, fraction, bytes }: ModelProgress): string {
  if (phase === 'waiting') return 'Waiting for another steplint that is preparing this model';
  if (phase === 'converting') return `Converting: ${Math.floor(100 * fraction)}%`;
  return `Downloading: ${sizeText(fraction * bytes)} of ${sizeText(bytes)}`;
}
