import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { judgeOutcome } from '../../server/src/core/maths/answers/outcome';
import { callsOf } from '../../server/src/core/trace/calls';
import { isCut } from '../../server/src/core/trace/events';
import { turnsOf } from '../../server/src/core/trace/turns';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import { writeBack } from '../../server/src/formats/editing/write-back';
import type { SourcedTrace } from '../../server/src/formats/record';
import { looksLikeTraces } from '../../server/src/formats/sniff';
import { looksLikeRecords } from '../../server/src/protocol/sniff';
import { describeWithShared, sharedPath } from '../support/shared';
import { failuresIn, filesUnder, readFile, readText, stepsOf, tracesIn } from './support';

const README_ROW = /^\| ([\w./-]+\/[\w.-]*)[^|]*\|[^|]*\|[^|]*\|([^|]*)\|([^|]*)\|([^|]*)\|/gm;

const runsIn = async (name: string) => tracesIn(await readFile(sharedPath('samples/agents', name)));
const count = ({ events }: SourcedTrace, kind: string) =>
  events.filter((event) => event.kind === kind).length;
const textCount = ({ events }: SourcedTrace) =>
  events.filter((event) => event.kind === 'reply' && isCut(event)).length;
const toolsCalled = (run: SourcedTrace) => callsOf(run).map(({ call }) => call.name);
const failedCalls = (run: SourcedTrace) => callsOf(run).filter(({ call }) => call.result?.failed);
const unanswered = (run: SourcedTrace) => callsOf(run).flatMap(({ call }) => (call.result ? [] : call.name));

describeWithShared('real logs of agents', () => {
  const samples = () => filesUnder(sharedPath('samples/agents'));

  it('give the calls, results and texts that their list does', async () => {
    const rows = [...readFileSync(sharedPath('samples/agents/README.md'), 'utf8').matchAll(README_ROW)];
    for (const file of samples()) {
      const [, , ...columns] = rows.find(([, name]) => file.startsWith(sharedPath('samples/agents', name)))!;
      const readings = await readFile(file);
      const runs = tracesIn(readings);
      const found = [
        runs.map((run) => count(run, 'tool-call')),
        runs.map((run) => count(run, 'tool-result')),
        runs.map(textCount),
      ];
      const listed = columns.map((column) => column.match(/\d+/g)!.map(Number));
      assert.deepEqual([found, failuresIn(readings)], [listed, []], file);
    }
  });

  it('are noticed, and each opens as a document that holds its steps', async () => {
    for (const file of samples()) {
      const saved = readFileSync(file, 'utf8');
      assert.ok(looksLikeRecords(saved) && looksLikeTraces(saved, file), file);
      for (const { record, traces } of await readFile(file)) {
        traces.forEach((run, index) => {
          const { text } = renderRecord(run);
          assert.deepEqual(
            tracesIn(readText(text, '')).flatMap(stepsOf),
            stepsOf(run).map((step) => step.trim()),
            file,
          );
          assert.deepEqual(writeBack(record, index, text), { edits: [] }, file);
        });
      }
    }
  });

  it('give the rewards and expected calls of tau-bench and tau2', async () => {
    const [first, second, third] = await runsIn('tau-bench/airline-gpt-4o.json');
    assert.deepEqual(
      [first, second, third].map(({ id, metadata }) => [id, metadata.reward]),
      [
        ['1@1', 1],
        ['11@1', 0],
        ['43@2', 0],
      ],
    );
    assert.equal(failedCalls(second).length, 1);
    assert.ok(third.expectedCalls?.some(({ name }) => name === 'update_reservation_passengers'));
    const simulations = await runsIn('tau2/airline-grok-4-fast.json');
    assert.deepEqual(
      simulations.map((run) => [run.metadata.reward, run.events[0].kind, run.alternativeCalls?.length]),
      [
        [1, 'system', 2],
        [0, 'system', 2],
      ],
    );
  });

  it('name the calls of SWE-agent, and take no exit status or score for a reward', async () => {
    const [called] = await runsIn('swe-agent/function-calling.traj');
    const [written] = await runsIn('swe-agent/text-actions.traj');
    const [scored] = await runsIn('langfuse/langgraph.json');
    assert.equal(toolsCalled(called).join(), 'find_file,open,edit,bash,submit');
    assert.equal(toolsCalled(written).join(), 'find_file,open,edit,python,submit');
    for (const run of [called, written, scored]) assert.equal(run.metadata.reward, undefined);
  });

  it('tell prompts from results and settings in transcripts', async () => {
    const [claude] = await runsIn('claude-code/pomodoro.jsonl');
    const [codex] = await runsIn('codex/pomodoro.jsonl');
    assert.deepEqual([turnsOf(claude).length, count(claude, 'thinking')], [2, 4]);
    assert.deepEqual([turnsOf(codex).length, count(codex, 'thinking')], [3, 14]);
    assert.deepEqual(failedCalls(codex), callsOf(codex).slice(-1));
  });

  it('leave a call without a result where the log has none', async () => {
    const lacking = {
      'atif/openhands.json': ['finish'],
      'codex/aborted.jsonl': ['shell', 'shell'],
      'langfuse/pydantic-ai.json': ['final_result'],
      'otel-genai/sub-agents.json': [],
      'openinference/sub-agent.json': [],
    };
    for (const [name, calls] of Object.entries(lacking))
      assert.deepEqual(unanswered((await runsIn(name))[0]), calls, name);
  });

  it('have their rewards for outcomes, in all 200 airline runs', async () => {
    const runs = tracesIn(await readFile(sharedPath('data/agents/tau-airline-gpt-4o.json.gz')));
    const outcomes = runs.map((run) => judgeOutcome(run).outcome);
    assert.deepEqual(
      outcomes,
      runs.map(({ metadata }) => (metadata.reward === 1 ? 'correct' : 'incorrect')),
    );
    assert.deepEqual([runs.length, outcomes.filter((outcome) => outcome === 'correct').length], [200, 84]);
    assert.deepEqual([runs.flatMap(callsOf).length, runs.flatMap(failedCalls).length], [1164, 73]);
  });
});
