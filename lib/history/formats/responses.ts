// OpenAI Responses. Screenshots, and the results of tools that the provider runs, pass as they are.
import { isOfProgram, listOf, mapContent, speakerOf, textsIn, type WireFormat, withListed } from './format.ts';
import { mapShaped } from './shaped.ts';

export const responses: WireFormat = {
  list: 'input',
  isPartial: (body) => body.previous_response_id != null || body.conversation != null,
  withTool(body, { name, description, schema }) {
    // A function is strict unless it says otherwise, and the model would then have to spell out every selector.
    const definition = { type: 'function', name, description, parameters: schema, strict: false };
    // Tools can also be given in the conversation.
    const given = listOf(body.input).flatMap((item) => (item?.type === 'additional_tools' ? listOf(item.tools) : []));
    if (given.some((tool) => tool?.name === name)) return {};
    return withListed(body, name, definition) ?? (given.length > 0 ? { tools: [definition] } : undefined);
  },
  mapMessage(item, visitor) {
    const { type = 'message', role, output } = item;
    const callId = item.call_id ?? item.id;
    switch (type) {
      case 'message':
        visitor.said(speakerOf(role), textsIn(item.content));
        return item;
      case 'function_call':
      case 'custom_tool_call':
      case 'shell_call':
      case 'local_shell_call':
      case 'apply_patch_call': {
        const input = item.arguments ?? item.input ?? item.action ?? item.operation;
        visitor.call(callId, item.name ?? type.replace(/_call$/, ''), input, isOfProgram(item));
        return item;
      }
      case 'function_call_output':
      case 'custom_tool_call_output':
      case 'local_shell_call_output':
      case 'apply_patch_call_output': {
        if (isOfProgram(item)) return item;
        const call = { callId, tool: item.name ?? undefined, failed: item.status === 'failed' };
        const sent = mapContent(output, ['input_text'], (text) => visitor.text({ ...call, text }));
        return sent === output ? item : { ...item, output: sent };
      }
      case 'shell_call_output':
        return isOfProgram(item) ? item : mapShaped(item, { callId }, visitor);
      default:
        // The model has replied here too, so an edit before this is not news.
        if (type === 'reasoning' || /_call$/.test(type)) visitor.said('model', undefined);
        return item;
    }
  },
};
