import { type Fields } from '../../protocol/vocabulary';
import type { TaskKind } from '../../protocol/ranking';
import { contextByStep } from '../../core/trace/events';
import type { Reasoning } from '../../core/trace/trace';
import type { Question } from './calls/question';
import { jsonQuestion } from './prompts/json-question';
import { traceMaterial } from './prompts/material';
import { tagged, UNTRUSTED_NOTICE } from './prompts/tags';
import { oneOf, TEXT } from './prompts/schema';
import { textOf } from './replies/json';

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

type Prompt = Pick<Question<never>, 'messages' | 'reminder'>;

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
    APPROACHES[task],
    'In "comparison", hold both responses against that, and quote them. Their order, length and confident tone count for nothing. Then name the better one; there are no ties.',
  ];
  const responses = [responseMaterial(a, 'name="A"'), responseMaterial(b, 'name="B"')];
  const material = [settingMaterial(setting), ...responses, 'Which response is better, A or B?'];
  return jsonQuestion({
    ...prompt('You compare two responses to one problem.', instructions, material, MATCH_SHAPE),
    fields: { basis: TEXT, comparison: TEXT, winner: oneOf('A', 'B') },
    length: 'long',
    read: preferenceIn,
  });
}

export function gateQuestion(reasoning: Reasoning, question: string): Question<GateAnswer> {
  const instructions = [
    'Give your reason in a sentence or two, then your answer. Answer "unknown" only if the material cannot settle the question.',
  ];
  const material = [settingMaterial(reasoning), responseMaterial(reasoning), `The question: ${question}`];
  return jsonQuestion({
    ...prompt('You answer one question about a response to a problem.', instructions, material, GATE_SHAPE),
    fields: { reason: TEXT, answer: oneOf('yes', 'no', 'unknown') },
    length: 'short',
    read: gateAnswerIn,
  });
}

function prompt(role: string, instructions: string[], material: string[], shape: string): Prompt {
  const system = [role, UNTRUSTED_NOTICE, ...instructions, `Reply with one JSON object: ${shape}`];
  return {
    messages: [
      { role: 'system', content: system.join('\n') },
      { role: 'user', content: material.join('\n') },
    ],
    reminder: `Reply again with only the JSON object: ${shape}`,
  };
}

const SETTING_ROOM = 48_000;

function settingMaterial(reasoning: Reasoning): string {
  return traceMaterial(reasoning, { room: SETTING_ROOM, steps: [] });
}

/** With the tool results that came along the way, which the steps may rest on. */
function responseMaterial(reasoning: Reasoning, attributes = ''): string {
  const seenBefore = contextByStep(reasoning);
  const texts = [...reasoning.steps, reasoning.answer].flatMap((passage, index) => [
    ...(index > 0 ? seenBefore(index) : []).map(({ role, text }) => `(${role}) ${text}`),
    passage?.text ?? '',
  ]);
  return tagged('response', texts.join('\n\n'), attributes);
}

function preferenceIn(fields: Fields, answer: string): Preference | null {
  if ('winner' in fields) {
    const winner = SIDE.exec(textOf(fields['winner']) ?? '')?.[1]?.toUpperCase();
    const grounds = { basis: textOf(fields['basis']) ?? '', reason: textOf(fields['comparison']) ?? '' };
    return winner === 'A' || winner === 'B' ? { winner, ...grounds } : null;
  }
  const [, letter, number] = [...answer.matchAll(TRAINED_VERDICT)].at(-1) ?? [];
  if (!letter && !number) return null;
  return { winner: letter === 'A' || number === '1' ? 'A' : 'B', basis: '', reason: answer.trim() };
}

function gateAnswerIn(fields: Fields): GateAnswer | null {
  const given = fields['answer'];
  const word =
    typeof given === 'boolean' ? (given ? 'yes' : 'no') : textOf(given)?.toLowerCase().replace(/\.$/, '');
  if (word !== 'yes' && word !== 'no' && word !== 'unknown') return null;
  return { passes: word === 'unknown' ? null : word === 'yes', reason: textOf(fields['reason']) ?? '' };
}
