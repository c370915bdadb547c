import { CompressorError } from '../base/errors.ts';
import type { ToolResult } from '../hosts/contract.ts';
import { noteActivity } from './activity.ts';
import type { HookCall } from './call.ts';
import { completeFromTranscript, openFullCopy } from './host-files.ts';
import { shortenAndDeliver } from './shortener.ts';

/** The reply for a result that may need shortening; nothing if it is to go through. */
export async function replyToResult(decoded: ToolResult, call: HookCall): Promise<unknown> {
  const result = decoded.transcript ? await completeFromTranscript(decoded.transcript) : decoded;
  if (!result) throw new CompressorError('BAD_FILE', 'the transcript has no exit code for the call');

  const copy = result.fullCopy && (await openFullCopy(result.fullCopy));
  const { listener } = result;
  const job = {
    ...result,
    source: copy ?? result.text,
    wasCut: !copy && result.wasCut,
    listener: listener && { ...listener, agent: `${call.flags.scope ?? 'user'}/${listener.agent}` },
    restoreTool: call.host.restoreTool,
    timeoutMs: call.timeoutMs,
  };
  let reply: unknown;
  try {
    const happened = await shortenAndDeliver(job, call.configuration, (short) => {
      reply = result.reply(short);
      return true;
    });
    noteActivity(call.name, 'call', happened);
    return reply;
  } finally {
    await copy?.close();
  }
}
