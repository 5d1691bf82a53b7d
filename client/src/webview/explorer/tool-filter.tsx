import type { VNode } from 'preact';
import { whole } from '../words';

interface Props {
  /** With how many traces call each. */
  readonly tools: ReadonlyMap<string, number>;
  readonly chosen: string | null;
  readonly onChoose: (tool: string | null) => void;
}

export function ToolFilter({ tools, chosen, onChoose }: Props): VNode | null {
  // A choice that was saved stays on offer, or nothing would show why the table is empty.
  const names = [...new Set([...tools.keys(), ...(chosen === null ? [] : [chosen])])].sort();
  if (names.length === 0) return null;
  return (
    <select
      class="tools"
      aria-label="Tool"
      value={chosen === null ? -1 : names.indexOf(chosen)}
      onChange={({ currentTarget }) => onChoose(names[Number(currentTarget.value)] ?? null)}
    >
      <option value={-1}>Any tool</option>
      {names.map((name, index) => (
        <option key={name} value={index}>
          {name} ({whole(tools.get(name) ?? 0)})
        </option>
      ))}
    </select>
  );
}
