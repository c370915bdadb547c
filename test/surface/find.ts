// Finds the public surface in the product itself. Each function gives lists of names under their headings.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flagOf, variableOf } from '../../lib/base/option-names.ts';
import { commands } from '../../lib/cli/commands.ts';
import { hostNames } from '../../lib/hosts/index.ts';
import { tools } from '../../lib/mcp/tools.ts';
import { settingOptions } from '../../lib/options/settings.ts';
import { root, scratch, trc } from '../support/cli.ts';
import { failingLog } from '../support/failing-log.ts';

const read = (path) => readFileSync(join(root, path), 'utf8');
const filesIn = (folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file));
const firstGroups = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const manifest = JSON.parse(read('package.json'));
const allSources = filesIn('lib')
  .filter((path) => path.endsWith('.ts'))
  .map(read)
  .join('\n');

function flagsOf(options) {
  const isChoice = (option) => option.placeholder?.includes('|');
  return Object.entries(options).flatMap(([key, option]) =>
    isChoice(option) ? option.placeholder.split('|').map((value) => `${flagOf(key)}=${value}`) : flagOf(key),
  );
}

async function commandLine() {
  const found = { programs: Object.keys(manifest.bin), commands: Object.keys(commands), hosts: hostNames };
  for (const [name, load] of Object.entries(commands))
    found[`flags of ${name}`] = flagsOf((await load()).command.options);
  const readDirectly = firstGroups(allSources, /\benv\.(TRC_\w+)/g);
  return { ...found, variables: [...Object.keys(settingOptions).map(variableOf), ...readDirectly] };
}

function exitCodes() {
  const home = scratch();
  writeFileSync(join(home, 'log'), failingLog());
  const pack = (example, budget = '2000') => [
    '--results',
    join(root, `examples/${example}.json`),
    '--budget-chars',
    budget,
  ];
  const calls = {
    'usage-error': ['compress', '--no-such-flag'],
    'pack-pass': pack('clean-run'),
    'pack-fail': pack('failed-refund'),
    'pack-incomplete': pack('unknown-outcome'),
    'pack-over-budget': pack('failed-refund', '1'),
    'compress-incomplete': ['compress', 'log', '--max-input-bytes', '1'],
    'compress-incomplete-strict': ['compress', 'log', '--max-input-bytes', '1', '--strict'],
    'run-exits-7': ['run', '--', process.execPath, '-e', 'process.exit(7)'],
    'run-not-found': ['run', '--', join(home, 'absent')],
    'restore-unknown-ref': ['restore', `sha256:${'0'.repeat(16)}`],
    'hook-bad-payload': ['hook', 'codex'],
  };
  return { 'exit codes': Object.entries(calls).map(([name, args]) => `${name}=${trc(args, { home }).status}`) };
}

/** Fields as paths, and each fixed value after its field: rule ids, statuses and the like. */
function fieldsOfSchema(schema, path = '') {
  const fixed = schema.enum ?? ('const' in schema ? [schema.const] : []);
  return [
    ...fixed.map((value) => `${path}=${value}`),
    ...(schema.anyOf ?? []).flatMap((form) => fieldsOfSchema(form, path)),
    ...(schema.items ? fieldsOfSchema(schema.items, `${path}[]`) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => {
      const below = fieldsOfSchema(inner, `${path}.${key}`);
      return below.length > 0 ? below : `${path}.${key}`;
    }),
  ];
}

function fieldsOfValue(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOfValue(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [path];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOfValue(inner, `${path}.${key}`));
}

function jsonFields() {
  const home = scratch();
  for (const input of [failingLog(), 'ok']) trc(['compress'], { input, home });
  return {
    ...Object.fromEntries(filesIn('schema').map((path) => [path, fieldsOfSchema(JSON.parse(read(path)))])),
    'list --json': fieldsOfValue(JSON.parse(trc(['list', '--json'], { home }).stdout)),
    'stats --json': fieldsOfValue(JSON.parse(trc(['stats', '--json'], { home }).stdout)),
  };
}

/** The members of an interface, inherited ones too, or the texts of a union. */
function membersOf(name, sources) {
  const [, parents = '', body] =
    new RegExp(`export interface ${name}(?:<[^>]+>)?(?: extends ([^{]+))? \\{\\n([^]*?)\\n\\}`).exec(sources) ?? [];
  if (body)
    return [
      ...firstGroups(body, /^ {2}(?:readonly )?([\w$]+)/gm),
      ...firstGroups(parents, /(\w+)/g).flatMap((parent) => membersOf(parent, sources)),
    ];
  return firstGroups(new RegExp(`export type ${name} =([^;]*)`).exec(sources)?.[1] ?? '', /'(.+?)'/g);
}

function library() {
  const found = { 'package exports': Object.keys(manifest.exports) };
  for (const [entry, { types }] of Object.entries(manifest.exports)) {
    if (!types) continue;
    const path = types.replace('.build/types', 'lib').replace('.d.ts', '.ts');
    const source = read(path);
    // Two folders may use one name, so the entry's own imports are searched first.
    const imported = firstGroups(source, /from '(\..*)'/g).map((file) => read(join(path, '..', file)));
    const scope = [source, ...imported, allSources].join('\n');
    const listed = firstGroups(source, /^export (?:type )?\{([^}]*)\}/gm).flatMap((list) =>
      firstGroups(list, /(\w+)\s*(?:,|$)/g),
    );
    const names = [
      ...listed,
      ...firstGroups(source, /^export (?:async )?(?:function|const|class|interface|type) (\w+)/gm),
    ];
    found[`exported from ${entry}`] = names;
    for (const name of names) found[`members of ${name}`] = membersOf(name, scope);
  }
  return found;
}

function mcp() {
  const argumentsOf = ({ options, required }) =>
    Object.keys(options).map((key) => (required.includes(key) ? key : `${key}?`));
  return {
    'MCP tools': Object.keys(tools),
    ...Object.fromEntries(
      Object.entries(tools).map(([name, { signature }]) => [
        `arguments of the MCP tool ${name}`,
        argumentsOf(signature),
      ]),
    ),
  };
}

export async function findSurface() {
  return { ...(await commandLine()), ...exitCodes(), ...jsonFields(), ...library(), ...mcp() };
}
