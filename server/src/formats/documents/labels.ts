import { linesOf } from '../../core/text/lines';

/** A line that opens a part of a trace document, such as `Problem:`, `**Answer:**` or `## Reference`. */
export interface Label {
  readonly role: keyof typeof NAMES;
  /** In lower case. */
  readonly name: string;
  readonly start: number;
  /** Where the labelled text starts. */
  readonly end: number;
  readonly lineEnd: number;
}

export function labelsOf(text: string): Label[] {
  const lines = linesOf(text).filter((line) => !line.enclosed && LABEL.test(line.text));
  return lines.flatMap(({ text: line, start, end: lineEnd }) => {
    const { 0: label = '', groups: { hashes, bold, word = '', colon } = {} } = LABEL.exec(line) ?? {};
    const name = word.toLowerCase();
    const role = ROLES.find((each) => NAMES[each].includes(name));
    const isStyled = (hashes ?? bold) !== undefined;
    // Without a colon, only a heading that holds nothing else is a label.
    if (!role || !(colon ?? (isStyled && label === line)) || (role === 'trial' && !isStyled)) return [];
    return { role, name, start, end: start + label.length, lineEnd };
  });
}

const NAMES = {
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

const ROLES = Object.keys(NAMES) as Label['role'][];
const WORDS = ROLES.flatMap((role) => NAMES[role]).sort((a, b) => b.length - a.length);
const LABEL = new RegExp(
  String.raw`^[ \t]{0,3}(?<hashes>#{1,6} {1,3})?(?<bold>\*\*|__)?(?<word>${WORDS.join('|')})(?: #?\d{1,6})?(?:\*\*|__)?(?<colon> ?[:：])?(?:\*\*(?=\s|$)|__)?[ \t]*`,
  'i',
);
