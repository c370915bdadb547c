import { chmodSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { lock } from 'proper-lockfile';
import { joinBytes } from '../base/bytes.ts';
import { decode } from '../base/decode.ts';
import { badOption, isCompressorError, messageOf, systemCodeOf } from '../base/errors.ts';
import { present } from '../base/lists.ts';
import { startOf } from '../base/text.ts';
import { maskText } from '../operations/keep.ts';
import type { Outcome } from '../operations/outcome.ts';
import type { ByteSource } from '../operations/read.ts';
import { type CallFacts, resultOf, statusOfExit } from '../operations/to-result.ts';
import { packOptions } from '../options/pack.ts';
import { parseDocument } from '../pack/document.ts';
import type { PackDocument, Section, ToolResult } from '../pack/types.ts';
import { readDocument } from './read-document.ts';
import { checkTarget, refusal } from './target-file.ts';

/** Up to this size, the outcome is read from the whole output. */
const READ_BYTES = 16 * 2 ** 20;
/** Each step rewrites the file, and `pack` has a limit, so a step's output takes no more than this of it. */
const RECORDED = { bytes: 2 ** 20, ofRoomLeft: 1 / 4 };
/** A string cannot be much longer. */
const MOST_DOCUMENT_BYTES = 500 * 2 ** 20;
/** A lock that nobody has renewed for `stale` was left by a step that was killed. The tries take about two minutes. */
const LOCKING = {
  realpath: false,
  stale: 10_000,
  retries: { retries: 600, minTimeout: 10, maxTimeout: 250, randomize: true },
};

interface RecordFlags {
  readonly record?: string | undefined;
  readonly id?: string | undefined;
  readonly command?: string | undefined;
}

/** What the caller says belongs to the outcome. */
type Pins = Pick<CallFacts, 'pin' | 'keep'>;

/** `--record FILE --id ID`: writes one run into a `pack` document. */
export class Recorder {
  readonly #file: string;
  readonly #call: { readonly id: string; readonly tool: string; readonly command: string | undefined };
  readonly #pins: Pins;
  readonly #chunks: Uint8Array[] = [];
  #bytes = 0;

  constructor({ record, id, command }: RecordFlags, tool: string, pins: Pins, input?: string) {
    if (record === undefined) throw badOption('--id needs --record FILE', 'id');
    if (!id) throw badOption('--record needs --id ID, which names the result', 'id');
    if (record === '-') throw badOption('--record needs a file', 'record');
    checkTarget('record', record, input);
    this.#file = record;
    this.#pins = pins;
    this.#call = { id, tool, command };
  }

  /** Records the run as unknown. A step that is killed then cannot pass for one that went well, or was never run. */
  begin(): Promise<void> {
    const { id, tool } = this.#call;
    const note = { name: 'note', kind: 'context', priority: 0, text: '[started, and no end was recorded]' } as const;
    return this.#write(() => ({ id, tool, status: 'unknown', sections: [note] }));
  }

  /** Passes a source on, and holds what it gave. */
  async *watch(source: ByteSource): AsyncGenerator<Uint8Array> {
    for await (const chunk of source) {
      this.#bytes += chunk.length;
      if (this.#bytes <= READ_BYTES) this.#chunks.push(chunk);
      yield chunk;
    }
  }

  /** An output that is too large for the file is recorded as it was shortened, with the ref of the whole. */
  end(exitCode: number | undefined, outcome: Outcome | undefined, wasStopped: boolean): Promise<void> {
    const [held, isWhole] = [decode(joinBytes(this.#chunks)), this.#bytes <= READ_BYTES];
    const short = typeof outcome?.output === 'string' ? maskText(outcome.output).text : undefined;
    // CI relies on the exit code, so no text changes it. Of a step that we were told to stop, it says nothing.
    const status = wasStopped ? 'unknown' : statusOfExit(exitCode);
    const { id, tool } = this.#call;
    const found = resultOf(id, tool, isWhole ? held : (short ?? held), {
      ...this.#call,
      ...this.#pins,
      exitCode,
      status,
    });
    const { sections, ...result } = status === 'succeeded' ? withNothingRequired(found) : found;
    const evidence = sections.pop() as Section;
    const { text: masked = '' } = evidence;
    return this.#write((room) => {
      const fits = (text: string): boolean => text.length <= room && Buffer.byteLength(JSON.stringify(text)) <= room;
      // JSON may write one character as six.
      const start = `${startOf(masked, room / 6)}\n[trc: only the start of ${this.#bytes} bytes was recorded]\n`;
      const text = present(isWhole && masked, short).find(fits) ?? start;
      return { ...result, sections: [...sections, { ...evidence, text }] };
    });
  }

  async #write(resultWithin: (bytes: number) => ToolResult): Promise<void> {
    const file = this.#file;
    try {
      const unlock = await lock(file, { ...LOCKING, onCompromised: () => {} });
      await replaceResult(file, resultWithin).finally(unlock);
    } catch (error) {
      const why = isCompressorError(error)
        ? `is left as it is: ${error.message}`
        : `cannot be written (${systemCodeOf(error) ?? messageOf(error)})`;
      throw refusal('record', file, why);
    }
  }
}

/** Required text could put a green job over its budget, and so turn it red. */
function withNothingRequired({ sections, ...result }: ReturnType<typeof resultOf>): ReturnType<typeof resultOf> {
  const outcome = sections.filter(({ kind }) => kind !== 'evidence').map(({ text }) => text);
  const told =
    outcome.length > 0 ? [{ name: 'outcome', kind: 'context', priority: 1, text: outcome.join('\n') } as const] : [];
  return { ...result, sections: [...told, ...sections.slice(outcome.length)] };
}

async function replaceResult(file: string, resultWithin: (bytes: number) => ToolResult): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  // An empty file, as `mktemp` makes, holds nothing that could be lost.
  const document: PackDocument = stats?.size
    ? parseDocument(await readDocument(file, MOST_DOCUMENT_BYTES))
    : { schemaVersion: '1', results: [] };
  const left = Math.max(0, packOptions.maxDocumentBytes.fallback - (stats?.size ?? 0));
  const result = resultWithin(Math.min(RECORDED.bytes, left * RECORDED.ofRoomLeft));
  const at = document.results.findIndex(({ id }) => id === result.id);
  const results = document.results.filter(({ id }) => id !== result.id);
  results.splice(at < 0 ? results.length : at, 0, result);

  // Not `atomically`: loading it takes over the signals that `run` passes on to its program.
  const aside = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(aside, `${JSON.stringify({ ...document, results }, null, 2)}\n`, { flag: 'wx', mode: stats?.mode });
    if (stats) chmodSync(aside, stats.mode);
    renameSync(aside, file);
  } finally {
    rmSync(aside, { force: true });
  }
}
