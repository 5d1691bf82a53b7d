import { linesOf, type Line } from '../../core/text/lines';
import { slicePassage, sourceSpan, trimPassage, withLineFeeds, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { gradeOf, type Draft, type Part } from '../draft';
import type { TextFormat } from '../format';

/** Episodes of `Question:`, `Thought n:`, `Action n:` and `Observation n:`. Only the thoughts are steps. */
export const react: TextFormat = {
  recognises: (text) => isReact(text),
  sections,
  read: (section) => [reactEpisode(section)],
};

export function isReact(text: string): boolean {
  if (!THOUGHT.test(text)) return false;
  const names = new Set(entriesOf(text).map(({ name }) => name));
  return names.has('thought') && (names.has('action') || names.has('observation'));
}

export function reactEpisode(source: Passage): Draft {
  const episode = withLineFeeds(source);
  const parts: Part[] = [];
  const found: { problem?: Passage; answer?: Passage; reference?: Passage; grade?: Draft['grade'] } = {};
  const slice = (start: number, end: number): Passage => trimPassage(slicePassage(episode, { start, end }));
  const entries = entriesOf(episode.text);
  // A prompt that ends in "Thought:" leaves the first thought without its label.
  const unlabelled = slice(0, entries[0]?.start ?? 0);
  if (unlabelled.text !== '') parts.push({ kind: 'step', channel: 'thinking', text: unlabelled });
  for (const { name, start, textStart, end } of entries) {
    const text = slice(textStart, end);
    const verdict = VERDICT.exec(text.text)?.[1];
    if (name === 'question') found.problem = text;
    else if (name === 'thought') parts.push({ kind: 'step', channel: 'thinking', text });
    else if (name === 'correct answer') found.reference = text;
    else if (name === 'final answer') found.answer = text;
    else if (name === 'action' && FINISH.test(text.text)) {
      found.answer = slicePassage(text, {
        start: text.text.indexOf('[') + 1,
        end: text.text.lastIndexOf(']'),
      });
    } else if (name === 'observation' && verdict)
      found.grade = gradeOf(verdict === 'CORRECT', { span: sourceSpan(episode, { start, end }) });
    else if (name === 'observation') parts.push({ kind: 'context', role: 'tool', text });
    else parts.push({ kind: 'context', role: 'assistant', text: slice(start, end) });
  }
  const { problem, answer, reference, grade } = found;
  return { problem, parts, answer, references: reference ? [reference] : [], grade };
}

interface Entry extends Span {
  readonly name: string;
  readonly textStart: number;
}

const THOUGHT = /^thought(?:\s\d{1,4})?:/im;
const ENTRY =
  /^(question|thought|action input|action|observation|final answer|correct answer)(?: \d{1,4})?:/i;
const BANNER = /^(?:#{10}|-{10}|={10})/;
const FINISH = /^finish\[[^]*\]/i;
const VERDICT = /^Answer is (CORRECT|INCORRECT)$/;

function entriesOf(text: string): Entry[] {
  const boundaries = linesOf(text).filter(
    (line) => !line.enclosed && (ENTRY.test(line.text) || BANNER.test(line.text)),
  );
  return boundaries.flatMap((line: Line, index) => {
    const match = ENTRY.exec(line.text);
    if (!match?.[1]) return [];
    const end = line.start + text.slice(line.start, boundaries[index + 1]?.start).trimEnd().length;
    return { name: match[1].toLowerCase(), start: line.start, textStart: line.start + match[0].length, end };
  });
}

function sections(text: string): Span[] {
  const spans: Span[] = [];
  for (const { name, start, end } of entriesOf(text)) {
    const open = name === 'question' ? undefined : spans.pop();
    spans.push({ start: open?.start ?? start, end });
  }
  return spans;
}
