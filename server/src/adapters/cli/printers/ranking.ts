import path from 'node:path';
import { counted, percent } from '../../../protocol/figures';
import { gateText } from '../../../protocol/gates';
import { pointsOf } from '../../../protocol/marks';
import type { Match, RankedGroup, RankedSample, Ranking } from '../../../protocol/ranking';
import type { Outcome } from '../../../protocol/report';
import { groupBy } from '../../../core/text/group-by';
import { colours } from '../output';
import { accuracyLines } from './accuracy-plot';
import { cell, PAGE_WIDTH, table } from './table';

export interface RankingOptions {
  /** List every problem. */
  readonly all?: true;
  /** Show each problem's samples and matches. */
  readonly samples?: true;
}

const MOST_LISTED = 20;
const ID_WIDTH = 40;
const ANSWER_WIDTH = 24;
const INDENT = '    ';

export function rankingText(ranking: Ranking, options: RankingOptions): string {
  const { groups } = ranking;
  if (groups.length === 0) return '';
  const accuracy = groups.some(({ best }) => best !== null) ? ranking.accuracy : null;
  const listed = options.all ? groups : groups.slice(0, MOST_LISTED);
  const more = groups.length - listed.length;
  return [
    ...listed.flatMap((group) => groupLines(group, options)),
    ...(more > 0 ? [colours.dim(`and ${counted(more, 'more problem')}; --all lists them`)] : []),
    '',
    ...gateLines(groups),
    ...(accuracy && accuracy.sizes.length > 1 ? [...accuracyLines(accuracy), ''] : []),
    ...closingLines({ ...ranking, accuracy }),
    '',
  ].join('\n');
}

function groupLines(group: RankedGroup, options: RankingOptions): string[] {
  const { problem, best, note, answers, gates } = group;
  const samples = toldApart(group.samples);
  const pick = best === null ? undefined : samples[0];
  const accepted = samples.filter(({ isRejected }) => !isRejected).length;
  const facts = pick && [
    `${colours.bold(pick.id)}  ${answerOf(pick)}`,
    ...(pick.outcome !== 'correct' && pick.reference !== null
      ? [`expected ${cell(pick.reference, ANSWER_WIDTH)}`]
      : []),
    ...(pick.score === null ? [] : [`score ${pointsOf(pick.score)}`]),
    ...(pick.answerIndex === null || accepted === 1
      ? []
      : [`${answers[pick.answerIndex]?.votes} of ${accepted} give it`]),
    ...(group.isTie ? ['a tie'] : []),
  ];
  const rejections = [...gates.map(gateText), ...(options.samples ? [] : rejectionsOf(samples))];
  return [
    colours.dim(cell(problem ?? 'The problem is not known.', PAGE_WIDTH)),
    ...(facts ? [`  ${markOf(group.outcome)} ${facts.join(' · ')}`] : []),
    ...[note, ...rejections].flatMap((line) => (line === null ? [] : detail(line))),
    ...(options.samples
      ? [...sampleLines(samples), ...group.matches.flatMap((match) => matchLines(match, samples)), '']
      : []),
  ];
}

/** With ids that are fit to print, and that name the sample's place too where they repeat. */
function toldApart(samples: readonly RankedSample[]): RankedSample[] {
  const byId = groupBy(samples, ({ id }) => id);
  return samples.map((sample) => {
    const place = ` (${cell(path.basename(sample.file), ID_WIDTH)}:${sample.line + 1})`;
    return { ...sample, id: cell(sample.id, ID_WIDTH) + (byId.get(sample.id)?.length === 1 ? '' : place) };
  });
}

function rejectionsOf(samples: readonly RankedSample[]): string[] {
  const failures = samples.flatMap(({ id, gates }) =>
    gates.flatMap(({ name, scope, status }) =>
      scope === 'trace' && status !== 'passed'
        ? { id, gate: status === 'failed' ? name : `${name} (not evaluated)` }
        : [],
    ),
  );
  return [...groupBy(failures, ({ gate }) => gate)].map(
    ([gate, rejected]) =>
      `Gate ${gate} rejects ${rejected.length}: ${rejected.map(({ id }) => id).join(', ')}`,
  );
}

