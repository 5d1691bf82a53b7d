import type { Passage } from '../../text/passage';
import type { Draft } from '../draft';
import { Unreadable } from '../unreadable';

export function isStream(head: string): boolean {
  return /^\s*(?:data|event): /.test(head);
}

export function readStream(passage: Passage): Draft[] {
  throw new Unreadable('Streamed responses cannot be read yet.', { offset: passage.anchors[0]?.sourceOffset });
}
