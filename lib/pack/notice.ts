import type { PackReport, PackRuleId } from './types.ts';

const REASONS: readonly PackRuleId[] = ['budget-too-small-for-required', 'limit-exceeded', 'time-budget-exceeded'];

/** A report as text: its summary, or else a notice of why it has none, which no budget binds. */
export function textOf({ compressed, summary, findings }: PackReport): string {
  if (compressed) return compressed.text;
  const count = (rule: PackRuleId): number => findings.filter(({ ruleId }) => ruleId === rule).length;
  const [failed, unknown] = [count('result-failed'), count('result-status-unknown')];
  const outcomes =
    summary.results === null
      ? 'the outcomes are not known'
      : `${failed} of ${summary.results} results failed${unknown > 0 ? `, ${unknown} unknown` : ''}`;
  const reasons = findings.filter(({ ruleId }) => REASONS.includes(ruleId));
  const lines = reasons.map(({ message, suggestion }) => `${message}; ${suggestion}\n`);
  return `incomplete: no summary; ${outcomes}\n${lines.join('')}`;
}
