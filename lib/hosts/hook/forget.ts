import type { Configuration } from '../../config/settings.ts';
import { openStore } from '../../store/open.ts';

/** After a compaction no result of the session counts as seen. */
export async function forget(session: string, configuration: Configuration): Promise<void> {
  const store = await openStore(configuration);
  try {
    await store?.forgetSession(session);
  } finally {
    await store?.close();
  }
}
