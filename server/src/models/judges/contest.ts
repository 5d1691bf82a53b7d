import type { TaskKind } from '../../protocol/ranking';
import type { Reasoning } from '../../core/trace/trace';
import type { Question } from './calls/question';
import { tagged, traceMaterial, UNTRUSTED_NOTICE } from './prompts/material';
import { objectOf, oneOf, TEXT } from './prompts/schema';
import { fieldsIn, textOf } from './replies/json';
import { splitThinking } from './replies/thinking';

export interface Preference {
  readonly winner: 'A' | 'B';
  /** The judge's own solution, or its rubric. */
  readonly basis: string;
  readonly reason: string;
}

export interface GateAnswer {
  /** Null if the judge cannot tell. */
  readonly passes: boolean | null;
  readonly reason: string;
}

const SOLVE_FIRST =
  'solve the problem yourself, before you rely on either response. Prefer the response that is right, and among equals the one whose steps are sound';
const RUBRIC_FIRST =
  'write a short rubric for this particular request: what a good response must do, with weights out of 100. Prefer the response that meets it better';

/** After RM-R1: what can be checked is solved first, and what is open gets a rubric. */
const APPROACHES: Readonly<Record<TaskKind, string>> = {
  auto: `Decide what kind of task this is. If its answer can be checked, as in maths, code or logic, then in "basis" ${SOLVE_FIRST}. If it is open, then in "basis" ${RUBRIC_FIRST}.`,
  checkable: `In "basis", ${SOLVE_FIRST}.`,
  open: `In "basis", ${RUBRIC_FIRST}.`,
};

const MATCH_SHAPE = '{"basis": "...", "comparison": "...", "winner": "A or B"}';
const GATE_SHAPE = '{"reason": "...", "answer": "yes, no or unknown"}';
/** How models that were trained as RM-R1 or RRM end, whatever they are asked. */
const TRAINED_VERDICT = /\[\[([AB])\]\]|\\boxed\{(?:\\text\{)?Assistant ([12])/g;
const SIDE = /^\W*(?:response )?([AB])\W*$/i;

/** After RRM: the judge reasons, then names one of two responses. It sees the problem as `setting` gives it. */
export function matchQuestion(
  setting: Reasoning,
  a: Reasoning,
  b: Reasoning,
  task: TaskKind,
): Question<Preference> {
  const instructions = [
    'You compare two responses to one problem.',
    UNTRUSTED_NOTICE,
    APPROACHES[task],
    'In "comparison", hold both responses against that, and quote them. Their order, length and confident tone count for nothing. Then name the better one; there are no ties.',
    `Reply with one JSON object: ${MATCH_SHAPE}`,
  ];
  const material = [
    settingMaterial(setting),
    responseMaterial(a, 'name="A"'),
    responseMaterial(b, 'name="B"'),
  ];
  return {
    ...asking(instructions, [...material, 'Which response is better, A or B?'], MATCH_SHAPE),
    schema: objectOf({ basis: TEXT, comparison: TEXT, winner: oneOf('A', 'B') }),
    length: 'long',
    read: (reply) => preferenceIn(splitThinking(reply).answer),
  };
}

export function gateQuestion(reasoning: Reasoning, question: string): Question<GateAnswer> {
  const instructions = [
    'You answer one question about a response to a problem.',
    UNTRUSTED_NOTICE,
    'Give your reason in a sentence or two, then your answer. Answer "unknown" only if the material cannot settle the question.',
    `Reply with one JSON object: ${GATE_SHAPE}`,
  ];
  const material = [settingMaterial(reasoning), responseMaterial(reasoning), `The question: ${question}`];
  return {
    ...asking(instructions, material, GATE_SHAPE),
    schema: objectOf({ reason: TEXT, answer: oneOf('yes', 'no', 'unknown') }),
    length: 'short',
    read: (reply) => gateAnswerIn(splitThinking(reply).answer),
  };
}

function asking(
  instructions: readonly string[],
  material: readonly string[],
  shape: string,
): Pick<Question<never>, 'messages' | 'steps' | 'wantsProbabilities' | 'reminder'> {
  return {
    messages: [
      { role: 'system', content: instructions.join('\n') },
      { role: 'user', content: material.join('\n') },
    ],
    steps: [],
    wantsProbabilities: false,
    reminder: `Reply again with only the JSON object: ${shape}`,
  };
}

function settingMaterial(reasoning: Reasoning): string {
  return traceMaterial({ ...reasoning, steps: [] });
}

/** With the tool results that came along the way, which the steps may rest on. */
function responseMaterial({ context, steps, answer }: Reasoning, attributes = ''): string {
  const texts = [...steps, answer].flatMap((passage, index) => [
    ...context.flatMap(({ role, text, beforeStep }) =>
      index > 0 && beforeStep === index ? `(${role}) ${text}` : [],
    ),
    passage?.text ?? '',
  ]);
  return tagged('response', texts.join('\n\n'), attributes);
}

function preferenceIn(answer: string): Preference | null {
  const fields = fieldsIn(answer);
  if ('winner' in fields) {
    const winner = SIDE.exec(textOf(fields['winner']) ?? '')?.[1]?.toUpperCase();
    const grounds = { basis: textOf(fields['basis']) ?? '', reason: textOf(fields['comparison']) ?? '' };
    return winner === 'A' || winner === 'B' ? { winner, ...grounds } : null;
  }
  const [, letter, number] = [...answer.matchAll(TRAINED_VERDICT)].at(-1) ?? [];
  if (!letter && !number) return null;
  return { winner: letter === 'A' || number === '1' ? 'A' : 'B', basis: '', reason: answer.trim() };
}

function gateAnswerIn(answer: string): GateAnswer | null {
  const fields = fieldsIn(answer);
  const given = fields['answer'];
  const word =
    typeof given === 'boolean' ? (given ? 'yes' : 'no') : textOf(given)?.toLowerCase().replace(/\.$/, '');
  if (word !== 'yes' && word !== 'no' && word !== 'unknown') return null;
  return { passes: word === 'unknown' ? null : word === 'yes', reason: textOf(fields['reason']) ?? '' };
}
