/** On one line and of at most so many characters, for quoting within a message. */
export function brief(text: string, longest = 80): string {
  const characters = Array.from(
    text
      .slice(0, 4 * longest)
      .replace(/\s+/g, ' ')
      .trim(),
  );
  return characters.length <= longest ? characters.join('') : `${characters.slice(0, longest - 1).join('')}…`;
}
