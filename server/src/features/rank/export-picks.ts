import type { Analysis } from '../../analysis/analysis';
import {
  passagesUnder,
  systemPromptOf,
  turnOf,
  wholeConversation,
  withPrompt,
} from '../../analysis/conversation';
import { traceDigest } from '../../analysis/examine';
import { inputsOf, type Files } from '../../analysis/input';
import type { ReadTrace } from '../../analysis/read';
import { CHANGED } from '../../analysis/target';
import { recordDigest } from '../../core/trace/identity';
import type { Trace } from '../../core/trace/trace';
import { writtenText } from '../../core/trace/written-text';
import { contextsOf } from '../../formats/passages/write';
import type { ReadOptions } from '../../formats/record';
import { openAiMessages } from '../../models/chat/tool-calls';
import type { Ranking } from '../../protocol/ranking';
import type { Sample } from '../../protocol/runs';
import { exportByDigest } from '../../workspace/export-records';
import { writeExport } from '../../workspace/files/write-export';

export interface ExportedPicks {
  readonly count: number;
  /** False if the picks were written anew, as JSON lines. */
  readonly areUnchanged: boolean;
}

interface FoundPick extends ReadTrace {
  readonly pick: Sample;
}

const LINES_NAME = /\.(?:jsonl|ndjson)(?:\.gz)?$/i;

/** Copies the picks' records, unless that would bring their rivals along or mix the formats of several files. */
export async function exportPicks(
  analysis: Analysis,
  files: Files,
  { groups }: Pick<Ranking, 'groups'>,
  target: string,
  { map, force }: ReadOptions,
): Promise<ExportedPicks> {
  const picks = groups.flatMap(({ best, samples }) => (best === null ? [] : samples.slice(0, 1)));
  if (picks.length === 0) throw new Error(`There is no pick, so ${target} was not written.`);
  const paths = inputsOf(files).map(({ path }) => path);
  const [only] = paths;
  const sharesRecords = groups.some(({ samples }) => samples.some(({ place }) => place.trace > 0));
  const found = findAgain(analysis.traces(files, { map, force }), picks);
  if (only !== undefined && paths.length === 1 && !sharesRecords) {
    const digests: string[] = [];
    for await (const { record } of found) digests.push(recordDigest(record));
    await exportByDigest(only, digests, target, map);
    return { count: picks.length, areUnchanged: true };
  }
  if (!LINES_NAME.test(target)) {
    const cause = sharesRecords ? 'A record holds several samples' : 'The run has several files';
    throw new Error(`${cause}, so the picks are written as JSON lines. Give a name that ends in .jsonl.`);
  }
  await writeExport(target, linesOf(found), paths);
  return { count: picks.length, areUnchanged: false };
}

/** By what they say, since the files may have changed after they were ranked. Throws at the end if one is gone. */
async function* findAgain(
  items: ReturnType<Analysis['traces']>,
  picks: readonly Sample[],
): AsyncGenerator<FoundPick> {
  const waiting = new Map(picks.map((pick) => [pick.digest + pick.file, pick]));
  for await (const item of items) {
    if ('problem' in item) continue;
    const key = traceDigest(item.trace) + item.job.name;
    const pick = waiting.get(key);
    if (pick) yield { ...item, pick };
    waiting.delete(key);
  }
  if (waiting.size > 0) throw new Error(CHANGED);
}

async function* linesOf(found: AsyncIterable<FoundPick>): AsyncGenerator<string> {
  for await (const { pick, trace } of found)
    yield `${JSON.stringify({ id: pick.id, ...fieldsOf(trace), reference: pick.reference ?? undefined })}\n`;
}

/** One question and its reply are plain fields. With earlier turns or tool calls, they are messages. */
function fieldsOf(trace: Trace): object {
  const [system, conversation] = [systemPromptOf(trace)?.whole, wholeConversation(trace)];
  const contexts = contextsOf(passagesUnder(system ?? '', conversation));
  const { turns } = conversation;
  if (turns.length <= 2 && turns.every(({ calls }) => !calls)) {
    const [thinking, response] = [writtenText(trace, 'thinking'), writtenText(trace, 'reply')];
    return { system, contexts, problem: trace.problem?.text, thinking: thinking || undefined, response };
  }
  const messages = openAiMessages(withPrompt(system ?? '', turns));
  const thoughts = turnOf(trace, Infinity).turn.filter(({ kind }) => kind === 'thinking');
  const thinking = thoughts.map(({ text }) => text.text).join('\n\n') || undefined;
  return { contexts, messages: messages.with(-1, { ...messages.at(-1), reasoning_content: thinking }) };
}
