import { differencesOf } from '../../core/checks/calls/differences';
import { isSameTool } from '../../core/checks/calls/made-calls';
import { isReadOnly } from '../../core/checks/calls/read-only';
import { brief } from '../../core/text/brief';
import { groupBy } from '../../core/text/group-by';
import { argumentsOf, callsOf } from '../../core/trace/calls';
import { plainText } from '../../core/trace/identity';
import type { Checkable, ExpectedCall, ToolCall, TraceEvent } from '../../core/trace/trace';
import { isRun } from '../../core/trace/turns';
import type { Replay } from '../../protocol/prompts';
import type { Cause } from '../../protocol/runs';
import { turnOf } from '../../analysis/conversation';

/** What the model did in one turn. */
interface Action {
  readonly calls: readonly ExpectedCall[];
  readonly text: string;
}

/** The step of a run that is sampled again, and what a new one is held against. None of it is sent. */
export interface ReplayedStep extends Pick<Replay, 'step' | 'isFirstError'> {
  readonly recorded: Action;
  /** The expected calls that are still to be made, and those of them that this step is about. Null if none are listed. */
  readonly expected: Readonly<Record<'open' | 'wanted', readonly ExpectedCall[]>> | null;
  /** A reply in mid-run may be right although it makes none of them. */
  readonly isGradable: boolean;
  readonly setting: Pick<Checkable, 'tools' | 'toolSettings'>;
}

export interface NewStep {
  readonly text: string;
  readonly differs: boolean;
  readonly matches: boolean;
}

const LONGEST_ACTION = 200;
const MOST_ACTIONS = 5;

/** Its later steps rest on tools or on a user, whom we cannot ask again. */
export function needsReplay(trace: Checkable): boolean {
  return isRun(trace) || trace.tools !== undefined || trace.expectedCalls !== undefined;
}

/** With no step to blame, a run that lacks a call could last have made it at its end. Any other shows in its last deed. */
export function stepToReplay(trace: Checkable, cause: Cause | null): ReplayedStep {
  const changing = callsOf(trace).filter(({ call }) => !isReadOnly(call.name, trace));
  const lastDeed = cause?.usesReference ? undefined : changing.at(-1)?.step;
  const step = cause?.step ?? lastDeed ?? Math.max(0, trace.steps.length - 1);
  const { turn } = turnOf(trace, step);
  const own = trace.steps[step]?.call;
  const before = trace.events.slice(
    0,
    trace.events.findIndex((event) => event === turn[0]),
  );
  const expected = stillExpected(trace, own, before);
  return {
    step,
    isFirstError: cause?.step === step && cause.kind !== 'unknown',
    recorded: own ? { calls: [plainCall(own)], text: '' } : actionIn(turn),
    expected,
    isGradable: expected !== null && (own !== undefined || step >= trace.steps.length - 1),
    setting: { tools: trace.tools, toolSettings: trace.toolSettings },
  };
}

export function newStepIn(
  turn: readonly TraceEvent[],
  { recorded, expected, setting }: ReplayedStep,
): NewStep {
  const { calls, text } = actionIn(turn);
  const isSame = (a: ExpectedCall, b: ExpectedCall): boolean => meets(a, b) && meets(b, a);
  const isAmong = (list: readonly ExpectedCall[]) => (call: ExpectedCall) =>
    list.some((each) => meets(call, each));
  const repeats =
    recorded.calls.length > 0
      ? recorded.calls.every((old) => calls.some((call) => isSame(call, old)))
      : calls.length === 0 && text === recorded.text;
  const matches =
    expected !== null &&
    calls.filter(({ name }) => !isReadOnly(name, setting)).every(isAmong(expected.open)) &&
    (expected.wanted.length > 0 ? calls.some(isAmong(expected.wanted)) : calls.length > 0 || text !== '');
  return { text: actionText({ calls, text }), differs: !repeats, matches };
}

/** Null stands for a reply that was cut off. */
export function tallyOf(
  { step, isFirstError, recorded, expected }: ReplayedStep,
  samples: readonly (NewStep | null)[],
): Omit<Replay, 'file' | 'id' | 'place'> {
  const whole = samples.filter((sample) => sample !== null);
  const actions = Array.from(
    groupBy(samples, (sample) => sample?.text ?? '(cut off)'),
    ([text, alike]) => ({ text, count: alike.length, matches: alike.every((each) => each?.matches) }),
  );
  return {
    step,
    isFirstError,
    recorded: actionText(recorded),
    samples: samples.length,
    differs: whole.filter(({ differs }) => differs).length,
    matches: expected && whole.filter(({ matches }) => matches).length,
    actions: actions.sort((a, b) => b.count - a.count).slice(0, MOST_ACTIONS),
  };
}

/** A step is about the calls of its own tool if any are open, and else about those that change something. */
function stillExpected(
  trace: Checkable,
  own: ToolCall | undefined,
  before: readonly TraceEvent[],
): ReplayedStep['expected'] {
  const { expectedCalls, alternativeCalls = [] } = trace;
  if (!expectedCalls) return null;
  const made = callsOf({ events: before }).flatMap(({ call }) =>
    call.result?.failed ? [] : plainCall(call),
  );
  const open = [expectedCalls, ...alternativeCalls].flatMap((list) =>
    made.reduce((left, call) => {
      const met = left.findIndex((wanted) => meets(call, wanted));
      return met < 0 ? left : left.toSpliced(met, 1);
    }, list),
  );
  const namesakes = open.filter(({ name }) => own && isSameTool(name, own.name));
  return {
    open,
    wanted: namesakes.length > 0 ? namesakes : open.filter(({ name }) => !isReadOnly(name, trace)),
  };
}

/** A model that writes its calls as text may go on to make up their results. */
function actionIn(turn: readonly TraceEvent[]): Action {
  const end = turn.findIndex(({ kind }) => kind === 'tool-result');
  const events = end < 0 ? turn : turn.slice(0, end);
  const said = events.filter(({ kind }) => kind === 'reply' || kind === 'answer');
  return {
    calls: callsOf({ events }).map(({ call }) => plainCall(call)),
    text: plainText(said.map(({ text }) => text.text).join(' ')),
  };
}

function plainCall(call: ToolCall): ExpectedCall {
  return { name: call.name, arguments: argumentsOf(call) ?? call.arguments?.text.trim() ?? '' };
}

function meets(call: ExpectedCall, wanted: ExpectedCall): boolean {
  return isSameTool(call.name, wanted.name) && differencesOf(call.arguments, wanted.arguments).length === 0;
}

function actionText({ calls, text }: Action): string {
  const made = calls.map(({ name, arguments: given }) => `${name}(${JSON.stringify(given)})`);
  return brief(made.join(', ') || text || '(nothing)', LONGEST_ACTION);
}
