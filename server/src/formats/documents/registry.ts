import type { Span } from '../../text/span';
import type { TextFormat } from '../format';
import { harmony } from './harmony';
import { markedDocument } from './marked-document';
import { react } from './react';
import { traceDocument } from './trace-document';

const TEXT_FORMATS: readonly TextFormat[] = [markedDocument, harmony, react];

export function textFormatOf(text: string): TextFormat {
  return TEXT_FORMATS.find((format) => format.recognises(text)) ?? traceDocument;
}

export function sectionsOf(text: string): Span[] {
  return textFormatOf(text).sections(text);
}
