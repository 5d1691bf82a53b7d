import type { Consultation } from '../../models/judges/calls/consultation';
import {
  lessonOf,
  lessonsThatFit,
  promptChangeQuestion,
  type Lesson,
} from '../../models/judges/prompt-change';
import type { CritiquedTrace, Declined, PromptSuggestion } from '../../protocol/critique';

export type Traces = Iterable<CritiquedTrace> | AsyncIterable<CritiquedTrace>;

/** Only a few lines of each fault are kept, so the traces may be those of a file of any size. */
export async function suggestPrompt(
  traces: Traces,
  consultation: Consultation,
): Promise<PromptSuggestion | Declined> {
  const all: Lesson[] = [];
  for await (const trace of traces) all.push(lessonOf(trace));
  const lessons = lessonsThatFit(
    all,
    (await consultation.budget(all.some(({ faults }) => faults.length > 0))).room,
  );
  if (lessons.length === 0) return { declined: 'There is no error or warning to learn from.' };
  const faults = lessons.reduce((sum, lesson) => sum + lesson.faults.length, 0);
  const { value: changes } = await consultation.ask(promptChangeQuestion(lessons));
  return { changes, faults, traces: lessons.length, usage: consultation.usage };
}
