import type { VNode } from 'preact';
import type { Range } from '../../../../server/src/protocol/report';
import { send } from '../host';
import { RichText } from '../rich-text';

interface QuotedProps {
  readonly text: string;
  readonly range: Range | null;
  readonly isVerbatim: boolean;
}

/** Words of the trace, with a link to them where they have a place. */
export function Quoted({ text, range, isVerbatim }: QuotedProps): VNode {
  const words = (
    <>
      “<RichText text={text} isVerbatim={isVerbatim} />”
    </>
  );
  if (!range) return words;
  const reveal = (event: Event): void => {
    event.stopPropagation();
    send({ type: 'reveal', range });
  };
  return (
    <button class="link quote" title="Go to these words" onClick={reveal}>
      {words}
    </button>
  );
}
