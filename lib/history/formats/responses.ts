// OpenAI Responses. Screenshots, and the results of tools that the provider runs, pass as they are.
import { isOfProgram, type Json, listOf, mapContent, textsIn, type WireFormat, withListed } from './format.ts';

export const responses: WireFormat = {
  list: 'input',
  isPartial: (body) => body.previous_response_id != null || body.conversation != null,
  // A function is strict unless it says otherwise, and the model would then have to spell out every selector.
  withTool: (body, { name, description, schema }) =>
    withListed(body, name, { type: 'function', name, description, parameters: schema, strict: false }),
  mapMessage(item, visitor) {
    const { type = 'message', role, output } = item;
    const callId = item.call_id ?? item.id;
    switch (type) {
      case 'message':
        visitor.said(role === 'assistant' ? 'model' : role === 'user' ? 'user' : 'system', textsIn(item.content));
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
        const failed = item.status === 'failed';
        const sent = mapContent(output, 'input_text', (text) => visitor.text({ callId, text, failed }));
        return sent === output ? item : { ...item, output: sent };
      }
      case 'shell_call_output': {
        const mapRun = (run: Json): Json => {
          const sent = (text: string): string => visitor.text({ callId, text, exitCode: run.outcome?.exit_code });
          return { ...run, stdout: sent(run.stdout), stderr: sent(run.stderr) };
        };
        return isOfProgram(item) ? item : { ...item, output: listOf(output).map(mapRun) };
      }
      default:
        return item;
    }
  },
};
