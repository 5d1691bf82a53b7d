import { signed } from '../../../protocol/credit';
import type { Usage } from '../../../protocol/critique';
import type { Failure } from '../../../protocol/report';
import { DEAD_END_SYMBOL, probeText, type RolloutTrace } from '../../../protocol/rollouts';
import { colours } from '../output';
import { clipEnd, inert, wrap } from '../terminal-text';
import { toJson } from './json';
import { WIDTH } from './pretty';

interface RolloutPrinter {
  readonly begin: string;
  trace(trace: RolloutTrace, index: number): string;
  end(closing: { readonly problems: readonly Failure[]; readonly usage: Usage }): string;
}

const FIGURES_WIDTH = 32;

export const ROLLOUT_PRINTERS = {
  pretty: { begin: '', trace: (trace) => `${traceLines(trace).join('\n')}\n\n`, end: () => '' },
  json: {
    begin: '{"schema":1,"traces":[',
    trace: (trace, index) => `${index === 0 ? '' : ','}\n${toJson(trace)}`,
    end: (closing) => `\n],${toJson(closing).slice(1)}\n`,
  },
  jsonl: { begin: '', trace: (trace) => `${toJson(trace)}\n`, end: () => '' },
} satisfies Record<string, RolloutPrinter>;

function traceLines({ file, id, range, summary, start, steps, deadEnd }: RolloutTrace): string[] {
  const paint = deadEnd === null ? String : colours.magenta;
  const line = (mark: string, figures: string, text: string): string =>
    `  ${mark} ${figures.padEnd(FIGURES_WIDTH)} ${clipEnd(inert(text), WIDTH - FIGURES_WIDTH)}`;
  return [
    `${colours.bold(inert(`${file}:${range.start.line + 1}`))}  ${colours.dim(inert(`id ${id}`))}`,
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
