import type { VNode } from 'preact';
import type { RunRow } from '../../../../server/src/protocol/explorer';
import { sharedDirective } from '../../../../server/src/protocol/faults';
import { counted } from '../../../../server/src/protocol/figures';
import { send, useSaved } from '../host';
import { FaultTitle } from '../runs/cells';
import { whole, wholePercent } from '../words';
import { nameOf } from './filters';
import type { Faults, Group } from './tallies';

interface Props {
  readonly faults: Faults;
  readonly isWorking: boolean;
  /** The title of the group that the table shows. */
  readonly chosen: string | null;
  readonly onChoose: (title: string | null) => void;
  readonly onOpen: (row: RunRow, step: number | null) => void;
}

/** A tool's argument may be a key that every trace has anew. */
const MOST_LISTED = 100;
/** Their messages are all alike, and what tells is the answer. */
const BY_ANSWER = new Set<Group['kind']>(['retrieval', 'grader', 'near-miss', 'unknown']);

/** The whole run's failed traces by cause. */
export function FaultGroups({ faults, isWorking, chosen, onChoose, onOpen }: Props): VNode | null {
  const [isOpen, setOpen] = useSaved('showsFaults', true);
  const { checked, failed, ungraded } = faults;
  const groups = faults.list;
  const [largest] = groups;
  if (checked === 0) return null;
  const facts = [
    `${whole(failed)} of ${counted(checked, 'trace')} failed${groups.length > 1 ? `, in ${whole(groups.length)} groups` : ''}`,
    ungraded > 0 && `${whole(ungraded)} ungraded, with no fault found`,
  ];
  return (
    <details class="band faults" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        What goes wrong most <span class="aside">{facts.filter(Boolean).join(' · ')}</span>
      </summary>
      {!isWorking && faults.hasOpen && (
        <button
          class="link ask"
          title="It reads the traces that are ungraded or have no proved cause, and names the kinds of fault. The cost is stated first."
          onClick={() => send({ type: 'findCauses' })}
        >
          Find causes with a judge…
        </button>
      )}
      {largest && (
        <div class="causes">
          <div class="groups" role="group" aria-label="Causes">
            {groups.slice(0, MOST_LISTED).map((group) => (
              <button
                key={group.title}
                aria-pressed={group.title === chosen}
                class={group.kind === 'unknown' ? 'neutral' : 'error'}
                style={{ '--share': group.count / largest.count }}
                title={group.title}
                onClick={() => onChoose(group.title === chosen ? null : group.title)}
              >
                <span class="count">{whole(group.count)}</span>
                <span class="aside">{wholePercent(group.count / failed)}</span>
                <span>
                  <FaultTitle {...group} />
                </span>
              </button>
            ))}
            {groups.length > MOST_LISTED && (
              <p class="aside">and {counted(groups.length - MOST_LISTED, 'smaller group')}</p>
            )}
          </div>
          <GroupExamples group={groups.find(({ title }) => title === chosen) ?? largest} onOpen={onOpen} />
        </div>
      )}
    </details>
  );
}

function GroupExamples({ group, onOpen }: Pick<Props, 'onOpen'> & { readonly group: Group }): VNode {
  const examples = group.examples.list;
  const advice = sharedDirective(examples.map(({ cause }) => cause));
  return (
    <section class="examples" aria-label="Examples" tabIndex={0}>
      <h2>
        <FaultTitle {...group} />
      </h2>
      {advice !== null && <p>→ {advice}</p>}
      <ul>
        {examples.map(({ row, cause: { step, message, kind } }) => {
          const text = BY_ANSWER.has(kind) ? (row.result?.summary ?? message) : message;
          return (
            <li key={row.index} title={text}>
              <button class="link" onClick={() => onOpen(row, step)}>
                {nameOf(row)}
                {step !== null && `, step ${step + 1}`}
              </button>
              <span class="aside">: {text}</span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
