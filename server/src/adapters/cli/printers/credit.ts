import { rateText, signed, type CreditTree } from '../../../protocol/credit';
import { stepsText, stretchesOf, type Stretch } from '../../../protocol/credit-outline';
import { colours } from '../terminal/output';
import { clipEnd, inert, wrap } from '../terminal/text';
import { WIDTH } from './pretty';

export function creditLines(tree: CreditTree, withTree: boolean): string[] {
  const { problem, unknown, summary, nodes } = tree;
  const fork = nodes.find(({ isFork }) => isFork);
  const place = fork ?? nodes[0];
  const unknowns = unknown > 0 && tree.count > 0 ? `, ${unknown} unknown` : '';
  const where = place ? `${place.trace.file}:${place.range.start.line + 1}  ` : '';
  return [
    colours.bold(inert(where)) + colours.dim(`${rateText(tree)}${unknowns}`),
    `  ${clipEnd(inert(problem ?? 'The problem is missing.'), WIDTH)}`,
    ...wrap(summary, WIDTH).map((line) => `  ${fork ? colours.magenta(line) : line}`),
    ...(withTree ? stretchesOf(nodes).map(stretchLine) : []),
    ...(fork && !withTree ? [`    ${clipEnd(inert(`${fork.step + 1}. ${fork.text}`), WIDTH)}`] : []),
  ];
}

function stretchLine(stretch: Stretch): string {
  const { first, rails, isLast } = stretch;
  const { right, count, advantage, isFork, text } = first;
  const lines = rails.map((goesOn) => (goesOn ? '│  ' : '   ')).join('') + (isLast ? '└─' : '├─');
  const figures = advantage === null ? '?' : `${right}/${count} ${signed(advantage)}`;
  const line = `${lines} ${figures}  ${stepsText(stretch)}${isFork ? ' ◀ fork' : ''}  ${text}`;
  return `  ${(isFork ? colours.magenta : String)(clipEnd(inert(line), WIDTH))}`;
}
