import { countLineEnds, endOf, startOf } from '../../base/text.ts';

/** The size, the start and the end of an input: all that is known of one that is protected, or past a limit. */
export class Ends {
  readonly heldChars: number;
  #head = '';
  readonly #tail: string[] = [];
  #tailChars = 0;
  #lineEnds = 0;
  #firstLineChars: number | undefined;
  #lastLineChars = 0;
  #chars = 0;

  constructor(heldChars: number) {
    this.heldChars = heldChars;
  }

  get chars(): number {
    return this.#chars;
  }

  get lines(): number {
    return this.#lineEnds + Number(this.#isInLine);
  }

  get head(): string {
    return startOf(this.#head, this.heldChars);
  }

  /** Without a final line end. */
  get tail(): string {
    return endOf(this.#tail.join('').replace(/\n$/, ''), this.heldChars);
  }

  get firstLineChars(): number {
    return this.#firstLineChars ?? this.#chars;
  }

  get lastLineChars(): number {
    return this.#lastLineChars;
  }

  get #isInLine(): boolean {
    return this.#tail.at(-1)?.endsWith('\n') === false;
  }

  push(text: string): void {
    if (text === '') return;
    if (this.#head.length <= this.heldChars) this.#head += startOf(text, this.heldChars + 2);
    if (this.#firstLineChars === undefined && text.includes('\n'))
      this.#firstLineChars = this.#chars + text.indexOf('\n');
    const body = text.endsWith('\n') ? text.slice(0, -1) : text;
    const lastStart = body.lastIndexOf('\n') + 1;
    this.#lastLineChars = (lastStart === 0 && this.#isInLine ? this.#lastLineChars : 0) + body.length - lastStart;
    this.#chars += text.length;
    this.#lineEnds += countLineEnds(text);
    this.#tail.push(text);
    this.#tailChars += text.length;
    while (this.#tailChars - (this.#tail[0] as string).length > this.heldChars + 1) {
      this.#tailChars -= (this.#tail.shift() as string).length;
    }
  }

  /** Counts a text that must not be shown. The head must be full already, and the tail starts again after it. */
  skip(text: string): void {
    this.push(text);
    const rest = text.endsWith('\n') ? '…\n' : '…';
    this.#tail.splice(0, this.#tail.length, rest);
    this.#tailChars = rest.length;
  }
}
