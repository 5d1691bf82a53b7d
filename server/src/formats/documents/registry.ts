import { decodePassage, plainPassage, sourceSpan, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import type { Draft } from '../draft';
import type { ReadOptions } from '../record';
import type { TextFormat } from './format';
import { harmony } from './harmony';
import { markedDocument } from './marked-document';
import { react } from './react';
import { traceDocument } from './trace-document';

/** Text that none of these recognises is read as a trace document. */
export const TEXT_FORMATS: readonly TextFormat[] = [markedDocument, harmony, react];

export function sectionsOf(text: string): Span[] {
  const { plain, format } = identify(plainPassage(text));
  return format.sections(plain.text).map((span) => sourceSpan(plain, span));
}

export function readSection(section: Passage, options: ReadOptions): Draft[] {
  const { plain, format } = identify(section);
  return format.read(plain, options);
}

export function isRecognised(text: string): boolean {
  const { plain, format } = identify(plainPassage(text));
  return format.recognises(plain.text);
}

// eslint-disable-next-line no-control-regex -- output saved from a terminal keeps its escape codes
const COLOUR_CODE = /\u001b\[[\d;]{0,20}m/g;

function identify(source: Passage): { plain: Passage; format: TextFormat } {
  const plain = decodePassage(source, COLOUR_CODE, () => '');
  return { plain, format: TEXT_FORMATS.find((format) => format.recognises(plain.text)) ?? traceDocument };
}
