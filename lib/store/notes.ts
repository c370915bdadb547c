import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Backend } from './backend.ts';
import type { Codec } from './codec.ts';
import type { Listener } from './contract.ts';
import { DAY_MS, hasExpired, lifetimeOf } from './limits.ts';

/** After this long an agent is sent a result whole again, in case its context changed without our hearing of it. */
const SENT_LIFETIME_MS = DAY_MS;

/** A note outlives its entry, so that a miss can say what became of it. */
export const noteLifetimeOf = (limits: StoreSettings): number => lifetimeOf(limits) + 30 * DAY_MS;

export const mostNotesOf = (limits: StoreSettings): number => Math.max(20_000, 4 * limits.storeMaxEntries);

interface Note {
  readonly writtenAt: number;
  readonly text: string;
}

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

  setMaker(id: string, label: string): Promise<void> {
    return this.#set(`maker-${id}`, label);
  }

  /** The label of the tool whose result this original last was. */
  async maker(id: string): Promise<string | undefined> {
    return (await this.#get(`maker-${id}`))?.text;
  }

  /** A session's era changes when it is forgotten, which voids every note of the era before without finding them. */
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

  async #get(key: string): Promise<Note | undefined> {
    const [, writtenAt, text = ''] = /^(\d+) (\S*)$/.exec((await this.#backend.getNote(key)) ?? '') ?? [];
    return writtenAt ? { writtenAt: Number(writtenAt), text } : undefined;
  }
}
