const START = Date.parse('2026-01-05T10:00:00Z');
/** A span repeats this many of the latest messages, as an agent does whose context is full. */
const WINDOW = 12;

/** A session of Claude Code that reads one file after another. As in a real one, each result is stored twice. */
export function transcriptLines(calls: number, bytes: number): string[] {
  const lines: string[] = [];
  const add = (type: string, content: unknown, more: object = {}, id?: string): void => {
    const index = lines.length;
    const place = { parentUuid: index > 0 ? `u${index - 1}` : null, uuid: `u${index}`, sessionId: 's1' };
    const timestamp = new Date(START + 1000 * index).toISOString();
    lines.push(
      `${JSON.stringify({ ...place, type, message: { id, role: type, content }, timestamp, ...more })}\n`,
    );
  };
  add('user', 'Find out why the orchard report counts too many figs.');
  for (let call = 0; call < calls; call++) {
    const [id, file] = [`call-${call}`, `src/crate-${call}.ts`];
    const thinking = `Crate ${call} holds 6 trays, so ${call} * 6 = ${call * 6} trays are counted so far. The next file may add to that.`;
    const content = listing(call, bytes / calls / 2);
    add('assistant', [{ type: 'thinking', thinking }], {}, `m${call}`);
    add('assistant', [{ type: 'text', text: `I will read ${file} next.` }], {}, `m${call}`);
    add('assistant', [{ type: 'tool_use', id, name: 'Read', input: { file_path: file } }], {}, `m${call}`);
    add('user', [{ type: 'tool_result', tool_use_id: id, content }], {
      toolUseResult: { file: { content } },
    });
  }
  return lines;
}

/** OTLP, with a line for each span. Each call has a span for the model and one for the tool, and the runs go on at once. */
export function spanLines(runs: number, calls: number): string[] {
  const byRun = Array.from({ length: runs }, (_, run) => {
    const lines: string[] = [];
    const add = (named: Record<string, string>): void => {
      const attributes = Object.entries(named).map(([key, stringValue]) => ({
        key: `gen_ai.${key}`,
        value: { stringValue },
      }));
      const time = (offset: number): string => `${START + 10 * lines.length + offset}000000`;
      const span = {
        traceId: `t${run}`,
        spanId: `s${lines.length}`,
        startTimeUnixNano: time(0),
        endTimeUnixNano: time(5),
        attributes,
      };
      lines.push(`${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })}\n`);
    };
    const asked = { role: 'user', parts: [{ type: 'text', content: `Count the figs of orchard ${run}.` }] };
    const history: object[] = [];
    for (let call = 0; call < calls; call++) {
      const [id, result] = [`call-${call}`, listing(call, 200)];
      const parts = [
        { type: 'text', content: `I will count crate ${call} next.` },
        { type: 'tool_call', id, name: 'count', arguments: { crate: call } },
      ];
      const [input, output] = [[asked, ...history.slice(-WINDOW)], [{ role: 'assistant', parts }]];
      add({
        'operation.name': 'chat',
        'input.messages': JSON.stringify(input),
        'output.messages': JSON.stringify(output),
      });
      add({
        'operation.name': 'execute_tool',
        'tool.name': 'count',
        'tool.call.id': id,
        'tool.call.result': result,
      });
      history.push(...output, {
        role: 'tool',
        parts: [{ type: 'tool_call_response', id, response: result }],
      });
    }
    return lines;
  });
  return Array.from({ length: 2 * calls }, (_, span) => byRun.flatMap((lines) => lines[span] ?? [])).flat();
}

function listing(crate: number, characters: number): string {
  const line = (index: number): string =>
    `${index}\texport const tray${index} = weigh("crate ${crate}");`.padEnd(52);
  // With its escapes, a line takes 57 bytes of the file.
  return Array.from({ length: Math.ceil(characters / 57) }, (_, index) => line(index)).join('\n');
}
