import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../../../package.json';
import { failedGates } from '../../../protocol/gates';
import type { FindingReport, Failure, Range, Severity, TraceReport } from '../../../protocol/report';
import { RULES } from '../../../core/verdict/rules';
import { toJson } from './json';
import type { Printer } from './printer';

const LEVELS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'note' };
const GATE_RULE = {
  id: 'gate',
  severity: 'warning',
  summary: 'The trace fails a gate of steplint.jsonc.',
} as const;

/** SARIF 2.1.0, whose columns count UTF-16 units as ours do. */
export function sarifPrinter(): Printer {
  const rules = [...RULES, GATE_RULE].map(({ id, severity, summary }) => ({
    id,
    shortDescription: { text: summary },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const tool = { driver: { name: 'steplint', version, rules } };
  let printed = 0;
  return {
    begin: `{"version":"2.1.0","runs":[{"tool":${toJson(tool)},"columnKind":"utf16CodeUnits","results":[`,
    trace: (trace) => resultsOf(trace).map((result) => `${printed++ === 0 ? '' : ','}\n${toJson(result)}`),
    end({ problems }) {
      const invocation = {
        executionSuccessful: problems.length === 0,
        toolExecutionNotifications: problems.map(notificationOf),
      };
      return `\n],"invocations":[${toJson(invocation)}]}]}\n`;
    },
  };
}

function resultsOf(trace: TraceReport): object[] {
  const gates = failedGates(trace).map((text) => ({
    ruleId: GATE_RULE.id,
    level: GATE_RULE.severity,
    message: messageOf(text),
    locations: [locationOf(trace.file, regionOf(trace.range))],
    properties: { trace: trace.id },
  }));
  return [...trace.findings.map((finding) => resultOf(finding, trace)), ...gates];
}

function resultOf(finding: FindingReport, { file, id }: TraceReport): object {
  const { rule, severity, message, directive, range, fingerprint, step, fix, fixSafety, fixTitle } = finding;
  const replacements = fix?.map((edit) => ({
    deletedRegion: regionOf(edit.range),
    insertedContent: { text: edit.newText },
  }));
  const artifactChanges = [{ artifactLocation: { uri: uriOf(file) }, replacements }];
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: messageOf(`${message} ${directive}`),
    locations: [locationOf(file, regionOf(range))],
    partialFingerprints: { 'steplint/v1': fingerprint },
    // SARIF cannot mark a fix as unsafe, and its readers apply one with a click.
    ...(fixSafety === 'safe' && {
      fixes: [{ description: messageOf(fixTitle ?? directive), artifactChanges }],
    }),
    properties: { trace: id, step },
  };
}

function notificationOf({ file, line, message }: Failure): object {
  const region = line === null ? undefined : { startLine: line + 1 };
  return { level: 'error', message: messageOf(message), locations: [locationOf(file, region)] };
}

/** A message may hold links, written as in Markdown. Users' text must not make one. */
function messageOf(text: string): object {
  return { text: text.replaceAll('](', '] (') };
}

function locationOf(file: string, region: object | undefined): object {
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } };
}

function regionOf({ start, end }: Range): object {
  return {
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

function uriOf(file: string): string {
  if (path.isAbsolute(file)) return pathToFileURL(file).href;
  return path.normalize(file).split(path.sep).map(encodeURIComponent).join('/');
}
