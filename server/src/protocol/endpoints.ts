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

/** A served model that can hold a conversation. */
export interface ChatModel extends ServedModel {
  /** What it costs, and whether text leaves the machine. */
  readonly terms: string;
}

export interface ChatServer {
  /** Such as "Ollama", or its host if it does not say. */
  readonly name: string;
  readonly url: string;
  /** Those that run on the server itself come first. */
  readonly models: readonly ChatModel[];
}

export interface ConnectionTest {
  readonly works: boolean;
  /** A sentence: how fast the model answered, or why it did not. */
  readonly message: string;
}

/** The only ones that are looked for. The other usual ports belong to all kinds of programs. */
export const DESKTOP_SERVERS: readonly EndpointPreset[] = [
  { name: 'Ollama', url: 'http://localhost:11434/v1', isLocal: true },
  { name: 'LM Studio', url: 'http://localhost:1234/v1', isLocal: true },
];

export const ENDPOINT_PRESETS: readonly EndpointPreset[] = [
  ...DESKTOP_SERVERS,
  { name: 'llama.cpp', url: 'http://localhost:8080/v1', isLocal: true },
  { name: 'vLLM', url: 'http://localhost:8000/v1', isLocal: true },
  { name: 'OpenAI', url: 'https://api.openai.com/v1', isLocal: false },
  { name: 'Anthropic', url: 'https://api.anthropic.com/v1', isLocal: false },
  { name: 'Gemini', url: 'https://generativelanguage.googleapis.com/v1beta/openai', isLocal: false },
  { name: 'OpenRouter', url: 'https://openrouter.ai/api/v1', isLocal: false },
];

export const LOCAL_TERMS = 'Free · text stays on this machine';
export const VENDOR_TERMS = 'Paid by the token, with your key · text is sent to the vendor';

const CLOUD_TAG = /:(?:[^:/]*-)?cloud$/i;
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

/** Ollama passes the calls to such a model on to ollama.com, though its own address is on this machine. */
export function isCloudModel(name: string): boolean {
  return CLOUD_TAG.test(name);
}

/** All that an address tells of what a server costs, and of where the text goes. */
export function termsAt(url: string): string {
  const { host, origin } = new URL(baseUrlOf(url));
  if (isLoopback(url)) return 'Text goes to a server on this machine · free, unless that passes it on';
  const isVendor = ENDPOINT_PRESETS.some((preset) => new URL(preset.url).origin === origin);
  return `${isVendor ? 'Paid by the token, with your key' : "At the server's own price"} · text is sent to ${host}`;
}
