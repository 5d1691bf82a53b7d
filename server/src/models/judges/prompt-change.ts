import { clipped } from '../../core/text/brief';
import { isFields } from '../../protocol/vocabulary';
import type { CritiquedTrace, PromptChange } from '../../protocol/critique';
import type { EvidenceSource } from '../../protocol/report';
import { REFERENCE_RULES } from '../../core/checks/evidence';
import { groupBy } from '../../core/text/group-by';
import type { Question } from './calls/question';
import { conversation, jsonQuestion } from './prompts/json-question';
import { tagged } from './prompts/tags';
import { arrayOf, objectOf, TEXT } from './prompts/schema';
import { listOf, textOf } from './replies/json';

/** What one trace can teach. */
export interface Lesson {
  readonly systemPrompt: string | null;
  readonly faults: readonly string[];
  /** The most telling source of its faults. */
  readonly decidedBy: EvidenceSource;
}

export interface Advice {
  /** Null if it is not known. */
  readonly prompt: string | null;
  readonly faults: readonly string[];
  /** Changes that were tried and did not help. */
  readonly vain?: readonly PromptChange[];
  /** How many characters the judge can read. */
  readonly room: number;
}

/** For a finding whose own words would give the expected call away. */
export const UNEXPECTED = 'This is not what the task called for here.';

const MOST_FAULTS_PER_TRACE = 3;
const MOST_CHANGES = 3;
const LONGEST_PART = 400;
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
      const [Problem, Wrote] = [problem, finding.quote];
      if (critique?.verdict === 'incorrect')
        return faultText({ Problem, Wrote, Fault: critique.reason, Remedy: critique.directive });
      if (REFERENCE_RULES.has(finding.rule))
        return faultText({
          Problem,
          Wrote: finding.step === null ? 'too few calls' : Wrote,
          Fault: UNEXPECTED,
        });
      return faultText({ Problem, Wrote, Fault: finding.message, Remedy: finding.directive });
    });
  const sources = findings.flatMap(({ severity, step }) =>
    severity === 'info' ? [] : (steps[step ?? -1]?.decidedBy ?? 'check'),
  );
  const decidedBy = BY_WORTH.find((source) => sources.includes(source)) ?? 'scorer';
  // A copy, since a slice of a record's text would keep all of that text in memory.
  return structuredClone({ systemPrompt: faults.length > 0 ? systemPrompt : null, faults, decidedBy });
}

/** A labelled line for each part that is known. */
export function faultText(parts: Readonly<Record<string, string | null>>, longest = LONGEST_PART): string {
  return Object.entries(parts)
    .flatMap(([label, text]) => (text === null ? [] : `${label}: ${clipped(text, longest)}`))
    .join('\n');
}

/** The rest is for the present prompt and the reply. */
export function roomForFaults(room: number): number {
  return Math.min(room / 2, MOST_CHARACTERS);
}

/** As many lessons as fit in a prompt, spread evenly. The scorer's doubts say nothing of why, so they come last. */
export function lessonsThatFit(lessons: readonly Lesson[], room: number): Lesson[] {
  const byWorth = groupBy(
    lessons.filter(({ faults }) => faults.length > 0),
    ({ decidedBy }) => decidedBy,
  );
  let left = roomForFaults(room);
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

export function promptChangeQuestion({
  prompt: present,
  faults,
  vain = [],
  room,
}: Advice): Question<PromptChange[]> {
  const prompt = present === null ? UNKNOWN_PROMPT : tagged('prompt', clipped(present, Math.floor(room / 3)));
  const tried = vain.map(({ instruction }) => `- ${clipped(instruction, LONGEST_PART)}`).join('\n');
  const material = [
    ...faults.map((fault) => tagged('fault', fault)),
    tried === '' ? null : `These changes were tried, and did not help:\n${tagged('notes', tried)}`,
  ];
  const change = objectOf({ reason: TEXT, replaces: TEXT, instruction: TEXT });
  // The judge was shown the prompt's own tags defused.
  const wordsOf = (value: unknown): string | null => textOf(value)?.replace(/‹(?=[/a-z])/gi, '<') ?? null;
  return jsonQuestion({
    messages: conversation(ROLE, prompt, ...material, 'Suggest changes to the prompt.'),
    fields: { changes: arrayOf(change, MOST_CHANGES, 1) },
    length: 'short',
    read(fields) {
      const entries = listOf(fields['changes']).filter(isFields);
      const changes = entries.flatMap((entry) => {
        const [instruction, old] = [wordsOf(entry['instruction']), wordsOf(entry['replaces'])];
        const replaces = old !== null && present?.includes(old) ? old : null;
        return instruction === null ? [] : { instruction, replaces, reason: textOf(entry['reason']) ?? '' };
      });
      return changes.length === 0 ? null : changes.slice(0, MOST_CHANGES);
    },
  });
}
