import type { Tracks } from '../../../protocol/critique';
import type { Question } from '../calls/question';
import { allStepsTogether, type Inquiry, type Method } from './method';
import { conversation, jsonQuestion } from '../prompts/json-question';
import { traceMaterial } from '../prompts/material';
import { tagged } from '../prompts/tags';
import { arrayOf, oneOf, TEXT } from '../prompts/schema';
import { verdictQuestion } from './verdict-question';
import { textOf, textsOf } from '../replies/json';
import { paragraphs } from '../replies/thinking';

interface Outline {
  readonly isOpen: boolean;
  readonly points: readonly string[];
}

/** Sample 0 is greedy, and the outlines are meant to differ. */
const OUTLINE_SAMPLES = [1, 2, 3];
const MOST_POINTS = 8;
const POINTS_IN_DEPTH = 3;
/** The share of their words that two wordings of one point have in common. */
const SAME_POINT = 0.5;
const LIST_ITEM = /^[ \t]{0,4}(?:[-*•]|\d{1,2}[.)]) (.+)$/gm;

const OUTLINE_ROLE = `You prepare a review of a language model's reasoning. Do not judge it yet.
Reply with one JSON object. "task" is "checkable" if the problem has an answer that can be shown right or wrong, and otherwise "open". "points" lists three to five short, distinct things that could decide whether this reasoning is good.`;

const DEPTH_ROLE = `You examine a few points of a language model's reasoning in depth.
Reply with one JSON object. "solution" is your own solution, worked from the problem alone. "findings" has one text for each point in the notes: compare the reasoning with your solution on that point, and name the steps concerned.`;

const LEANINGS = {
  depth: 'Correctness can be checked here, so where the two reviews pull apart, go by the one in depth.',
  breadth:
    'The task is open, so weigh every point of the broad review, and take the solution as one way among several.',
} as const;

/** After Mix-GRM's two ways of building a rationale, which are run here as prompts and then combined. */
export const mixed: Method = {
  groups: allStepsTogether,
  preparingCalls: OUTLINE_SAMPLES.length + 1,
  async question(inquiry) {
    const material = traceMaterial(inquiry.reasoning, inquiry);
    const outline = outlineQuestion(inquiry, material);
    const answers = await Promise.all(OUTLINE_SAMPLES.map((sample) => inquiry.ask(outline, sample)));
    const outlines = answers.map(({ value }) => value);
    const breadth = merged(outlines);
    const points = breadth.map(({ text }) => text);
    const { value: depth } = await inquiry.ask(depthQuestion(inquiry, material, points));
    const leansOn =
      outlines.filter(({ isOpen }) => isOpen).length > outlines.length / 2 ? 'breadth' : 'depth';
    const withReviews = paragraphs(
      material,
      `A broad review listed what could matter:\n${tagged('notes', bulleted(points))}`,
      `A review in depth solved the problem, perhaps wrongly:\n${tagged('notes', paragraphs(depth.solution, bulleted(depth.findings)))}`,
    );
    const brief = { material: withReviews, approach: `Combine both reviews. ${LEANINGS[leansOn]}` };
    return { ...verdictQuestion(inquiry, brief), tracks: { leansOn, breadth, depth } };
  },
};

/** Neither this reply nor the next gives a verdict, so prose will do. */
function outlineQuestion({ steps }: Inquiry, material: string): Question<Outline> {
  return jsonQuestion({
    steps,
    messages: conversation(OUTLINE_ROLE, material, 'Outline what could matter.'),
    fields: { task: oneOf('checkable', 'open'), points: arrayOf(TEXT, MOST_POINTS, 1) },
    length: 'short',
    read(fields, answer) {
      if (answer.trim() === '') return null;
      const points = fields['points'] ?? Array.from(answer.trim().matchAll(LIST_ITEM), ([, item]) => item);
      return { isOpen: fields['task'] === 'open', points: textsOf(points).slice(0, MOST_POINTS) };
    },
  });
}

function depthQuestion({ steps }: Inquiry, material: string, points: string[]): Question<Tracks['depth']> {
  const notes = tagged('notes', bulleted(points.slice(0, POINTS_IN_DEPTH)));
  return jsonQuestion({
    steps,
    messages: conversation(DEPTH_ROLE, material, notes, 'Solve the problem, then work through the points.'),
    fields: { solution: TEXT, findings: arrayOf(TEXT, POINTS_IN_DEPTH) },
    length: 'long',
    read(fields, answer) {
      const solution = textOf(fields['solution']) ?? answer.trim();
      return solution === '' ? null : { solution, findings: textsOf(fields['findings']) };
    },
  });
}

/** Points that only one outline names are dropped, if enough others remain. */
function merged(outlines: readonly Outline[]): Tracks['breadth'] {
  const points: { text: string; namedBy: Set<Outline> }[] = [];
  for (const outline of outlines) {
    for (const text of outline.points) {
      const same = points.find((point) => likeness(point.text, text) >= SAME_POINT);
      if (same) same.namedBy.add(outline);
      else points.push({ text, namedBy: new Set([outline]) });
    }
  }
  const ranked = points
    .map(({ text, namedBy }) => ({ text, mentions: namedBy.size }))
    .sort((a, b) => b.mentions - a.mentions);
  const common = ranked.filter(({ mentions }) => mentions > 1);
  return (common.length >= POINTS_IN_DEPTH ? common : ranked).slice(0, MOST_POINTS);
}

function likeness(a: string, b: string): number {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const all = new Set([...first, ...second]).size;
  return (first.size + second.size - all) / all;
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\p{L}{4,}|\d+/gu) ?? [text]);
}

function bulleted(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}
