import assert from 'node:assert/strict';
import { missingFrom, sampleOf, sightingsOf } from '../../scripts/ecosystem/listings';
import { isHeldOut, type Result } from '../../scripts/ecosystem/results';
import { filesTable, rulesTable } from '../../scripts/ecosystem/tables';
import { asShownIn, rateOf, readVerdicts, unearnedBy, type Verdict } from '../../scripts/ecosystem/verdicts';
import type { Severity } from '../../server/src/protocol/report';

function traceOf(id: string, grade: Result['grade'], ...found: [fingerprint: string, Severity][]): Result {
  const text = { step: 0, quote: '', message: '', before: '', after: '' };
  const findings = found.map(([fingerprint, severity]) => ({ rule: 'loop', fingerprint, severity, ...text }));
  return {
    file: 'figs',
    id,
    grade,
    outcome: 'correct',
    answer: null,
    reference: null,
    problem: '',
    findings,
  };
}

function verdictsOf(severity: Verdict['severity'], ...opinions: Verdict['opinion'][]): Verdict[] {
  return opinions.map((opinion, at) => ({
    rule: 'loop',
    fingerprint: `f${at}`,
    file: 'figs',
    severity,
    opinion,
  }));
}

const real = (count: number): Verdict['opinion'][] => Array.from({ length: count }, () => 'real');

describe('the measure of rules on real traces', () => {
  it('asks 19 in 20 of an error, and 3 in 5 of a warning', () => {
    assert.deepEqual(unearnedBy(verdictsOf('error', ...real(19), 'false'), 'loop'), []);
    assert.deepEqual(unearnedBy(verdictsOf('error', ...real(18), 'minor'), 'loop'), ['error']);
    assert.deepEqual(unearnedBy(verdictsOf('warning', ...real(3), 'false', 'false'), 'loop'), []);
    assert.deepEqual(unearnedBy(verdictsOf('warning', ...real(2), 'false', 'false'), 'loop'), ['warning']);
  });

  it('lets a note be minor', () => {
    assert.deepEqual(rateOf(verdictsOf('info', 'minor', 'false'), 'loop', 'info'), { real: 1, judged: 2 });
  });

  it('counts a verdict at the severity that its finding has now', () => {
    const results = [traceOf('a', 'right', ['f0', 'info'], ['f1', 'info'], ['f1', 'error'])];
    const shown = asShownIn(results, verdictsOf('error', ...real(3)));
    assert.deepEqual(
      shown.map(({ severity }) => severity),
      ['info', 'error', 'gone'],
    );
  });

  it('counts traces by their grade, and marks a rule that misses its bar', () => {
    const results = [
      traceOf('a', 'right', ['f0', 'error']),
      traceOf('b', 'right'),
      traceOf('c', 'wrong', ['f1', 'error']),
    ];
    assert.match(filesTable(results), /figs +1\/2 50\.0% +1\/1 100\.0%/);
    assert.match(
      rulesTable(results, verdictsOf('error', 'false', 'real')),
      /error loop +1\/1\/0 +2 +1\/2 50\.0% +too low/,
    );
  });

  it('lists a finding whose severity changed as one that came', () => {
    const before = sightingsOf([traceOf('a', 'right', ['f0', 'error'], ['f1', 'error'])]);
    const after = sightingsOf([traceOf('a', 'right', ['f0', 'error'], ['f1', 'info'])]);
    assert.deepEqual(
      missingFrom(before, after).map(({ fingerprint }) => fingerprint),
      ['f1'],
    );
  });

  it('keeps a finding in the sample when others go', () => {
    const all = sightingsOf(
      Array.from({ length: 30 }, (_, at) => traceOf(`t${at}`, 'right', [`f${at}`, 'error'])),
    );
    const [first, ...others] = sampleOf(all, 5, '1');
    assert.deepEqual(
      sampleOf(
        all.filter((each) => each !== first),
        4,
        '1',
      ),
      others,
    );
    assert.notDeepEqual(sampleOf(all, 5, '2'), [first, ...others]);
  });

  it('holds out about a third of the ids', () => {
    const held = Array.from({ length: 900 }, (_, at) => `id${at}`).filter(isHeldOut).length;
    assert.ok(held > 250 && held < 350, String(held));
  });

  it('keeps no text of a trace in a verdict', () => {
    const lines = readVerdicts().map(({ fingerprint, file, severity, opinion }) =>
      [fingerprint, file, severity, opinion].join(' '),
    );
    const form = /^[\da-f]{16} [\w-]+ (?:error|warning|info|gone) (?:real|minor|false)$/;
    assert.deepEqual(
      lines.filter((line) => !form.test(line)),
      [],
    );
  });
});
