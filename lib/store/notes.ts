import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Backend, Codec } from './backend.ts';
import type { Listener } from './contract.ts';
import { DAY_MS, hasExpired, lifetimeOf } from './limits.ts';

/** After this long an agent is sent a result whole again, in case its context changed without our hearing of it. */
const SENT_LIFETIME_MS = DAY_MS;

/** A note outlives its entry, so that a failed read can say whether the entry expired or was evicted. */
export const noteLifetimeOf = (limits: StoreSettings): number => lifetimeOf(limits) + 30 * DAY_MS;

export const maxNotesOf = (limits: StoreSettings): number => Math.max(20_000, 4 * limits.storeMaxEntries);

/** The small facts that a store keeps beside its entries. Losing one never makes an answer unsafe. */
export class Notes {
  readonly #backend: Backend;
  readonly #codec: Codec;
  readonly #clock: Clock;

  constructor(backend: Backend, codec: Codec, clock: Clock) {
    this.#backend = backend;
    this.#codec = codec;
    this.#clock = clock;
  }

  /** Notes that an original was stored, and under what age limit. */
  setStored(id: string, lifetimeMs: number): Promise<void> {
    return this.#set(`stored-${id}`, String(lifetimeMs));
  }

  async stored(id: string): Promise<{ readonly at: number; readonly lifetimeMs: number } | undefined> {
    const note = await this.#get(`stored-${id}`);
    return note && { at: note.writtenAt, lifetimeMs: Number(note.text) };
  }

  setTool(id: string, label: string): Promise<void> {
    return this.#set(`maker-${id}`, label);
  }

  /** The label of the tool that last produced this original. */
  async tool(id: string): Promise<string | undefined> {
    return (await this.#get(`maker-${id}`))?.text;
  }

  /** Forgetting a session starts a new era. A note from an earlier era is ignored, so none needs deleting. */
  async noteSent({ session, agent }: Listener, ref: string): Promise<boolean> {
    const key = `sent-${this.#codec.fingerprint(JSON.stringify([session, agent, ref]))}`;
    const [sent, forgotten] = await Promise.all([this.#get(key), this.#get(this.#eraKey(session))]);
    const era = forgotten?.text ?? '';
    if (sent?.text === era && !hasExpired(sent.writtenAt, SENT_LIFETIME_MS, this.#clock())) return true;
    await this.#set(key, era);
    return false;
  }

  forgetSession(session: string): Promise<void> {
    return this.#set(this.#eraKey(session), String(this.#clock()));
  }

  #eraKey(session: string): string {
    return `era-${this.#codec.fingerprint(JSON.stringify([session]))}`;
  }

  async #set(key: string, text: string): Promise<void> {
    const now = this.#clock();
    await this.#backend.setNote(key, `${Math.floor(now)} ${text}`, now);
  }

  async #get(key: string): Promise<{ readonly writtenAt: number; readonly text: string } | undefined> {
    const [, writtenAt, text = ''] = /^(\d+) (\S*)$/.exec((await this.#backend.getNote(key)) ?? '') ?? [];
    return writtenAt ? { writtenAt: Number(writtenAt), text } : undefined;
  }
}
