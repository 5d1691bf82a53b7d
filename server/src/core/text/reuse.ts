/** Shorter lists are quick to read again, and keeping them would only cost a batch memory. */
const LONG_LIST = 40;

/**
 * Reads the steps of a trace, and reuses the readings of the last long one, of which a keystroke changes only one.
 * Two steps never share a reading, so its parts can serve as keys.
 */
export function rereader<T>(read: (text: string) => T): (texts: readonly string[]) => T[] {
  let last = new Map<string, T[]>();
  return (texts) => {
    if (texts.length < LONG_LIST) return texts.map((text) => read(text));
    const earlier = last;
    last = new Map();
    return texts.map((text) => {
      const reading = earlier.get(text)?.pop() ?? read(text);
      if (!last.get(text)?.push(reading)) last.set(text, [reading]);
      return reading;
    });
  };
}

/** Reads a problem once for all the keystrokes, findings and samples that follow each other under it. */
export function keepingLast<T>(read: (text: string) => T): (text: string) => T {
  let last: { text: string; reading: T } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, reading: read(text) };
    return last.reading;
  };
}

/** Works something out once for each object, for as long as the object lives. */
export function memoised<Key extends object, T>(derive: (key: Key) => T): (key: Key) => T {
  const results = new WeakMap<Key, T>();
  return (key) => {
    if (!results.has(key)) results.set(key, derive(key));
    return results.get(key) as T;
  };
}
