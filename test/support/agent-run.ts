/** A call with its result, or a message: one that starts with "User: " is the user's. */
export type Move = string | readonly [name: string, given: unknown, result?: string | null];

/** A run as an OpenAI chat log holds it. */
export function runRecord(moves: readonly Move[], more: object = {}, system = 'You serve a shop.') {
  const messages = moves.flatMap((move, index): object | object[] => {
    if (typeof move === 'string') {
      const isUsers = move.startsWith('User: ');
      return { role: isUsers ? 'user' : 'assistant', content: move.replace(/^User: /, '') };
    }
    const [name, given, result = 'done'] = move;
    const call = { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) };
    return [
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id: `c${index}`, type: 'function', function: call }],
      },
      ...(result === null ? [] : [{ role: 'tool', tool_call_id: `c${index}`, content: result }]),
    ];
  });
  const opening = [
    { role: 'system', content: system },
    { role: 'user', content: 'Please refund my order.' },
  ];
  return { messages: [...opening, ...messages], ...more };
}

export function declared(name: string, parameters: object = {}, more: object = {}) {
  return { type: 'function', function: { name, parameters, ...more } };
}
