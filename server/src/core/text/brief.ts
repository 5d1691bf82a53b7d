/** On one line and of at most so many characters, for quoting within a message. */
export function brief(text: string, longest = 80): string {
  const start = text.slice(0, 4 * longest);
  return clipped(start.replace(/\s+/g, ' ').trim(), longest);
}

/** Of at most so many characters, the last of which is an ellipsis if any were left out. */
export function clipped(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const characters = Array.from(text.slice(0, 2 * longest + 1));
  return characters.length <= longest ? text : `${characters.slice(0, longest - 1).join('')}…`;
}
