// Earlier versions cut an answer from documents into paragraphs, as they did the text above a written call, and saved labels for those.
import { countWhile } from '../../core/text/sorted';
import type { TraceText } from '../../protocol/labels';
import {
  fingerprintOf,
  mayBeEditOf,
  stepHash,
  traceHash,
  unchangedSteps,
  type Fingerprint,
} from './fingerprint';
import { stepsInTurns, turnPrints, type Move } from './turn-labels';

type Steps = TraceText['steps'];

interface Paragraph {
  readonly text: string;
  readonly hash: string;
}

const MOST_SENTENCES = 60;
const MOST_LINES = 12;
const UNSPACED_END = /[。！？]\S{0,4}$/;

/** Gives each step of an earlier version with each step that it now is: a paragraph's label holds for all its sentences. */
export function stepsInParagraphs(trace: TraceText): (old: Fingerprint) => Move[] {
  const { steps } = trace;
  const hasSentences = steps.some(({ support }) => support);
  if (!hasSentences && !steps.some(({ call }) => call)) return () => [];
  const paragraphs = new Map<number, Paragraph[]>();
  return (old) => {
    // Those versions left the context out of a trace's hash.
    if (old.trace !== traceHash(old)) return [];
    const wanted = new Set(old.steps);
    const joined: (Steps[number] & { places: number[] })[] = [];
    for (let first = 0, step; (step = steps[first]); first += joined.at(-1)?.places.length ?? 1) {
      const own = paragraphs.get(first) ?? paragraphsOpening(steps.slice(first, first + MOST_SENTENCES));
      paragraphs.set(first, own);
      const length = Math.max(1, own.findLastIndex(({ hash }) => wanted.has(hash)) + 1);
      const places = Array.from({ length }, (_, offset) => first + offset);
      joined.push({ ...step, text: own[length - 1]?.text ?? step.text, places });
    }
    if (!hasSentences && joined.length === steps.length) return [];
    const turns = trace.turns?.map((turn) => ({
      ...turn,
      firstStep: countWhile(joined, ({ places: [place = 0] }) => place < turn.firstStep),
    }));
    return movesInto({ ...trace, steps: joined, turns }, old).flatMap(([from, to]) =>
      (joined[to]?.places ?? []).map((place): Move => [from, place]),
    );
  };
}

/** The first step, the first two joined, and so on. */
function paragraphsOpening(steps: Steps): Paragraph[] {
  const aboveCall = steps.slice(0, MOST_LINES).findIndex(({ call }) => call);
  let text = '';
  return (steps[0]?.support ? steps : steps.slice(0, Math.max(0, aboveCall))).map((step) => {
    text += (text === '' || UNSPACED_END.test(text.slice(-5)) ? '' : ' ') + step.text;
    return { text, hash: stepHash(text) };
  });
}

function movesInto(trace: TraceText, old: Fingerprint): Move[] {
  const whole = fingerprintOf(trace);
  // What follows the last of the old steps was then the answer, and no step.
  const kept = trace.steps.slice(0, whole.steps.lastIndexOf(old.steps.at(-1) ?? '') + 1 || undefined);
  const now = { ...whole, steps: whole.steps.slice(0, kept.length) };
  const isSame = old.problem === now.problem && old.steps.join() === now.steps.join();
  if (isSame || mayBeEditOf(old, now)) return [...unchangedSteps(old, now)];
  return stepsInTurns(old, turnPrints({ ...trace, steps: kept }, now), now);
}
