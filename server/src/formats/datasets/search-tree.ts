import { isBlank } from '../../core/text/lines';
import { lockPassage } from '../../core/text/passage';
import { promptOf } from '../chat/prompt';
import { problemAmong, type Draft, type Part } from '../draft';
import { problemIn, referenceIn } from '../fields/guess';
import { NAMES } from '../fields/names';
import { Unreadable } from '../record';
import type { Field, Value } from '../tree/value';

/** A node, and the way back to its tree's top. */
interface Path {
  readonly node: Value;
  readonly before: Path | null;
}

interface Forest {
  readonly tops: readonly Value[];
  readonly childrenOf: (node: Value) => readonly Value[];
}

const CHILDREN = ['children', 'branches'];
const HOLDERS = ['tree', 'trees', 'root', 'roots', 'nodes', 'reasoningsteps'];
const TEXT = ['step', 'text', 'content', 'thought'];
const NODE_ID = ['id', 'nodeid'];
const PARENT = ['parent', 'parentid'];
const SHARED = 'Several branches of the tree share this step.';
/** Each leaf repeats the steps above it, so a small record can stand for a vast number. */
const MOST_STEPS = 1_000_000;
const TOO_MANY = `This tree's branches hold more than the limit of ${MOST_STEPS.toLocaleString('en')} steps.`;

/** A tree of steps, nested by `children` or listed with each node's `parent`. Each leaf is a trace. */
export function readSearchTree(record: Value): Draft[] | null {
  const isTree = record.named([...HOLDERS, ...CHILDREN]).exists && problemIn(record).exists;
  const forest = isTree && forestIn(record);
  if (!forest) return null;
  const prompt = promptOf(record);
  const references = referenceIn(record).passages;
  let stepCount = 0;
  return leavesOf(forest).map((leaf): Draft => {
    const steps = stepsTo(leaf, forest, problemAmong(prompt)?.text);
    if ((stepCount += steps.length) > MOST_STEPS) throw new Unreadable(TOO_MANY);
    const answer = leaf.node.named([...NAMES.prediction, ...NAMES.answer]).passage;
    const verdict = leaf.node.named([...NAMES.grade, 'reward', 'outcome']);
    const grade = { isCorrect: verdict.number === -1 ? false : verdict.flag, spans: [verdict.span] };
    return { parts: [...prompt, ...steps], answer, references, grade, isLeaf: true };
  });
}

function forestIn(record: Value): Forest | null {
  const holder = record.named(HOLDERS);
  const listed = holder.named(['nodes']).or(holder);
  const childrenOf = (node: Value): readonly Value[] => node.named(CHILDREN).items;
  const nodes = [...listed.items.map((value) => ({ path: '', value })), ...listed.fields];
  if (nodes.some(({ value }) => stepIn(value) && value.named(PARENT).text !== undefined))
    return linked(nodes);
  if (holder.oneOrMany.some((top) => childrenOf(top).some(stepIn)))
    return { tops: holder.oneOrMany, childrenOf };
  return childrenOf(record).some(stepIn) ? { tops: childrenOf(record), childrenOf } : null;
}

/** `step` may be the step's number. */
function stepIn(node: Value): Value | undefined {
  return node.fieldsNamed(TEXT).find(({ value }) => value.type === 'string')?.value;
}

/** A node is named by its own id, else by its key or its position. */
function linked(nodes: readonly Field[]): Forest {
  const children = new Map(nodes.map(({ value }): [Value, Value[]] => [value, []]));
  const byId = new Map<string, Value>();
  for (const [position, { path, value: node }] of nodes.entries()) {
    const id = node.named(NODE_ID).text ?? (path || String(position));
    if (byId.has(id)) throw faultAt(node, `Two nodes of this tree have the id "${id}".`);
    byId.set(id, node);
  }
  const tops: Value[] = [];
  for (const node of children.keys()) {
    const id = node.named(PARENT).text ?? '';
    const parent = byId.get(id);
    if (!parent && !['', '-1', 'root'].includes(id)) throw faultAt(node, `This tree has no node "${id}".`);
    (parent ? children.get(parent) : tops)?.push(node);
  }
  const reached = new Set(tops);
  for (const node of reached) for (const child of children.get(node) ?? []) reached.add(child);
  const stray = nodes.find(({ value }) => !reached.has(value));
  if (stray) throw faultAt(stray.value, "This tree's parents go round in a circle.");
  return { tops, childrenOf: (node) => children.get(node) ?? [] };
}

function leavesOf({ tops, childrenOf }: Forest): Path[] {
  const leaves: Path[] = [];
  const waiting = tops.map((node): Path => ({ node, before: null })).reverse();
  for (let path = waiting.pop(); path; path = waiting.pop()) {
    const children = childrenOf(path.node);
    if (children.length === 0) leaves.push(path);
    for (const node of children.toReversed()) waiting.push({ node, before: path });
  }
  return leaves;
}

/** A root that is empty, or only repeats the problem, is no step. */
function stepsTo(leaf: Path, { childrenOf }: Forest, problem: string | undefined): Part[] {
  const steps: Part[] = [];
  let isShared = false;
  for (let path: Path | null = leaf; path; path = path.before) {
    const { node, before } = path;
    const text = (node.type === 'string' ? node : stepIn(node))?.passage;
    isShared ||= childrenOf(node).length > 1;
    if (!text || isBlank(text.text) || (!before && text.text.trim() === problem?.trim())) continue;
    steps.push({ kind: 'step', text: isShared ? lockPassage(text, SHARED) : text });
  }
  return steps.reverse();
}

function faultAt({ span }: Value, message: string): Unreadable {
  return new Unreadable(message, { offset: span.start });
}
