// Hermes shows a plugin the request in the provider's own format.
import * as v from 'valibot';
import { argumentsOf, type MessageVisitor } from '../../history/conversation.ts';
import type { Json } from '../../history/formats/format.ts';
import { formatOf } from '../../history/formats/index.ts';
import { checked } from '../common/payload.ts';
import type { ReadRequest } from '../common/request.ts';
import { Reach, restoreToolOf } from './events.ts';
import { withinMark } from './untrusted.ts';

const Request = v.object({ request: v.record(v.string(), v.array(v.any())), reach: Reach });
/** These return instructions and schemas, which the model goes on following. */
const LEFT_ALONE = ['skill_view', 'tool_describe'];

function asHermes(visitor: MessageVisitor): MessageVisitor {
  return {
    ...visitor,
    call(callId, tool, input, isOfProgram) {
      const bridged: Json = tool === 'tool_call' ? argumentsOf(input) : undefined;
      if (typeof bridged?.name === 'string') visitor.call(callId, bridged.name, bridged.arguments);
      else visitor.call(callId, tool, input, isOfProgram || LEFT_ALONE.includes(tool));
    },
    text: (result) => withinMark(result.text, (text) => visitor.text({ ...result, text })),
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
