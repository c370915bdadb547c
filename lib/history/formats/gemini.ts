// Gemini's generateContent. Its keys may be in camel case or in snake case, and its SDKs hold the tools in `config`.
import { parsedOrNothing } from '../../base/json.ts';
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
    const [key, declared] = first.functionDeclarations
      ? ['functionDeclarations', { name, description, parametersJsonSchema: schema }]
      : ['function_declarations', { name, description, parameters_json_schema: schema }];
    const added = { ...first, [key]: [...listOf(first[key]), declared] };
    const changed = { tools: tools.with(tools.indexOf(first), added) };
    return body.config ? { config: { ...body.config, ...changed } } : changed;
  },
  mapMessage(content, visitor) {
    // The SDKs also take a string or a part in place of a turn of the user.
    if (!Array.isArray(content?.parts)) {
      visitor.said('user', typeof content === 'string' ? content : content?.text);
      return content;
    }
    // Calls need have no id. The nth call of a function is then answered by its nth result.
    const counts = new Map<string, number>();
    const idOf = ({ id, name }: Json): string =>
      id ?? `${name} ${counts.set(name, (counts.get(name) ?? 0) + 1).get(name)}`;
    const parts = listOf(content.parts).map((part) => {
      const key = part?.functionResponse ? 'functionResponse' : 'function_response';
      if (part?.[key]) return { ...part, [key]: mapAnswer(idOf(part[key]), part[key], visitor) };
      const call = part?.functionCall ?? part?.function_call;
      if (call) visitor.call(idOf(call), call.name, call.args);
      else visitor.said(part?.thought ? 'system' : content.role === 'model' ? 'model' : 'user', part?.text);
      return part;
    });
    return { ...content, parts };
  },
};

/**
 * A response is an object. One that holds nothing but a string, as `{ output }` and `{ error }` do, is that text. The
 * `parts` beside it are media, and pass.
 */
function mapAnswer(callId: string, answer: Json, visitor: MessageVisitor): Json {
  const response = answer.response ?? {};
  if (typeof response !== 'object') return answer;
  const entries = Object.entries(response);
  const [key, value] = entries[0] ?? ['output', ''];
  const isText = entries.length <= 1 && (typeof value === 'string' || value === null);
  const [text, failed] = [isText ? (value ?? '') : stringifyExactly(response), Boolean(response.error)];
  const sent = visitor.text({ callId, tool: answer.name, text, failed });
  if (sent === text) return answer;
  if (isText) return { ...answer, response: { [key]: sent } };
  if (sent.startsWith('{')) return { ...answer, response: parseExactly(sent) };
  return { ...answer, response: { [failed ? 'error' : 'output']: parsedOrNothing(sent) ?? sent } };
}
