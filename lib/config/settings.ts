import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decode } from '../base/decode.ts';
import { CompressorError, messageOf, systemCodeOf } from '../base/errors.ts';
import { findJsonFault } from '../base/find-fault.ts';
import { parsedOrNothing } from '../base/json.ts';
import { variableOf } from '../base/option-names.ts';
import { checkOptions, type Given, settle } from '../options/option.ts';
import { projectOptions, type Settings, settingOptions } from '../options/settings.ts';
import { type Folders, findFolders } from './folders.ts';

type Stated = Given<typeof settingOptions>;

export interface Configuration {
  readonly settings: Settings;
  readonly folders: Folders;
  /** `TRC_KEY`, unchecked. */
  readonly key: string | undefined;
  /** `TRC_DISABLE=1`: pass everything through. */
  readonly disabled: boolean;
  readonly project: ProjectFile | undefined;
}

/** The project's `.trc.json`. */
interface ProjectFile {
  readonly file: string;
  readonly stated: Stated;
  /** The keys in it that a project may not set. */
  readonly ignoredKeys: readonly string[];
  /** A warning, if the whole file is ignored. */
  readonly problem?: string;
}

const MAX_PROJECT_FILE_BYTES = 2 ** 20;

/** Settles each setting from its flag, its variable, the project's file and the user's file, in that order. */
export function loadConfiguration(flags: Stated = {}, folder: string = process.cwd()): Configuration {
  const folders = findFolders();
  const userFile = join(folders.config, 'config.json');
  const user = existsSync(userFile) ? checkFile(userFile, readSettingsFile(userFile)) : {};

  const projectFile = findProjectFile(folder);
  const project = projectFile ? readProjectFile(projectFile) : undefined;
  const raised = project && raisedBy(user, project.stated);

  return {
    settings: settle(settingOptions, { ...user, ...raised, ...fromVariables(), ...flags }),
    folders,
    key: process.env.TRC_KEY || undefined,
    disabled: process.env.TRC_DISABLE === '1',
    project,
  };
}

function fromVariables(): Stated {
  const values = Object.entries(settingOptions).map(([key, option]) => {
    const typed = process.env[variableOf(key)];
    return [key, typed ? option.fromText(typed) : undefined];
  });
  return checkOptions(settingOptions, Object.fromEntries(values), variableOf);
}

/** The nearest `.trc.json` at or above `folder`, not looking past the root of a repository. */
function findProjectFile(folder: string): string | undefined {
  const file = join(folder, '.trc.json');
  if (existsSync(file)) return file;
  return dirname(folder) === folder || existsSync(join(folder, '.git')) ? undefined : findProjectFile(dirname(folder));
}

/** Never throws, since a file that came with a clone must not be able to stop a command. */
function readProjectFile(file: string): ProjectFile {
  try {
    // A link to a device or a pipe would never finish reading.
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_PROJECT_FILE_BYTES) throw new Error(`${file} is not a file of up to 1 MiB`);
    const entries = Object.entries(readSettingsFile(file));
    const isAllowed = (key: string): boolean => Object.hasOwn(projectOptions, key);
    const stated = checkFile(file, Object.fromEntries(entries.filter(([key]) => isAllowed(key))));
    return { file, stated, ignoredKeys: entries.map(([key]) => key).filter((key) => !isAllowed(key)) };
  } catch (error) {
    return { file, stated: {}, ignoredKeys: [], problem: `${messageOf(error)}; going on without this file` };
  }
}

function readSettingsFile(file: string): Record<string, unknown> {
  let text: string;
  try {
    text = decode(readFileSync(file));
  } catch (error) {
    throw new CompressorError('BAD_FILE', `cannot read ${file} (${systemCodeOf(error) ?? messageOf(error)})`);
  }
  const parsed = parsedOrNothing(text.trim() || '{}');
  if (parsed === undefined) throw new CompressorError('BAD_FILE', `${file} ${findJsonFault(text)}`);
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) {
    throw new CompressorError('BAD_FILE', `${file} must hold a JSON object`);
  }
  const { $schema: _, ...values } = parsed as Record<string, unknown>;
  return values;
}

function checkFile(file: string, values: Record<string, unknown>): Stated {
  return checkOptions(settingOptions, values, (key) => `${key} in ${file}`);
}

/** What a project's file changes: numbers only go up, and tools are only added. */
function raisedBy(user: Stated, project: Stated): Stated {
  const own = settle(settingOptions, user);
  const raised: Stated = { skipTools: [...own.skipTools, ...(project.skipTools ?? [])] };
  raised.minChars = Math.max(own.minChars, project.minChars ?? 0);
  if (own.budgetChars !== undefined) raised.budgetChars = Math.max(own.budgetChars, project.budgetChars ?? 0);
  // A project cannot bring in a hard cap where the user has none, so its budget lifts each family's instead.
  for (const key of ['logBudgetChars', 'jsonBudgetChars', 'listingBudgetChars'] as const) {
    raised[key] = Math.max(own[key], project[key] ?? project.budgetChars ?? 0);
  }
  return raised;
}
