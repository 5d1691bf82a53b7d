/** What was worked out from the last version of a text that changes, so that an edit costs what it changed. */
export class Memo {
  /** Call before each new version. It forgets what the last one did not use. */
  turn(): void {}
}
