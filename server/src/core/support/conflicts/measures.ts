import { textAt } from '../../text/span';
import { figuresAmong, unitRatio, withUnit } from '../figures';
import type { Sentence } from '../sentences';
import type { Source, Sources } from '../sources';
import type { Word } from '../words';
import type { Conflict } from './conflict';

const CURRENCY = /^[$€£¥]/;
const LEAST_COVER = 0.6;

/** The passage's digits, on another scale or in another unit: "$4.2 million" for "$4.2 billion". */
export function changedMeasures(
  { text, claimed, sources: [source] }: Sentence,
  sources: Sources,
): Conflict[] {
  const shared = claimed.filter(({ stem }) => source?.words.some((word) => word.stem === stem));
  if (!source || shared.length < LEAST_COVER * claimed.length) return [];
  return figuresAmong(claimed).flatMap((word): Conflict | [] => {
    const isAlike = ({ stem }: Word): boolean => stem === word.stem;
    const agrees = (holder: Source): boolean =>
      holder.words.some((other) => isAlike(other) && !differ(word, text, other, holder.text));
    const rival = source.words.find(isAlike);
    if (!rival || claimed.filter(isAlike).length > 1 || sources.isInBackground(word.stem)) return [];
    if (sources.holding(word.stem).some(agrees)) return [];
    const [span, replacement] = [withUnit(word), textAt(source.text, withUnit(rival))];
    const message = `The passage says ${replacement}, not ${textAt(text, span)}.`;
    return { kind: 'figure', span, source, message, replacement };
  });
}

/** Only where both say what they measure in. */
function differ(a: Word, aText: string, b: Word, bText: string): boolean {
  const clash = <T>(x?: T, y?: T): boolean => x !== undefined && y !== undefined && x !== y;
  const [own, theirs] = [textAt(aText, a), textAt(bText, b)].map((written) => CURRENCY.exec(written)?.[0]);
  return clash(a.scale, b.scale) || clash(own, theirs) || unitRatio(a, b) !== 1;
}
