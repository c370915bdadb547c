import type { ToolAnnotations } from '@modelcontextprotocol/server';
import * as v from 'valibot';
import { toBytes } from '../base/bytes.ts';
import type { Clock } from '../base/clock.ts';
import { badOption, CompressorError } from '../base/errors.ts';
import { compressStream, recordSaving } from '../operations/compress.ts';
import { reportOf } from '../operations/outcome.ts';
import { packDocument } from '../operations/pack.ts';
import { type ReadableStore, storeOfTexts } from '../operations/restore.ts';
import { LARGEST_MCP_PAGE_CHARS, restorePage, restoreSignature } from '../operations/restore-tool.ts';
import type { Cap } from '../operations/shrink.ts';
import { withTokens } from '../operations/tokens.ts';
import { budgetTokens, compressOptions, hintOptions, questionOptions, selectionOptions } from '../options/compress.ts';
import { type Given, type OptionTable, settle, text } from '../options/option.ts';
import { packOptions } from '../options/pack.ts';
import { checkArguments, type ToolSignature } from '../options/tool-arguments.ts';
import { parseDocument, sectionTextsOf } from '../pack/document.ts';
import { packTextOf } from '../pack/report.ts';
import type { PackDocument } from '../pack/types.ts';
import type { Store, StoreStats } from '../store/contract.ts';

const DOCUMENTS_HELD = 20;

/** What the command that starts the server hands to its tools. */
export interface Services {
  readonly store: Store | undefined;
  readonly settings: Given<typeof compressOptions>;
  /** `compress` passes everything through. */
  readonly disabled: boolean;
  readonly clock: Clock;
  renderStats(stats: StoreStats): string;
}

/**
 * `packed` has the documents that were last packed, newest first. A model cannot name a file to `restore`, so without
 * them the hash in a pointer line would lead nowhere. They stay in memory, as `pack` writes nothing unless asked to.
 */
export interface McpTool {
  readonly signature: ToolSignature<OptionTable, string>;
  readonly annotations: ToolAnnotations;
  run(args: unknown, services: Services, packed: PackDocument[]): Promise<string>;
}

/** A host may ask the user before each call of a tool that is not marked so, or refuse it when nobody is there. */
const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
const ADDS_TO_THE_STORE: ToolAnnotations = {
  ...READS,
  readOnlyHint: false,
  destructiveHint: false,
  idempotentHint: true,
};

const { command, exitCode, tool, family } = hintOptions;
/** A model has `keep` and `fields`, and each argument costs it context on every call. */
const { pin: _, ...selection } = selectionOptions;
const compressSignature = {
  description: 'Shorten long output to its failures, totals and rare lines. The rest can be read with restore.',
  options: {
    text: text('TEXT', 'The output'),
    command,
    exitCode,
    tool,
    family,
    ...questionOptions,
    ...selection,
    budgetTokens,
  },
  required: ['text'],
} as const;

const DOCUMENT_SHAPE =
  '{schemaVersion: "1", results: [{id, tool, status: succeeded|failed|unknown, sections: ' +
  '[{name, kind: failure|identifier|next-action|evidence|context, priority: 0 (required) or more, text}]}]}';
const packSignature = {
  description: 'Fit several tool results under one budget. Failures, identifiers and next actions stay whole.',
  options: {
    document: { ...text('JSON', DOCUMENT_SHAPE), schema: v.looseObject({}), wanted: 'an object' },
    budgetChars: packOptions.budgetChars,
    budgetTokens,
    evidence: packOptions.evidence,
  },
  required: ['document'],
} as const;

const statsSignature = { description: 'Show the characters saved and restored.', options: {}, required: [] } as const;

export const tools: Readonly<Record<string, McpTool>> = {
  restore: {
    signature: restoreSignature,
    annotations: READS,
    async run(args, { store }, packed) {
      const { ref } = checkArguments(restoreSignature, args);
      return restorePage(packedSection(packed, ref) ?? opened(store), args, 'restore', LARGEST_MCP_PAGE_CHARS);
    },
  },
  compress: {
    signature: compressSignature,
    annotations: ADDS_TO_THE_STORE,
    async run(args, { store, settings, disabled, clock }) {
      const { text: output, ...given } = checkArguments(compressSignature, args);
      if (disabled) return output;
      const restoreRoute = { kind: 'tool', name: 'restore' } as const;
      const request = { settings: settle(compressOptions, { ...settings, ...given }), clock, restoreRoute };
      const tokens = await tokenCapOf(given.budgetTokens);
      const outcome = await compressStream(
        [toBytes(output)],
        tokens ? withTokens(request, output, tokens) : request,
        store,
      );
      await recordSaving(store, outcome, given.tool);
      return reportOf(outcome).text;
    },
  },
  pack: {
    signature: packSignature,
    annotations: READS,
    async run(args, { clock, settings }, packed) {
      const { document, ...given } = checkArguments(packSignature, args);
      const tokens = await tokenCapOf(given.budgetTokens);
      if (given.budgetChars === undefined && !tokens) throw badOption('budgetChars is required, or budgetTokens');
      const report = packDocument(
        document,
        { ...settle(packOptions, given), tokens, secrets: settings.secrets },
        { clock },
      );
      if (report.summary.omitted > 0) packed.unshift(parseDocument(document));
      packed.splice(DOCUMENTS_HELD);
      return packTextOf(report);
    },
  },
  stats: {
    signature: statsSignature,
    annotations: READS,
    async run(args, { store, renderStats }) {
      checkArguments(statsSignature, args);
      return renderStats(await opened(store).stats());
    },
  },
};

/** The section that `hash` names in the newest document that has it. None if it names no text, or several. */
function packedSection(packed: readonly PackDocument[], hash: string): ReadableStore | undefined {
  for (const document of packed) {
    const [text, ...others] = sectionTextsOf(document, hash);
    if (text !== undefined) return others.length === 0 ? storeOfTexts(() => text) : undefined;
  }
  return undefined;
}

async function tokenCapOf(budget: number | undefined): Promise<Cap | undefined> {
  return budget === undefined ? undefined : (await import('#tokenizer')).tokenCap(budget);
}

function opened(store: Store | undefined): Store {
  if (store) return store;
  throw new CompressorError('STORE_UNAVAILABLE', 'storing is off');
}
