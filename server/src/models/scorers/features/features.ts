import type { Memo } from '../../../core/text/memo';
import type { ScorerInput } from '../../../core/verdict/scorer';
import { addChecks, verifiedTexts } from './checked';
import { addCues, cuesIn } from './cues';
import { scopeByTask, scopeOf, type Problem, type Scope } from './domain';
import type { Phrase } from './lexicon';
import { addNotation, notationOf, type Notation } from './notation';
import { addNovelty } from './novelty';
import { addNumberFlow } from './number-flow';
import { addNumberUse } from './number-use';
import { numbersIn, type NumberToken } from './numbers';
import { partsOf, type Part } from './parts';
import { piecesOf, type Pieces } from './pieces';
import { joinedSigns, signsOf, type Signs } from './signs';
import { asksForResult, subjectOf } from './subject';
import { Table } from './table';
import { tokensOf, type Token } from './tokens';

export interface TraceFeatures {
  /** It has no columns if the trace is outside the model's domain. */
  readonly table: Table;
  readonly scope: Scope;
  /** The table has a row for each part, and knows it as a step. */
  readonly parts: readonly Part[];
  readonly steps: readonly Words[];
}

/** All that the features take from one text alone, so that the memo can keep it. */
export interface Words {
  readonly notation: Notation;
  readonly cues: readonly Phrase[];
  readonly numbers: readonly NumberToken[];
  readonly pieces: Pieces;
  readonly signs: Signs;
}

/** All that the built-in model knows about a trace, in training and in use. */
export function featuresOf({ reasoning, evidence }: ScorerInput, memo: Memo, cut = partsOf): TraceFeatures {
  const problem = memo.read(readProblem, reasoning.problem?.text ?? '');
  const byTask = scopeByTask(reasoning, problem);
  if (byTask) return { table: new Table(0), scope: byTask, parts: [], steps: [] };
  const parts = cut(reasoning.steps, memo);
  const steps = parts.map(({ text }) => memo.read(readWords, text));
  const scope = scopeOf(reasoning, problem, joinedSigns(steps.map(({ signs }) => signs)));
  const table = new Table(steps.length);
  if (scope.domain === null) return { table, scope, parts, steps };
  const verified = verifiedTexts(parts, evidence).map((text) => memo.read(readWords, text));
  const trace = { problem, steps, verified };
  const subject = { ...problem.subject, isScience: scope.domain === 'science' };
  addNotation(table, trace);
  addCues(table, trace);
  addNumberFlow(table, trace);
  addNumberUse(table, trace);
  addNovelty(table, trace);
  table.addRows('subject', steps, () => subject);
  addChecks(table, evidence, parts);
  return { table, scope, parts, steps };
}

function readWords(text: string): Words {
  return wordsOf(text, tokensOf(text));
}

function readProblem(text: string): Words & Problem {
  const tokens = tokensOf(text);
  return { ...wordsOf(text, tokens), subject: subjectOf(tokens), asks: asksForResult(tokens) };
}

function wordsOf(text: string, tokens: readonly Token[]): Words {
  return {
    notation: notationOf(tokens),
    cues: cuesIn(tokens),
    numbers: numbersIn(tokens),
    pieces: piecesOf(tokens),
    signs: signsOf(text, tokens),
  };
}
