import { type Fields, isFields } from '../../../protocol/vocabulary';
import { textAt } from '../../../core/text/span';
import { findJson, listOf, textOf, textsOf, type FoundJson } from './json';
import { attributedQuote } from './quotes';
import { VERDICT_WORDS } from './verdict-words';
import type { WrittenOpinion } from './opinion';

const VERDICT_FIELD = /"verdict"\s*:\s*"/g;
const MENTIONS_VERDICT_FIELD = /"verdict"\s*:/;
const STEP_NUMBER = /^(?:step )?(\d+)$/i;

/** Null if the reply does not try to give verdicts as JSON. Broken JSON gives none. */
export function jsonOpinions(text: string, isEcho: (written: string) => boolean): WrittenOpinion[] | null {
  const found = findJson(text).filter(({ value }) => entriesOf(value).length > 0);
  const own = found.filter(({ span }) => !isEcho(textAt(text, span)));
  if (own.length > 0) return own.flatMap((json) => opinionsIn(json, text));
  return found.length === 0 && MENTIONS_VERDICT_FIELD.test(text) ? [] : null;
}

function opinionsIn({ value, span }: FoundJson, text: string): WrittenOpinion[] {
  const entries = entriesOf(value);
  const places = [...textAt(text, span).matchAll(VERDICT_FIELD)];
  return entries.flatMap((entry, position) => {
    const word = textOf(entry['verdict']) ?? '';
    const verdict = VERDICT_WORDS.get(word.toLowerCase());
    const step = stepOf(entry['step']);
    if (!verdict || step === undefined) return [];
    const place = places.length === entries.length ? places[position] : undefined;
    const analysis = textOf(entry['analysis'] ?? entry['reasoning']) ?? '';
    const reason = textOf(entry['reason']) ?? analysis;
    return {
      step,
      verdict,
      word,
      offset: place ? span.start + place.index + place[0].length : text.length,
      quote: textOf(entry['quote']) ?? attributedQuote(reason),
      instruction: textOf(entry['instruction']),
      source: textOf(entry['source']),
      reason,
      directive: textOf(entry['directive']),
      rewrite: textOf(entry['rewrite']),
      reasoning: analysis,
      calculations: textsOf(entry['calculations']),
    };
  });
}

/** Models also give a bare list of entries, or one entry alone. */
function entriesOf(value: unknown): Fields[] {
  const listed = listOf(isFields(value) ? value['steps'] : value);
  return (listed.length > 0 ? listed : [value]).filter(isFields).filter((entry) => 'verdict' in entry);
}

/** Null if no step is named, and undefined if the name makes no sense. */
function stepOf(value: unknown): number | null | undefined {
  if (value === undefined || value === null) return null;
  const number = STEP_NUMBER.exec(typeof value === 'number' ? String(value) : (textOf(value) ?? ''))?.[1];
  return number === undefined ? undefined : Number(number) - 1;
}
