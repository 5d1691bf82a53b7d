import type { CritiquedTrace, PromptChange } from '../../protocol/critique';
import type { EvidenceSource } from '../../protocol/report';
import { groupBy } from '../../core/text/group-by';
import type { Question } from './calls/question';
import { conversation, jsonQuestion } from './prompts/json-question';
import { clipped, tagged } from './prompts/tags';
import { arrayOf, objectOf, TEXT } from './prompts/schema';
import { isFields, listOf, textOf } from './replies/json';

/** What one trace can teach. */
export interface Lesson {
  readonly systemPrompt: string | null;
  readonly faults: readonly string[];
  /** The most telling source of its faults. */
  readonly decidedBy: EvidenceSource;
}

const MOST_FAULTS_PER_TRACE = 3;
const MOST_CHANGES = 3;
const LONGEST_PART = 400;
const LONGEST_SYSTEM_PROMPT = 8000;
const MOST_CHARACTERS = 30_000;
const BY_WORTH: readonly EvidenceSource[] = ['judge', 'check', 'scorer'];
const UNKNOWN_PROMPT = 'The present prompt is not known.';

const ROLE = `You advise a prompt engineer. A language model made the faults below. Find the habits behind them, and propose up to ${MOST_CHANGES} changes to its prompt that would prevent such faults on other problems too. Never put one problem's numbers or answer in the prompt.
Reply with one JSON object. Its "changes" list has, for each change, the most useful first:
- reason: which faults it answers, and how.
- replaces: the words of the present prompt to take out, copied exactly. Empty to only add.
- instruction: the words to put in, addressed to the model.`;

/** The errors and warnings of a trace, in the judge's words where it has some. */
export function lessonOf({ problem, steps, findings, systemPrompt }: CritiquedTrace): Lesson {
  const faults = findings
    .filter(({ severity }) => severity !== 'info')
    .slice(0, MOST_FAULTS_PER_TRACE)
    .map((finding) => {
      const critique = finding.step === null ? null : steps[finding.step]?.critique;
      const { reason, directive } =
        critique?.verdict === 'incorrect' ? critique : { ...finding, reason: finding.message };
      const parts = {
        Problem: problem ?? 'not known',
        Wrote: finding.quote,
        Fault: reason,
        Remedy: directive,
      };
      const lines = Object.entries(parts).map(([label, text]) => `${label}: ${clipped(text, LONGEST_PART)}`);
      return lines.join('\n');
    });
  const sources = findings.flatMap(({ severity, step }) =>
    severity === 'info' ? [] : (steps[step ?? -1]?.decidedBy ?? 'check'),
  );
  const decidedBy = BY_WORTH.find((source) => sources.includes(source)) ?? 'scorer';
  // A copy, since a slice of a record's text would keep all of that text in memory.
  return structuredClone({ systemPrompt: faults.length > 0 ? systemPrompt : null, faults, decidedBy });
}

/** As many lessons as fit in a prompt, spread evenly. The scorer's doubts say nothing of why, so they come last. */
export function lessonsThatFit(lessons: readonly Lesson[], room: number): Lesson[] {
  const byWorth = groupBy(
    lessons.filter(({ faults }) => faults.length > 0),
    ({ decidedBy }) => decidedBy,
  );
  let left = Math.min(room / 2, MOST_CHARACTERS);
  return BY_WORTH.flatMap((source, rank) => {
    const group = byWorth.get(source) ?? [];
    // Half of the room is kept for the proofs, which a judge's many critiques would otherwise crowd out.
    const share = rank === 0 ? left - Math.min(left / 2, lengthOf(byWorth.get('check') ?? [])) : left;
    const stride = Math.ceil(lengthOf(group) / share);
    const taken = share > 0 ? group.filter((_, index) => index % stride === 0) : [];
    left -= lengthOf(taken);
    return taken;
  });
}

function lengthOf(lessons: readonly Lesson[]): number {
  return lessons.reduce((sum, { faults }) => sum + faults.join().length, 0);
}

export function promptChangeQuestion(lessons: readonly Lesson[]): Question<PromptChange[]> {
  const present = commonest(lessons.flatMap(({ systemPrompt }) => systemPrompt ?? []));
  const prompt =
    present === null ? UNKNOWN_PROMPT : tagged('prompt', clipped(present, LONGEST_SYSTEM_PROMPT));
  const faults = lessons.flatMap((lesson) => lesson.faults.map((fault) => tagged('fault', fault)));
  const change = objectOf({ reason: TEXT, replaces: TEXT, instruction: TEXT });
  return jsonQuestion({
    messages: conversation(ROLE, prompt, ...faults, 'Suggest changes to the prompt.'),
    fields: { changes: arrayOf(change, MOST_CHANGES, 1) },
    length: 'short',
    read(fields) {
      const entries = listOf(fields['changes']).filter(isFields);
      const changes = entries.flatMap((entry) => {
        const [instruction, old] = [textOf(entry['instruction']), textOf(entry['replaces'])];
        const replaces = old !== null && present?.includes(old) ? old : null;
        return instruction === null ? [] : { instruction, replaces, reason: textOf(entry['reason']) ?? '' };
      });
      return changes.length === 0 ? null : changes.slice(0, MOST_CHANGES);
    },
  });
}

function commonest(texts: readonly string[]): string | null {
  const groups = [...groupBy(texts, (text) => text).values()];
  return groups.sort((a, b) => b.length - a.length)[0]?.[0] ?? null;
}
