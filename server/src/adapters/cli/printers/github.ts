import { failedGates } from '../../../protocol/gates';
import type { Range, Severity } from '../../../protocol/report';
import { inert } from '../terminal/text';
import type { Printer } from './printer';

type Properties = Readonly<Record<string, string | number | undefined>>;

const COMMANDS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'notice' };

/** Workflow commands, which GitHub Actions shows as annotations. */
export const githubPrinter: Printer = {
  trace(trace) {
    const { file, id, findings } = trace;
    const lines = findings.map(({ rule, severity, range, message, directive }) =>
      command(severity, { file, ...placeOf(range), title: `${rule} in ${id}` }, `${message} ${directive}`),
    );
    const gates = failedGates(trace).map((text) =>
      command('warning', { file, line: trace.range.start.line + 1, title: `gate in ${id}` }, text),
    );
    return [...lines, ...gates];
  },
  end: ({ problems }) =>
    problems.map(({ file, line, message }) =>
      command('error', { file, line: line === null ? undefined : line + 1, title: 'not checked' }, message),
    ),
};

/** GitHub takes columns only within one line. */
function placeOf({ start, end }: Range): Properties {
  const columns = start.line === end.line && { col: start.character + 1, endColumn: end.character + 1 };
  return { line: start.line + 1, endLine: end.line + 1, ...columns };
}

function command(severity: Severity, properties: Properties, message: string): string {
  const written = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${inert(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  return `::${COMMANDS[severity]} ${written.join(',')}::${inert(message).replaceAll('%', '%25')}\n`;
}
