import type { TextDocument } from 'vscode-languageserver-textdocument';
import { TRACE_LANGUAGE, type VisibleLines } from '../../protocol/messages';
import type { Report } from '../../protocol/report';
import { reasonOf } from '../../core/errors';
import type { Engine } from '../library/engine';
import { holdsTraces } from '../../analysis/find-files';
import type { Client } from './client';
import { sizeHeapFor } from './heap';
import type { Judges } from './judging/judges';
import { Reviews } from './judging/reviews';
import type { ActiveScorer } from './scoring/active-scorer';
import { streamScores } from './scoring/stream-scores';
import { pendingTraces } from './scoring/views';
import type { Checker, Result } from './session';
import { fileOf, originOf } from './uris';

const DATA_LANGUAGE = /^(?:jsonl?|ndjson|csv|tsv)$/;
const DATA_NAME = /\.(?:jsonl?|ndjson|csv|tsv)$/i;

export interface Sources {
  readonly client: Client;
  readonly engine: Engine;
  readonly scorers: ActiveScorer;
  readonly judges: Judges;
}

/** Connects documents to the engine. One that shows no sign of traces stays silent until the user insists. */
export class Checkers {
  visible: readonly VisibleLines[] | null = null;
  /** The documents that show signs of traces or were insisted on, until they are closed. */
  readonly wanted = new Set<string>();
  readonly reviews = new Map<string, Reviews>();
  readonly #sources: Sources;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  for({ uri, languageId }: TextDocument): Checker {
    const { client, engine, scorers, judges } = this.#sources;
    const reviews = new Reviews(engine.analysis, judges);
    this.reviews.set(uri, reviews);
    const [file, origin] = [fileOf(uri), originOf(uri)];
    const [opened, { scheduler, builtin }] = [engine.openDocument(file, origin), engine.analysis];
    let scorer = builtin;
    const isTraceDocument = languageId === TRACE_LANGUAGE;
    const isData = !isTraceDocument && (DATA_LANGUAGE.test(languageId) || DATA_NAME.test(file));
    const resultOf = (text: string, report: Report): Result => ({
      report,
      layout: isData ? 'records' : 'steps',
      source: { file, origin, text, scorer, aggregate: report.aggregate, force: isTraceDocument },
    });
    const withoutTraces = (...messages: string[]): Result =>
      resultOf('', {
        schema: 1,
        scorer: scorer.id,
        aggregate: 'calibrated',
        traces: [],
        problems: messages.map((message) => ({ file, line: null, message })),
      });

    const check: Checker['check'] = async (text, signal, onProgress) => {
      try {
        // A file stays wanted, so that a typo in its only record is reported instead of ending the checks.
        if (isTraceDocument || this.wanted.has(uri) || (await holdsTraces(text, file))) this.wanted.add(uri);
        if (!this.wanted.has(uri) || text.trim() === '') return withoutTraces();
        const aggregate = await client.aggregateFor(uri);
        scorer = await scorers.quick();
        if (signal.aborted) return null;
        sizeHeapFor(text);
        const report = await opened.check(text, {
          scorer,
          aggregate,
          signal,
          force: isTraceDocument,
          onProgress: async (soFar) => {
            onProgress(resultOf(text, soFar));
            if (isData) await scheduler.giveWay();
          },
        });
        return report && (await reviews.addTo(resultOf(text, report)));
      } catch (error) {
        return withoutTraces(`This file could not be checked: ${reasonOf(error)}`);
      }
    };
    const checkQuickly: Checker['check'] = isData
      ? check
      : (...args) => scheduler.urgently(() => check(...args));
    return {
      check: async (text, signal, onProgress) => {
        const first = await checkQuickly(text, signal, onProgress);
        const background = first?.report.traces[0] && (await scorers.background());
        if (!first || !background) return first;
        return streamScores(first, {
          scorer: background,
          signal,
          pending: ({ report }) => pendingTraces(this.visible, uri, report),
          renew: (trace) => {
            opened.forgetScores(trace);
            return check(text, signal, () => undefined);
          },
          publish: (soFar) => onProgress(soFar, true),
        });
      },
      close: () => {
        this.wanted.delete(uri);
        this.reviews.delete(uri);
        opened.close();
      },
    };
  }
}
