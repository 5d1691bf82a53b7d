import { linesOf, type Line } from '../../core/text/lines';

export type LabelRole =
  | 'id'
  | 'model'
  | 'system'
  | 'context'
  | 'problem'
  | 'thinking'
  | 'reasoning'
  | 'answer'
  | 'reference'
  | 'trial';

/** A line that opens a part of a trace document, such as `Problem:`, `**Answer:**` or `## Reference`. */
export interface Label {
  readonly role: LabelRole;
  /** In lower case. */
  readonly name: string;
  readonly start: number;
  /** Where the labelled text starts. */
  readonly end: number;
  readonly line: Line;
}

export function labelsOf(text: string): Label[] {
  return linesOf(text).flatMap((line) => {
    const match = line.enclosed ? null : LABEL.exec(line.text);
    const { hashes, bold, word = '', colon } = match?.groups ?? {};
    const name = word.toLowerCase();
    const role = ROLES.get(name);
    // Without a colon, only a heading that holds nothing else is a label.
    const isHeading = (hashes ?? bold) !== undefined && match?.[0].length === line.text.length;
    if (!match || !role || !(colon ?? isHeading) || (role === 'trial' && (hashes ?? bold) === undefined))
      return [];
    return { role, name, start: line.start, end: line.start + match[0].length, line };
  });
}

const NAMES: Readonly<Record<LabelRole, readonly string[]>> = {
  id: ['id'],
  model: ['model'],
  system: ['system prompt', 'system'],
  context: ['context'],
  problem: ['problem', 'question', 'prompt', 'task', 'user', 'human', 'q'],
  thinking: ['thinking'],
  reasoning: ['reasoning', 'solution', 'response', 'steps', 'assistant', 'a'],
  answer: ['final answer', 'answer'],
  reference: [
    'reference answer',
    'reference',
    'expected response',
    'expected answer',
    'expected',
    'correct answer',
    'ground truth',
  ],
  trial: ['trial', 'sample'],
};

const ROLES = new Map(
  Object.entries(NAMES).flatMap(([role, names]) => names.map((name) => [name, role as LabelRole] as const)),
);
const WORDS = [...ROLES.keys()].sort((a, b) => b.length - a.length).join('|');
const LABEL = new RegExp(
  String.raw`^[ \t]{0,3}(?<hashes>#{1,6} {1,3})?(?<bold>\*\*|__)?(?<word>${WORDS})(?: #?\d{1,6})?(?:\*\*|__)?(?<colon> ?[:：])?(?:\*\*(?=\s|$)|__)?[ \t]*`,
  'i',
);
