import { turnsOf } from '../chat/conversation';
import type { TextFormat } from '../format';
import { harmonyParts, isHarmony } from './harmony-messages';

/** A gpt-oss conversation or completion. Each turn of the assistant is a trace. */
export const harmony: TextFormat = {
  recognises: isHarmony,
  sections: (text) => [{ start: 0, end: text.length }],
  read: (section) => {
    const { parts = [], unclosed = false } = harmonyParts(section) ?? {};
    const turns = turnsOf(parts, () => true);
    return turns.map((turn, index) => ({ ...turn, cutOff: unclosed && index === turns.length - 1 }));
  },
};
