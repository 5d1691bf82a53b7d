import type { Consultation } from '../../models/judges/calls/consultation';
import { lessonOf, lessonsThatFit, promptChangeQuestion } from '../../models/judges/prompt-change';
import type { CritiquedTrace, Declined, PromptSuggestion } from '../../protocol/critique';

export async function suggestPrompt(
  traces: readonly CritiquedTrace[],
  consultation: Consultation,
): Promise<PromptSuggestion | Declined> {
  const lessons = lessonsThatFit(traces.map(lessonOf), consultation.room);
  if (lessons.length === 0) return { declined: 'There is no error or warning to learn from.' };
  const faults = lessons.reduce((sum, lesson) => sum + lesson.faults.length, 0);
  const { value: changes } = await consultation.ask(promptChangeQuestion(lessons));
  return { changes, faults, traces: lessons.length, usage: consultation.usage };
}
