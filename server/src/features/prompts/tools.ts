import { callsOf } from '../../core/trace/calls';
import type { Json, Reasoning, Tool } from '../../core/trace/trace';
import type { ChatTool } from '../../protocol/chat';
import { chatCall } from '../../analysis/conversation';

const ANY_ARGUMENTS: Json = { type: 'object', properties: {} };

export function declared(tools: readonly Tool[]): ChatTool[] {
  return tools.map(({ name, description, schema }) => ({
    name,
    ...(description !== null && { description }),
    parameters: schema ?? ANY_ARGUMENTS,
  }));
}

/** For a log that declares no tools: those that its runs call. The expected calls would give the answer away. */
export class SeenTools {
  readonly #arguments = new Map<string, Map<string, Json>>();

  add(reasoning: Reasoning): void {
    for (const { call } of callsOf(reasoning)) {
      const known = this.#arguments.get(call.name) ?? new Map<string, Json>();
      this.#arguments.set(call.name, known);
      for (const [key, value] of Object.entries(JSON.parse(chatCall(call).arguments) as Record<string, Json>))
        if (value !== null && !known.has(key)) known.set(key, schemaOf(value));
    }
  }

  list(): ChatTool[] {
    return Array.from(this.#arguments, ([name, known]) => ({
      name,
      parameters: { type: 'object', properties: Object.fromEntries(known) },
    }));
  }
}

function schemaOf(value: Json): Json {
  if (!Array.isArray(value)) return { type: typeof value };
  return { type: 'array', items: schemaOf((value as readonly Json[])[0] ?? '') };
}
