import path from 'node:path';
import { counted, percent } from '../../../protocol/figures';
import { gateText } from '../../../protocol/gates';
import { critiquesText } from '../../../protocol/judging';
import { pointsOf } from '../../../protocol/marks';
import type { Match, Outcome, RankedGroup, RankedSample, Ranking } from '../../library/index';
import { groupBy } from '../../../core/text/group-by';
import { colours } from '../terminal/output';
import { inert, present } from '../terminal/text';
import { accuracyLines } from './accuracy-plot';
import { answerCell, cell, expectedCell, ID_WIDTH, MOST_LISTED, PAGE_WIDTH, table } from './table';

export interface RankingOptions {
  /** List every problem. */
  readonly all?: true;
  /** Show each problem's samples and matches. */
  readonly samples?: true;
}

const INDENT = '    ';
const VICTORIES = { judge: 'wins', tie: 'goes on by score', failed: 'goes on by score, as the judge failed' };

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

/** Names the gates that left a problem without a pick; null if none did. */
export function rejectionText({ groups }: Ranking): string | null {
  const rejected = groups.filter(({ best }) => best === null);
  if (rejected.length === 0) return null;
  const gates = rejected.flatMap((group) => [group, ...group.samples]).flatMap((each) => each.gates);
  const names = gates.flatMap(({ name, status }) =>
    status === 'passed' ? [] : `"${name}" ${status === 'failed' ? 'failed' : 'could not be evaluated'}`,
  );
  const share = `${rejected.length} of ${counted(groups.length, 'problem')}`;
  return `Gates rejected every sample of ${share}: ${[...new Set(names)].join(', ')}.`;
}

function groupLines(group: RankedGroup, options: RankingOptions): string[] {
  const { taskId, problem, best, note, gates, matches } = group;
  const samples = toldApart(group.samples);
  const task = taskId === undefined ? '' : `Task ${taskId}: `;
  const pick = best === null ? undefined : samples[0];
  const remarks = present(note, ...gates.map(gateText), !options.samples && rejectionsOf(samples));
  return present(
    colours.dim(cell(task + (problem ?? 'The problem is not known.'), PAGE_WIDTH)),
    pick && `  ${markOf(group.outcome)} ${factsOf(pick, group).join(' · ')}`,
    remarks.map((line) => detail(line)),
    options.samples && [...sampleLines(samples), ...matches.flatMap((each) => matchLines(each, samples)), ''],
  );
}

function factsOf(pick: RankedSample, { taskId, samples, answers, isTie }: RankedGroup): string[] {
  const accepted = samples.filter(({ isRejected }) => !isRejected).length;
  const passed = samples.filter(({ outcome }) => outcome === 'correct').length;
  return present(
    `${colours.bold(pick.id)}  ${answerCell(pick)}`,
    pick.outcome !== 'correct' && expectedCell(pick),
    pick.score !== null && `score ${pointsOf(pick.score)}`,
    pick.answerIndex !== null && accepted > 1 && `${answers[pick.answerIndex]?.votes} of ${accepted} give it`,
    taskId !== undefined && passed > 0 && `${passed} of ${counted(samples.length, 'trial')} passed`,
    isTie && 'a tie',
  );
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
  const rejections = samples.flatMap(({ id, gates }) =>
    gates.flatMap(({ name, scope, status }) =>
      scope === 'trace' && status !== 'passed'
        ? { id, gate: status === 'failed' ? name : `${name} (not evaluated)` }
        : [],
    ),
  );
  return [...groupBy(rejections, ({ gate }) => gate)].map(
    ([gate, rejected]) =>
      `Gate ${gate} rejects ${rejected.length}: ${rejected.map(({ id }) => id).join(', ')}`,
  );
}

function sampleLines(samples: readonly RankedSample[]): string[] {
  const rows = samples.map((sample) => [
    markOf(sample.outcome),
    sample.id,
    String(pointsOf(sample.score) ?? '–'),
    answerCell(sample),
    present(
      sample.confidence !== null && `${Math.round(100 * sample.confidence)}% sure`,
      sample.reward !== null && `reward ${sample.reward.toFixed(2)}`,
      sample.rules,
      sample.isRejected && 'rejected',
    ).join(' · '),
  ]);
  return table(rows, 'llrll').flatMap((line, index) => [
    INDENT + line,
    ...present(...(samples[index]?.gates ?? []).map(gateText)).map((text) => detail(`Gate ${text}`, 2)),
  ]);
}

function matchLines(match: Match, samples: readonly RankedSample[]): string[] {
  const { round, sides, winner, votes, decidedBy, reason } = match;
  const idOf = (index: number): string => samples[index]?.id ?? '';
  const result = `${idOf(sides[0])} ${votes.join('–')} ${idOf(sides[1])}; ${idOf(winner)} ${VICTORIES[decidedBy]}`;
  return present(detail(`Round ${round + 1}: ${result}`), reason !== '' && colours.dim(detail(reason, 2)));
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

function closingLines({ groups, by, accuracy, critiques }: Ranking): string[] {
  const samples = groups.reduce((sum, group) => sum + group.samples.length, 0);
  const picks = groups.filter(({ best }) => best !== null).length;
  const ties = groups.filter(({ isTie }) => isTie).length;
  const afterTies = ties > 0 ? `, ${ties} of them after a tie` : '';
  const total = `${counted(samples, 'sample')} of ${counted(groups.length, 'problem')}: ${counted(picks, 'pick')} by ${by}${afterTies}.`;
  const used = critiquesText(critiques);
  if (!accuracy) return present(total, used && inert(used));
  const { picked, problemCount, auc } = accuracy;
  return present(
    total,
    used && inert(used),
    `The pick is right in ${percent(picked.value)} of ${counted(problemCount, 'problem')} (95% interval ${percent(picked.low)} to ${percent(picked.high)}).`,
    auc !== null && `Within a problem, a right sample outscores a wrong one ${percent(auc)} of the time.`,
  );
}

function markOf(outcome: Outcome | null): string {
  if (outcome === 'correct') return colours.green('✓');
  return outcome === 'incorrect' ? colours.red('✗') : '–';
}

function detail(text: string, depth = 1): string {
  const indent = INDENT.repeat(depth);
  return indent + cell(text, PAGE_WIDTH - indent.length);
}
