import * as v from 'valibot';
import { PRODUCT } from '../base/version.ts';
import { commandOfShim } from './commands.ts';
import type { Host, HostEvent, ToolResult } from './contract.ts';
import { checked, commandIn, ignored } from './payload.ts';
import { guidanceOf } from './policy.ts';
import { asList, type Choices, type Entry, type Place, problem, type Setup, warning } from './setup.ts';

const RESTORE_TOOL = 'restore_result';
/** With a small model, the host moves a longer result to a file. */
const CEILING_CHARS = 8000;
/** With any model, it moves a result over this size to a file, and sends a preview. */
const [SAVED_OVER, MCP_SAVED_OVER, PREVIEW_CHARS] = [100_000, 50_000, 1500];
/** The host lets `write_file` overwrite a file on the strength of a read, a skill is a file, and a patch a diff. */
const LEFT_ALONE = ['read_file', 'skill_view', 'patch', RESTORE_TOOL];

const Restore = v.object({ restore: v.unknown() });
const Call = v.object({ tool: v.string(), args: v.optional(v.unknown()), result: v.string() });
const Terminal = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({ output: v.string(), exit_code: v.nullish(v.number()) }),
);

/** Takes what our plugin sends: a finished call, or a call of the restore tool. A reply is `{ result }`. */
function decode(payload: unknown): HostEvent {
  if (v.is(Restore, payload)) {
    return { kind: 'restore', request: payload.restore, maxChars: CEILING_CHARS, reply: (result) => ({ result }) };
  }
  const { tool, args, result: whole } = checked(Call, payload);
  if (LEFT_ALONE.includes(tool)) return ignored('a result that is left alone');

  const terminal = tool === 'terminal' ? v.safeParse(Terminal, whole) : undefined;
  const fields = terminal?.success ? terminal.output : undefined;
  const wrap = (short: string): string => (fields ? JSON.stringify({ ...fields, output: short }) : short);
  const isSaved = whole.length > (tool.startsWith('mcp_') ? MCP_SAVED_OVER : SAVED_OVER);
  // There is no listener, since the host does not signal compaction. Nor is `full_output_path` read: only `output`
  // is known to be redacted, and a restore must not bring back what the host hid.
  const result: ToolResult = {
    tool,
    command: fields && commandIn(args),
    exitCode: fields?.exit_code ?? undefined,
    text: fields?.output ?? whole,
    wasCut: fields && (Boolean(fields.full_output_path) || fields.output.includes('[OUTPUT TRUNCATED - ')),
    hostChars: isSaved ? PREVIEW_CHARS : whole.length,
    ceiling: { size: CEILING_CHARS, sizeOf: (short) => wrap(short).length },
    reply: (short) => ({ result: wrap(short) }),
  };
  return { kind: 'result', result };
}

/** The home of the profile in use. */
function homeOf(place: Place): string {
  if (place.env.HERMES_HOME) return place.path(place.env.HERMES_HOME);
  const root = place.path(place.home, '.hermes');
  const active = place.read(place.path(root, 'active_profile'))?.trim();
  const profiles = place.path(root, 'profiles');
  return active && place.list(profiles).includes(active) ? place.path(profiles, active) : root;
}

function setup(place: Place, { policy }: Choices): Setup {
  const home = homeOf(place);
  const config = place.path(home, 'config.yaml');
  const folder = place.path(place.scope === 'user' ? home : place.path(place.project, '.hermes'), 'plugins', PRODUCT);
  const plugin = place.path(folder, '__init__.py');
  const settings = { command: [...place.hook, 'hermes'], guidance: guidanceOf(policy, RESTORE_TOOL) };
  // The host may fill a missing list with the plugins that it has. A list made by us would leave those off.
  const needsList = place.list(place.path(home, 'plugins')).some((name) => name !== PRODUCT);
  const enabled: Entry = { kind: 'item', path: ['plugins', 'enabled'], value: PRODUCT, needsList };

  return {
    signs: { folder: home, program: 'hermes' },
    files: [
      { file: plugin, shim: 'hermes.py', settings, litter: place.path(folder, '__pycache__') },
      { file: place.path(folder, 'plugin.yaml'), shim: 'hermes.yaml' },
      ...(place.scope === 'user' ? [{ file: config, format: 'yaml' as const, entries: [enabled] }] : []),
    ],
    inspect(files) {
      const isIn = (list: string): boolean => asList(files.value(config, 'yaml', 'plugins', list)).includes(PRODUCT);
      const isOn = isIn('enabled') && !isIn('disabled');
      const remarks = isOn ? [] : [problem(`the plugin is off: run "hermes plugins enable ${PRODUCT}"`)];
      if (place.scope === 'project' && place.env.HERMES_ENABLE_PROJECT_PLUGINS !== '1') {
        remarks.push(warning("Hermes loads a project's plugins only with HERMES_ENABLE_PROJECT_PLUGINS=1"));
      }
      return { command: commandOfShim(files.text(plugin)), remarks };
    },
  };
}

export const host: Host = {
  title: 'Hermes Agent',
  restoreTool: RESTORE_TOOL,
  decode,
  sample: (output) => ({ payload: { tool: 'terminal', result: JSON.stringify({ output, exit_code: 1 }) } }),
  setup,
};
