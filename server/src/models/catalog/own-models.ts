import type { OwnModel } from './own-model';
import { READER } from './reader';

/** By the name that `--model`, `steplint model` and Choose Scorer give them. */
export const OWN_MODELS: ReadonlyMap<string, OwnModel> = new Map([['reader', READER]]);
