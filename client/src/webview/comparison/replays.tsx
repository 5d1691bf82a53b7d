import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { counted } from '../../../../server/src/protocol/figures';
import { replayText } from '../../../../server/src/protocol/prompt-text';
import type { Replay } from '../../../../server/src/protocol/prompts';
import { send } from '../host';
import { Id } from '../runs/cells';
import type { Column } from '../runs/column';
import { Lists } from '../runs/lists';
import type { Identity } from '../runs/selection';
import { whole } from '../words';
import '../call.css';

const IDENTITY: Identity<Replay> = {
  keyOf: ({ file, place }) => `${place.record} ${place.trace} ${file}`,
  nameOf: ({ id }) => id,
};

const COLUMNS: readonly Column<Replay>[] = [
  { title: 'Trace', width: 70, fits: ({ id }) => id, cell: ({ id }) => <Id id={id} /> },
  { title: 'Step', width: 50, cell: ({ step }) => step + 1 },
  {
    title: 'Differs',
    width: 70,
    grows: 1,
    hint: 'The replies that do not repeat the recorded step.',
    cell: ({ differs, samples }) => `${differs} of ${samples}`,
  },
  {
    title: 'As expected',
    width: 90,
    grows: 1,
    hint: 'The replies that make the expected call.',
    cell: ({ matches, samples }) => (matches === null ? '–' : `${matches} of ${samples}`),
  },
];

export function replayFacts(replays: readonly Replay[]): string[] {
  const sum = (some: readonly Replay[], count: 'samples' | 'differs' | 'matches'): string =>
    whole(some.reduce((total, each) => total + (each[count] ?? 0), 0));
  const expecting = replays.filter(({ matches }) => matches !== null);
  if (replays.length === 0) return [];
  return [
    `${counted(replays.length, 'step')} sampled again: ${sum(replays, 'differs')} of ${sum(replays, 'samples')} replies differ` +
      (expecting.length > 0
        ? `, ${sum(expecting, 'matches')} of ${sum(expecting, 'samples')} make the expected call`
        : ''),
  ];
}

/** The faulty steps of agents' runs, each with what the model does there under the new prompt. */
export function Replays({ replays }: { readonly replays: readonly Replay[] }): VNode {
  const lists = useMemo(() => [{ title: "Agents' steps", items: replays }], [replays]);
  return (
    <Lists
      lists={lists}
      columns={COLUMNS}
      identity={IDENTITY}
      onOpen={open}
      detail={(replay) => <ReplayView replay={replay} />}
    />
  );
}

function ReplayView({ replay }: { readonly replay: Replay }): VNode {
  const { id, recorded, actions, samples } = replay;
  return (
    <>
      <h2>
        {id} <span class="aside">· {replayText(replay)}</span>
      </h2>
      <div class="step call">
        <p class="aside">
          Recorded{' '}
          <button class="link" onClick={() => open(replay)}>
            Open
          </button>
        </p>
        <pre>{recorded}</pre>
      </div>
      {actions.map(({ text, count, matches }, key) => (
        <div key={key} class="step call">
          <p class="aside">
            Now, {count} of {samples} {matches && <strong class="toned right">✓ the expected call</strong>}
          </p>
          <pre>{text}</pre>
        </div>
      ))}
    </>
  );
}

function open({ file, place, step }: Replay): void {
  send({ type: 'open', trace: { file, place }, step, takeFocus: true });
}
