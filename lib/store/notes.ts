import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Backend, Codec } from './backend.ts';
import type { Listener, Run } from './contract.ts';
import { unavailable } from './errors.ts';
import { DAY_MS, hasExpired, lifetimeOf } from './limits.ts';

/** After this long an agent is sent a result whole again, in case its context changed without our hearing of it. */
const SENT_LIFETIME_MS = DAY_MS;

export const MAX_RUNS = 50;
export const RUN_LIFETIME_MS = DAY_MS;
const MAX_RUN_CHARS = 2 ** 15;

/** A note outlives its entry, so that a failed read can say whether the entry expired or was evicted. */
export const noteLifetimeOf = (limits: StoreSettings): number => lifetimeOf(limits) + 30 * DAY_MS;

export const maxNotesOf = (limits: StoreSettings): number => Math.max(20_000, 4 * limits.storeMaxEntries);

/** The small facts that a store keeps beside its entries. Losing one never makes an answer unsafe. */
export function notesIn(backend: Backend, codec: Codec, clock: Clock) {
  const eraKey = (session: string): string => `era-${codec.fingerprint(JSON.stringify([session]))}`;

  async function set(key: string, text: string): Promise<void> {
    const now = clock();
    await backend.setNote(key, `${Math.floor(now)} ${text}`, now);
  }

  const get = async (key: string) => parseNote(await backend.getNote(key));

  async function runsKey({ session, agent }: Listener): Promise<string> {
    const era = (await get(eraKey(session)))?.text ?? '';
    return codec.fingerprint(JSON.stringify(['runs', session, agent, era]));
  }

  return {
    /** Notes that an original was stored, and under what age limit. */
    setStored: (id: string, lifetimeMs: number) => set(`stored-${id}`, String(lifetimeMs)),
    async stored(id: string) {
      const note = await get(`stored-${id}`);
      return note && { at: note.writtenAt, lifetimeMs: Number(note.text) };
    },
    /** Notes the label of the tool that last produced this original. */
    setTool: (id: string, label: string) => set(`maker-${id}`, label),
    tool: async (id: string) => (await get(`maker-${id}`))?.text,
    async tools(ids: readonly string[]): Promise<(string | undefined)[]> {
      const values = await backend.getNotes(ids.map((id) => `maker-${id}`));
      return values.map((value) => parseNote(value)?.text);
    },
    /** Forgetting a session starts a new era. A note from an earlier era is ignored, so none needs deleting. */
    async noteSent({ session, agent }: Listener, ref: string, secretsHash: string | undefined): Promise<boolean> {
      const parts = [session, agent, ref, ...(secretsHash ? [secretsHash] : [])];
      const key = `sent-${codec.fingerprint(JSON.stringify(parts))}`;
      const [sent, forgotten] = await Promise.all([get(key), get(eraKey(session))]);
      const era = forgotten?.text ?? '';
      if (sent?.text === era && !hasExpired(sent.writtenAt, SENT_LIFETIME_MS, clock())) return true;
      await set(key, era);
      return false;
    },
    forgetSession: (session: string) => set(eraKey(session), String(clock())),
    async noteRun(listener: Listener, { command, failures }: Run): Promise<void> {
      if (JSON.stringify({ command, failures }).length > MAX_RUN_CHARS)
        throw unavailable('the run is too large to note');
      const value = codec.label(JSON.stringify({ at: clock(), command, failures }));
      await backend.addRun(await runsKey(listener), value);
    },
    /** A run that was cut short does not decrypt, and is passed over. */
    async earlierRuns(listener: Listener): Promise<Run[]> {
      return (await backend.runs(await runsKey(listener)))
        .flatMap((value) => codec.readLabel(value) ?? [])
        .map((json): Run & { at: number } => JSON.parse(json))
        .filter(({ at }) => !hasExpired(at, RUN_LIFETIME_MS, clock()))
        .map(({ command, failures }) => ({ command, failures }));
    },
  };
}

function parseNote(value = ''): { readonly writtenAt: number; readonly text: string } | undefined {
  const [, writtenAt, text = ''] = /^(\d+) (\S*)$/.exec(value) ?? [];
  return writtenAt ? { writtenAt: Number(writtenAt), text } : undefined;
}
