// Hermes shows a plugin the request in the provider's own format.
import * as v from 'valibot';
import { argumentsOf, type MessageVisitor, type ResultText } from '../../history/conversation.ts';
import type { Json } from '../../history/formats/format.ts';
import { formatOf } from '../../history/formats/index.ts';
import { checked } from '../common/payload.ts';
import type { ReadRequest } from '../common/request.ts';
import { Reach, restoreToolOf, Terminal } from './events.ts';
import { withinMark } from './untrusted.ts';

const Request = v.object({ request: v.record(v.string(), v.array(v.any())), reach: Reach });
/** These return instructions and schemas, which the model goes on following. */
const LEFT_ALONE = ['skill_view', 'tool_describe'];

/** A command's output stands in a JSON string, where its lines could not be read. */
function mapText(result: ResultText, visitor: MessageVisitor): string {
  const terminal = v.safeParse(Terminal, result.text);
  if (!terminal.success || terminal.output.exit_code == null) return visitor.text(result);
  const { output, exit_code: exitCode } = terminal.output;
  const sent = visitor.text({ ...result, text: output, exitCode });
  return sent === output ? result.text : JSON.stringify({ ...terminal.output, output: sent });
}

function asHermes(visitor: MessageVisitor): MessageVisitor {
  return {
    ...visitor,
    call(callId, tool, input, isOfProgram) {
      const bridged: Json = tool === 'tool_call' ? argumentsOf(input) : undefined;
      if (typeof bridged?.name === 'string') visitor.call(callId, bridged.name, bridged.arguments);
      else visitor.call(callId, tool, input, isOfProgram || LEFT_ALONE.includes(tool));
    },
    text: (result) => withinMark(result.text, (text) => mapText({ ...result, text }, visitor)),
  };
}

export const readRequest: ReadRequest = (payload) => {
  const { request, reach } = checked(Request, payload);
  const format = formatOf(request);
  return {
    messages: request[format.list] ?? [],
    restoreTool: restoreToolOf(reach),
    mapMessage: (message, visitor) => format.mapMessage(message, asHermes(visitor)),
  };
};
