import { greenness, type Mark } from '../../../server/src/protocol/marks';

/** The style that, with the mark's kind as a class, sets an element's `--tone`. */
export function toneStyle(mark: Pick<Mark, 'points'>): Record<string, string> {
  return { '--greenness': `${Math.round(100 * greenness(mark))}%` };
}
