import type { CallEstimate, Effort, MethodName } from '../../protocol/critique';
import { sum } from '../../core/statistics/statistics';
import type { Reasoning } from '../../core/trace/trace';
import type { Budget } from './calls/context-size';
import type { Method } from './methods/method';
import { SAMPLES } from './poll';
import { methodsFor } from './registry';

export interface Plan {
  readonly method: MethodName;
  readonly effort: Effort;
  /** The steps that may cost a call. The others get what the cache holds. */
  readonly wanted: ReadonlySet<number>;
  /** Where a method that stops at the first error looks first, in this order. */
  readonly suspects: readonly number[];
  readonly dismissed: readonly number[];
  /** That of the critique to be recalled, since the prompts depend on it. The default is the judge's own. */
  readonly budget?: Budget;
}

export type Group = readonly number[];

/** One method's part in a plan. */
export interface Pass {
  readonly method: Method;
  readonly groups: readonly Group[];
  /** Those that may cost a call, in the order to judge them. */
  readonly wanted: readonly Group[];
}

/** Of two methods, the narrow one makes the calls for a few steps, unless it needs more. The other is only recalled. */
export function passesOf(reasoning: Reasoning, plan: Plan, budget: Budget): Pass[] {
  const { steps } = reasoning;
  const isWanted = (step: number): boolean =>
    plan.wanted.has(step) && !plan.dismissed.includes(step) && steps[step]?.text.trim() !== '';
  const passes = methodsFor(plan.method, reasoning, budget).map((method) => {
    const groups = method.groups(reasoning).filter((group) => group.length > 0);
    const wanted = groups.filter((group) => group.some(isWanted));
    return { method, groups, wanted: method.hindsight ? suspectsFirst(wanted, plan.suspects) : wanted };
  });
  const [broad, narrow] = passes;
  if (!broad || !narrow) return passes;
  const isNarrow = plan.wanted.size < steps.length && narrow.wanted.length <= broad.wanted.length;
  return isNarrow ? [{ ...broad, wanted: [] }, narrow] : [broad, { ...narrow, wanted: [] }];
}

export function estimateCalls(reasoning: Reasoning, plan: Plan, budget: Budget): CallEstimate {
  const pass = passesOf(reasoning, plan, budget).find(({ wanted }) => wanted.length > 0);
  if (!pass) return { fewest: 0, most: 0 };
  const { fewest, most } = SAMPLES[plan.effort];
  const { preparingCalls = 0, hindsight } = pass.method;
  const secondLooks = sum(pass.wanted.map(([first = 0]) => hindsight?.pagesAfter(first).length ?? 0));
  return {
    fewest: (hindsight ? 1 : pass.wanted.length) * (preparingCalls + fewest),
    most: pass.wanted.length * (preparingCalls + most) + secondLooks * most,
  };
}

/** The rest stay in reading order, in which a server has the start of each prompt from the one before. */
function suspectsFirst(groups: readonly Group[], suspects: readonly number[]): Group[] {
  const suspected = suspects.flatMap((step) => groups.filter((group) => group.includes(step)));
  return [...new Set([...suspected, ...groups])];
}
