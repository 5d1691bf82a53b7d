import type { Option } from '../../maths/answers/options';
import { sentencesOf } from '../../maths/answers/sentences';
import { matchesOf } from '../../text/matches';
import type { Memo } from '../../text/memo';
import { textAt, type Span } from '../../text/span';

/** What one sentence says of one option. */
export interface OptionVerdict {
  readonly letter: string;
  /** `chosen` calls it the answer. `upheld` only calls it true, which in "which is NOT…" rules it out. */
  readonly stance: 'chosen' | 'upheld' | 'rejected' | 'mentioned';
  readonly step: number;
  readonly span: Span;
}

interface Sentence extends Pick<OptionVerdict, 'span' | 'stance'> {
  readonly mentioned: readonly string[];
  readonly pointsBack: boolean;
}

const MENTION =
  /\b(?:[Oo]ptions?|[Cc]hoices?|[Aa]nswer(?: is|:))(?:\\?_| )[(*]{0,3}([A-J])\b\)?((?:(?:, ?|,? and |,? or |\/)\(?[A-J]\b\)?){0,6})|(?<!\w)\(([A-J])\)|^(?:[-*] )?\**([A-J])[:)] |\b(?:[Ss]o|[Tt]hus|[Tt]herefore),? ([A-H]) is (?=(?:the )?(?:correct|right|best|wrong|incorrect)\b)/g;
const REJECTS =
  /\b(?:incorrect|wrong|false|invalid|inaccurate|unlikely|eliminat\w+|rul\w+ out|less likely|(?:cannot|not|\w+n't) (?:be )?(?:the |an? )?(?:correct|right|true|best|valid|accurate|answer|solution|match|fit|align|consistent|most))\b/i;
const CHOOSES =
  /\b(?:(?:correct|best|right|final|closest|only) (?:answer|choice|option)|the (?:answer|solution)(?= is| must| would|[.:,]|$)|most (?:likely|appropriate|accurate|suitable)|only (?:choice|option)(?:\\?_| )[A-J]\b)/i;
const UPHOLDS =
  /\b(?:is (?:the |also )?(?:correct|true|right|valid|accurate)|correctly|matches|aligns with|consistent with)\b|[-–:] correct\b/i;
const UNDECIDED =
  /\b(?:if|whether|maybe|perhaps|might|could|may|unless|not|cannot|either|none|neither|but|however|although|while|let's|let me)\b|n't|\?/i;

/** A sentence that names no option is about the one named last in its step. */
export function optionVerdicts(
  steps: readonly string[],
  options: readonly Option[],
  memo: Memo,
): OptionVerdict[] {
  const letters = new Set(options.map(({ letter }) => letter));
  return steps.flatMap((text, step) => {
    let topic: string[] = [];
    return memo.read(sentencesFromFirstOption, text).flatMap(({ span, mentioned, pointsBack, stance }) => {
      const named = mentioned.filter((letter) => letters.has(letter));
      const isAboutTopic = named.length === 0 && topic.length === 1 && pointsBack;
      if (named.length > 0) topic = named;
      if (named.length === 0 && (!isAboutTopic || stance === 'mentioned')) return [];
      return topic.map((letter) => ({ letter, stance, step, span }));
    });
  });
}

function sentencesFromFirstOption(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  for (const span of sentencesOf(text)) {
    const sentence = textAt(text, span);
    const mentioned = [...new Set(lettersIn(sentence))];
    if (mentioned.length === 0 && sentences.length === 0) continue;
    const pointsBack = /\b(?:this|it|that)\b/i.test(sentence);
    sentences.push({ span, mentioned, pointsBack, stance: stanceOf(sentence) });
  }
  return sentences;
}

function lettersIn(sentence: string): string[] {
  return matchesOf(MENTION, sentence).flatMap((match) => match.slice(1).join(' ').match(/[A-J]/g) ?? []);
}

function stanceOf(sentence: string): OptionVerdict['stance'] {
  if (REJECTS.test(sentence))
    return /\b(?:if|whether|so|but|leav\w+|only)\b|\?/i.test(sentence.replace(/^so\b/i, ''))
      ? 'mentioned'
      : 'rejected';
  if (UNDECIDED.test(sentence)) return 'mentioned';
  if (CHOOSES.test(sentence)) return 'chosen';
  return UPHOLDS.test(sentence) ? 'upheld' : 'mentioned';
}
