import { isBlank } from '../../core/text/lines';
import { lockPassage } from '../../core/text/passage';
import { gradeOf, type Draft, type Part } from '../draft';
import type { JsonFormat } from '../format';
import { NAMES } from '../home-made/field-names';
import { fieldsNamed, valueNamed } from '../home-made/fields';
import { problemIn, referenceIn } from '../home-made/guess-fields';
import { promptOf } from '../home-made/home-made';
import { fieldsOf, flagOf, itemsOf, numberOf, oneOrMany, passageOf, passagesOf, textOf } from '../tree/value';
import type { MaybeValue, Value } from '../tree/value';
import { Unreadable } from '../unreadable';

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
const REWARD = ['reward', 'outcome'];
const SHARED = 'Several branches of the tree share this step.';
/** Each leaf repeats the steps above it, so a small record can stand for a vast number. */
const MOST_STEPS = 1_000_000;

/** A tree of steps, nested by `children` or listed with each node's `parent`. Each leaf is a trace. */
export const searchTree: JsonFormat = {
  read: (record) => {
    const forest = problemIn(record) && forestIn(record);
    if (!forest) return null;
    const { problem, parts: context } = promptOf(record);
    const references = passagesOf(referenceIn(record));
    let stepCount = 0;
    return leavesOf(forest).map((leaf): Draft => {
      const steps = stepsTo(leaf, forest, problem?.text);
      if ((stepCount += steps.length) > MOST_STEPS) {
        throw new Unreadable(
          `This tree's branches hold more than the limit of ${MOST_STEPS.toLocaleString('en')} steps.`,
        );
      }
      return {
        problem,
        parts: [...context, ...steps],
        answer: passageOf(valueNamed(leaf.node, [...NAMES.prediction, ...NAMES.answer])),
        references,
        grade: gradeIn(leaf.node),
        isLeaf: true,
      };
    });
  },
};

function forestIn(record: Value): Forest | null {
  const holder = valueNamed(record, HOLDERS);
  const listed = valueNamed(holder, ['nodes']) ?? holder;
  const childrenOf = (node: MaybeValue): readonly Value[] => itemsOf(valueNamed(node, CHILDREN));
  const hasText = (node: Value): boolean => stepIn(node) !== undefined;
  const hasParent = (node: Value): boolean => textOf(valueNamed(node, PARENT)) !== undefined;
  const nodes = listed?.type === 'list' ? listed.items.map((node) => ['', node] as const) : fieldsOf(listed);
  if (nodes.some(([, node]) => hasText(node) && hasParent(node))) return linked(nodes);
  if (oneOrMany(holder).some((top) => childrenOf(top).some(hasText)))
    return { tops: oneOrMany(holder), childrenOf };
  return childrenOf(record).some(hasText) ? { tops: childrenOf(record), childrenOf } : null;
}

/** `step` may be the step's number. */
function stepIn(node: Value): MaybeValue {
  return fieldsNamed(node, TEXT).find(({ value }) => value.type === 'string')?.value;
}

/** A node is named by its own id, else by its key or its position. */
function linked(nodes: readonly (readonly [key: string, node: Value])[]): Forest {
  const children = new Map(nodes.map(([, node]): [Value, Value[]] => [node, []]));
  const byId = new Map<string, Value>();
  for (const [position, [key, node]] of nodes.entries()) {
    const id = textOf(valueNamed(node, NODE_ID)) ?? (key || String(position));
    if (byId.has(id)) throw faultAt(node, `Two nodes of this tree have the id "${id}".`);
    byId.set(id, node);
  }
  const tops: Value[] = [];
  for (const [, node] of nodes) {
    const id = textOf(valueNamed(node, PARENT)) ?? '';
    const parent = byId.get(id);
    if (!parent && !['', '-1', 'root'].includes(id)) throw faultAt(node, `This tree has no node "${id}".`);
    (parent ? children.get(parent) : tops)?.push(node);
  }
  const reached = new Set(tops);
  for (const node of reached) for (const child of children.get(node) ?? []) reached.add(child);
  const stray = nodes.find(([, node]) => !reached.has(node));
  if (stray) throw faultAt(stray[1], "This tree's parents go round in a circle.");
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
    const text = passageOf(node.type === 'string' ? node : stepIn(node));
    isShared ||= childrenOf(node).length > 1;
    if (!text || isBlank(text.text) || (!before && text.text.trim() === problem?.trim())) continue;
    steps.push({ kind: 'step', text: isShared ? lockPassage(text, SHARED) : text });
  }
  return steps.reverse();
}

function gradeIn(leaf: Value): Draft['grade'] {
  const verdict = valueNamed(leaf, [...NAMES.grade, ...REWARD]);
  return gradeOf(numberOf(verdict) === -1 ? false : flagOf(verdict), verdict);
}

function faultAt({ span }: Value, message: string): Unreadable {
  return new Unreadable(message, { offset: span.start });
}
