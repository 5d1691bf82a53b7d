import type { VNode } from 'preact';
import { counted, percent } from '../../../../server/src/protocol/figures';
import type { ReliabilityBin } from '../../../../server/src/protocol/trust';
import { Frame, type Axis, type Scales } from '../charts/frame';

const WORDS = {
  steps: { title: 'Do the scores mean what they say?', given: 'Score', seen: 'Steps that were sound' },
  traces: {
    title: 'Is the model as right as it is sure?',
    given: 'Stated confidence',
    seen: 'Answers that were right',
  },
} as const;

const PERCENT: Axis = {
  min: 0,
  max: 1,
  ticks: [0, 0.25, 0.5, 0.75, 1],
  format: (share) => `${100 * share}%`,
};
const BINS = { name: 'Observed, with its 95% interval; area by count', color: 'var(--vscode-charts-blue)' };
const IDEAL = { name: 'Perfect calibration', color: 'var(--vscode-descriptionForeground)', dashes: '4 3' };
const RADIUS = { least: 2.5, most: 9 };

interface Props {
  readonly bins: readonly ReliabilityBin[];
  readonly of: keyof typeof WORDS;
}

export function ReliabilityDiagram({ bins, of }: Props): VNode {
  const { title, given, seen } = WORDS[of];
  const largest = Math.max(...bins.map(({ count }) => count));
  const cellsOf = ({ predicted, observed, interval, count }: ReliabilityBin): string[] => [
    percent(predicted),
    `${percent(observed)} (${percent(interval.low)} to ${percent(interval.high)})`,
    counted(count, of.slice(0, -1)),
  ];
  const draw = ({ x, y }: Scales): VNode => (
    <>
      <line x1={x(0)} y1={y(0)} x2={x(1)} y2={y(1)} stroke={IDEAL.color} stroke-dasharray={IDEAL.dashes} />
      {bins.map((bin) => (
        <g
          key={bin.predicted}
          transform={`translate(${x(bin.predicted)} 0)`}
          stroke={BINS.color}
          fill={BINS.color}
        >
          <title>{cellsOf(bin).join(' · ')}</title>
          <line y1={y(bin.interval.low)} y2={y(bin.interval.high)} />
          <circle
            cy={y(bin.observed)}
            r={Math.max(RADIUS.least, RADIUS.most * Math.sqrt(bin.count / largest))}
            fill-opacity="0.6"
          />
        </g>
      ))}
    </>
  );
  return (
    <Frame
      title={title}
      x={{ ...PERCENT, title: given }}
      y={{ ...PERCENT, title: seen }}
      height={320}
      legend={[BINS, IDEAL]}
      draw={draw}
      table={[[given, seen, 'Count'], ...bins.map(cellsOf)]}
    />
  );
}
