import { sharedDirective } from '../../../protocol/faults';
import { counted, percent } from '../../../protocol/figures';
import type { FaultExample, FaultGroup, Faults } from '../../library/index';
import { colours } from '../terminal/output';
import { clipStart, inert, present, wrap } from '../terminal/text';
import { cell, expectedCell, MOST_LISTED, PAGE_WIDTH, table } from './table';

/** Without --all. */
const MOST_WITH_EXAMPLES = 5;
const INDENT = '    ';
const TEXT_WIDTH = PAGE_WIDTH - INDENT.length;
const LONGEST_ID = 80;
const ANSWER_WIDTH = 30;

/** The examples come first, so that the overview is what stays on the screen. */
export function faultsText(faults: Faults, listsAll: boolean): string {
  if (faults.traces === 0) return '';
  const detailed = listsAll ? faults.groups : faults.groups.slice(0, MOST_WITH_EXAMPLES);
  return [
    ...detailed.flatMap((group) => groupLines(group, listsAll)),
    ...overviewLines(faults, listsAll),
    ...closingLines(faults, detailed.length < faults.groups.length),
    '',
  ].join('\n');
}

function groupLines({ title, count, ids, examples }: FaultGroup, listsAll: boolean): string[] {
  const advice = sharedDirective(examples);
  return [
    `${colours.bold(inert(title))}: ${counted(count, 'trace')}`,
    ...examples.flatMap((example) => exampleLines(example, examples)),
    ...(advice === null ? [] : wrap(`→ ${advice}`, TEXT_WIDTH)).map((line) => `  ${colours.cyan(line)}`),
    ...(listsAll ? wrap(`Ids: ${ids.join(', ')}`, TEXT_WIDTH).map((line) => `  ${colours.dim(line)}`) : []),
    '',
  ];
}

function exampleLines(example: FaultExample, all: readonly FaultExample[]): string[] {
  const { id, file, line, step, answer, message } = example;
  const facts = present(
    step !== null && `step ${step + 1}`,
    answer !== null && example.reference !== null && `answer ${cell(answer, ANSWER_WIDTH)}`,
    expectedCell(example),
  );
  const isRepeated = all.slice(0, all.indexOf(example)).some((other) => other.message === message);
  const where = colours.dim(inert(`${file}:${line + 1}`));
  return [
    `  ${where}  id ${inert(clipStart(id, LONGEST_ID))}  ${facts.join(' · ')}`.trimEnd(),
    ...(isRepeated ? [] : wrap(message, TEXT_WIDTH).map((text) => INDENT + text)),
  ];
}

function overviewLines({ groups, failed }: Faults, listsAll: boolean): string[] {
  if (groups.length === 0) return [];
  const [listed, rest] = listsAll ? [groups, []] : [groups.slice(0, MOST_LISTED), groups.slice(MOST_LISTED)];
  const row = (count: number, title: string): string[] => [
    count.toLocaleString('en'),
    percent(count / failed, 0),
    inert(title),
  ];
  const others = rest.reduce((sum, { count }) => sum + count, 0);
  const rows = [
    ['traces', 'share', 'what goes wrong'].map(colours.bold),
    ...listed.map(({ count, title }) => row(count, title)),
    ...(others > 0 ? [row(others, `in ${counted(rest.length, 'smaller group')}`)] : []),
  ];
  return [...table(rows, 'rrl'), ''];
}

function closingLines({ traces, failed, ungraded, flawed, critiques }: Faults, hasMore: boolean): string[] {
  return present(
    `${failed.toLocaleString('en')} of ${counted(traces, 'trace')} failed.`,
    ungraded > 0 &&
      `No fault was found in ${counted(ungraded, 'ungraded trace')}${critiques ? '' : ', which --judge would read'}.`,
    flawed > 0 &&
      `${counted(flawed, 'is', 'are')} graded right despite a proved error, which "steplint check" shows.`,
    critiques ? inert(`${critiques.judge} critiqued ${counted(critiques.traces, 'trace')}.`) : null,
    hasMore && colours.dim('--all gives examples and ids for every group.'),
  );
}
