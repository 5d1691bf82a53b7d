import { linesOf } from '../../core/text/lines';
import { slicePassage, sourceSpan, trimPassage, withLineFeeds, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { jsonPassage } from '../tree/json-text';
import type { Draft, Part } from '../draft';
import { tryJson } from '../tree/parse-json';
import { ABSENT } from '../tree/value';
import type { TextFormat } from './format';

/** Episodes of `Question:`, `Thought n:`, `Action n:` and `Observation n:`. The thoughts and the actions are steps. */
export const react: TextFormat = {
  recognises: (text) => {
    const names = THOUGHT.test(text) ? entriesOf(text).map(({ name }) => name) : [];
    return names.includes('thought') && (names.includes('action') || names.includes('observation'));
  },
  sections: (text) => {
    const spans: Span[] = [];
    for (const { name, start, end } of entriesOf(text)) {
      const open = name === 'question' ? undefined : spans.pop();
      spans.push({ start: open?.start ?? start, end });
    }
    return spans;
  },
  read: (section) => [reactEpisode(section)],
};

export function reactEpisode(source: Passage): Draft {
  const episode = withLineFeeds(source);
  const parts: Part[] = [];
  const found: { -readonly [Key in keyof Draft]: Draft[Key] } = { parts };
  const slice = (start: number, end: number): Passage => trimPassage(slicePassage(episode, { start, end }));
  const entries = entriesOf(episode.text);
  // A prompt that ends in "Thought:" leaves the first thought without its label.
  const unlabelled = slice(0, entries[0]?.start ?? 0);
  if (unlabelled.text !== '') parts.push({ kind: 'step', channel: 'thinking', text: unlabelled });
  for (const [index, { name, start, textStart, end }] of entries.entries()) {
    const text = slice(textStart, end);
    const verdict = VERDICT.exec(text.text)?.[1];
    if (name === 'question') found.problem = text;
    else if (name === 'thought') parts.push({ kind: 'step', channel: 'thinking', text });
    else if (name === 'correct answer') found.references = [text];
    else if (name === 'final answer') found.answer = text;
    else if (name === 'action input') continue;
    else if (name === 'observation' && !verdict) parts.push({ kind: 'tool-result', text });
    else if (name === 'observation')
      found.grade = { isCorrect: verdict === 'CORRECT', spans: [sourceSpan(episode, { start, end })] };
    else {
      // The arguments stand in brackets, as in `Search[figs]`, or on the next line.
      const [open, close, next] = [text.text.indexOf('['), text.text.lastIndexOf(']'), entries[index + 1]];
      const isBracketed = open > 0 && close > open && !text.text.slice(0, open).includes('{');
      const bracketed = isBracketed ? slicePassage(text, { start: open + 1, end: close }) : null;
      const tool = bracketed ? text.text.slice(0, open) : text.text;
      const input = next?.name === 'action input' ? next : undefined;
      const given = input ? slice(input.textStart, input.end) : bracketed;
      const call = slice(start, input?.end ?? end);
      // LangChain's structured agents write the whole action as JSON.
      const blob = given ? null : actionBlob(text);
      if (given && FINISHES.test(tool)) found.answer = given;
      else if (blob && FINISHES.test(blob.name)) found.answer = blob.arguments ?? undefined;
      else parts.push(actionCall(call, blob?.name ?? tool, blob?.arguments ?? given));
    }
  }
  return found;
}

/** A loop that runs as a chat: a reply ends on an action, and the user's next message is its observation. */
export function withReactTurns(parts: readonly Part[]): Part[] {
  let isWaiting = false;
  return parts.flatMap((part, index): Part | readonly Part[] => {
    if (isWaiting) {
      isWaiting = false;
      return observationIn(part) ?? part;
    }
    if (part.kind !== 'reply' || !OPENING.test(part.text.text) || !observationIn(parts[index + 1]))
      return part;
    const own = reactEpisode(part.text).parts;
    isWaiting = own.at(-1)?.kind === 'tool-call';
    return isWaiting ? own : part;
  });
}

function observationIn(part: Part | undefined): Part | undefined {
  const label = part?.kind === 'user' ? OBSERVATION.exec(part.text.text) : null;
  if (part?.kind !== 'user' || !label) return undefined;
  const text = slicePassage(part.text, { start: label[0].length, end: part.text.text.length });
  return { kind: 'tool-result', text: trimPassage(text) };
}

function actionCall(text: Passage, name: string, given: Passage | null): Part {
  const isFreeText = !given?.text.startsWith('{');
  return { kind: 'tool-call', text, name, arguments: given, id: null, ...(isFreeText && { isFreeText }) };
}

function actionBlob(action: Passage): { name: string; arguments: Passage | null } | null {
  const [start, end] = [action.text.indexOf('{'), action.text.lastIndexOf('}') + 1];
  const blob = start >= 0 && end > start ? tryJson(slicePassage(action, { start, end })) : ABSENT;
  const [name, input] = [blob.firstOf('action', 'name').text, blob.firstOf('action_input', 'arguments')];
  return name === undefined
    ? null
    : { name, arguments: input.exists ? (input.passage ?? jsonPassage(input)) : null };
}

const OPENING = /^\s*(?:thought|action)(?: \d{1,4})?:/i;
const OBSERVATION = /^\s*observation(?: \d{1,4})?:/i;
const FINISHES = /^(?:finish|final[ _]answer)$/i;
const THOUGHT = /^thought(?:\s\d{1,4})?:/im;
const ENTRY =
  /^(question|thought|action input|action|observation|final answer|correct answer)(?: \d{1,4})?:/i;
const BANNER = /^(?:#{10}|-{10}|={10})/;
const VERDICT = /^Answer is (CORRECT|INCORRECT)$/;

function entriesOf(text: string): (Span & { name: string; textStart: number })[] {
  const boundaries = linesOf(text).filter(
    (line) => !line.enclosed && (ENTRY.test(line.text) || BANNER.test(line.text)),
  );
  return boundaries.flatMap(({ text: line, start }, index) => {
    const [label = '', name] = ENTRY.exec(line) ?? [];
    const end = start + text.slice(start, boundaries[index + 1]?.start).trimEnd().length;
    return name ? { name: name.toLowerCase(), start, textStart: start + label.length, end } : [];
  });
}
