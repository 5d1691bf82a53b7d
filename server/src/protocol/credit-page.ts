import type { CreditTree, GroupCredit, RunPlace } from './credit';
import type { Failure } from './report';

/** What the editor lists of a file's credit. */
export interface CreditIndex {
  /** Those with a fork come first. A very long list is cut short. */
  readonly groups: readonly ListedGroup[];
  readonly totals: string;
  readonly firstProblem: Failure | null;
  readonly problemCount: number;
}

export interface ListedGroup extends GroupCredit {
  readonly index: number;
}

export type ToCreditPage =
  | { readonly type: 'index'; readonly index: CreditIndex; readonly shown: number | null }
  | { readonly type: 'tree'; readonly group: number; readonly tree: CreditTree }
  | { readonly type: 'failure'; readonly message: string };

export type FromCreditPage =
  | { readonly type: 'ready' | 'refresh' | 'exportPairs' }
  | { readonly type: 'show'; readonly group: number }
  | { readonly type: 'open'; readonly run: RunPlace; readonly step: number };
