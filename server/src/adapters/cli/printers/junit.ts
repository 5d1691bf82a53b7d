import { groupBy } from '../../../core/text/group-by';
import { failedGates } from '../../../protocol/gates';
import type { FindingReport, Failure, TraceReport } from '../../../protocol/report';
import { isFailing, type FailLevel } from '../run/tally';
import { inert, present } from '../terminal/text';
import type { Printer } from './printer';

interface TestCase {
  readonly file: string;
  readonly name: string;
  readonly result: 'passed' | 'failure' | 'error';
  /** XML. */
  readonly content: string;
}

/** XML has no way to write these, even escaped. */
const NOT_XML = /[\p{Cs}\ufffe\uffff]/gu;

/** A suite for each file and a case for each trace. A suite opens with its counts, so nothing is written until the end. */
export function junitPrinter(failOn: FailLevel): Printer {
  const cases: TestCase[] = [];
  return {
    trace(trace) {
      cases.push(traceCase(trace, failOn));
      return '';
    },
    *end({ problems }) {
      const all = [...cases, ...problems.map(failureCase)];
      yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="steplint" ${countsOf(all)}>\n`;
      for (const [file, suite] of groupBy(all, ({ file }) => file)) {
        yield `<testsuite name="${escaped(file)}" ${countsOf(suite)}>\n`;
        for (const { name, content } of suite)
          yield `<testcase classname="${escaped(file)}" name="${escaped(name)}">${content}</testcase>\n`;
        yield '</testsuite>\n';
      }
      yield '</testsuites>\n';
    },
  };
}

function traceCase(trace: TraceReport, failOn: FailLevel): TestCase {
  const { file, id, summary, findings } = trace;
  const lineOf = ({ range: { start }, rule, message, directive }: FindingReport): string =>
    `${file}:${start.line + 1}:${start.character + 1} ${rule}: ${message} ${directive}`;
  const fails = ({ severity }: FindingReport): boolean => isFailing(severity, failOn);
  const faults = findings.filter(fails).map(lineOf);
  const remarks = [...findings.filter((finding) => !fails(finding)).map(lineOf), ...failedGates(trace)];
  const attributes = `message="${escaped(summary)}" type="${findings.find(fails)?.rule ?? ''}"`;
  const content = present(
    faults.length > 0 && `<failure ${attributes}>${faults.map(escaped).join('\n')}</failure>`,
    remarks.length > 0 && `<system-out>${remarks.map(escaped).join('\n')}</system-out>`,
  );
  return { file, name: id, result: faults.length > 0 ? 'failure' : 'passed', content: content.join('') };
}

function failureCase({ file, line, message }: Failure): TestCase {
  const name = line === null ? 'not checked' : `line ${line + 1}`;
  return {
    file,
    name,
    result: 'error',
    content: `<error message="${escaped(message)}" type="not-checked"/>`,
  };
}

function countsOf(cases: readonly TestCase[]): string {
  const count = (wanted: TestCase['result']): number =>
    cases.filter(({ result }) => result === wanted).length;
  return `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
}

function escaped(text: string): string {
  return inert(text)
    .replace(NOT_XML, '\ufffd')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
