import { type PackRequest, packIntoStore } from '../operations/pack.ts';
import type { Given } from '../options/option.ts';
import type { storingOptions } from '../options/pack.ts';
import type { PackContext } from '../pack/pack.ts';
import type { PackReport } from '../pack/types.ts';
import { withStore } from '../store/open.ts';
import { configure } from './configure.ts';

/** `pack --store`. Of the user's settings, only those of the store and of secrets apply. */
export async function packStored(
  document: unknown,
  stated: PackRequest,
  context: PackContext,
  flags: Given<typeof storingOptions>,
): Promise<PackReport> {
  const configuration = configure(flags);
  const request = { ...stated, secrets: configuration.settings.secrets };
  return withStore(configuration, (store) => packIntoStore(document, request, context, store));
}
