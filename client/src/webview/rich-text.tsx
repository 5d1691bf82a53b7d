import 'katex/dist/katex.css';
import './rich-text.css';
import katex from 'katex';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Severity, TraceReport } from '../../../server/src/protocol/report';
import type { Span } from '../../../server/src/protocol/vocabulary';
import { cutAt, type Piece, splitPieces, withDelimiters } from './pieces';

export interface Underline {
  readonly start: number;
  readonly end: number;
  readonly severity: Severity;
}

interface Props {
  readonly text: string;
  readonly underlines?: readonly Underline[];
  /** The words that are in no passage. */
  readonly marked?: readonly Span[];
  /** Nothing in it is typeset. */
  readonly isVerbatim?: boolean;
}

/** A trace's text with its maths typeset. It never becomes HTML, a link or an image. */
export function RichText({ text, underlines = [], marked = [], isVerbatim }: Props): VNode {
  const edges = [...underlines, ...marked].flatMap(({ start, end }) => [start, end]);
  // The page is drawn again many times a second while a critique streams.
  const whole = useMemo(
    (): Piece[] =>
      isVerbatim
        ? [{ kind: 'text', content: text, start: 0, end: text.length, isBold: false }]
        : splitPieces(text),
    [text, isVerbatim],
  );
  const pieces = whole.flatMap((piece) => cutAt(piece, edges));
  return (
    <span class="rich">
      {pieces.map((piece, index) => {
        const touches = ({ start, end }: Span): boolean => start < piece.end && piece.start < end;
        const [underline, isMarked] = [underlines.find(touches), marked.some(touches)];
        const classes = [
          piece.kind,
          isMarked && 'in-no-passage',
          piece.isBold && 'bold',
          underline && `underline-${underline.severity}`,
        ];
        return (
          <span
            key={index}
            class={classes.filter(Boolean).join(' ')}
            title={isMarked ? 'In no passage' : undefined}
          >
            {isMaths(piece) ? <Maths piece={piece} /> : besideDisplayMaths(pieces, index)}
          </span>
        );
      })}
    </span>
  );
}

export function Problem({ text }: { readonly text: string | null }): VNode {
  return (
    <p class="problem">
      {text === null ? <span class="aside">The problem is not known.</span> : <RichText text={text} />}
    </p>
  );
}

/** A trace's summary, with the answer and the reference in it typeset. */
export function SummaryLine({
  trace,
}: {
  readonly trace: Pick<TraceReport, 'summary' | 'answer' | 'reference'>;
}): VNode {
  const typeset = (text: string, label: string, value: string | null): string =>
    value === null ? text : text.replace(`${label} ${value}`, () => `${label} ${withDelimiters(value)}`);
  return (
    <RichText text={typeset(typeset(trace.summary, 'expected', trace.reference), 'answer', trace.answer)} />
  );
}

function isMaths({ kind }: Piece): boolean {
  return kind === 'inline-maths' || kind === 'display-maths';
}

/** Display maths brings its own line breaks. */
function besideDisplayMaths(pieces: readonly Piece[], index: number): string {
  const content = pieces[index]?.content ?? '';
  const trimmed = pieces[index - 1]?.kind === 'display-maths' ? content.trimStart() : content;
  return pieces[index + 1]?.kind === 'display-maths' ? trimmed.trimEnd() : trimmed;
}

const LARGEST_SIZE_IN_EMS = 10;

function Maths({ piece: { content, kind } }: { readonly piece: Piece }): VNode {
  const host = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (!host.current) return;
    try {
      const displayMode = kind === 'display-maths';
      katex.render(content, host.current, { displayMode, strict: false, maxSize: LARGEST_SIZE_IN_EMS });
    } catch {
      // Models write LaTeX that does not parse, and the reader still needs to see it.
      host.current.textContent = content;
    }
  }, [content, kind]);
  return <span ref={host} />;
}
