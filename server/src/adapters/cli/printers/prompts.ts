import { sum } from '../../../core/statistics/statistics';
import { counted, percent } from '../../../protocol/figures';
import { estimateText, replayText, shortfallText } from '../../../protocol/prompt-text';
import type { Improvement, PromptEstimate, Replay, TriedChange, TryResult } from '../../library/index';
import { failures } from '../run/failures';
import { colours, print, tell } from '../terminal/output';
import { inert } from '../terminal/text';
import { comparisonText } from './comparison';
import { diffOf } from './diff';
import { resultJson } from './json';
import { cell, ID_WIDTH, MOST_LISTED, PAGE_WIDTH } from './table';

/** For `--dry-run`. */
export async function stateCost(estimate: PromptEstimate, who: string, format: string): Promise<void> {
  estimate.problems.forEach(failures.add);
  [...estimate.notes, estimateText(estimate, who)].forEach(tell);
  if (format === 'json') await print(resultJson({ schema: 1, ...estimate }));
}

export function triedText(result: TryResult, listsAll: boolean): string {
  const { pairs, replays } = result;
  const closing = shortfallText(result);
  return [
    pairs.length > 0 ? comparisonText(result, listsAll, 'compare RUN NEW --show ID') : '',
    replays.length > 0 ? replaysText(replays, listsAll) : '',
    closing === null ? '' : `${colours.yellow(closing)}\n`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function improvementText(
  { changes, original, prompt, accepted, summary }: Improvement,
  name: string,
): string {
  const whole = (text: string): string => (text === '' ? '' : `${text}\n`);
  return [
    ...(changes.length > 0
      ? [colours.bold('Tried, on the problems that it learnt from'), ...changes.flatMap(changeLines), '']
      : []),
    ...(prompt === original ? [] : [diffOf(name, whole(original), whole(prompt))]),
    `${accepted ? colours.green(summary) : summary}\n`,
  ].join('\n');
}

function replaysText(replays: readonly Replay[], listsAll: boolean): string {
  const listed = listsAll ? replays : replays.slice(0, MOST_LISTED);
  const total = (count: (replay: Replay) => number): number => sum(replays.map(count));
  const inAll = replayText({
    samples: total(({ samples }) => samples),
    differs: total(({ differs }) => differs),
    matches: replays.some(({ matches }) => matches !== null) ? total(({ matches }) => matches ?? 0) : null,
  });
  const more = replays.length - listed.length;
  return [
    colours.bold('Steps sampled again'),
    ...listed.flatMap(replayLines),
    ...(more > 0 ? [colours.dim(`  and ${more.toLocaleString('en')} more; --all lists them`)] : []),
    '',
    `${counted(replays.length, 'step')}: ${inAll}. A reply in other words counts as different.\n`,
  ].join('\n');
}

function replayLines(replay: Replay): string[] {
  const { id, step, isFirstError, recorded, actions } = replay;
  const line = (label: string, text: string): string =>
    `    ${label.padStart(4)}  ${cell(text, PAGE_WIDTH - 12)}`;
  return [
    `  ${colours.bold(cell(id, ID_WIDTH))}  step ${step + 1}${isFirstError ? '' : ', not known to be wrong'}: ${replayText(replay)}`,
    colours.dim(line('was', recorded)),
    ...actions.map(
      ({ count, text, matches }) => line(`${count}×`, text) + (matches ? colours.green(' ✓') : ''),
    ),
  ];
}

function changeLines({ instruction, reason, before, after, isKept }: TriedChange): string[] {
  const verdict = isKept ? colours.green('kept   ') : colours.dim('dropped');
  return [
    `  ${verdict}  ${percent(before, 0)} → ${percent(after, 0)}  ${cell(instruction, PAGE_WIDTH - 26)}`,
    ...(isKept && reason !== '' ? [colours.dim(`           ${inert(cell(reason, 3 * PAGE_WIDTH))}`)] : []),
  ];
}
