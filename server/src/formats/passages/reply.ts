import type { Passage } from '../../core/text/passage';
import { isCut, stepsEvent } from '../../core/trace/events';
import { isWorkedOut } from '../../core/trace/passages';
import { splitSentences } from '../../core/trace/split-sentences';
import { splitSteps } from '../../core/trace/split-steps';
import type { TraceEvent } from '../../core/trace/trace';
import { NAMES } from '../fields/names';
import { tryWrittenJson } from '../tree/parse-json';

/** A closing answer of up to this many words only repeats what the steps above it say. */
const MOST_WORDS = 6;

/** The events with a step for each sentence of the last reply. A worked calculation keeps its steps. */
export function inSentences(events: readonly TraceEvent[], isLabelled: boolean): TraceEvent[] {
  const start =
    events.findLastIndex((event) => !(event.kind === 'answer' || (event.kind === 'reply' && isCut(event)))) +
    1;
  const reply = events.slice(start);
  const steps = reply.flatMap((event) => (isCut(event) ? event.steps : []));
  if (!isLabelled && isWorkedOut(steps)) return [...events];
  const cut = reply.flatMap((event): TraceEvent | TraceEvent[] => {
    if (isCut(event)) return stepsEvent('reply', event.text, event.steps.flatMap(splitSentences));
    const said = proseIn(event.text);
    const isSentence = (said?.text.split(/\s+/, MOST_WORDS + 1).length ?? 0) > MOST_WORDS;
    if (!said || !(isSentence || (steps.length === 0 && said === event.text))) return event;
    return stepsEvent('reply', said, splitSteps(said).flatMap(splitSentences));
  });
  return [...events.slice(0, start), ...cut];
}

/** Structured output has its prose in a field, beside citations. */
function proseIn(answer: Passage): Passage | undefined {
  if (!/^\s*\{\s*"/.test(answer.text)) return answer;
  return tryWrittenJson(answer).named([...NAMES.answer, ...NAMES.response, 'summary']).passage;
}
