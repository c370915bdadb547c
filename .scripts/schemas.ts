// What schema/ holds. Inputs are described by the schemas that check them. Reports are never parsed by the product,
// so theirs stand here, and tests hold real reports to them.
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { PRODUCT } from '../lib/base/version.ts';
import type { HistoryReport, HistoryRuleId } from '../lib/history/report.ts';
import type { CompressReport, CompressRuleId } from '../lib/operations/report.ts';
import type { OptionTable } from '../lib/options/option.ts';
import { projectOptions, settingOptions } from '../lib/options/settings.ts';
import { documentSchema, KINDS, STATUSES } from '../lib/pack/document.ts';
import { CONSEQUENCES } from '../lib/pack/findings.ts';
import type { PackReport, PackRuleId } from '../lib/pack/types.ts';

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const sha256 = v.pipe(v.string(), v.regex(/^sha256:[0-9a-f]{64}$/));
const textOrNull = v.nullable(v.string());

function findingsOf<RuleId extends string>(ruleIds: readonly RuleId[]) {
  return v.array(
    v.strictObject({
      ruleId: v.picklist(ruleIds),
      severity: v.picklist(['error', 'warning', 'info']),
      message: v.string(),
      location: v.strictObject({ file: textOrNull, pointer: textOrNull }),
      suggestion: textOrNull,
    }),
  );
}

const sectionFields = { name: v.string(), kind: v.picklist(KINDS), priority: count };

const packed = v.strictObject({
  verdict: v.picklist(STATUSES),
  text: v.string(),
  results: v.array(
    v.strictObject({
      id: v.string(),
      tool: v.string(),
      status: v.picklist(STATUSES),
      sections: v.array(v.strictObject({ ...sectionFields, text: v.string() })),
    }),
  ),
  omitted: v.array(
    v.strictObject({
      result: v.string(),
      ...sectionFields,
      chars: v.nullable(count),
      sourceHash: textOrNull,
      pointer: textOrNull,
      ref: v.nullable(sha256),
    }),
  ),
});

const packReport = v.strictObject({
  schemaVersion: v.literal('1'),
  tool: v.literal(PRODUCT),
  status: v.picklist(['pass', 'fail', 'incomplete']),
  inputHash: v.nullable(sha256),
  summary: v.strictObject({
    results: v.nullable(count),
    sections: v.nullable(count),
    retained: count,
    omitted: count,
    errors: count,
    warnings: count,
    budgetChars: count,
    usedChars: count,
    requiredChars: v.nullable(count),
  }),
  compressed: v.nullable(packed),
  findings: findingsOf(Object.keys(CONSEQUENCES) as PackRuleId[]),
}) satisfies v.GenericSchema<PackReport>;

/** A record, so that the type checker asks for each new rule. */
const COMPRESS_RULES: Record<CompressRuleId, true> = {
  'limit-exceeded': true,
  'time-budget-exceeded': true,
  'failures-left-out': true,
  'protected-over-budget': true,
  'not-recoverable': true,
  'internal-error': true,
  'not-text': true,
  'table-filled': true,
  'secrets-masked': true,
};

const compressReport = v.strictObject({
  schemaVersion: v.literal('1'),
  status: v.picklist(['shortened', 'unchanged', 'reused', 'incomplete']),
  family: v.picklist(['log', 'json', 'listing', 'protected']),
  text: v.string(),
  ref: v.nullable(sha256),
  inputChars: count,
  usedChars: count,
  kept: v.array(v.strictObject({ from: count, to: count, reason: v.string() })),
  findings: findingsOf(Object.keys(COMPRESS_RULES) as CompressRuleId[]),
}) satisfies v.GenericSchema<CompressReport>;

const HISTORY_RULES: Record<HistoryRuleId, true> = {
  'outcomes-left-out': true,
  'thinking-left-out': true,
  'not-recoverable': true,
  'internal-error': true,
};

const historyReport = v.strictObject({
  schemaVersion: v.literal('1'),
  status: v.picklist(['unchanged', 'shortened', 'incomplete']),
  results: count,
  packed: count,
  inputChars: count,
  usedChars: count,
  usedTokens: v.nullable(v.pipe(v.number(), v.minValue(0))),
  otherChars: count,
  argumentChars: count,
  edited: v.boolean(),
  findings: findingsOf(Object.keys(HISTORY_RULES) as HistoryRuleId[]),
}) satisfies v.GenericSchema<HistoryReport>;

function settingsFile(options: OptionTable) {
  const entries = Object.entries(options).map(([key, { schema, help, fallback }]) => [
    key,
    v.optional(v.pipe(schema, v.description(help)), fallback),
  ]);
  return v.strictObject({ $schema: v.optional(v.string()), ...Object.fromEntries(entries) });
}

/** JSON Schemas (draft 7) by file name. */
export function jsonSchemas(): Record<string, object> {
  const titled = (title: string, schema: v.GenericSchema): object => ({
    title,
    ...toJsonSchema(schema, { typeMode: 'input' }),
  });
  return {
    'pack-document.v1.json': titled('A document of tool results, as pack reads it', documentSchema),
    'pack-report.v1.json': titled('The report of pack --json', packReport),
    'compress-report.v1.json': titled('The report of compress --json and run --json', compressReport),
    'history-report.v1.json': titled('The report of history', historyReport),
    'config.v1.json': titled("A user's config.json", settingsFile(settingOptions)),
    'project-config.v1.json': titled("A project's .trc.json, which can only show more", settingsFile(projectOptions)),
  };
}
