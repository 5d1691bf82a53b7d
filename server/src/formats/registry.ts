import { readExchange } from './apis/exchange';
import { readMathShepherd } from './datasets/math-shepherd';
import { readMessages } from './datasets/messages';
import { readOpenR1 } from './datasets/open-r1';
import { readPrm800k } from './datasets/prm800k';
import { readSearchTree } from './datasets/search-tree';
import { readTrlStepwise } from './datasets/trl-stepwise';
import type { Draft } from './draft';
import { inspectFault, inspectListPath, readInspect } from './logs/inspect';
import { lmEvalIdentity, readLmEval } from './logs/lm-eval';
import { promptfooListPath, readPromptfoo, readPromptfooTable } from './logs/promptfoo';
import type { SourceRecord } from './record';
import type { Value } from './tree/value';

export interface JsonFormat {
  /** Null if the record is not of this format. */
  readonly read: (record: Value, source: SourceRecord) => Draft[] | null;
  /** Given the start of a file of this format, the keys that lead to its list of records. */
  readonly listPath?: (start: Value) => readonly string[] | undefined;
  /** Given the same, why the list may lack records. */
  readonly fault?: (start: Value) => string | undefined;
  /** Given the start of a file that writes one trace in several records, what those records have in common. */
  readonly identity?: (start: Value) => ((text: string) => string | undefined) | undefined;
}

/** Tried in order, the most particular first. A record that none claims is read by the names of its fields. */
export const JSON_FORMATS: readonly JsonFormat[] = [
  { read: readInspect, listPath: inspectListPath, fault: inspectFault },
  { read: readPromptfoo, listPath: promptfooListPath },
  { read: readPromptfooTable },
  { read: readLmEval, identity: lmEvalIdentity },
  { read: readPrm800k },
  { read: readTrlStepwise },
  { read: readMathShepherd },
  { read: readOpenR1 },
  { read: readSearchTree },
  { read: readExchange },
  { read: readMessages },
];
