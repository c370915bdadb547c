import { CompressorError } from '../base/errors.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Store } from './contract.ts';

export interface StoreChoice {
  readonly settings: StoreSettings & { readonly store: string | undefined };
  readonly folders: { readonly config: string; readonly data: string };
  readonly key: string | undefined;
}

/**
 * The store that the settings name, or none when it is off. Opening touches nothing: a store that cannot work fails
 * when it is used. Only a setting that names no store is an error here.
 */
export async function openStore({ settings }: StoreChoice): Promise<Store | undefined> {
  if (settings.store === undefined || settings.store === 'off') return undefined;
  throw new CompressorError('BAD_OPTION', 'TRC_STORE must be off', { option: 'store' });
}
