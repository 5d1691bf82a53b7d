import { changeRow, measureRows } from '../../../protocol/change-rows';
import { counted } from '../../../protocol/figures';
import { critiquesText } from '../../../protocol/judging';
import type { Comparison, Pair } from '../../library/index';
import { colours } from '../terminal/output';
import { inert, present } from '../terminal/text';
import { answerCell, cell, expectedCell, ID_WIDTH, MOST_LISTED, PAGE_WIDTH, table } from './table';

const HEADING = ['old', 'new', 'change', '95% interval'];
const MOST_FAULTS = 10;

export function comparisonText(comparison: Comparison, listsAll: boolean, show = '--show ID'): string {
  const { pairs, unpaired } = comparison;
  if (pairs.length + unpaired.length === 0) return '';
  const section = <Item>(title: string, items: readonly Item[], linesOf: (item: Item) => string[]) => {
    const listed = listsAll ? items : items.slice(0, MOST_LISTED);
    const more = items.length - listed.length;
    const rest = more > 0 ? [colours.dim(`  and ${more.toLocaleString('en')} more; --all lists them`)] : [];
    return items.length === 0 ? [] : [title, ...listed.flatMap(linesOf), ...rest, ''];
  };
  const thatAre = (change: Pair['change']): Pair[] => pairs.filter((pair) => pair.change === change);
  return [
    ...section(colours.red(colours.bold('Worse')), thatAre('worse'), pairLines),
    ...section(colours.green(colours.bold('Better')), thatAre('better'), pairLines),
    ...section(colours.bold('No partner'), unpaired, ({ id, run, reason }) => [
      `  ${cell(id, ID_WIDTH)}  ${colours.dim(`${run} run:`)} ${reason}`,
    ]),
    ...faultLines(comparison, listsAll),
    ...changeLines(comparison),
    ...closingLines(comparison, show),
    '',
  ].join('\n');
}

export function partingText({ partsAt }: Pair): string {
  return partsAt === null ? 'their steps are the same' : `they part at step ${partsAt + 1}`;
}

function pairLines(pair: Pair): string[] {
  const { old: before, new: after, samples, basis, taskId, rewards } = pair;
  const own = before.id === after.id ? after.id : `${after.id} (was ${before.id})`;
  const id = cell(taskId === undefined ? own : `task ${taskId}`, ID_WIDTH);
  const good =
    basis === 'outcome' ? 'right' : basis === 'errors' ? 'with no proved error' : 'with no error found';
  const counts = [samples.old, samples.new].map(({ good, count }) => `${good} of ${count}`).join(' → ');
  const faulty = pair.change === 'worse' ? after : before;
  const { rules, firstError } = faulty;
  const error = `${faulty === before ? 'had an' : 'first'} error`;
  const facts = present(
    samples.old.count + samples.new.count > 2 && `${counts} ${good}`,
    rewards && `reward ${Number(rewards.old.toFixed(3))} → ${Number(rewards.new.toFixed(3))}`,
    (!rewards || (before.answer ?? after.answer) !== null) && `${answerCell(before)} → ${answerCell(after)}`,
    expectedCell(after),
    rules.length > 0 && firstError !== null && `${error} in step ${firstError + 1} (${rules.join(', ')})`,
    // Two trials of a task seldom share even their first reply.
    taskId === undefined && partingText(pair),
  );
  const problem = cell(pair.problem ?? '', Math.max(20, PAGE_WIDTH - id.length - 4));
  return [`  ${colours.bold(id)}  ${colours.dim(problem)}`.trimEnd(), `    ${facts.join(' · ')}`];
}

function changeLines({ changes }: Comparison): string[] {
  const measures = measureRows(changes);
  if (measures.length === 0) return [];
  return [...table([['', ...HEADING].map(colours.bold), ...measures], 'lrrrrl'), ''];
}

function faultLines({ faults }: Comparison, listsAll: boolean): string[] {
  if (faults.length === 0) return [];
  const listed = listsAll ? faults : faults.slice(0, MOST_FAULTS);
  const rows = listed.map((fault) => {
    const counts = [fault.counts.old, fault.counts.new].map((count) => count.toLocaleString('en'));
    const [traces = '', , , change = '', interval = '', remark] = changeRow(counts.join(' → '), fault);
    return [traces, change, interval, inert(fault.title) + (remark ? `, ${remark}` : '')];
  });
  const head = ['failed traces', 'change', '95% interval', 'what goes wrong'].map(colours.bold);
  const more = faults.length - listed.length;
  const rest = more > 0 && colours.dim(`  and ${counted(more, 'more group')}; --all lists them`);
  return present(table([head, ...rows], 'rrrl'), rest, '');
}

function closingLines(
  { pairs, worse, better, unpaired, changes, critiques }: Comparison,
  show: string,
): string[] {
  const count = (holds: (pair: Pair) => boolean): number => pairs.filter(holds).length;
  const problems = changes.steps?.problemCount ?? 0;
  const reworded = count(({ problemDiffers }) => problemDiffers);
  const ungraded = count(({ basis }) => basis === 'errors');
  const judged = count(({ basis }) => basis === 'critiques');
  const same = pairs.length - worse.length - better.length;
  return present(
    `${counted(pairs.length, 'pair')} on ${counted(problems, 'problem')}: ${worse.length} worse, ${better.length} better, ${same} the same; ${counted(unpaired.length, 'trace')} with no partner.`,
    reworded > 0 && `In ${counted(reworded, 'pair')}, the problem's text differs between the runs.`,
    ungraded > 0 && `For want of a reference, ${counted(ungraded, 'pair')} went by proved errors alone.`,
    judged > 0 &&
      `For want of a reference, ${counted(judged, 'pair')} went by proved errors and the judge's.`,
    critiques && inert(critiquesText(critiques) ?? ''),
    same < pairs.length && colours.dim(`${show} puts a pair side by side.`),
  );
}
