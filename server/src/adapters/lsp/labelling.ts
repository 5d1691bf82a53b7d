import { judgeLabels, labelMarks, nextStep, relabel, stepAt } from '../../features/labels/labelling';
import { nextRecord } from '../../features/labels/next-record';
import { findTrace } from '../../features/records/find';
import { isCritiqued, type VersionedPlace } from '../../protocol/judging';
import { nearestIndex } from '../../protocol/positions';
import type { Failure, TraceReport } from '../../protocol/report';
import { rolloutLabels } from '../../protocol/rollouts';
import { saveLabels } from '../../workspace/labels/label-file';
import type { Answer, Services } from './requests';
import { fileOf, originOf } from './uris';

export function answerLabelRequests(
  answer: Answer,
  { engine, scorers, sessions, dataFiles }: Services,
): void {
  const tracesAt = async ({ uri, version }: VersionedPlace): Promise<readonly TraceReport[]> => {
    const snapshot = await sessions.fullSnapshot(uri);
    if (snapshot?.layout !== 'steps') throw new Error('Open a trace to label its steps.');
    if (snapshot.version !== version) throw new Error('The text has changed. Try again.');
    return snapshot.report.traces;
  };

  answer('steplint/labelMarks', async ({ uri }) => {
    const [snapshot, file] = [await sessions.fullSnapshot(uri), originOf(uri)];
    if (snapshot?.layout !== 'steps' || file === null) return null;
    return { version: snapshot.version, ...(await labelMarks(file, snapshot.report.traces)) };
  });
  answer('steplint/label', async ({ label, ...place }) => {
    const found = stepAt(await tracesAt(place), place.position);
    if (!found) throw new Error('Put the cursor in a step.');
    return relabel(savedFileOf(place.uri), [{ ...found, label, by: 'person' }]);
  });
  answer('steplint/labelFromCritiques', async (place) => {
    const traces = await tracesAt(place);
    const trace = traces[nearestIndex(traces, place.position)];
    const changes = trace && isCritiqued(trace) ? judgeLabels(trace) : [];
    if (changes.length === 0) throw new Error('No judge has critiqued this trace.');
    return relabel(savedFileOf(place.uri), changes);
  });
  answer('steplint/saveLabels', ({ uri, changes }) => saveLabels(savedFileOf(uri), changes));
  answer('steplint/saveRolloutLabels', ({ uri, trace }) =>
    saveLabels(savedFileOf(uri), rolloutLabels(trace)),
  );
  answer('steplint/nextToLabel', async (query, signal) => {
    const file = savedFileOf(query.uri);
    const snapshot = await sessions.fullSnapshot(query.uri);
    if (snapshot?.layout === 'steps') {
      const range = await nextStep(file, snapshot.report.traces, query);
      if (range) return { range };
      if (file === fileOf(query.uri)) return null;
    }
    const scorer = await scorers.waiting();
    const place = await nextRecord(engine.analysis, file, { ...query, scorer, signal });
    const record = place && (await findTrace(await dataFiles.onDisk(file), place, 1));
    return record && { record };
  });
  answer('steplint/hideScores', ({ isHidden }) => sessions.hideScores(isHidden));
}

/** The requests behind the export of labels and the trust report. */
export function answerTrustRequests(answer: Answer, { engine, scorers, judges, sessions }: Services): void {
  const filesOf = (uris: readonly string[]): string[] => uris.map(savedFileOf);

  answer('steplint/exportLabels', async ({ uris, format }, signal) => {
    const result = { text: '', leftOut: 0, problems: [] as Failure[] };
    for await (const item of engine.labels.export(filesOf(uris), format, { signal })) {
      if ('record' in item) result.text += `${JSON.stringify(item.record)}\n`;
      else if ('problem' in item) result.problems.push(item.problem);
      else result.leftOut++;
    }
    return result;
  });
  answer('steplint/estimateEvaluation', async ({ uris }, signal) => {
    const setup = await judges.requireSetup();
    return (await judges.criticFor(setup)).estimateEvaluation(filesOf(uris), { ...setup, signal });
  });
  answer('steplint/evaluate', async ({ uris, ofJudge }, signal) => {
    if (!ofJudge) return engine.evaluate(filesOf(uris), { scorer: await scorers.waiting(), signal });
    const setup = await judges.requireSetup();
    return (await judges.criticFor(setup)).evaluate(filesOf(uris), { ...setup, signal });
  });
  answer('steplint/calibrate', async ({ uris }, signal) => {
    const result = await engine.labels.calibrate(filesOf(uris), { scorer: await scorers.own(), signal });
    sessions.recheckAll();
    return result;
  });
  answer('steplint/removeCalibration', async ({ uris }) => {
    for (const path of filesOf(uris).slice(0, 1))
      await engine.labels.removeCalibration(path, { scorer: await scorers.own() });
    sessions.recheckAll();
  });
}

function savedFileOf(uri: string): string {
  const file = originOf(uri);
  if (file === null) throw new Error('Save the file first: its labels are kept beside it.');
  return file;
}
