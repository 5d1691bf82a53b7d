import { isAtif, readAtif } from './agents/atif';
import { isClaudeCodeLine, readClaudeCode } from './agents/claude-code';
import { isCodexLine, readCodex } from './agents/codex';
import { isCodexEvent, readCodexEvents } from './agents/codex-exec';
import { isLangfuse, langfuseMembership, readLangfuse } from './agents/langfuse';
import { readMiniSweAgent } from './agents/mini-swe-agent';
import { holdsSpans, readSpans, spanMembership } from './agents/spans';
import { isSweAgent, readSweAgent } from './agents/swe-agent';
import { readTauBench } from './agents/tau-bench';
import { readTau2, tau2ListPath, tau2Requests } from './agents/tau2';
import { readExchange } from './apis/exchange';
import type { Membership } from './cutting/run-scanner';
import { readMathShepherd } from './datasets/math-shepherd';
import { readMessages } from './datasets/messages';
import { readOpenR1 } from './datasets/open-r1';
import { readPrm800k } from './datasets/prm800k';
import { readSearchTree } from './datasets/search-tree';
import { readTrlStepwise } from './datasets/trl-stepwise';
import type { Draft } from './draft';
import { inspectFault, inspectListPath, readInspect } from './logs/inspect';
import { readLangChainAgent } from './logs/langchain-agent';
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
  /** Whether the start of a file is one record of this format, although it holds lists that look like records. */
  readonly isRecord?: (start: Value) => boolean;
  /** Given the text above a file's first record, finds there what each record was asked. */
  readonly requests?: (opening: string) => (text: string) => string | undefined;
}

/** A format that spreads a run over many lines or spans. */
export interface SequenceFormat {
  /** Whether a value is one of those, or a document of them. It may be cut short. */
  readonly isPiece: (value: Value) => boolean;
  /** Without it, all the pieces of a file are read together. */
  readonly membership?: (text: string) => Membership;
  readonly read: (pieces: readonly Value[]) => Draft[];
}

export const SEQUENCE_FORMATS: readonly SequenceFormat[] = [
  { isPiece: isClaudeCodeLine, read: readClaudeCode },
  { isPiece: isCodexLine, read: readCodex },
  { isPiece: isCodexEvent, read: readCodexEvents },
  { isPiece: isLangfuse, membership: langfuseMembership, read: readLangfuse },
  { isPiece: holdsSpans, membership: spanMembership, read: readSpans },
];

/** These also read a record that breaks off, as far as it goes. */
export const RUN_FORMATS: readonly JsonFormat[] = [
  { read: readTauBench },
  { read: readTau2, listPath: tau2ListPath, requests: tau2Requests },
  { read: readSweAgent, isRecord: isSweAgent },
  { read: readMiniSweAgent },
  { read: readAtif, isRecord: isAtif },
];

/** Tried in order, the most particular first. A record that none claims is read by the names of its fields. */
export const JSON_FORMATS: readonly JsonFormat[] = [
  ...RUN_FORMATS,
  { read: readInspect, listPath: inspectListPath, fault: inspectFault },
  { read: readPromptfoo, listPath: promptfooListPath },
  { read: readPromptfooTable },
  { read: readLmEval, identity: lmEvalIdentity },
  { read: readLangChainAgent },
  { read: readPrm800k },
  { read: readTrlStepwise },
  { read: readMathShepherd },
  { read: readOpenR1 },
  { read: readSearchTree },
  { read: readExchange },
  { read: readMessages },
];
