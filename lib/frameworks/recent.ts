/** A map that forgets its least recently used entries once their weights pass a limit. */
export class Recent<Value> {
  readonly #entries = new Map<string, { readonly value: Value; readonly weight: number }>();
  #room: number;

  constructor(limit: number) {
    this.#room = limit;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (entry) this.set(key, entry.value, entry.weight);
    return entry?.value;
  }

  set(key: string, value: Value, weight: number): void {
    this.#delete(key);
    this.#entries.set(key, { value, weight });
    this.#room -= weight;
    for (const oldest of this.#entries.keys()) {
      if (this.#room >= 0 || oldest === key) break;
      this.#delete(oldest);
    }
  }

  #delete(key: string): void {
    this.#room += this.#entries.get(key)?.weight ?? 0;
    this.#entries.delete(key);
  }
}
