import { exchange } from './chat/exchange';
import { mathShepherd } from './datasets/math-shepherd';
import { messages } from './datasets/messages';
import { openR1 } from './datasets/open-r1';
import { prm800k } from './datasets/prm800k';
import { searchTree } from './datasets/search-tree';
import { trlStepwise } from './datasets/trl-stepwise';
import type { JsonFormat } from './format';
import { inspect } from './logs/inspect';
import { lmEval } from './logs/lm-eval';
import { promptfoo } from './logs/promptfoo';
import { promptfooTable } from './logs/promptfoo-table';

/** Tried in order, the most particular first. A record that none claims is read by the names of its fields. */
export const JSON_FORMATS: readonly JsonFormat[] = [
  inspect,
  promptfoo,
  promptfooTable,
  lmEval,
  prm800k,
  trlStepwise,
  mathShepherd,
  openR1,
  searchTree,
  exchange,
  messages,
];
