import { hash } from 'node:crypto';
import { basename, isAbsolute } from 'node:path';
import { canonicalize } from 'json-canonicalize';
import { badOption } from '../../base/errors.ts';
import { type Given, settle, text, toggle } from '../../options/option.ts';
import { packOptions, storingOptions } from '../../options/pack.ts';
import type { PackFinding } from '../../pack/findings.ts';
import { check, summarize } from '../../pack/pack.ts';
import { packReportOf, packTextOf } from '../../pack/report.ts';
import type { PackReport, PackRuleId, PackStatus } from '../../pack/types.ts';
import type { Command } from '../command.ts';
import { print, warn } from '../io.ts';
import { readWithinLimit } from '../read-document.ts';

const EXIT_CODES: Readonly<Record<PackStatus, number>> = { pass: 0, fail: 1, incomplete: 2 };
/** Of each rule, on stderr. The report has them all. */
const FINDINGS_SHOWN = 20;

const { budgetChars, evidence, ...limits } = packOptions;
const options = {
  results: text('FILE', 'The document of tool results, or - for stdin (required)'),
  budgetChars,
  json: toggle('Print a JSON report instead of the summary'),
  out: text('FILE', 'Also write what is printed to this file, atomically'),
  evidence,
  store: toggle('Keep omitted text in the store, and show the refs that restore it'),
  ...limits,
  ...storingOptions,
};
type Flags = Given<typeof options>;

export const command: Command<typeof options> = {
  usage: '--results FILE --budget-chars N [flags]',
  options,
  examples: [
    'trc --results results.json --budget-chars 600',
    'trc --results - --budget-chars 4000 --evidence excerpt --store < results.json',
    'trc --results results.json --budget-chars 600 --json --out report.json',
  ],
  async run({ flags }) {
    const { results: file, budgetChars, out = '-' } = flags;
    if (file === undefined) throw badOption('--results FILE is required; see --help');
    if (budgetChars === undefined) throw badOption('--budget-chars N is required; see --help');
    const outFile = out === '-' ? undefined : await import('../out-file.ts');
    outFile?.checkOutFile(out, file);

    const report = await packFile(file, budgetChars, flags);
    const output = flags.json ? `${canonicalize(located(report, file))}\n` : packTextOf(report);
    outFile?.writeOutFile(out, file, output);
    if ((await print(output)) && !flags.json) warnOf(report.findings);
    return EXIT_CODES[report.status];
  },
};

async function packFile(file: string, budgetChars: number, flags: Flags): Promise<PackReport> {
  const settings = { ...settle(packOptions, flags), budgetChars };
  const read = await readWithinLimit(file, settings.maxDocumentBytes);
  if ('tooLarge' in read) return packReportOf({ budgetChars, findings: [read.tooLarge] });

  const clock = (): number => process.uptime() * 1000;
  const context = { clock, hash: nativeHash, documentBytes: read.bytes, isTextOnly: !flags.json };
  // The store, the user's settings and the log reducer are loaded only by a run that needs them.
  const { store, ...others } = flags;
  if (store) return (await import('#pack-stored')).packStored(read.document, settings, context, others);
  if (settings.evidence === 'excerpt') {
    return (await import('#pack-excerpts')).packDocument(read.document, settings, context);
  }
  return summarize(check(read.document, settings, context)).report;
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
