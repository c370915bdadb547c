// Gemini's generateContent. Its keys may be in camel case or in snake case, and its SDKs hold the tools in `config`.

import type { MessageVisitor } from '../conversation.ts';
import { parseExactly, stringifyExactly } from '../exact-json.ts';
import { type Json, listOf, type WireFormat } from './format.ts';

const declarationsIn = (tool: Json): Json => tool?.functionDeclarations ?? tool?.function_declarations;

export const gemini: WireFormat = {
  list: 'contents',
  // With only built-in tools there is no result to restore, and older models refuse a function beside them.
  withTool(body, { name, description, schema }) {
    const tools = listOf((body.config ?? body).tools);
    const first = tools.find(declarationsIn);
    if (!first) return undefined;
    if (tools.some((tool) => listOf(declarationsIn(tool)).some((other) => other?.name === name))) return {};
    const key = first.functionDeclarations ? 'functionDeclarations' : 'function_declarations';
    const added = { ...first, [key]: [...listOf(first[key]), { name, description, parametersJsonSchema: schema }] };
    const changed = { tools: tools.with(tools.indexOf(first), added) };
    return body.config ? { config: { ...body.config, ...changed } } : changed;
  },
  mapMessage(content, visitor) {
    // Calls need have no id. The nth call of a function is then answered by its nth result.
    const counts = new Map<string, number>();
    const idOf = ({ id, name }: Json): string =>
      id ?? `${name} ${counts.set(name, (counts.get(name) ?? 0) + 1).get(name)}`;
    const parts = listOf(content.parts).map((part) => {
      const call = part?.functionCall ?? part?.function_call;
      const key = part?.functionResponse ? 'functionResponse' : 'function_response';
      if (call) visitor.call(idOf(call), call.name, call.args);
      else if (!part?.[key])
        visitor.said(part?.thought ? 'system' : content.role === 'model' ? 'model' : 'user', part?.text);
      else return { ...part, [key]: { ...part[key], response: mapResponse(idOf(part[key]), part[key], visitor) } };
      return part;
    });
    return { ...content, parts };
  },
};

/** A response is an object. One that holds nothing but a string, as `{ output }` and `{ error }` do, is that text. */
function mapResponse(callId: string, { name: tool, response }: Json, visitor: MessageVisitor): Json {
  const entries = Object.entries(response ?? {});
  const [key, value] = entries[0] ?? ['output', ''];
  const call = { callId, tool, failed: entries.length === 1 && key === 'error' };
  if (entries.length <= 1 && (typeof value === 'string' || value === null)) {
    const text = visitor.text({ ...call, text: value ?? '' });
    return text === (value ?? '') ? response : { [key]: text };
  }
  const json = stringifyExactly(response);
  const text = visitor.text({ ...call, text: json });
  if (text === json) return response;
  return text.startsWith('{') ? parseExactly(text) : { output: text.startsWith('"') ? JSON.parse(text) : text };
}
