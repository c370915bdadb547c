// SARIF 2.1.0. A result may leave its message, its level and its file to other parts of the run.
import type { ReportedFailure } from './failure.ts';
import { isRecord, listAt, textAt, valueAt } from './values.ts';

/** The gravest first. The level `none` is no problem. */
const LEVELS = ['error', 'warning', 'note'];

interface Finding {
  readonly level: string;
  readonly failure: ReportedFailure;
}

/** Version 1 has plain messages, and is read like any other JSON. */
export function isSarif(json: unknown): boolean {
  const hasMessages = (run: unknown): boolean => isRecord(valueAt(run, 'results', 0, 'message'));
  return listAt(json, 'runs').some((run) => hasMessages(run) || isRecord(valueAt(run, 'tool', 'driver')));
}

export function failuresInSarif(log: unknown): ReportedFailure[] {
  const findings = listAt(log, 'runs').flatMap((run) => {
    const ruleOf = rulesOf(run);
    const results = [...toolErrorsOf(run), ...listAt(run, 'results').filter(isProblem)];
    return results.map((result) => findingOf(result, ruleOf(result), run));
  });
  return LEVELS.flatMap((wanted) => findings.filter(({ level }) => level === wanted).map(({ failure }) => failure));
}

/** Why the tool could not finish, as when a file does not parse. */
function toolErrorsOf(run: unknown): unknown[] {
  return listAt(run, 'invocations')
    .filter((invocation) => valueAt(invocation, 'executionSuccessful') === false)
    .flatMap((invocation) => [
      ...listAt(invocation, 'toolConfigurationNotifications'),
      ...listAt(invocation, 'toolExecutionNotifications'),
    ])
    .filter((notification) => textAt(notification, 'level') === 'error');
}

function isProblem(result: unknown): boolean {
  const statuses = listAt(result, 'suppressions').map((suppression) => textAt(suppression, 'status'));
  const isSuppressed = statuses.length > 0 && !statuses.includes('rejected') && !statuses.includes('underReview');
  const isGone = textAt(result, 'baselineState') === 'absent';
  return isRecord(result) && (textAt(result, 'kind') || 'fail') === 'fail' && !isSuppressed && !isGone;
}

/** A rule, with the driver or the extension that defines it. */
interface Rule {
  readonly id: string;
  readonly descriptor: unknown;
  readonly component: unknown;
  /** The level that each invocation gave it, if any did. */
  readonly overrides: string[];
}

/** Returns the function that finds a result's rule: by its index, or else by its id or guid. */
function rulesOf(run: unknown): (result: unknown) => Rule {
  const components = [valueAt(run, 'tool', 'driver'), ...listAt(run, 'tool', 'extensions')].map((component) => {
    const rules = listAt(component, 'rules').map(
      (descriptor): Rule => ({ id: textAt(descriptor, 'id'), descriptor, component, overrides: [] }),
    );
    const named = rules.flatMap((rule) =>
      [rule.id, textAt(rule.descriptor, 'guid')].map((key) => [key, rule] as const),
    );
    return { component, rules, byName: new Map(named.filter(([key]) => key !== '')) };
  });

  const find = (reference: unknown, id: string, index: string): Rule => {
    const owner = valueAt(reference, 'toolComponent');
    const isOwner = (component: unknown, at: number): boolean =>
      textAt(owner, 'index') === String(at - 1) ||
      ['guid', 'name'].some((key) => textAt(owner, key) !== '' && textAt(owner, key) === textAt(component, key));
    const stated = components.findLast(({ component }, at) => isOwner(component, at));
    // An id may name a part of its rule, as `CA5350/md5` does.
    const names = [textAt(reference, 'guid'), id, id.replace(/\/[^/]*$/, '')];
    const home = stated ?? components[0];
    const candidates = (stated ? [stated] : components).flatMap(({ byName }) => names.map((name) => byName.get(name)));
    const rule = (index ? home?.rules[Number(index)] : undefined) ?? candidates.find(Boolean);
    return rule ?? { id, descriptor: undefined, component: home?.component, overrides: [] };
  };

  for (const [at, invocation] of listAt(run, 'invocations').entries()) {
    for (const override of listAt(invocation, 'ruleConfigurationOverrides')) {
      const reference = valueAt(override, 'descriptor');
      const rule = find(reference, textAt(reference, 'id'), textAt(reference, 'index'));
      rule.overrides[at] = textAt(override, 'configuration', 'level');
    }
  }
  return (result) =>
    find(valueAt(result, 'rule'), idOf(result), textAt(result, 'ruleIndex') || textAt(result, 'rule', 'index'));
}

const idOf = (result: unknown): string => textAt(result, 'ruleId') || textAt(result, 'rule', 'id');

function findingOf(result: unknown, rule: Rule, run: unknown): Finding {
  const level =
    textAt(result, 'level') ||
    rule.overrides[Number(textAt(result, 'provenance', 'invocationIndex'))] ||
    textAt(rule.descriptor, 'defaultConfiguration', 'level') ||
    'warning';
  const name = idOf(result) || rule.id || undefined;
  const message = messageOf(valueAt(result, 'message'), rule);
  const place = placeOf(valueAt(result, 'locations', 0), run);
  return { level, failure: { name, message, place, isError: level === 'error' } };
}

/** Few tools double their braces as they should, so `${{ a }}` and `{{ a }}` in a finished text are quoted code. */
const QUOTES_TEMPLATE = /\$\{\{|\{\{ /;
/** `[the source](1)` points to one of the result's related locations. */
const LINK = /\[([^[\]]*)\]\(\d+\)/g;

function messageOf(message: unknown, { descriptor, component }: Rule): string {
  const [text, id, values] = [textAt(message, 'text'), textAt(message, 'id'), listAt(message, 'arguments')];
  const template =
    text || textAt(descriptor, 'messageStrings', id, 'text') || textAt(component, 'globalMessageStrings', id, 'text');
  if (!template) {
    const said = [textAt(descriptor, 'shortDescription', 'text') || id, ...values.map((value) => textAt(value))];
    return said.join(' ');
  }
  const isFinished = values.length === 0 && QUOTES_TEMPLATE.test(text);
  const fill = (mark: string, index?: string): string =>
    index === undefined ? mark.charAt(0) : Number(index) < values.length ? textAt(values, Number(index)) : mark;
  return (isFinished ? text : template.replace(/\{\{|\}\}|\{(\d+)\}/g, fill)).replace(LINK, '$1');
}

function placeOf(location: unknown, run: unknown): string | undefined {
  const physical = valueAt(location, 'physicalLocation');
  const file =
    textAt(physical, 'artifactLocation', 'uri') ||
    textAt(run, 'artifacts', textAt(physical, 'artifactLocation', 'index'), 'location', 'uri');
  if (!file) return textAt(location, 'logicalLocations', 0, 'fullyQualifiedName') || undefined;
  const line = textAt(physical, 'region', 'startLine');
  return [file, line, line && textAt(physical, 'region', 'startColumn')].filter(Boolean).join(':');
}
