import type { VNode } from 'preact';
import { counted, percent } from '../../../../server/src/protocol/figures';
import { type CurveName, CURVES, type RankAccuracy } from '../../../../server/src/protocol/ranking';
import { type Line, LineChart } from '../charts/line-chart';
import { Figures } from '../figures';
import { wholePercent } from '../words';

const GUIDE = { color: 'var(--vscode-steplint-neutral)', isGuide: true };
const LOOKS: Readonly<Record<CurveName, Pick<Line, 'color' | 'dashes' | 'isGuide'>>> = {
  oracle: { ...GUIDE, dashes: '7 3' },
  'weighted-vote': { color: 'var(--vscode-charts-green)' },
  vote: { color: 'var(--vscode-charts-green)', dashes: '4 3' },
  calibrated: { color: 'var(--vscode-charts-blue)' },
  product: { color: 'var(--vscode-charts-blue)', dashes: '4 3' },
  min: { color: 'var(--vscode-charts-purple)', dashes: '8 2 2 2' },
  last: { color: 'var(--vscode-charts-yellow)', dashes: '2 2' },
  confidence: { color: 'var(--vscode-charts-red)' },
  rlcr: { color: 'var(--vscode-charts-red)', dashes: '4 3' },
  chance: { ...GUIDE, dashes: '2 3' },
};

interface Props {
  readonly accuracy: RankAccuracy;
  readonly hasRejections: boolean;
}

/** How often each way of picking is right, by the number of samples that it may pick from. */
export function Accuracy({ accuracy: { sizes, curves, problemCount, auc }, hasRejections }: Props): VNode {
  const largest = sizes.at(-1) ?? 1;
  const tenths = curves.flatMap(({ points }) => points.map(({ value }) => 10 * value));
  const low = Math.min(9, Math.floor(Math.min(...tenths)));
  const high = Math.max(1, Math.ceil(Math.max(...tenths)));
  const ticks = Array.from({ length: high - low + 1 }, (_, index) => (low + index) / 10);
  const rows = curves.flatMap(({ name, points }) =>
    points
      .slice(-1)
      .map((point) => [
        CURVES[name],
        percent(point.value),
        <span class="aside">{`${wholePercent(point.low)} to ${wholePercent(point.high)}`}</span>,
      ]),
  );
  return (
    <section class="curves">
      <p class="aside">
        On {counted(problemCount, 'graded problem')}. The oracle is right whenever any sample is.
        {hasRejections &&
          ' A pick counts as wrong where the gates leave none; chance and the oracle ignore the gates.'}
      </p>
      <div class="accuracy">
        <LineChart
          title="Accuracy against N"
          height={380}
          x={{
            title: 'Samples to pick from (N)',
            min: 1,
            max: largest,
            ticks: sizes,
            format: String,
            isLogarithmic: true,
          }}
          y={{ min: low / 10, max: high / 10, ticks, format: wholePercent }}
          lines={curves.map(({ name, points }) => ({
            name: CURVES[name],
            ...LOOKS[name],
            // Whiskers on so many lines would hide them, so the intervals stand beside the chart.
            values: points.map(({ value }) => value),
          }))}
        />
        <div>
          <Figures heading={[`With N = ${largest}`, 'Right', '95% interval']} rows={rows} />
          {auc !== null && (
            <p class="aside">
              Within a problem, a right sample outscores a wrong one {wholePercent(auc)} of the time.
            </p>
          )}
        </div>
      </div>
    </section>
  );
}
