import { chmodSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { lock } from 'proper-lockfile';
import { joinBytes, toText } from '../base/bytes.ts';
import { badOption, isCompressorError, messageOf, systemCodeOf } from '../base/errors.ts';
import type { Outcome } from '../operations/outcome.ts';
import type { ByteSource } from '../operations/read.ts';
import { type CallFacts, resultOf, statusOfExit } from '../operations/to-result.ts';
import { packOptions } from '../options/pack.ts';
import { parseDocument } from '../pack/document.ts';
import type { PackDocument, ToolResult } from '../pack/types.ts';
import { readDocument } from './read-document.ts';
import { checkTarget, refusal } from './target-file.ts';

/** What `pack` takes of one section by default, less some room for masks. */
const MOST_BYTES = packOptions.maxSectionChars.fallback - 2 ** 20;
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
    return this.#write({ id, tool, status: 'unknown', sections: [note] });
  }

  /** Passes a source on, and holds what it gave. */
  async *watch(source: ByteSource): AsyncGenerator<Uint8Array> {
    for await (const chunk of source) {
      this.#bytes += chunk.length;
      if (this.#bytes <= MOST_BYTES) this.#chunks.push(chunk);
      yield chunk;
    }
  }

  /** An output that is too large for a section is recorded as it was shortened, with the ref of the whole. */
  end(exitCode: number | undefined, outcome: Outcome | undefined, wasStopped: boolean): Promise<void> {
    let output = toText(joinBytes(this.#chunks));
    if (this.#bytes > MOST_BYTES) {
      const start = `${output}\n[trc: only the start of ${this.#bytes} bytes was recorded]\n`;
      output = typeof outcome?.output === 'string' && outcome.usedChars <= MOST_BYTES ? outcome.output : start;
    }
    // CI relies on the exit code, so no text changes it. Of a step that we were told to stop, it says nothing.
    const status = wasStopped ? 'unknown' : statusOfExit(exitCode);
    const { id, tool } = this.#call;
    const result = resultOf(id, tool, output, { ...this.#call, ...this.#pins, exitCode, status });
    return this.#write(status === 'succeeded' ? withNothingRequired(result) : result);
  }

  async #write(result: ToolResult): Promise<void> {
    const file = this.#file;
    try {
      const unlock = await lock(file, { ...LOCKING, onCompromised: () => {} });
      await replaceResult(file, result).finally(unlock);
    } catch (error) {
      const why = isCompressorError(error)
        ? `is left as it is: ${error.message}`
        : `cannot be written (${systemCodeOf(error) ?? messageOf(error)})`;
      throw refusal('record', file, why);
    }
  }
}

/** Required text could put a green job over its budget, and so turn it red. */
function withNothingRequired({ sections, ...result }: ReturnType<typeof resultOf>): ToolResult {
  const outcome = sections.filter(({ kind }) => kind !== 'evidence').map(({ text }) => text);
  const told =
    outcome.length > 0 ? [{ name: 'outcome', kind: 'context', priority: 1, text: outcome.join('\n') } as const] : [];
  return { ...result, sections: [...told, ...sections.slice(outcome.length)] };
}

async function replaceResult(file: string, result: ToolResult): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  // An empty file, as `mktemp` makes, holds nothing that could be lost.
  const document: PackDocument = stats?.size
    ? parseDocument(await readDocument(file, MOST_DOCUMENT_BYTES))
    : { schemaVersion: '1', results: [] };
  const at = document.results.findIndex(({ id }) => id === result.id);
  const results = document.results.filter(({ id }) => id !== result.id);
  results.splice(at < 0 ? results.length : at, 0, result);

  // Not `atomically`: loading it takes over the signals that `run` passes on to its program.
  const aside = `${file}.${process.pid}.tmp`;
  writeFileSync(aside, `${JSON.stringify({ ...document, results }, null, 2)}\n`, { flag: 'wx', mode: stats?.mode });
  if (stats) chmodSync(aside, stats.mode);
  renameSync(aside, file);
}
