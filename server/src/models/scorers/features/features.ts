import type { Memo } from '../../../core/text/memo';
import type { ScorerInput } from '../../../core/verdict/scorer';
import { addChecks, verifiedTexts } from './checked';
import { addCues, cuesIn } from './cues';
import type { Phrase } from './lexicon';
import { addNotation, notationOf, type Notation } from './notation';
import { addNovelty } from './novelty';
import { addNumberFlow } from './number-flow';
import { addNumberUse } from './number-use';
import { numbersIn, type NumberToken } from './numbers';
import { piecesOf, type Pieces } from './pieces';
import { domainOf, scienceWordsIn, subjectOf, type Domain } from './subject';
import { Table, type Row } from './table';
import { tokensOf, type Token } from './tokens';

export interface TraceFeatures {
  readonly table: Table;
  readonly domain: Domain;
  /** How many steps the trace has. */
  readonly length: number;
  /** The index in the trace of each step that the table describes. Empty steps are left out. */
  readonly originals: readonly number[];
  readonly steps: readonly Words[];
}

/** All that the features take from one text alone, so that the memo can keep it. */
export interface Words {
  readonly notation: Notation;
  readonly cues: readonly Phrase[];
  readonly numbers: readonly NumberToken[];
  readonly pieces: Pieces;
  readonly scienceWords: readonly string[];
}

/** All that the built-in model knows about a trace, in training and in use. */
export function featuresOf({ reasoning, evidence }: ScorerInput, memo: Memo): TraceFeatures {
  const originals = reasoning.steps.flatMap(({ text }, index) => (text.trim() === '' ? [] : index));
  const confirmed = verifiedTexts(reasoning.steps, evidence);
  const problem = memo.read(readProblem, reasoning.problem?.text ?? '');
  const steps = originals.map((index) => memo.read(readWords, reasoning.steps[index]?.text ?? ''));
  const verified = originals.map((index) => memo.read(readWords, confirmed[index] ?? ''));
  const trace = { problem, steps, verified };
  const domain = domainOf(problem.subject, [problem, ...steps]);
  const subject = { ...problem.subject, isOutsideMaths: domain !== 'maths' };
  const table = new Table(steps.length);
  addNotation(table, trace);
  addCues(table, trace);
  addNumberFlow(table, trace);
  addNumberUse(table, trace);
  addNovelty(table, trace);
  table.addRows('subject', steps, () => subject);
  addChecks(table, evidence, originals);
  return { table, domain, length: reasoning.steps.length, originals, steps };
}

function readWords(text: string): Words {
  return wordsOf(tokensOf(text));
}

function readProblem(text: string): Words & { readonly subject: Row } {
  const tokens = tokensOf(text);
  return { ...wordsOf(tokens), subject: subjectOf(tokens) };
}

function wordsOf(tokens: readonly Token[]): Words {
  return {
    notation: notationOf(tokens),
    cues: cuesIn(tokens),
    numbers: numbersIn(tokens),
    pieces: piecesOf(tokens),
    scienceWords: scienceWordsIn(tokens),
  };
}
