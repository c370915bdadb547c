import { CompressorError, isCompressorError } from '../../base/errors.ts';
import { restorePage } from '../../operations/restore-tool.ts';
import { openStore } from '../../store/open.ts';
import type { HostEvent } from '../common/contract.ts';
import type { HookCall } from './context.ts';

/** Answers the restore tool of a host that has no MCP server of ours. Why it cannot be done is told to the model. */
export async function restoreFor(event: HostEvent & { kind: 'restore' }, call: HookCall): Promise<string> {
  const store = await openStore(call.configuration);
  try {
    if (!store) throw new CompressorError('STORE_UNAVAILABLE', 'storing is off, so nothing can be restored');
    return await restorePage(store, event.request, call.host.restoreTool, event.maxChars);
  } catch (error) {
    if (!isCompressorError(error)) throw error;
    return JSON.stringify({ error: error.message });
  } finally {
    await store?.close();
  }
}
