// A fix that stops halfway leaves a note in the text. Nothing else would keep the steps that it did not reach marked
// in a copy of the file, on another machine or in CI.

import { matchesOf } from './matches';

const NOTE = /\[steplint: recheck (\d[\d./]*(?: and \d[\d./]*)*)\]/g;

/** It needs no escape in JSON, and no quotes in a table. */
export function recheckNote(values: readonly string[]): string {
  return ` [steplint: recheck ${values.join(' and ')}]`;
}

export function valuesToRecheck(text: string): string[] {
  return matchesOf(NOTE, text).flatMap(([, values = '']) => values.split(' and '));
}

/** The text with spaces for its notes, whose numbers are no part of the reasoning. */
export function withoutRecheckNotes(text: string): string {
  return text.replace(NOTE, (note) => ' '.repeat(note.length));
}
