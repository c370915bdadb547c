import { shortRef } from '../../base/ref.ts';
import { toggle } from '../../options/option.ts';
import { storeOptions } from '../../options/store.ts';
import { escapeLabel } from '../../pack/escape.ts';
import type { HeldOriginal } from '../../store/contract.ts';
import { aligned, sized } from '../../store/render-stats.ts';
import type { Command } from '../command.ts';
import { configure } from '../configure.ts';
import { print } from '../io.ts';
import { withKeptStore } from '../kept-store.ts';

const SECONDS_IN = { d: 86_400, h: 3600, min: 60 };

const options = { json: toggle('Print JSON instead of the table'), ...storeOptions };

export const command: Command<typeof options> = {
  usage: '[flags]',
  options,
  examples: ['trc list', 'trc list --json'],
  async run({ flags }) {
    const held = await withKeptStore(configure(flags), async (store) => (await store.list?.()) ?? []);
    const originals = held.map(({ ref, tool = null, size, ageMs }) => ({ ref, tool, size, ageMs }));
    await print(flags.json ? `${JSON.stringify({ schemaVersion: '1', originals })}\n` : tableOf(held));
    return 0;
  },
};

function tableOf(held: readonly HeldOriginal[]): string {
  if (held.length === 0) return 'No originals are held.\n';
  const rows = held.map(({ ref, tool, size, ageMs }) => [
    shortRef(ref),
    sized(size),
    aged(ageMs),
    escapeLabel(tool ?? '-'),
  ]);
  return `${aligned([['Ref', 'Size', 'Age', 'Tool'], ...rows]).join('\n')}\n`;
}

function aged(ms: number): string {
  const [unit, seconds] = Object.entries(SECONDS_IN).find(([, seconds]) => ms >= 1000 * seconds) ?? ['s', 1];
  return `${Math.floor(ms / 1000 / seconds)} ${unit}`;
}
