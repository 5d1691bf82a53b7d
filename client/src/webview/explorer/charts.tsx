import type { VNode } from 'preact';
import { BarChart, type Bars } from '../charts/bar-chart';
import type { Axis } from '../charts/frame';
import { wholePercent } from '../words';
import type { Histograms } from './tallies';

const HEIGHT = 124;
const SHARE = { min: 0, max: 1, ticks: [0, 0.2, 0.4, 0.6, 0.8, 1], format: wholePercent };

/** Of the traces in the table. */
export function Charts({ histograms }: { readonly histograms: Histograms }): VNode {
  const { scores, firstErrors, afterAnswer } = histograms;
  return (
    <section class="charts" aria-label="Charts">
      <Histogram
        title="Scores"
        x={{ ...SHARE, title: 'Score', format: (share) => (100 * share).toFixed() }}
        series={[
          { name: 'Wrong', color: 'var(--vscode-steplint-error)', counts: scores.wrong },
          { name: 'Right', color: 'var(--vscode-charts-blue)', counts: scores.right },
          { name: 'Ungraded', color: 'var(--vscode-steplint-neutral)', counts: scores.ungraded },
        ]}
        none="No trace here has a score."
      />
      <Histogram
        title="Where first errors fall"
        x={{ ...SHARE, title: 'Way through the steps' }}
        series={[
          { name: 'Proved', color: 'var(--vscode-steplint-error)', counts: firstErrors.error },
          { name: 'Likely', color: 'var(--vscode-steplint-warning)', counts: firstErrors.warning },
        ]}
        none="No error is found in these traces."
      />
      <Histogram
        title="Thinking after the answer appears"
        x={{ ...SHARE, title: 'Share of the thinking' }}
        series={[{ name: 'Traces', color: 'var(--vscode-charts-blue)', counts: afterAnswer }]}
        none="No trace here has an answer."
      />
    </section>
  );
}

interface Props {
  readonly title: string;
  readonly x: Axis;
  readonly series: readonly Bars[];
  readonly none: string;
}

function Histogram({ title, x, series, none }: Props): VNode {
  const present = series.filter(({ counts }) => counts.some(Boolean));
  // A lone series gets no legend, and its colour would then go unexplained.
  if (present.length > 0)
    return <BarChart title={title} x={x} series={present.length > 1 ? present : series} height={HEIGHT} />;
  return (
    <div>
      <h2>{title}</h2>
      <p class="aside">{none}</p>
    </div>
  );
}
