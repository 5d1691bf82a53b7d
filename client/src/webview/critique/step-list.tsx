import { Fragment, type VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Judging, ShownTrace } from '../../../../server/src/protocol/pages';
import { turnsByStep } from '../call';
import { StepView } from './step';

interface Props {
  readonly shown: ShownTrace;
  readonly judging: Judging;
  readonly selected: number | null;
  readonly onSelect: (step: number, takeFocus?: boolean) => void;
}

/** Arrow keys, Home and End move the selection; Enter moves on to the step in the editor. */
export function StepList({ shown, judging, selected, onSelect }: Props): VNode {
  const { steps } = shown.trace;
  const turns = turnsByStep(shown.trace);
  const turnsAt = (step: number): VNode | false => turns.has(step) && <li>{turns.get(step)}</li>;
  const list = useRef<HTMLOListElement>(null);

  useLayoutEffect(() => {
    const item = selected === null ? undefined : list.current?.querySelectorAll('.step')[selected];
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

  return (
    <ol class="steps" ref={list} aria-label="Steps">
      {steps.map((step, index) => (
        <Fragment key={index}>
          {turnsAt(index)}
          <li
            class={index === selected ? 'step selected' : 'step'}
            aria-current={index === selected ? 'step' : undefined}
            tabIndex={index === (selected ?? 0) ? 0 : -1}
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
      ))}
      {turnsAt(steps.length)}
    </ol>
  );
}
