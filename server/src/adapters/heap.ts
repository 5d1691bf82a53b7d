import { setFlagsFromString } from 'node:v8';

/** On a large machine V8 lets a heap grow to four times its live size. This is for our own processes, never a library user's. */
export function keepHeapsSmall(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
