import { groupBy } from '../../core/text/group-by';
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
  const { room } = await consultation.budget(all.some(({ faults }) => faults.length > 0));
  const lessons = lessonsThatFit(all, room);
  if (lessons.length === 0) return { declined: 'There is no error or warning to learn from.' };
  const faults = lessons.flatMap((lesson) => lesson.faults);
  const prompt = commonest(lessons.flatMap(({ systemPrompt }) => systemPrompt ?? []));
  const { value: changes } = await consultation.ask(promptChangeQuestion({ prompt, faults, room }));
  return { changes, faults: faults.length, traces: lessons.length, usage: consultation.usage };
}

function commonest(texts: readonly string[]): string | null {
  const groups = [...groupBy(texts, (text) => text).values()];
  return groups.sort((a, b) => b.length - a.length)[0]?.[0] ?? null;
}
