export type Severity = 'error' | 'warning' | 'info';

/** Something that a report's reader should know. It never quotes the input. */
export interface Finding<RuleId extends string = string> {
  readonly ruleId: RuleId;
  readonly severity: Severity;
  readonly message: string;
  readonly location: { readonly file: string | null; readonly pointer: string | null };
  readonly suggestion: string | null;
}
