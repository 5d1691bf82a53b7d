import { signed } from '../../../protocol/credit';
import { DEAD_END_SYMBOL, probeText, type RolloutTrace } from '../../../protocol/rollouts';
import { colours } from '../terminal/output';
import { clipEnd, inert, wrap } from '../terminal/text';
import { traceHeading, WIDTH } from './pretty';
import type { Printer } from './printer';

const FIGURES_WIDTH = 32;

export const rolloutPrinter: Printer<RolloutTrace, object> = {
  trace: (trace) => `${traceHeading(trace)}\n${traceLines(trace).join('\n')}\n\n`,
};

function traceLines({ summary, start, steps, deadEnd }: RolloutTrace): string[] {
  const paint = deadEnd === null ? String : colours.magenta;
  const line = (mark: string, figures: string, text: string): string =>
    `  ${mark} ${figures.padEnd(FIGURES_WIDTH)} ${clipEnd(inert(text), WIDTH - FIGURES_WIDTH)}`;
  return [
    ...wrap(summary, WIDTH).map((part) => `  ${paint(part)}`),
    ...(start ? [line(' ', probeText(start), 'The bare problem')] : []),
    ...steps.flatMap(({ soft, relative, text }, step) => {
      if (!soft) return [];
      const figures = `${probeText(soft)} ${relative ? signed(relative.change) : ''}`;
      const numbered = `${step + 1}. ${text}`;
      return step === deadEnd
        ? paint(line(DEAD_END_SYMBOL, figures, numbered))
        : line(' ', figures, numbered);
    }),
  ];
}
