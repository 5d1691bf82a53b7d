// Earlier versions read each turn of an agent's run as a trace of its own, without its calls, and saved labels for those.
import type { TraceText } from '../../protocol/labels';
import { mayBeEditOf, problemHash, unchangedSteps, type Fingerprint } from './fingerprint';

/** One turn of a run, as a trace. */
export interface TurnPrint extends Fingerprint {
  /** The index in the run of each of its steps. */
  readonly places: readonly number[];
}

/** A step's index in one version of a trace, and in another. */
export type Move = readonly [number, number];

const TURN_NUMBER = /#\d+$/;

/** The id of a record, given that of one of its traces. */
export function recordId(id: string): string {
  return id.replace(TURN_NUMBER, '');
}

/** None for a trace that is no run. */
export function turnPrints({ turns, steps }: TraceText, run: Fingerprint): TurnPrint[] {
  if (!turns) return [];
  const opening = { problem: run.problem, firstStep: 0 };
  const starts = [
    opening,
    ...turns.map(({ text, firstStep }) => ({ problem: problemHash(text), firstStep })),
  ];
  return starts.flatMap(({ problem, firstStep }, index) => {
    const own = steps.slice(firstStep, starts[index + 1]?.firstStep);
    const places = own.flatMap(({ call }, step) => (call ? [] : firstStep + step));
    return places.length > 0
      ? { ...run, problem, places, steps: places.map((step) => run.steps[step] ?? '') }
      : [];
  });
}

/** Each step of `old` with the step of the run that it is, once for each turn that `old` was saved for. */
export function stepsInTurns(old: Fingerprint, turns: readonly TurnPrint[], run: Fingerprint): Move[] {
  const found = turns.filter((turn) => turn.problem === old.problem && wasSavedFor(old, turn));
  if (found.length > 0) return found.flatMap((turn) => movesInto(turn, old));
  // A tool's result in a user's message once began a turn, and a log may name its task apart from the messages.
  const last = turns.at(-1);
  if (!last || recordId(old.id) !== run.id) return [];
  if (old.id === run.id && old.problem === run.problem)
    return wasSavedFor(old, { ...last, problem: run.problem }) ? movesInto(last, old) : [];
  const whole = { steps: turns.flatMap(({ steps }) => steps), places: turns.flatMap(({ places }) => places) };
  const moves = movesInto(whole, old);
  return 2 * moves.length >= old.steps.length ? moves : [];
}

function movesInto(turn: Pick<TurnPrint, 'steps' | 'places'>, old: Fingerprint): Move[] {
  return Array.from(unchangedSteps(old, turn), ([from, to]) => [from, turn.places[to] ?? to]);
}

function wasSavedFor(old: Fingerprint, turn: TurnPrint): boolean {
  // A reply that only states the answer was no step.
  const extra = turn.steps.length - old.steps.length;
  const isSame = (extra === 0 || extra === 1) && old.steps.every((step, index) => step === turn.steps[index]);
  const id = recordId(old.id) === turn.id ? turn.id : old.id;
  return isSame || mayBeEditOf({ ...old, id }, turn);
}
