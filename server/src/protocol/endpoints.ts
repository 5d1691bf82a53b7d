/** An OpenAI-compatible server. */
export interface Endpoint {
  /** Such as `http://localhost:11434/v1`. A bare address gets `/v1`. */
  readonly url: string;
  /** Sent to this address only: redirects are not followed. */
  readonly key?: string;
}

export interface EndpointPreset {
  readonly name: string;
  readonly url: string;
  /** Runs on the user's machine, and needs no key. */
  readonly isLocal: boolean;
}

export interface ServedModel {
  readonly id: string;
  /** Null unless the server tells. */
  readonly contextTokens: number | null;
}

export interface ConnectionTest {
  readonly works: boolean;
  /** A sentence: how fast the model answered, or why it did not. */
  readonly message: string;
}

export const ENDPOINT_PRESETS: readonly EndpointPreset[] = [
  { name: 'Ollama', url: 'http://localhost:11434/v1', isLocal: true },
  { name: 'LM Studio', url: 'http://localhost:1234/v1', isLocal: true },
  { name: 'llama.cpp', url: 'http://localhost:8080/v1', isLocal: true },
  { name: 'vLLM', url: 'http://localhost:8000/v1', isLocal: true },
  { name: 'OpenAI', url: 'https://api.openai.com/v1', isLocal: false },
  { name: 'Anthropic', url: 'https://api.anthropic.com/v1', isLocal: false },
  { name: 'Gemini', url: 'https://generativelanguage.googleapis.com/v1beta/openai', isLocal: false },
  { name: 'OpenRouter', url: 'https://openrouter.ai/api/v1', isLocal: false },
];

const LOOPBACK_HOST = /^(?:localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::(?:1|ffff:7f\w\w:\w+)?\])$/;
const AZURE_HOST = /\.(?:openai|cognitiveservices|services\.ai)\.azure\.com$/;
const ROUTE_OR_SLASH = /(?:\/chat\/completions)?\/?$/;
/** Azure needs this one. Any other query might hold a key, which would end up in settings and messages. */
const ALLOWED_QUERY = /^(?:\?api-version=[\w.-]+)?$/;

/** The address that the API's routes hang from, the same however it was typed. Throws if it is no web address. */
export function baseUrlOf(typed: string): string {
  const url = URL.canParse(typed.trim()) ? new URL(typed.trim()) : null;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error("The server's address must start with http:// or https://.");
  }
  if (url.username !== '' || url.password !== '' || !ALLOWED_QUERY.test(url.search)) {
    throw new Error(
      "The server's address cannot hold a user name, a password or any query but api-version. Give the key apart.",
    );
  }
  const usual = AZURE_HOST.test(url.hostname) ? '/openai/v1' : '/v1';
  return url.origin + (url.pathname === '/' ? usual : url.pathname.replace(ROUTE_OR_SLASH, '')) + url.search;
}

export function isLoopback(url: string): boolean {
  return LOOPBACK_HOST.test(new URL(baseUrlOf(url)).hostname);
}
