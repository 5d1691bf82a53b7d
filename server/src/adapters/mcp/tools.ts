import type { McpServer, ServerContext } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { reportsOn } from '../../analysis/reports-on';
import type { RunOptions } from '../../analysis/runs/read-run';
import { FIELD_ROLES, parseFieldMap } from '../../formats/field-map';
import type { Failure, ReportItem } from '../../protocol/report';
import type { Engine } from '../library/engine';
import { filesAt } from './files';
import { type Block, pageOf } from './paging';
import { comparisonBlocks, faultBlocks } from './run-blocks';
import { traceBlocks } from './trace-blocks';

/** Well under what the transport takes in one message. */
const LONGEST_TEXT = 1_000_000;
const LONGEST_ARGUMENT = 1000;
const PROGRESS_INTERVAL_MS = 1000;

const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };

const words = z.string().min(1).max(LONGEST_ARGUMENT);
const pathTo = (what: string): z.ZodString =>
  words.describe(`${what}: a file, a folder or a glob, relative to the served folder`);
const common = {
  map: words
    .describe(
      `For a home-made format, as in "problem=question,response=cot.text". Roles: ${FIELD_ROLES.join(', ')}`,
    )
    .optional(),
  page: z.int().min(1).default(1),
};

const checkTrace = {
  title: 'Check a trace',
  description:
    'Finds the step where reasoning or an agent run went wrong, why, and what to change. Give text or path. Of many traces, those with a fault are listed. No finding does not prove a trace right.',
  inputSchema: z.strictObject({
    text: z
      .string()
      .max(LONGEST_TEXT, 'The text is too long. Save it to a file, and give its path.')
      .describe(
        'Plain reasoning, perhaps with "Problem:" before it and "Answer:" and "Reference:" after it, or the JSON of a chat or log',
      )
      .optional(),
    path: pathTo('The traces').optional(),
    id: words.describe('Only the trace with this id').optional(),
    steps: z.boolean().describe('Also list every step, with its verdict').optional(),
    ...common,
  }),
  annotations,
};

const runFaults = {
  title: "Group a run's faults",
  description: "Groups a run's failed traces by cause, largest first, each with a count and an example.",
  inputSchema: z.strictObject({
    path: pathTo('The run'),
    group: z.int().min(1).describe("A group's number, for more examples and all its ids").optional(),
    ...common,
  }),
  annotations,
};

const compareRuns = {
  title: 'Compare two runs',
  description:
    'Says what got worse and better between two runs on the same problems, and whether each change is beyond noise.',
  inputSchema: z.strictObject({ old: pathTo('The earlier run'), new: pathTo('The later run'), ...common }),
  annotations,
};

/** What a tool throws reaches the caller as a tool's error. */
export function registerTools(server: McpServer, engine: Engine, folder: string): void {
  server.registerTool('check_trace', checkTrace, async ({ text, path, id, steps, map, page }, context) => {
    if ((text === undefined) === (path === undefined)) throw new Error('Give either "text" or "path".');
    if (text?.trim() === '') throw new Error('The text is empty.');
    const options = { ...optionsFor(map, context), force: path === undefined };
    const { files, refused } =
      path === undefined
        ? { files: [{ name: 'text', text: text ?? '', origin: null }], refused: [] }
        : await filesAt(folder, path, options.map);
    async function* items(): AsyncGenerator<ReportItem> {
      yield* refused.map((problem) => ({ problem }));
      let count = 0;
      for await (const item of reportsOn(engine.analysis, files, id, options)) {
        options.onProgress?.(++count);
        yield item;
      }
    }
    return resultOf(traceBlocks(items(), { steps, showsAll: id !== undefined || steps === true }), page);
  });

  server.registerTool('run_faults', runFaults, async ({ path, group, map, page }, context) => {
    const options = optionsFor(map, context);
    const { files, refused } = await filesAt(folder, path, options.map);
    return resultOf(
      faultBlocks(withFailures(await engine.runs.faults(files, options), refused), group),
      page,
    );
  });

  server.registerTool('compare_runs', compareRuns, async ({ map, page, ...paths }, context) => {
    const options = optionsFor(map, context);
    const [old, now] = [
      await filesAt(folder, paths.old, options.map),
      await filesAt(folder, paths.new, options.map),
    ];
    const comparison = await engine.runs.compare(old.files, now.files, options);
    return resultOf(comparisonBlocks(withFailures(comparison, [...old.refused, ...now.refused])), page);
  });
}

/** Progress keeps a client from timing out on a long run. */
function optionsFor(map: string | undefined, { mcpReq }: ServerContext): RunOptions {
  const progressToken = mcpReq._meta?.progressToken;
  let toldAt = 0;
  const onProgress = (progress: number): void => {
    if (progressToken === undefined || Date.now() - toldAt < PROGRESS_INTERVAL_MS) return;
    toldAt = Date.now();
    // A client that has gone needs no news.
    mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress } }).catch(() => {});
  };
  return { map: map === undefined ? undefined : parseFieldMap(map), signal: mcpReq.signal, onProgress };
}

function withFailures<Result extends { problems: readonly Failure[] }>(
  result: Result,
  more: readonly Failure[],
): Result {
  return { ...result, problems: [...more, ...result.problems] };
}

async function resultOf(
  blocks: AsyncIterable<Block> | Iterable<Block>,
  page: number,
): Promise<{ content: { type: 'text'; text: string }[] }> {
  return { content: [{ type: 'text', text: await pageOf(blocks, page) }] };
}
