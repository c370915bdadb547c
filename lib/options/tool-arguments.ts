import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { badOption, type CompressorError } from '../base/errors.ts';
import type { Given, OptionTable } from './option.ts';

/** What a model is told of a tool, and what it may pass. */
export interface ToolSignature<Table extends OptionTable, Needed extends keyof Table & string> {
  /** Fixed text: it is part of every request, and of the prompt cache's key. */
  readonly description: string;
  readonly options: Table;
  readonly required: readonly Needed[];
}

export type Arguments<Table extends OptionTable, Needed extends keyof Table> = Given<Table> &
  Required<Pick<Given<Table>, Needed>>;

export type ArgumentsSchema = {
  type: 'object';
  properties: Record<string, Record<string, unknown>>;
  required: string[];
  additionalProperties: false;
};

export function argumentsSchema({ options, required }: ToolSignature<OptionTable, string>): ArgumentsSchema {
  const properties = Object.entries(options).map(([name, { schema, help }]) => {
    // Each request pays for every word here, and the largest safe integer tells a model nothing.
    const { $schema, maximum, ...type } = toJsonSchema(schema, { errorMode: 'ignore' });
    return [name, { ...type, description: help.replace(/--([a-z-]+)/g, (_, flag) => camelCase(flag)) }];
  });
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: [...required],
    additionalProperties: false,
  };
}

const camelCase = (flag: string): string => flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/**
 * Checks a model's arguments. Null counts as absent, as some providers fill in every key. A message never repeats a
 * value: it would go back into the context that it came from.
 */
export function checkArguments<Table extends OptionTable, Needed extends keyof Table & string>(
  { options, required }: ToolSignature<Table, Needed>,
  values: unknown,
): Arguments<Table, Needed> {
  const given = Object.entries(typeof values === 'object' ? (values ?? {}) : {}).filter(([, value]) => value != null);
  for (const [name, value] of given) {
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) {
      const shown = /^\w{1,32}$/.test(name) ? ` ${name}` : '';
      throw badOption(`unknown argument${shown}; there are ${Object.keys(options).join(', ') || 'none'}`);
    }
    if (!v.is(option.schema, value)) throw badOption(`${name} must be ${option.wanted}`, name);
  }
  const missing = required.find((name) => !given.some(([other]) => other === name));
  if (missing) throw badOption(`${missing} is required`, missing);
  return Object.fromEntries(given) as Arguments<Table, Needed>;
}

/** A message of ours as a model gets it: with no dashes before an option, and with no value quoted after it. */
export function messageForModel({ message }: CompressorError): string {
  return message.replace(/^--/, '').replace(/(?:; got |: `).*/s, '');
}
