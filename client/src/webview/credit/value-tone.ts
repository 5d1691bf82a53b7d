import type { SuccessRate } from '../../../../server/src/protocol/credit';

/** With the class `valued`, it sets `--tone`: from the colour of dead ends to that of sound steps. */
export function valueTone({ value }: SuccessRate): Record<string, string> {
  return value === null
    ? { '--tone': 'var(--vscode-steplint-neutral)' }
    : { '--value': `${Math.round(100 * value)}%` };
}
