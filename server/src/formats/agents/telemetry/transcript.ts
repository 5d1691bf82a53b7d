import { impliedPassage } from '../../../core/text/passage';
import { plainText } from '../../../core/trace/identity';
import { isModelsOwn } from '../../chat/conversation';
import { note, partsOf, type Part } from '../../draft';
import { decoded } from '../decoded';
import type { ModelCall, Timed, ToolRun } from './operation';
import { resultOf, textOf } from './payloads';

type CallPart = Extract<Part, { kind: 'tool-call' }>;
type ResultPart = Extract<Part, { kind: 'tool-result' }>;

interface Call {
  readonly id: string;
  readonly name: string;
  /** The span of its run, once that has begun. */
  run?: Timed<ToolRun>;
  isAnswered: boolean;
}

/** Gathers a run's parts from its operations, each part once, however often the history repeats it. */
export class Transcript {
  readonly parts: Part[] = [];
  /** How many parts there are of each kind, and with each key. */
  readonly #counts = new Map<string, number>();
  readonly #byId = new Map<string, Call>();
  /** By their name, and by their key. The likeliest to run next is the last. */
  readonly #waiting = new Map<string, Call[]>();
  readonly #running = new Map<Timed, Call>();
  #latest: Call[] = [];

  begin(operation: Timed): void {
    if (operation.kind === 'tool') this.#beginTool(operation);
    else if (operation.kind === 'retrieval') this.#addUnseen(partsOf('passage', operation.documents));
    else {
      this.#addUnseen(operation.input);
      if (!operation.isSummary) this.#addOutput(operation);
    }
  }

  end(operation: Timed): void {
    if (operation.kind === 'model' && operation.isSummary) this.#addUnseen(operation.output);
    const call = this.#running.get(operation);
    if (operation.kind !== 'tool' || !call) return;
    const result = resultOf(operation.result) ?? (operation.failure && resultOf(operation.failure));
    if (result) this.#answer(call, { ...result, kind: 'tool-result' });
  }

  #addOutput({ output, failure }: Timed<ModelCall>): void {
    if (failure) this.parts.push(note(`A request to the model failed: ${failure.text?.slice(0, 300) ?? ''}`));
    const calls = output.flatMap((part) => this.#add(part) ?? []);
    if (calls.length > 0) this.#latest = calls.map(({ call }) => call);
    for (const { call, key } of calls.reverse()) this.#wait(call, key);
  }

