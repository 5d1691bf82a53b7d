import type { TextDocument } from 'vscode-languageserver-textdocument';
import { TRACE_LANGUAGE } from '../../protocol/messages';
import { BUILTIN_MODEL } from '../../protocol/models';
import type { Report } from '../../protocol/report';
import { reasonOf } from '../../core/errors';
import type { Engine } from '../library/engine';
import type { OpenDocument } from '../../analysis/open-document';
import { holdsTraces } from '../../analysis/recognise';
import type { Foreground } from './foreground';
import type { Reviews } from './judging/reviews';
import type { ActiveScorer } from './scoring/active-scorer';
import { streamScores } from './scoring/stream-scores';
import { Views } from './scoring/views';
import type { Checker, Result } from './session';
import { DEFAULT_SETTINGS, type Settings } from './settings';
import { fileOf, originOf } from './uris';

const DATA_LANGUAGE = /^(?:jsonl?|ndjson|csv|tsv)$/;
const DATA_NAME = /\.(?:jsonl?|ndjson|csv|tsv)$/i;

/** Connects documents to the engine. One that shows no sign of traces stays silent until the user insists. */
export class Checkers {
  views = new Views();
  readonly #scorers: ActiveScorer;
  readonly #settingsOf: (uri: string) => Promise<Settings>;
  readonly #foreground: Foreground;
  readonly #reviews: Reviews;
  readonly #wanted = new Set<string>();

  constructor(
    scorers: ActiveScorer,
    foreground: Foreground,
    reviews: Reviews,
    settingsOf: (uri: string) => Promise<Settings>,
  ) {
    this.#scorers = scorers;
    this.#foreground = foreground;
    this.#reviews = reviews;
    this.#settingsOf = settingsOf;
  }

  /** Holds until the document is closed. */
  insistOn(uri: string): void {
    this.#wanted.add(uri);
  }

  for({ uri, languageId }: TextDocument): Checker {
    const [file, origin] = [fileOf(uri), originOf(uri)];
    let opened: { readonly engine: Engine; readonly checked: OpenDocument } | undefined;
    const isTraceDocument = languageId === TRACE_LANGUAGE;
    const isData = !isTraceDocument && (DATA_LANGUAGE.test(languageId) || DATA_NAME.test(file));
    const resultOf = (text: string, report: Report): Result => ({
      report,
      layout: isData ? 'records' : 'steps',
      source: { file, origin, text, aggregate: report.aggregate, force: isTraceDocument },
    });
    const withoutTraces = (...messages: string[]): Result =>
      resultOf('', {
        schema: 1,
        scorer: opened?.engine.scorerId ?? BUILTIN_MODEL,
        aggregate: DEFAULT_SETTINGS.aggregate,
        traces: [],
        problems: messages.map((message) => ({ file, line: null, message })),
      });

    const check: Checker['check'] = async (text, signal, onProgress) => {
      try {
        // A file stays wanted, so that a typo in its only record is reported instead of ending the checks.
        if (isTraceDocument || this.#wanted.has(uri) || (await holdsTraces(text, file)))
          this.#wanted.add(uri);
        if (!this.#wanted.has(uri) || text.trim() === '') return withoutTraces();
        const { aggregate } = await this.#settingsOf(uri);
        const engine = await this.#scorers.quickEngine();
        if (signal.aborted) return null;
        if (opened?.engine !== engine) opened = { engine, checked: engine.openDocument(file) };
        const report = await opened.checked.check(text, {
          aggregate,
          origin,
          signal,
          force: isTraceDocument,
          onProgress: async (soFar) => {
            onProgress(resultOf(text, soFar));
            if (isData) await this.#foreground.idle();
          },
        });
        return report && (await this.#reviews.of(uri).addTo(resultOf(text, report)));
      } catch (error) {
        return withoutTraces(`This file could not be checked: ${reasonOf(error)}`);
      }
    };
    const checkQuickly: Checker['check'] = isData
      ? check
      : (...args) => this.#foreground.run(() => check(...args));
    return {
      check: async (text, signal, onProgress) => {
        const first = await checkQuickly(text, signal, onProgress);
        const scorer = first?.report.traces[0] && (await this.#scorers.background());
        if (!first || !scorer) return first;
        return streamScores(first, {
          scorer,
          signal,
          pending: ({ report }) => this.views.pending(uri, report),
          renew: (trace) => {
            opened?.checked.forget(trace);
            return check(text, signal, () => undefined);
          },
          publish: (soFar) => onProgress(soFar, true),
        });
      },
      close: () => {
        this.#wanted.delete(uri);
        this.#reviews.close(uri);
        opened?.checked.close();
      },
    };
  }
}
