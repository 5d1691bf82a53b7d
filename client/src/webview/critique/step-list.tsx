import { Fragment, type VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { counted } from '../../../../server/src/protocol/figures';
import type { Judging, ShownTrace } from '../../../../server/src/protocol/pages';
import { turnsByStep } from '../call';
import { StepView } from './step';

interface Props {
  readonly shown: ShownTrace;
  readonly judging: Judging;
  readonly selected: number | null;
  readonly onSelect: (step: number, takeFocus?: boolean) => void;
}

/** Drawing thousands of steps would take seconds. */
const STEPS_AT_ONCE = 250;

/** Arrow keys, Home and End move the selection; Enter moves on to the step in the editor. */
export function StepList({ shown, judging, selected, onSelect }: Props): VNode {
  const { steps } = shown.trace;
  const turns = turnsByStep(shown.trace);
  const list = useRef<HTMLOListElement>(null);
  const lastSelected = useRef(0);
  lastSelected.current = Math.max(0, Math.min(selected ?? lastSelected.current, steps.length - 1));
  const from = lastSelected.current - (lastSelected.current % STEPS_AT_ONCE);
  const to = from + STEPS_AT_ONCE;

  useLayoutEffect(() => {
    const item = list.current?.querySelector('.step.selected');
    if (!(item instanceof HTMLElement)) return;
    item.scrollIntoView({ block: 'nearest' });
    if (document.hasFocus() && !item.contains(document.activeElement)) item.focus({ preventScroll: true });
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    if (event.target !== event.currentTarget) return;
    const last = steps.length - 1;
    const targets: Partial<Record<string, number>> = {
      ArrowDown: Math.min(index + 1, last),
      ArrowUp: Math.max(index - 1, 0),
      Home: 0,
      End: last,
      Enter: index,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    onSelect(target, event.key === 'Enter');
  };

  const turnsAt = (step: number): VNode | false => turns.has(step) && <li>{turns.get(step)}</li>;
  const more = (step: number, text: string): VNode => (
    <li class="more">
      <button class="link" onClick={() => onSelect(step)}>
        {text}
      </button>
    </li>
  );
  return (
    <ol class="steps" ref={list} aria-label="Steps">
      {from > 0 && more(from - 1, counted(from, 'earlier step'))}
      {steps.slice(from, to).map((step, offset) => {
        const index = from + offset;
        return (
          <Fragment key={index}>
            {turnsAt(index)}
            <li
              class={index === selected ? 'step selected' : 'step'}
              aria-current={index === selected ? 'step' : undefined}
              tabIndex={index === (selected ?? from) ? 0 : -1}
              onClick={() => onSelect(index)}
              onDblClick={() => onSelect(index, true)}
              onKeyDown={(event) => onKeyDown(event, index)}
            >
              <StepView
                step={step}
                index={index}
                shown={shown}
                judging={judging}
                isSelected={index === selected}
              />
            </li>
          </Fragment>
        );
      })}
      {to < steps.length ? more(to, counted(steps.length - to, 'later step')) : turnsAt(steps.length)}
    </ol>
  );
}
