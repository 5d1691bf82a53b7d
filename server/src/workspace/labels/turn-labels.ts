// Earlier versions read each turn of an agent's run as a trace of its own, without its calls, and saved labels for those.
import type { TraceText } from '../../protocol/labels';
import { mayBeEditOf, problemHash, unchangedSteps, type Fingerprint } from './fingerprint';
import { resultHashes, roundsOf, TAG_HASHES, writtenHashes } from './written-calls';

/** One turn of a run, as a trace. */
export interface TurnPrint extends Fingerprint {
  /** The index in the run of each of its steps. */
  readonly places: readonly number[];
  readonly isCall: readonly boolean[];
  /** It is the part of a turn that ends with the next calls. */
  readonly isRound?: boolean;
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
  const hashes = steps.map(({ call }, step) => (call ? writtenHashes(call) : [run.steps[step] ?? '']));
  const printOf = (problem: string, first: number, end = steps.length): TurnPrint => {
    const own = hashes
      .slice(first, end)
      .flatMap((each, at) => each.map((hash) => ({ hash, place: first + at })));
    const places = own.map(({ place }) => place);
    return {
      ...run,
      problem,
      places,
      steps: own.map(({ hash }) => hash),
      isCall: places.map((place) => Boolean(steps[place]?.call)),
    };
  };
  return starts.flatMap(({ problem, firstStep }, index) => {
    const end = starts[index + 1]?.firstStep ?? steps.length;
    if (end <= firstStep) return [];
    // Where a user's message passed on the results of calls, it began a turn.
    const rounds = roundsOf(steps, firstStep, end).flatMap(({ first, last, results }) =>
      (first === firstStep ? [problem] : resultHashes(results)).map((asked) => ({
        ...printOf(asked, first, last + 1),
        isRound: true,
      })),
    );
    return [printOf(problem, firstStep, end), ...rounds];
  });
}

/** Each step of `old` with the step of the run that it is, once for each turn that `old` was saved for. */
export function stepsInTurns(old: Fingerprint, prints: readonly TurnPrint[], run: Fingerprint): Move[] {
  const asked = prints.filter(({ problem }) => problem === old.problem).map((turn) => asSaved(turn, old));
  const found = asked.filter((turn) => wasSavedFor(old, turn));
  if (found.length > 0) {
    const isTag = ([from]: Move): number => Number(TAG_HASHES.includes(old.steps[from] ?? ''));
    // Of the lines of one call, that with its arguments decides.
    return found.flatMap((turn) => movesInto(turn, old)).sort((a, b) => isTag(a) - isTag(b));
  }
  // A log may name its task apart from the messages, or pass on results in words of its own.
  if (recordId(old.id) !== run.id) return [];
  const turns = prints
    .flatMap((turn) => (turn.isRound ? [] : asSaved(turn, old)))
    .filter(({ steps }) => steps.length > 0);
  const last = turns.at(-1);
  if (!last) return [];
  if (old.id === run.id && old.problem === run.problem)
    return wasSavedFor(old, { ...last, problem: run.problem }) ? movesInto(last, old) : [];
  const whole = { steps: turns.flatMap(({ steps }) => steps), places: turns.flatMap(({ places }) => places) };
  const moves = movesInto(whole, old);
  return 2 * moves.length >= old.steps.length ? moves : [];
}

/** A call was a step, or several, only where the model wrote it in its text. */
function asSaved(turn: TurnPrint, old: Fingerprint): TurnPrint {
  const saved = new Set(old.steps);
  const wasStep = (_: unknown, at: number): boolean => !turn.isCall[at] || saved.has(turn.steps[at] ?? '');
  return {
    ...turn,
    steps: turn.steps.filter(wasStep),
    places: turn.places.filter(wasStep),
    isCall: turn.isCall.filter(wasStep),
  };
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
