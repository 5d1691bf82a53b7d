import type { Evidence } from '../../../core/checks/evidence';
import { contextByStep, contextOf } from '../../../core/trace/events';
import type { ContextItem, Reasoning, Tool } from '../../../core/trace/trace';
import { tagged } from './tags';

/** Which part of a trace a prompt shows. */
export interface View {
  /** How many characters of the trace the prompt can hold. */
  readonly room: number;
  /** The default is all of them. As many of those before them are shown as fit. */
  readonly steps?: readonly number[];
  /** No step before this one is shown, even if it would fit. */
  readonly from?: number;
}

/** The pieces of a trace as a prompt shows them. They depend on the room, and not on which steps are judged. */
interface Pieces {
  readonly setting: readonly string[];
  /** A step, after what the model saw just before it. */
  readonly at: (step: number) => string[];
  /** Of that, only the user's and the system's messages. */
  readonly saidAt: (step: number) => string[];
}

const HALF_A_CHARACTER = /\p{Surrogate}/gu;
const TAG_LENGTH = 30;
/** The rules of the job come before the rest, and each of these may take this share of the room. */
const SHARES = { system: 1 / 3, tools: 1 / 5, item: 1 / 8 };
/** Below this a result says too little, so earlier steps are left out instead. */
const SHORTEST_CUT = 2000;
const CUT_NOTICE =
  'Some texts below were cut to fit, where they say so. The model saw them whole, so never fault a step for resting on a part that is left out.';

/** The problem and the steps, with what the model saw along the way. */
export function traceMaterial(reasoning: Reasoning, { room, steps, from = 0 }: View): string {
  const { setting, at, saidAt } = piecesOf(reasoning, room);
  const wanted = steps ?? [...reasoning.steps.keys()];
  const shown = wanted.flatMap(at);
  let left = room - lengthOf(setting) - lengthOf(shown);
  let first = wanted[0] ?? 0;

  // What the user said still binds the model, however long ago it was.
  const said = new Map<number, string[]>();
  for (let index = first - 1; index > 0; index--) {
    const messages = saidAt(index);
    if (lengthOf(messages) > left / 2) break;
    said.set(index, messages);
    left -= lengthOf(messages);
  }
  for (; first > from; first--) {
    const earlier = at(first - 1);
    left -= lengthOf(earlier) - lengthOf(said.get(first - 1) ?? []);
    if (left < 0) break;
    said.delete(first - 1);
    shown.unshift(...earlier);
  }
  const gap = `The steps before step ${first + 1} are left out. Take their results as given.`;
  return [...setting, ...(first > 0 ? [gap] : []), ...[...said.values()].reverse().flat(), ...shown].join(
    '\n',
  );
}

/** How many characters of a prompt go to what comes before the first step, and to each step. */
export function materialLengths(reasoning: Reasoning, room: number): { setting: number; steps: number[] } {
  const { setting, at } = piecesOf(reasoning, room);
  return { setting: lengthOf(setting), steps: reasoning.steps.map((_, step) => lengthOf(at(step))) };
}

/** What the checks proved about these steps; null if nothing. */
export function proofMaterial({ findings }: Evidence, steps: readonly number[]): string | null {
  const proofs = findings.flatMap(({ severity, place, message }) =>
    severity === 'error' && place !== 'answer' && steps.includes(place)
      ? `Step ${place + 1}: ${message}`
      : [],
  );
  return proofs.length === 0
    ? null
    : `An exact calculator found:\n${tagged('calculator', proofs.join('\n'))}`;
}

function piecesOf(reasoning: Reasoning, room: number): Pieces {
  const { problem, tools = [] } = reasoning;
  const longest = longestItem(reasoning, room);
  const limitOf = ({ role }: ContextItem): number => (role === 'system' ? room * SHARES.system : longest);
  const contextBefore = contextByStep(reasoning);
  const seen = (items: readonly ContextItem[]): string[] =>
    items.map((item) => contextMaterial(item, limitOf(item)));
  const at = (index: number): string[] => {
    const { text = '', call } = reasoning.steps[index] ?? {};
    const attributes = `number="${index + 1}"${call ? ' kind="tool call"' : ''}`;
    return [...seen(index > 0 ? contextBefore(index) : []), tagged('step', text, attributes)];
  };
  const setting = [
    ...(contextOf(reasoning).some((item) => item.text.length > limitOf(item)) ? [CUT_NOTICE] : []),
    ...seen(contextBefore(0)),
    ...(tools.length > 0 ? [toolsMaterial(tools, room * SHARES.tools)] : []),
    problem ? tagged('problem', problem.text) : 'The problem is not known.',
  ];
  const saidAt = (index: number): string[] =>
    seen(contextBefore(index).filter(({ role }) => role === 'user' || role === 'system'));
  return { setting, at, saidAt };
}

/** The longest texts are cut first, to one length. It depends on the whole trace, so that its prompts begin alike. */
function longestItem(reasoning: Reasoning, room: number): number {
  const context = contextOf(reasoning);
  const lengths = context
    .flatMap(({ role, text }) => (role === 'system' ? [] : text.length))
    .sort((a, b) => a - b);
  const fixed = [reasoning.problem, ...reasoning.steps, ...context.filter(({ role }) => role === 'system')];
  const toolsLength = reasoning.tools?.length
    ? toolsMaterial(reasoning.tools, room * SHARES.tools).length
    : 0;
  let left =
    room -
    toolsLength -
    CUT_NOTICE.length -
    lengthOf(
      fixed.map((part) => part?.text ?? ''),
      TAG_LENGTH,
    );
  for (const [index, length] of lengths.entries()) {
    const share = left / (lengths.length - index) - 3 * TAG_LENGTH;
    if (length > share) return Math.max(share, Math.min(SHORTEST_CUT, room * SHARES.item));
    left -= length + 3 * TAG_LENGTH;
  }
  return Infinity;
}

/** A tool's output often ends with what matters, such as an error or a total, so the middle goes. */
function contextMaterial({ role, text, failed, passage }: ContextItem, limit: number): string {
  const [head, tail] = [Math.floor(limit * 0.75), Math.floor(limit * 0.25)];
  const shown =
    text.length <= limit
      ? text
      : `${text.slice(0, head)}\n[${text.length - head - tail} characters are left out here]\n${text.slice(text.length - tail)}`;
  const from = passage === undefined ? `from="${role}"` : `from="passage ${passage + 1}"`;
  return tagged('context', shown.replace(HALF_A_CHARACTER, ''), failed ? `${from} failed="true"` : from);
}

/** Without their schemas, and then without their descriptions, if that is what it takes to fit. */
function toolsMaterial(tools: readonly Tool[], limit: number): string {
  const listing = (parts: number): string =>
    tools
      .map(({ name, description, schema }) =>
        [name, description, schema && `Arguments: ${JSON.stringify(schema)}`]
          .slice(0, parts)
          .filter(Boolean)
          .join('\n'),
      )
      .join('\n\n');
  return tagged('tools', [3, 2].map(listing).find(({ length }) => length <= limit) ?? listing(1));
}

function lengthOf(texts: readonly string[], each = 1): number {
  return texts.reduce((sum, text) => sum + text.length + each, 0);
}
