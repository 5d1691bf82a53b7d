import type { ExpectedCall, Json, Tool } from '../../core/trace/trace';
import { tryJson } from '../tree/parse-json';
import type { Value } from '../tree/value';
import { toolCall } from './calls';
import { jsonText } from '../tree/json-text';

/** The tools that a request or a record declares. */
export function toolsIn(holder: Value): Tool[] | undefined {
  const lists = [holder, holder.at('toolConfig'), holder.at('config')].map((each) => each.at('tools'));
  const tools = toolsOf(lists.find(({ exists }) => exists) ?? holder.firstOf('functions', 'available_tools'));
  return tools && [...tools, ...(toolsOf(holder.at('mcp_servers')) ?? [])];
}

/** Declarations in any vendor's words, or MCP's. Undefined if there are none, which says nothing of what was offered. */
export function toolsOf(list: Value): Tool[] | undefined {
  const declarations = decoded(list).items.flatMap((item) => {
    const group = item.firstOf('functionDeclarations', 'function_declarations', 'tools');
    return group.type === 'list' ? group.items : decoded(item).or(item);
  });
  const tools = declarations.flatMap((declaration) => withImplied(declaration));
  return tools.length > 0 ? tools : undefined;
}

/** A list of calls, each as a vendor writes one or as `{name, kwargs}`. Undefined unless all of them are calls. */
export function expectedCallsOf(list: Value): ExpectedCall[] | undefined {
  const { type, items } = decoded(list);
  if (type !== 'list' || !items.every((item) => item.firstOf('name', 'function').exists)) return undefined;
  return items.map((item) => {
    const { name, arguments: given } = toolCall(item);
    const value = given ? tryJson(given) : item.at('kwargs');
    return { name, arguments: value.exists ? jsonOf(value) : (given?.text ?? {}) };
  });
}

export function jsonOf(value: Value): Json {
  return JSON.parse(jsonText(value)) as Json;
}

/** Tables and spans keep a list or a schema as JSON in a string. */
function decoded(value: Value): Value {
  return value.type === 'string' && value.passage ? tryJson(value.passage) : value;
}

/** Anthropic's sandbox is declared as one tool, and called as two others. */
function withImplied(declaration: Value): Tool[] {
  const tool = toolOf(declaration);
  const kinds = /^code_execution_\d/.test(declaration.at('type').text ?? '') ? ['bash', 'text_editor'] : [];
  return tool ? [tool, ...kinds.map((kind) => ({ ...tool, name: `${kind}_${tool.name}` }))] : [];
}

function toolOf(declaration: Value): Tool | undefined {
  const tool = declaration.firstOf('function', 'toolSpec', 'custom').or(declaration);
  // A tool that the vendor runs has only a type, or at Gemini only a key.
  const name =
    tool.firstOf('name', 'server_label', 'type').or(tool).text ??
    tool.fields[0]?.path.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  if (name === undefined) return undefined;
  const given = decoded(tool.firstOf(...SCHEMA));
  const schema = decoded(given.at('json')).or(given);
  const hints = [tool.at('annotations'), declaration.at('annotations'), tool, declaration];
  return {
    name,
    description: tool.at('description').text ?? null,
    schema: schema.type === 'object' ? schemaOf(schema) : null,
    isReadOnly: hints.map((each) => each.named(READ_ONLY).flag).find((flag) => flag !== undefined) ?? null,
  };
}

/** Gemini writes types in capitals. */
function schemaOf(schema: Value): Json {
  const lowered = (key: string, value: Json): Json =>
    key === 'type' && typeof value === 'string' && CAPITAL_TYPE.test(value) ? value.toLowerCase() : value;
  return JSON.parse(jsonText(schema), lowered) as Json;
}

const CAPITAL_TYPE = /^(?:STRING|NUMBER|INTEGER|BOOLEAN|ARRAY|OBJECT|NULL)$/;
const SCHEMA = [
  'parameters',
  'input_schema',
  'inputSchema',
  'parametersJsonSchema',
  'parameters_json_schema',
];
const READ_ONLY = ['readonlyhint', 'readonly', 'isreadonly'];
