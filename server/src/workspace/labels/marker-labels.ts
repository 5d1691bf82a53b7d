// Earlier versions left some models' thinking markers and end tokens in the steps, and saved labels for those. Only a
// step's hash is known, so markers are put back until that fits. A step that has been edited since is not found.
import { WRITTEN_CLOSERS, WRITTEN_ENDS } from '../../core/trace/model-tokens';
import type { TraceText } from '../../protocol/labels';
import { stepHash, traceHash, type Fingerprint } from './fingerprint';
import { recordId } from './turn-labels';

/** An earlier version as it would be saved now. */
export interface Unmarked {
  readonly print: Fingerprint;
  /** For each of its steps, the saved one that held it. A marker may have joined thinking and the reply in one. */
  readonly origins: readonly number[];
}

type Steps = TraceText['steps'];

const OPENING_MARKERS =
  /^(?: ?(?:<\|(?:open|close)\|>\w+<\|sep\|>|<\|start_header_id\|>\w+<\|end_header_id\|>|(?:<\|channel>|<unused94>)thought\b|<[^<> ]{1,40}>|◁\/?think▷|\[[A-Z /]{4,30}\]|Here(?: is|'s| are) my [a-z ]{8,15}:|thought\b))* ?/;
const CLOSERS = WRITTEN_CLOSERS.flatMap((closer) => [closer, ` ${closer}`]);
const JOINTS = CLOSERS.flatMap((closer) => [closer, `${closer} `]);
const ENDS = ['', ...WRITTEN_ENDS.flatMap((end) => [end, ` ${end}`])];

/** `excerpts` has the start of each labelled step. Null for a version of another trace, or one without markers. */
export function withoutMarkers(
  { steps }: TraceText,
  now: Fingerprint,
): (old: Fingerprint, excerpts: ReadonlyMap<number, string | undefined>) => Unmarked | null {
  let atEdges: Map<string, number[]> | undefined;
  return (old, excerpts) => {
    if (![old.id, recordId(old.id)].includes(now.id) || old.trace !== traceHash(old)) return null;
    const present = new Set(now.steps);
    const found = old.steps.map((hash, step) =>
      present.has(hash)
        ? undefined
        : ((atEdges ??= markedEdges(steps)).get(hash) ?? byExcerpt(hash, excerpts.get(step), steps)),
    );
    if (!found.some(Boolean)) return null;
    const hashes = found.map(
      (places, step) => places?.map((at) => now.steps[at] ?? '') ?? [old.steps[step] ?? ''],
    );
    const print = { ...old, steps: hashes.flat() };
    return {
      print: { ...print, trace: traceHash(print) },
      origins: hashes.flatMap((own, step) => own.map(() => step)),
    };
  };
}

/** By hash, the steps at the end of the thinking and of the trace, with each marker that may have stood there. */
function markedEdges(steps: Steps): Map<string, number[]> {
  const edges = new Map<string, number[]>();
  const add = (texts: readonly string[], ...places: number[]): void => {
    for (const text of texts) edges.set(stepHash(text), places);
  };
  const [last, thought] = [steps.length - 1, steps.findLastIndex(({ channel }) => channel === 'thinking')];
  const [ending = '', thinking, reply] = [last, thought, thought + 1].map((at) => steps[at]?.text);
  add([...WRITTEN_CLOSERS, ...WRITTEN_ENDS]);
  add(
    ENDS.map((end) => ending + end),
    last,
  );
  if (thinking === undefined) return edges;
  add(
    CLOSERS.map((closer) => thinking + closer),
    thought,
  );
  if (reply === undefined) return edges;
  add(
    JOINTS.map((joint) => joint + reply),
    thought + 1,
  );
  add(
    JOINTS.map((joint) => thinking + joint + reply),
    thought,
    thought + 1,
  );
  return edges;
}

function byExcerpt(hash: string, excerpt: string | undefined, steps: Steps): number[] | undefined {
  if (excerpt === undefined) return undefined;
  const opening = OPENING_MARKERS.exec(excerpt)?.[0] ?? '';
  const start = excerpt.slice(opening.length);
  const fits = (text: string, ends: readonly string[]): boolean =>
    ends.some((end) => stepHash(opening + text + end) === hash);
  for (const [index, { text, channel, call }] of steps.entries()) {
    if (call || !start.startsWith(text.replace(/\s+/g, ' ').slice(0, start.length))) continue;
    if (fits(text, channel === 'thinking' ? [...ENDS, ...CLOSERS] : ENDS)) return [index];
    const next = steps[index + 1];
    if (channel !== 'thinking' || next?.channel !== 'reply') continue;
    const ends = index + 2 === steps.length ? ENDS : [''];
    if (JOINTS.some((joint) => fits(text + joint + next.text, ends))) return [index, index + 1];
  }
  return undefined;
}
