import { rateText, signed, type CreditTree, type GroupCredit } from '../../protocol/credit';
import { stepsText, stretchesOf, type Stretch } from '../../protocol/credit-outline';
import { colours } from '../output';
import { clipEnd, counted, inert, wrap } from '../terminal-text';
import { WIDTH } from './pretty';

/** Deeper forks are drawn at this depth, so that their text stays in view. */
const DEEPEST = 12;

export function creditLines(tree: CreditTree, withTree: boolean): string[] {
  const { problem, unknown, summary, nodes } = tree;
  const fork = nodes.find(({ isFork }) => isFork);
  const place = fork ?? nodes[0];
  const unknowns = unknown > 0 && tree.count > 0 ? `, ${unknown} unknown` : '';
  const where = place ? `${place.trace.file}:${place.range.start.line + 1}  ` : '';
  return [
    colours.bold(inert(where)) + colours.dim(`${rateText(tree)}${unknowns}`),
    `  ${clipEnd(inert(problem ?? 'The problem is missing.'), WIDTH)}`,
    ...wrap(summary, WIDTH).map((line) => `  ${fork ? colours.yellow(line) : line}`),
    ...(withTree ? treeLines(stretchesOf(nodes)) : []),
    ...(fork && !withTree ? [`    ${clipEnd(inert(`${fork.step + 1}. ${fork.text}`), WIDTH)}`] : []),
  ];
}

export function creditTotals(groups: readonly GroupCredit[]): string {
  const count = (holds: (group: GroupCredit) => boolean): number => groups.filter(holds).length;
  const runs = groups.reduce((sum, group) => sum + group.count + group.unknown, 0);
  const unknown = groups.reduce((sum, group) => sum + group.unknown, 0);
  const mixed = count(({ right, count: graded }) => right > 0 && right < graded);
  const [forks, clear] = [count(({ fork }) => fork !== null), count(({ fork }) => fork?.isClear === true)];
  return [
    `${counted(runs, 'run')} of ${counted(groups.length, 'problem')}.`,
    unknown > 0 &&
      `${counted(unknown, 'run')} with an unknown outcome ${unknown === 1 ? 'is' : 'are'} not counted.`,
    unknown === runs && 'Credit needs reference answers or grades.',
    runs === groups.length && 'Credit needs several samples of each problem.',
    mixed > 0 &&
      `Right and wrong runs in ${counted(mixed, 'problem')}; a fork in ${forks}, beyond chance in ${clear}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function treeLines(stretches: readonly Stretch[]): string[] {
  const lastTop = stretches.findLast(({ parent }) => parent === null);
  const rails = new Map<Stretch | null, string>();
  return stretches.map((stretch) => {
    const { first, parent, depth } = stretch;
    const rail = rails.get(parent) ?? '';
    const isLast = stretch === (parent ? parent.children.at(-1) : lastTop);
    rails.set(stretch, depth < DEEPEST ? rail + (isLast ? '   ' : '│  ') : rail);
    const figures = `${first.count === 0 ? '?' : `${first.right}/${first.count}`} ${first.advantage === null ? '' : signed(first.advantage)}`;
    const line = `${rail}${isLast ? '└─' : '├─'} ${figures.trim()}  ${stepsText(stretch)}${first.isFork ? ' ◀ fork' : ''}  ${first.text}`;
    return `  ${(first.isFork ? colours.yellow : String)(clipEnd(inert(line), WIDTH))}`;
  });
}
