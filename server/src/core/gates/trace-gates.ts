import type { GateResult, GateStatus } from '../../protocol/gates';
import type { TraceReport } from '../../protocol/report';
import { reasonOf } from '../errors';
import type { Reasoning } from '../trace/trace';
import { writtenText } from '../trace/written-text';
import { nameOf, type Gate, type LengthGate, type PatternGate } from './gate';
import { firstMatch } from './pattern';

/** What a gate may read. It has no reference. */
export interface GateSubject extends Pick<TraceReport, 'answer' | 'findings'> {
  readonly reasoning: Reasoning;
  readonly isCutOff: boolean;
  /** Why the checks gave nothing; null if they ran. */
  readonly checksFailure: string | null;
}

const NEEDS_A_JUDGE = 'It is a question for a judge, and none was asked.';
const LONGEST_QUOTE = 60;

/** Tries each gate on one trace. A question stays unevaluated until a judge answers it. */
export function tryGates(gates: readonly Gate[], subject: GateSubject): GateResult[] {
  return gates.map((gate) => {
    try {
      const reason = objectionOf(gate, subject);
      return resultOf(gate, reason === null ? 'passed' : 'failed', reason);
    } catch (error) {
      return resultOf(gate, 'not-evaluated', reasonOf(error));
    }
  });
}

export function resultOf(gate: Gate, status: GateStatus, reason: string | null): GateResult {
  return { name: nameOf(gate), scope: gate.scope ?? 'trace', status, reason };
}

/** Null if the trace meets the condition. Throws if that cannot be told. */
function objectionOf(gate: Gate, subject: GateSubject): string | null {
  switch (gate.kind) {
    case 'has-answer':
      if (subject.answer !== null) return null;
      return subject.isCutOff ? 'It was cut off before its answer.' : 'It gives no answer.';
    case 'no-proved-error':
      return provedError(subject);
    case 'length':
      return excess(gate, subject.reasoning);
    case 'pattern':
      return mismatch(gate, subject);
    case 'question':
      throw new Error(NEEDS_A_JUDGE);
  }
}

function provedError({ findings, checksFailure }: GateSubject): string | null {
  const proof = findings.find(({ severity }) => severity === 'error');
  if (proof) return `${proof.step === null ? 'The answer' : `Step ${proof.step + 1}`}: ${proof.message}`;
  if (checksFailure !== null) throw new Error(checksFailure);
  return null;
}

function excess({ maxSteps, maxCharacters }: LengthGate, { steps, answer }: Reasoning): string | null {
  const characters = steps.reduce((sum, { text }) => sum + text.length, answer?.text.length ?? 0);
  const over = (count: number, noun: string, limit = Infinity): string | null =>
    count > limit
      ? `It has ${count.toLocaleString('en')} ${noun}, and the limit is ${limit.toLocaleString('en')}.`
      : null;
  return over(steps.length, 'steps', maxSteps) ?? over(characters, 'characters', maxCharacters);
}

function mismatch(gate: PatternGate, { reasoning, answer }: GateSubject): string | null {
  const part = gate.in ?? 'response';
  const text = part === 'answer' ? answer : writtenText(reasoning, part === 'response' ? undefined : part);
  if (text === null) throw new Error('There is no answer to search.');
  const match = firstMatch(gate, text);
  if (!gate.forbid) return match === null ? `The ${part} does not match ${gate.pattern}` : null;
  if (match === null) return null;
  return `The ${part} holds "${match.slice(0, LONGEST_QUOTE)}${match.length > LONGEST_QUOTE ? '…' : ''}".`;
}
