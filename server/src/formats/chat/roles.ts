import type { Value } from '../tree/value';

export type Role = keyof typeof ROLES;

/** LangChain's two ways of saving a message wrap it. Any other message is itself. */
export function unwrapped(message: Value): Value {
  const inner = message.has('lc') ? message.at('kwargs') : message.has('type') ? message.at('data') : message;
  return inner.has('content') ? inner : message;
}

/** As the message spells it, in lower case. Undefined for a value that is no message. */
export function roleName(message: Value): string | undefined {
  const inner = unwrapped(message);
  const own = inner.firstOf('role', 'from').text?.trim().toLowerCase();
  if (own !== undefined || !inner.has('content')) return own;
  const type = (message.has('lc') ? message.at('id', -1) : message.at('type')).text ?? '';
  const name = type
    .trim()
    .toLowerCase()
    .replace(/message(?:chunk)?$/, '');
  const isMessage = name !== '' && inner.firstOf('additional_kwargs', 'tool_calls').exists;
  return isMessage || MESSAGE_TYPES.includes(name) ? name : undefined;
}

export function roleOf(name: string): Role | undefined {
  return ROLE_NAMES.get(name);
}

export function hasRole(message: Value): boolean {
  return roleOf(roleName(message) ?? '') !== undefined;
}

/** The log marks it as part of a demonstration, so the model never wrote it. */
export function isExample(message: Value): boolean {
  return (
    message.firstOf('example', 'is_demo').flag === true ||
    /^example_(?:user|assistant)$/.test(message.at('name').text ?? '')
  );
}

const ROLES = {
  system: ['system', 'developer'],
  user: ['user', 'human', 'prompter', 'user_input'],
  reply: [
    'assistant',
    'model',
    'gpt',
    'chatgpt',
    'bot',
    'chatbot',
    'ai',
    'agent',
    'bard',
    'bing',
    'model_output',
  ],
  'tool-call': ['function_call', 'tool_call'],
  'tool-result': [
    'tool',
    'function',
    'ipython',
    'observation',
    'environment',
    'tool_result',
    'tool_response',
    'function_response',
  ],
};
/** LangChain and Gemini's interactions give a message a type in the place of a role. */
const MESSAGE_TYPES = ['system', 'human', 'ai', 'tool', 'function', 'user_input', 'model_output'];
const ROLE_NAMES = new Map(
  (Object.keys(ROLES) as Role[]).flatMap((role) => ROLES[role].map((name) => [name, role] as const)),
);
