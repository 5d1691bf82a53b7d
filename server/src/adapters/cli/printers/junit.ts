import { failedGates } from '../../../protocol/gates';
import type { FindingReport, Failure, TraceReport } from '../../../protocol/report';
import { isFailing, type FailLevel } from '../tally';
import { inert } from '../terminal-text';
import type { Printer } from './printer';

interface TestCase {
  readonly result: 'passed' | 'failure' | 'error';
  readonly xml: string;
}

/** XML has no way to write these, even escaped. */
const NOT_XML = /[\p{Cs}\ufffe\uffff]/gu;

/** A suite for each file and a case for each trace. A suite opens with its counts, so nothing is written until the end. */
export function junitPrinter(failOn: FailLevel): Printer {
  const suites = new Map<string, TestCase[]>();
  const add = (file: string, testCase: TestCase): void => {
    if (!suites.get(file)?.push(testCase)) suites.set(file, [testCase]);
  };
  return {
    begin: () => '',
    trace(trace) {
      add(trace.file, traceCase(trace, failOn));
      return '';
    },
    end(problems) {
      for (const problem of problems) add(problem.file, problemCase(problem));
      const written = [...suites].map(
        ([file, cases]) =>
          `<testsuite name="${escaped(file)}" ${countsOf(cases)}>\n${cases.map(({ xml }) => xml).join('')}</testsuite>\n`,
      );
      const counts = countsOf([...suites.values()].flat());
      return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="steplint" ${counts}>\n${written.join('')}</testsuites>\n`;
    },
  };
}

function traceCase(trace: TraceReport, failOn: FailLevel): TestCase {
  const { file, id, summary, findings } = trace;
  const lineOf = ({ range: { start }, rule, message, directive }: FindingReport): string =>
    `${file}:${start.line + 1}:${start.character + 1} ${rule}: ${message} ${directive}`;
  const failing = findings.filter(({ severity }) => isFailing(severity, failOn));
  const faults = failing.map(lineOf);
  const remarks = [
    ...findings.filter((finding) => !failing.includes(finding)).map(lineOf),
    ...failedGates(trace),
  ];
  const attributes = `message="${escaped(summary)}" type="${failing[0]?.rule ?? ''}"`;
  const content = [
    faults.length > 0 ? `<failure ${attributes}>${faults.map(escaped).join('\n')}</failure>` : '',
    remarks.length > 0 ? `<system-out>${remarks.map(escaped).join('\n')}</system-out>` : '',
  ];
  return { result: faults.length > 0 ? 'failure' : 'passed', xml: caseXml(file, id, content.join('')) };
}

function problemCase({ file, line, message }: Failure): TestCase {
  const name = line === null ? 'not checked' : `line ${line + 1}`;
  return {
    result: 'error',
    xml: caseXml(file, name, `<error message="${escaped(message)}" type="not-checked"/>`),
  };
}

function caseXml(file: string, name: string, content: string): string {
  return `<testcase classname="${escaped(file)}" name="${escaped(name)}">${content}</testcase>\n`;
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