  #addUnseen(history: readonly Part[]): void {
    const met = new Map<string, number>();
    const unrecorded = new Map<string, number>();
    for (const { kind } of history) unrecorded.set(kind, (unrecorded.get(kind) ?? -this.#count(kind)) + 1);
    const lastOwn = history.findLastIndex(isModelsOwn);
    const lastKey = history[lastOwn] && keyOf(history[lastOwn]);
    for (const [index, part] of history.entries()) {
      if (part.kind === 'tool-result') {
        this.#addResult(part, index > lastOwn);
        continue;
      }
      const key = keyOf(part);
      met.set(key, (met.get(key) ?? 0) + 1);
      let isNew = (met.get(key) ?? 0) > this.#count(key);
      if (isModelsOwn(part)) {
        // A framework may reword what the model said, so a part is new only while the history has more of its kind.
        isNew &&= (unrecorded.get(part.kind) ?? 0) > 0;
        if (isNew) unrecorded.set(part.kind, (unrecorded.get(part.kind) ?? 0) - 1);
      } else if (part.kind === 'user' && lastKey !== undefined && index > lastOwn) {
        // A history may be a window, and a user may say the same again in answer to something else.
        isNew = this.#tally(`${key} after ${lastKey}`) === 1 || isNew;
      }
      const added = isNew ? this.#add(part) : undefined;
      if (!added) continue;
      this.#wait(added.call, added.key);
      this.#latest.push(added.call);
    }
  }

  /** Without an id, only a result at the history's end can be one that is still awaited. */
  #addResult(result: ResultPart, isAtEnd: boolean): void {
    const named = this.#byId.get(result.callId ?? '');
    const isOpen = ({ name, isAnswered }: Call): boolean => !isAnswered && name === (result.name ?? name);
    const call = named ?? (isAtEnd ? this.#latest.find(isOpen) : undefined);
    if (call) this.#answer(call, result);
    else if (this.#count('tool-call') === 0 && this.#tally(keyOf(result)) === 1) this.parts.push(result);
  }

  #beginTool(run: Timed<ToolRun>): void {
    const given = run.isGuess ? null : (textOf(unquoted(run)) ?? null);
    const names = [
      run.name,
      ...run.name
        .replace(/\.tool$/, '')
        .split(/[\s:]+/)
        .reverse(),
    ];
    const keys = [
      ...(run.isGuess ? [] : names.map((name) => callKey(name, given?.text))),
      ...(run.isGuess ? [run.name] : names),
    ];
    const named = this.#byId.get(run.callId ?? '');
    let call = named?.run ? undefined : named;
    for (const key of named ? [] : keys) call ??= this.#next(key);
    if (!call && !run.isGuess && !this.#repeats(run, named)) {
      const text = impliedPassage(run.name, run.source.span);
      const name = run.name.replace(TOOL_PREFIX, '');
      // The span has what the tool was given, which may be a Python object as it prints.
      const isFreeText = given !== null && !/^\s*\{\s*["}]/.test(given.text);
      call = this.#add({
        kind: 'tool-call',
        text,
        name,
        arguments: given,
        id: run.callId ?? null,
        ...(isFreeText && { isFreeText }),
      })?.call;
      if (call) this.#latest = [call];
    }
    if (call) this.#running.set((call.run = run), call);
  }

  /** A second library's span for a run that is still under way. */
  #repeats(run: Timed<ToolRun>, named: Call | undefined): boolean {
    const isSame = (call: Call): boolean =>
      call.name === run.name && call.run !== undefined && run.start < call.run.end;
    return named
      ? isSame(named)
      : run.callId === undefined &&
          this.#count('reply') + this.#waiting.size > 0 &&
          this.#latest.some(isSame);
  }

  #next(key: string): Call | undefined {
    const waiting = this.#waiting.get(key) ?? [];
    let call = waiting.pop();
    while (call && (call.run || call.isAnswered)) call = waiting.pop();
    return call;
  }

  #wait(call: Call, key: string): void {
    for (const each of [key, call.name]) {
      const waiting = this.#waiting.get(each) ?? [];
      if (waiting.push(call) === 1) this.#waiting.set(each, waiting);
    }
  }

  #answer(call: Call, result: ResultPart): void {
    if (call.isAnswered) return;
    call.isAnswered = true;
    this.parts.push({ ...result, callId: call.id, failed: call.run?.failure ? true : result.failed });
  }

  /** Gives the call, if the part is one. */
  #add(part: Part): { call: Call; key: string } | undefined {
    const key = keyOf(part);
    const position = this.#tally(part.kind);
    this.#tally(key);
    if (part.kind !== 'tool-call') return void this.parts.push(part);
    const call = { id: part.id ?? `call-${position}`, name: part.name, isAnswered: false };
    this.#byId.set(call.id, call);
    this.parts.push({ ...part, id: call.id } satisfies CallPart);
    return { call, key };
  }

  #count(key: string): number {
    return this.#counts.get(key) ?? 0;
  }

  #tally(key: string): number {
    this.#counts.set(key, this.#count(key) + 1);
    return this.#count(key);
  }
}

/** The same for a part wherever it is repeated. A call's id is left out, since a history may give it another. */
export function keyOf(part: Part): string {
  if (part.kind === 'tool-call') return callKey(part.name, part.arguments?.text);
  return `${part.kind} ${part.kind === 'note' ? part.note : plainText(part.text.text)}`;
}

const TOOL_PREFIX = /^(?:execute_tool|running tool:|tool:)\s*/i;

function callKey(name: string, given = '{}'): string {
  return `${name}(${given.replace(/\s+/g, '').replaceAll("'", '"')})`;
}

function unquoted({ arguments: given }: ToolRun): ToolRun['arguments'] {
  return given.text?.startsWith('"') ? decoded(given) : given;
}
