import type { ReduceOptions } from '../contract.ts';
import { anchorsIn, fold, LEAST_CUT, type Span, spansAround } from './fold.ts';
import { type BestLines, bestLinesOf } from './log-in-string.ts';
import { labelOf } from './markers.ts';
import { type Node, textOf } from './tree.ts';

/** In less room than this, the lines around a failure word do better than a log's selection. */
const ROOM_FOR_A_LOG = 600;

export const charsOf = (parts: readonly string[]): number => parts.reduce((sum, part) => sum + part.length, 0);

/** How each string is shown, as the parts of its inside: the source's text at even indexes, and markers between. */
export class Strings {
  /** The size that a string is folded to until it is given more. */
  readonly firstChars: number;
  readonly #options: ReduceOptions;
  readonly #parts = new Map<Node, string[]>();
  readonly #anchors = new Map<Node, number[]>();
  readonly #logs = new Map<Node, BestLines | undefined>();

  constructor(firstChars: number, options: ReduceOptions) {
    this.firstChars = firstChars;
    this.#options = options;
  }

  partsOf(node: Node): string[] {
    if (!this.#parts.has(node)) this.resize(node, this.firstChars);
    return this.#parts.get(node) as string[];
  }

  resize(node: Node, chars: number): void {
    this.#parts.set(node, this.partsWithin(node, chars));
  }

  partsWithin(node: Node, chars: number): string[] {
    const written = textOf(node).slice(1, -1);
    const parts = written.length <= chars + LEAST_CUT ? [written] : fold(written, this.#spansOf(node, written, chars));
    const imitatesUs = !node.source.isOurs && parts.some((part, at) => at % 2 === 0 && labelOf(part) !== '');
    return imitatesUs ? parts.with(0, labelOf('[trc]') + parts[0]) : parts;
  }

  #spansOf(node: Node, written: string, chars: number): Span[] {
    if (chars >= ROOM_FOR_A_LOG) {
      if (!this.#logs.has(node)) this.#logs.set(node, bestLinesOf(written, this.#options));
      const lines = this.#logs.get(node)?.(chars);
      if (lines?.length) return lines;
    }
    if (!this.#anchors.has(node)) {
      const wanted = this.#options.keep.flatMap((test) => test(written)?.start ?? []);
      this.#anchors.set(node, [...wanted, ...anchorsIn(written, node.field.role === 'message')]);
    }
    return spansAround(written, chars, this.#anchors.get(node) as number[]);
  }
}
