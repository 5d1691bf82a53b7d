import type { Option } from './options';

/** Free text that differs is `unknown`: it may say the same in other words. */
export type Comparison = 'same' | 'different' | 'unknown';

export function compareAnswers(a: string, b: string, options: readonly Option[] = []): Comparison {
  const [left = '', right = ''] = [a, b].map((text) => {
    const plain = text.replace(/\{,\}|[,$]/g, '').trim().replace(/\.$/, '');
    return (options.find((option) => option.letter === plain)?.text ?? plain).toLowerCase();
  });
  if (left === right || Number(left) === Number(right)) return 'same';
  return Number.isNaN(Number(left) + Number(right)) ? 'unknown' : 'different';
}
