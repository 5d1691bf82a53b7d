import { decodePassage, plainPassage, sourceSpan, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import type { Draft } from '../draft';
import type { TextFormat } from '../format';
import type { ReadOptions } from '../record';
import { harmony } from './harmony';
import { markedDocument } from './marked-document';
import { react } from './react';
import { traceDocument } from './trace-document';

const TEXT_FORMATS: readonly TextFormat[] = [markedDocument, harmony, react];

export function sectionsOf(text: string): Span[] {
  const plain = withoutColours(text);
  return formatOf(plain.text)
    .sections(plain.text)
    .map((span) => sourceSpan(plain, span));
}

export function readSection(text: string, options: ReadOptions): Draft[] {
  const plain = withoutColours(text);
  return formatOf(plain.text).read(plain, options);
}

export function isRecognised(text: string): boolean {
  const plain = withoutColours(text).text;
  return formatOf(plain).recognises(plain);
}

function formatOf(text: string): TextFormat {
  return TEXT_FORMATS.find((format) => format.recognises(text)) ?? traceDocument;
}

// eslint-disable-next-line no-control-regex -- output saved from a terminal keeps its escape codes
const COLOUR_CODE = /\u001b\[[\d;]{0,20}m/g;

function withoutColours(text: string): Passage {
  return decodePassage(plainPassage(text), COLOUR_CODE, () => '');
}
