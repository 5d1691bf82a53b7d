import type { VNode } from 'preact';
import { whole } from '../words';

interface Choice<Name> {
  readonly name: Name;
  readonly title: string;
  readonly count?: number;
}

interface Props<Name> {
  readonly label: string;
  readonly look: 'chips' | 'tabs';
  readonly choices: readonly Choice<Name>[];
  readonly chosen: Name;
  readonly onChoose: (name: Name) => void;
}

/** One of a few. They are radio buttons underneath, so the arrow keys move among them. */
export function Choices<Name extends string>({ label, look, choices, chosen, onChoose }: Props<Name>): VNode {
  return (
    <div class={look} role="radiogroup" aria-label={label}>
      {choices.map(({ name, title, count }) => (
        <label key={name}>
          <input
            type="radio"
            class="unseen"
            name={label}
            checked={name === chosen}
            onChange={() => onChoose(name)}
          />
          {title} {count !== undefined && <span class="count">{whole(count)}</span>}
        </label>
      ))}
    </div>
  );
}
