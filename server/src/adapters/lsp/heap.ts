import { setFlagsFromString } from 'node:v8';

/** In characters. A key in a longer text leaves so much garbage that frequent collections would double its time. */
const LONG_TEXT = 30_000;
const V8_DECIDES = 0;

/** Left to itself, V8 lets a heap grow to four times its live size between collections. */
export function sizeHeapFor(text: string): void {
  setFlagsFromString(`--heap-growing-percent=${text.length > LONG_TEXT ? V8_DECIDES : 30}`);
}
