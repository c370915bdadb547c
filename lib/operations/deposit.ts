import { toBytes } from '../base/bytes.ts';
import type { CompressSettings } from '../options/compress.ts';
import type { Deposit } from '../pack/pieces.ts';
import { createScreen } from '../secrets/screen.ts';
import type { Store } from '../store/contract.ts';
import { Safekeeping } from './safekeeping.ts';

/** Stores a whole text as the secrets setting allows. It never rejects: a store that fails gives a reason. */
export async function deposit(
  store: Store | undefined,
  text: string,
  secrets: CompressSettings['secrets'] = 'mask',
): Promise<Deposit> {
  const screen = createScreen(secrets !== 'keep');
  const blocks = [...screen.push(toBytes(text)), ...screen.end()];
  if (secrets === 'refuse' && screen.masks > 0) return { reason: 'it holds a secret' };
  const safekeeping = new Safekeeping(store);
  await safekeeping.write(blocks.map((block) => block.bytes));
  const recovery = await safekeeping.commit();
  return 'ref' in recovery ? { ref: recovery.ref, masks: screen.masks } : recovery;
}