function sampleLines(samples: readonly RankedSample[]): string[] {
  const rows = samples.map((sample) => [
    markOf(sample.outcome),
    sample.id,
    String(pointsOf(sample.score) ?? '–'),
    answerOf(sample),
    [
      ...(sample.confidence === null ? [] : [`${Math.round(100 * sample.confidence)}% sure`]),
      ...(sample.reward === null ? [] : [`reward ${sample.reward.toFixed(2)}`]),
      ...sample.rules,
      ...(sample.isRejected ? ['rejected'] : []),
    ].join(' · '),
  ]);
  return table(rows, 'llrll').flatMap((line, index) => [
    INDENT + line,
    ...(samples[index]?.gates ?? [])
      .flatMap((gate) => gateText(gate) ?? [])
      .map((text) => detail(`Gate ${text}`, 2)),
  ]);
}

function matchLines(
  { round, sides, winner, votes, decidedBy, reason }: Match,
  samples: readonly RankedSample[],
): string[] {
  const idOf = (index: number): string => samples[index]?.id ?? '';
  const how = { judge: 'wins', tie: 'goes on by score', failed: 'goes on by score, as the judge failed' }[
    decidedBy
  ];
  return [
    detail(
      `Round ${round + 1}: ${idOf(sides[0])} ${votes.join('–')} ${idOf(sides[1])}; ${idOf(winner)} ${how}`,
    ),
    ...(reason === '' ? [] : [colours.dim(detail(reason, 2))]),
  ];
}

function gateLines(groups: readonly RankedGroup[]): string[] {
  const results = groups.flatMap(({ gates, samples }) => [
    ...samples.flatMap((sample) => sample.gates.filter(({ scope }) => scope === 'trace')),
    ...gates,
  ]);
  const rows = [...groupBy(results, ({ name }) => name)].map(([name, all]) => [
    cell(name, PAGE_WIDTH / 2),
    all[0]?.scope === 'group' ? 'groups' : 'samples',
    ...['passed', 'failed', 'not-evaluated'].map((wanted) =>
      String(all.filter(({ status }) => status === wanted).length),
    ),
  ]);
  const head = ['Gate', 'on', 'passed', 'failed', 'not evaluated'].map(colours.bold);
  return rows.length === 0 ? [] : [...table([head, ...rows], 'llrrr'), ''];
}

function closingLines({ groups, by, accuracy }: Ranking): string[] {
  const samples = groups.reduce((sum, group) => sum + group.samples.length, 0);
  const picks = groups.filter(({ best }) => best !== null).length;
  const ties = groups.filter(({ isTie }) => isTie).length;
  const lines = [
    `${counted(samples, 'sample')} of ${counted(groups.length, 'problem')}: ${counted(picks, 'pick')} by ${by}${ties > 0 ? `, ${ties} of them after a tie` : ''}.`,
  ];
  if (!accuracy) return lines;
  const { picked, problemCount, auc } = accuracy;
  return [
    ...lines,
    `The pick is right in ${percent(picked.value)} of ${counted(problemCount, 'problem')} (95% interval ${percent(picked.low)} to ${percent(picked.high)}).`,
    ...(auc === null
      ? []
      : [`Within a problem, a right sample outscores a wrong one ${percent(auc)} of the time.`]),
  ];
}

function answerOf({ answer, outcome }: RankedSample): string {
  return answer === null ? (outcome === 'cut-off' ? 'cut off' : 'no answer') : cell(answer, ANSWER_WIDTH);
}

function markOf(outcome: Outcome | null): string {
  if (outcome === 'correct') return colours.green('✓');
  return outcome === 'incorrect' ? colours.red('✗') : '–';
}

function detail(text: string, depth = 1): string {
  const indent = INDENT.repeat(depth);
  return indent + cell(text, PAGE_WIDTH - indent.length);
}
