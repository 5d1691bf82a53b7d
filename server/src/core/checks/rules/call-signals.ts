import { isFields } from '../../../protocol/vocabulary';
import type { Json } from '../../trace/trace';
import { isList, madeCalls } from '../calls/made-calls';
import type { Check, Signal } from '../report/check';

const ID = /^#?((?=.*\d)(?=.*[a-z])[a-z\d][\w-]{3,60}[a-z\d])$/i;
const DATE = /^\d{4}-\d\d-\d\d/;
const MOST_IDS = 200;

/** An id from nowhere does not predict that a run fails, so it is only a fact for the hover. */
export const callSignals: Check = {
  rule: null,
  run(subject) {
    const firstUses = new Map<string, number>();
    for (const { step, given } of madeCalls(subject))
      for (const id of idsIn(given))
        if (!firstUses.has(id) && firstUses.size < MOST_IDS) firstUses.set(id, step);
    if (firstUses.size === 0) return { findings: [], signals: [] };

    const anyId = new RegExp([...firstUses.keys()].sort((a, b) => b.length - a.length).join('|'), 'gi');
    const seenAt = new Map<string, number>();
    let step = 0;
    for (const event of subject.events) {
      if ('steps' in event) step += event.steps.length;
      else
        for (const [id] of event.text.text.matchAll(anyId))
          seenAt.set(id.toLowerCase(), seenAt.get(id.toLowerCase()) ?? step);
    }
    const signals = [...firstUses].flatMap(([id, used]): Signal[] => {
      const detail = `${id} is in no earlier message or result.`;
      const isKnown = (seenAt.get(id.toLowerCase()) ?? Infinity) <= used;
      return isKnown ? [] : [{ name: 'new-id', step: used, span: null, detail }];
    });
    return { findings: [], signals };
  },
};

function idsIn(value: Json | undefined): string[] {
  if (isList(value) || isFields(value)) return Object.values(value).flatMap(idsIn);
  const id = typeof value === 'string' && value.length < 80 && !DATE.test(value) && ID.exec(value)?.[1];
  return id ? [id] : [];
}
