import type { Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import type { Draft } from '../draft';
import type { ReadOptions } from '../record';

export interface TextFormat {
  /** True only for text that is surely of this format. */
  readonly recognises: (text: string) => boolean;
  /** The parts of a file that can each be read alone. */
  readonly sections: (text: string) => Span[];
  readonly read: (section: Passage, options: ReadOptions) => Draft[];
}
