import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { canonicalize } from 'json-canonicalize';
import { badOption } from '../../base/errors.ts';
import { flagOf } from '../../base/option-names.ts';
import { MOST_CHARS_PER_TOKEN } from '../../operations/shrink.ts';
import { budgetTokens } from '../../options/compress.ts';
import { type Given, settle, text, toggle } from '../../options/option.ts';
import { packOptions, storingOptions } from '../../options/pack.ts';
import type { PackFinding } from '../../pack/findings.ts';
import { check, summarize } from '../../pack/pack.ts';
import { packReportOf, packTextOf } from '../../pack/report.ts';
import type { PackReport, PackRuleId, PackStatus } from '../../pack/types.ts';
import type { Command } from '../command.ts';
import { print, warn } from '../io.ts';
import { readWithinLimit } from '../read-document.ts';
import { checkTarget } from '../target-file.ts';

const EXIT_CODES: Readonly<Record<PackStatus, number>> = { pass: 0, fail: 1, incomplete: 2 };
/** Of each rule, on stderr. The report has them all. */
const FINDINGS_SHOWN = 20;

const NO_RESULTS = { document: { schemaVersion: '1', results: [] }, bytes: 0 };

const options = {
  results: text('FILE', 'The document of tool results, or - for stdin (required)'),
  ...packOptions,
  budgetTokens,
  json: toggle('Print a JSON report instead of the summary'),
  out: text('FILE', 'Also write what is printed to this file, atomically'),
  store: toggle('Keep omitted text in the store, and show the refs that restore it'),
  ...storingOptions,
};
type Flags = Given<typeof options>;

export const command: Command<typeof options> = {
  usage: '--results FILE --budget-chars N [flags]',
  options,
  commonFlags: ['results', 'budgetChars', 'budgetTokens', 'evidence', 'format', 'expect', 'store', 'json', 'out'],
  examples: [
    'trc --results results.json --budget-chars 600',
    'trc --results - --budget-chars 4000 --evidence excerpt --store < results.json',
    'trc --results results.json --budget-tokens 800 --evidence excerpt --format markdown',
    'trc --results results.json --budget-chars 600 --json --out report.json',
  ],
  async run({ flags }) {
    const { results: file, out = '-' } = flags;
    if (file === undefined) throw badOption('--results FILE is required; see --help');
    if ((flags.budgetChars ?? flags.budgetTokens) === undefined) {
      throw badOption('--budget-chars N is required, or --budget-tokens N; see --help');
    }
    if (out !== '-') checkTarget('out', out, file);

    const report = await packFile(file, flags);
    const output = flags.json ? `${canonicalize(located(report, file))}\n` : packTextOf(report);
    if (out !== '-') (await import('../out-file.ts')).writeOutFile(out, file, output);
    if ((await print(output)) && !flags.json) warnOf(report.findings);
    return EXIT_CODES[report.status];
  },
};

async function packFile(file: string, flags: Flags): Promise<PackReport> {
  const settings = settle(packOptions, flags);
  const budgetChars = settings.budgetChars ?? (flags.budgetTokens ?? 0) * MOST_CHARS_PER_TOKEN;
  // If no step was recorded there is no file, and all that is expected is missing.
  const isUnrecorded = flags.expect !== undefined && file !== '-' && !existsSync(file);
  const read = isUnrecorded ? NO_RESULTS : await readWithinLimit(file, settings.maxDocumentBytes);
  if ('tooLarge' in read) return packReportOf({ budgetChars, findings: [read.tooLarge] });

  const clock = (): number => process.uptime() * 1000;
  const context = { clock, hash: nativeHash, documentBytes: read.bytes, isTextOnly: !flags.json };
  // The store, the user's settings, the tokenizer and the log reducer are loaded only by a run that needs them.
  const { store, ...others } = flags;
  const tokens =
    flags.budgetTokens === undefined ? undefined : (await import('#tokenizer')).tokenCap(flags.budgetTokens);
  const request = { ...settings, tokens, secrets: flags.secrets, spell: flagOf };
  if (store) return (await import('#pack-stored')).packStored(read.document, request, context, others);
  if (tokens || settings.evidence === 'excerpt') {
    return (await import('#pack-excerpts')).packDocument(read.document, request, context);
  }
  return summarize(check(read.document, { ...settings, budgetChars }, context)).report;
}

/** The same as the portable hash, whose warming up would be a large part of a short run. */
function nativeHash(content: string | Uint8Array): string {
  return `sha256:${hash('sha256', content)}`;
}

/** Names the file in each finding. An absolute path loses its folders, so that the report is the same in any folder. */
function located(report: PackReport, typed: string): PackReport {
  if (typed === '-') return report;
  const file = isAbsolute(typed) ? basename(typed) : typed;
  const findings = report.findings.map((finding) => ({ ...finding, location: { ...finding.location, file } }));
  return { ...report, findings };
}

function warnOf(findings: readonly PackFinding[]): void {
  const counts = new Map<PackRuleId, number>();
  for (const { ruleId, severity, message, location, suggestion } of findings) {
    const count = (counts.get(ruleId) ?? 0) + 1;
    counts.set(ruleId, count);
    if (count > FINDINGS_SHOWN) continue;
    const place = location.pointer ? ` at ${location.pointer}` : '';
    warn(`${severity} ${ruleId}${place}: ${message}${suggestion ? `; ${suggestion}` : ''}`);
  }
  for (const [ruleId, count] of counts) {
    if (count > FINDINGS_SHOWN) warn(`${count - FINDINGS_SHOWN} more of ${ruleId}; --json lists each`);
  }
}
