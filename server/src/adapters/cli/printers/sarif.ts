import { createHash } from 'node:crypto';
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

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
/** GitHub rejects a run that has more. */
const MOST_RESULTS = 25_000;

interface Result {
  readonly level: string;
  readonly partialFingerprints: { readonly 'steplint/v1': string };
  readonly [field: string]: unknown;
}

/** SARIF 2.1.0, whose columns count UTF-16 units as ours do. GitHub replaces a run with the next of its `category`. */
export function sarifPrinter(category?: string): Printer {
  const rules = [...RULES, GATE_RULE].map(({ id, severity, summary }) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: id === GATE_RULE.id ? summary : `${summary} Run "steplint explain ${id}" for more.` },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const tool = { driver: { name: 'steplint', version, rules } };
  const automation = category === undefined ? '' : `"automationDetails":${toJson({ id: `${category}/` })},`;
  // Held to the end, so that no error is left out for a lesser result that came before it.
  const held: { isError: boolean; text: string }[] = [];
  const counts = { errors: 0, others: 0 };
  const repeats = new Map<string, number>();
  return {
    begin: `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${toJson(tool)},${automation}"columnKind":"utf16CodeUnits","results":[`,
    trace(trace) {
      for (const result of resultsOf(trace)) {
        const isError = result.level === 'error';
        if (++counts[isError ? 'errors' : 'others'] > MOST_RESULTS) continue;
        const own = result.partialFingerprints['steplint/v1'];
        const count = (repeats.get(`${trace.file} ${own}`) ?? 0) + 1;
        repeats.set(`${trace.file} ${own}`, count);
        // GitHub reads only this one. Its own hash of the line could not tell apart the findings of one JSONL record.
        const partialFingerprints = { 'steplint/v1': own, primaryLocationLineHash: `${own}:${count}` };
        held.push({ isError, text: toJson({ ...result, partialFingerprints }) });
      }
      return [];
    },
    end({ problems }) {
      let room = MOST_RESULTS - counts.errors;
      const results = held.filter(({ isError }) => isError || room-- > 0).map(({ text }) => `\n${text}`);
      const leftOut = counts.errors + counts.others - results.length;
      const notice = `Results left out: ${leftOut}, since GitHub takes at most ${MOST_RESULTS}. Use --shard for them all.`;
      const invocation = {
        executionSuccessful: problems.length === 0,
        toolExecutionNotifications: [
          ...problems.map(notificationOf),
          ...(leftOut > 0 ? [{ level: 'warning', message: messageOf(notice) }] : []),
        ],
      };
      return `${results.join(',')}\n],"invocations":[${toJson(invocation)}]}]}\n`;
    },
  };
}

function resultsOf(trace: TraceReport): Result[] {
  const gates = failedGates(trace).map((text) => ({
    ruleId: GATE_RULE.id,
    level: GATE_RULE.severity,
    message: messageOf(text),
    locations: [locationOf(trace.file, regionOf(trace.range))],
    partialFingerprints: {
      'steplint/v1': createHash('sha256').update(`gate ${trace.id}`).digest('hex').slice(0, 16),
    },
    properties: { trace: trace.id },
  }));
  return [...trace.findings.map((finding) => resultOf(finding, trace)), ...gates];
}

function resultOf(finding: FindingReport, { file, id }: TraceReport): Result {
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
