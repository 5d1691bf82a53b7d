import { changeRow, measureRows } from '../../protocol/change-rows';
import type { Comparison, Pair } from '../../protocol/comparison';
import type { FaultExample, FaultGroup, Faults } from '../../protocol/faults';
import { counted, percent } from '../../protocol/figures';
import type { Sample } from '../../protocol/runs';
import { type Block, failureBlocks, nothingRead, placeText } from './paging';
import { quoted } from './trace-blocks';

const IDS_A_LINE = 5;

/** Every group with one example or, given its number from 1, one group with all its examples and ids. */
export function* faultBlocks(faults: Faults, chosen?: number): Generator<Block> {
  const { traces, failed, ungraded, flawed, groups, problems } = faults;
  if (traces === 0) throw nothingRead(problems);
  const heading = ({ title, count }: FaultGroup, index: number): string =>
    `${index + 1}. ${title}: ${counted(count, 'trace')}, ${percent(count / failed, 0)} of the failed`;
  yield [
    `${failed.toLocaleString('en')} of ${counted(traces, 'trace')} failed, in ${counted(groups.length, 'group')}.`,
    ungraded > 0 && `With no reference or grade, and no fault found: ${ungraded}.`,
    flawed > 0 && `Graded right despite a proved error: ${flawed}.`,
  ];
  yield* failureBlocks(problems);
  if (chosen === undefined) {
    for (const [index, group] of groups.entries())
      yield [heading(group, index), ...group.examples.slice(0, 1).flatMap(exampleBlock)];
    return;
  }
  const group = groups[chosen - 1];
  if (!group) throw new Error(`There is no group ${chosen}. The run has ${counted(groups.length, 'group')}.`);
  yield [heading(group, chosen - 1)];
  yield* group.examples.map(exampleBlock);
  for (let at = 0; at < group.ids.length; at += IDS_A_LINE)
    yield [`  Ids: ${group.ids.slice(at, at + IDS_A_LINE).join('; ')}`];
}

function exampleBlock(example: FaultExample): Block {
  const { id, step, message, directive } = example;
  return [
    `  ${placeText(example)} id ${id}${step === null ? '' : `, step ${step + 1}`}: ${message} ${directive}`,
  ];
}

/** The totals come first, and then the pairs that changed. */
export function* comparisonBlocks(comparison: Comparison): Generator<Block> {
  const { pairs, unpaired, worse, better, changes, faults, problems } = comparison;
  if (pairs.length === 0 && problems.length > 0) throw nothingRead(problems, 'Nothing could be compared.');
  const same = pairs.length - worse.length - better.length;
  const ungraded = pairs.filter(({ basis }) => basis !== 'outcome').length;
  yield [
    `${counted(pairs.length, 'pair')}: ${worse.length} worse, ${better.length} better, ${same} the same; ${counted(unpaired.length, 'trace')} with no partner.`,
    ungraded > 0 && `For want of a reference, ${counted(ungraded, 'pair')} went by proved errors alone.`,
  ];
  yield* failureBlocks(problems);
  yield measureRows(changes).map(changeText);
  for (const fault of faults) yield [changeText(changeRow(`Fault "${fault.title}"`, fault))];
  for (const pair of pairs) if (pair.change !== 'same') yield pairBlock(pair);
  for (const each of unpaired) yield [`No partner: ${placeText(each)} id ${each.id}. ${each.reason}`];
}

function changeText([label, old, now, change, interval, remark]: readonly string[]): string {
  const noise =
    interval === '–'
      ? 'too few problems for an interval'
      : `95% interval ${interval}, ${remark === '' ? 'within noise' : remark}`;
  return `${label}: ${old} → ${now} (${change}; ${noise})`;
}

function pairBlock(pair: Pair): Block {
  const side = (run: 'old' | 'new'): string => {
    const [sample, { good, count }] = [pair[run], pair.samples[run]];
    const facts = [...factsOf(sample), ...(count > 1 ? [`${good} of ${count} samples good`] : [])];
    return `  ${run} ${placeText(sample)} id ${sample.id}: ${facts.join(', ')}`;
  };
  const problem = pair.problem === null ? '' : ` ${quoted(pair.problem)}`;
  return [`${pair.change === 'worse' ? 'Worse' : 'Better'}: ${pair.id}${problem}`, side('old'), side('new')];
}

function factsOf({ outcome, answer, cause }: Sample): string[] {
  return [
    outcome === 'unknown' ? 'ungraded' : outcome,
    ...(answer === null ? [] : [`answer ${quoted(answer)}`]),
    ...(cause ? [cause.title] : []),
    ...(typeof cause?.step === 'number' ? [`look at step ${cause.step + 1}`] : []),
  ];
}
