import type { VNode } from 'preact';
import type { Fault, RunRow } from '../../../../server/src/protocol/explorer';
import { counted } from '../../../../server/src/protocol/figures';
import { whole } from '../words';
import { type Kind, nameOf } from './filters';
import type { Group } from './tallies';

interface Props {
  readonly groups: readonly Group[];
  readonly onShow: (kind: Kind) => void;
  readonly onOpen: (row: RunRow, step: number | null) => void;
}

const SOURCES: Readonly<Record<Fault['source'], { readonly word: string; readonly tone: string }>> = {
  error: { word: '· proved', tone: 'error' },
  warning: { word: '· likely', tone: 'warning' },
  gate: { word: '· gate', tone: 'info' },
  waste: { word: '· info', tone: 'info' },
  outcome: { word: '', tone: 'neutral' },
};

export function Failures({ groups, onShow, onOpen }: Props): VNode {
  const largest = groups[0]?.count ?? 1;
  return (
    <section class="failures" aria-label="Failures by kind">
      <h2>Failures by kind</h2>
      {groups.length === 0 && <p class="aside">None is found in these traces.</p>}
      {groups.map(({ source, kind, count, examples }) => (
        <details
          key={`${source} ${kind}`}
          class={SOURCES[source].tone}
          style={{ '--share': count / largest }}
        >
          <summary>
            {kind} <span class="aside">{SOURCES[source].word}</span> <span class="count">{whole(count)}</span>
          </summary>
          <ul>
            {examples.map(({ row, failure: { step, message } }) => (
              <li key={row.index}>
                <button class="link" onClick={() => onOpen(row, step)}>
                  {nameOf(row)}
                  {step !== null && `, step ${step + 1}`}
                </button>
                : {message}
              </li>
            ))}
            <li>
              <button class="link" onClick={() => onShow({ source, kind })}>
                Show {counted(count, 'trace')} in the table
              </button>
            </li>
          </ul>
        </details>
      ))}
    </section>
  );
}
