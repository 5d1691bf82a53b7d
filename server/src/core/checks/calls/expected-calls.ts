import { groupBy } from '../../text/group-by';
import type { ExpectedCall, Json } from '../../trace/trace';
import { shared, type Subject } from '../subject/subject';
import { differencesOf, isAllProse, type Difference } from './differences';
import { bareName, hasFailed, isSameTool, madeCalls, type MadeCall } from './made-calls';
import { isReadOnly } from './read-only';

export interface Mismatch {
  /** Each with how it differs from the expected call of its tool that is most like it; null if none is left. */
  readonly unexpected: readonly { readonly made: MadeCall; readonly differences: Difference[] | null }[];
  /** Those that no call even resembles. */
  readonly missing: readonly ExpectedCall[];
}

/** How the calls that change something differ, in any order, from the nearest list of expected ones. */
export const mismatchOf = shared((subject): Mismatch => {
  const { expectedCalls, alternativeCalls = [] } = subject;
  const sizeOf = ({ unexpected, missing }: Mismatch): number => unexpected.length + missing.length;
  const mismatches = [...(expectedCalls ? [expectedCalls] : []), ...alternativeCalls].map((expected) =>
    compare(subject, expected),
  );
  return mismatches.sort((a, b) => sizeOf(a) - sizeOf(b))[0] ?? { unexpected: [], missing: [] };
});

function compare(subject: Subject, expectedCalls: readonly ExpectedCall[]): Mismatch {
  const matters = (name: string, given: Json | undefined): boolean =>
    !isReadOnly(name, subject) && !isAllProse(given);
  const calls = madeCalls(subject).filter(({ call, given }) => matters(call.name, given));
  // The most exacting first, so that a call is not used up by one that any call would meet.
  const left = groupBy(
    expectedCalls
      .filter((each) => matters(each.name, each.arguments))
      .sort((a, b) => JSON.stringify(b.arguments).length - JSON.stringify(a.arguments).length),
    ({ name }) => bareName(name),
  );
  const take = ({ call, given }: MadeCall, mostDifferences: number): Difference[] | null => {
    const namesakes = left.get(bareName(call.name)) ?? [];
    const candidates = namesakes.filter(({ name }) => isSameTool(name, call.name));
    const all = candidates.map((each) => differencesOf(given ?? call.arguments?.text.trim(), each.arguments));
    const [fewest] = all.toSorted((a, b) => a.length - b.length);
    if (!fewest || fewest.length > mostDifferences) return null;
    const taken = candidates[all.indexOf(fewest)];
    left.set(
      bareName(call.name),
      namesakes.filter((each) => each !== taken),
    );
    return fewest;
  };
  const others = calls.filter((made) => !hasFailed(made) && take(made, 0) === null);
  const unexpected = others.map((made) => ({ made, differences: take(made, Infinity) }));
  // A call that failed changed nothing. If it is the very one that was expected, the failure is not the agent's.
  for (const made of calls.filter(hasFailed)) take(made, 0);
  const missing = new Set([...left.values()].flat());
  return { unexpected, missing: expectedCalls.filter((each) => missing.has(each)) };
}
