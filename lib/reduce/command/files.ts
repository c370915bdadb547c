/**
 * `source` may be edited from what was read. `output` was written by a program: a log or data. `plain` says neither by
 * its name, and `unnamed` is known only when the command runs.
 */
export type FileKind = 'source' | 'output' | 'plain' | 'unnamed';

const LOG = /\.(?:log|out|err|output|stdout|stderr|trace|tap)(?:[.-][\d*][\d.-]{0,20})?(?:\.(?:gz|txt|old))?$/;
const DATA = /\.(?:[ct]sv|jsonl|ndjson|geojson|har|sarif|map|lock|dat|info)(?:\.gz)?$|[-.]lock\.\w+$|^go\.sum$/;
const EDITED_JSON =
  /^\.|config|settings|manifest|schema|^(?:package|composer|deno|biome|turbo|nx|lerna|angular|app|project|vercel|firebase|renovate|launch|tasks|keybindings|devcontainer|mcp|hooks|openapi|swagger)\./;
const EDITED_FOLDER = /(?:^|\/)(?:src|lib|config|locales?|i18n|schemas?|\.[a-z]+)\//;
const BUILD_FILE = /^(?:(?:gnu)?make|docker|container|gem|rake|just|proc|jenkins|vagrant)file$/;
const SOURCE_FOLDER = /^(?:[\w.-]+\/)?(?:src|res)\//;
const OUTPUT_NAME =
  /(?:^|[^a-z])(?:(?:sys|build|test|error|run)?logs?|logfile|out|output|stdout|stderr|err|errors?|results?|reports?|trace|dump|junit)(?:[^a-z]|$)/;
const OUTPUT_FOLDER = /^\/(?:var\/log|proc|sys|dev|tmp)\/|(?:^|[/-])(?:logs?|reports|results)\//;

export function kindOfFile(given: string): FileKind {
  const path = given.toLowerCase().replaceAll('\\', '/');
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (LOG.test(name) || DATA.test(name)) return 'output';
  if (name.endsWith('.json')) return EDITED_JSON.test(name) || EDITED_FOLDER.test(path) ? 'source' : 'output';
  if (/\.(?!txt$|xml$)[a-z][\w+]*$/.test(name) && !name.includes('$(')) return 'source';
  if (BUILD_FILE.test(name) || SOURCE_FOLDER.test(path)) return 'source';
  const words = given
    .slice(-name.length)
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase();
  if (OUTPUT_NAME.test(words) || OUTPUT_FOLDER.test(path)) return 'output';
  return /[$`]|^\{\}$|^%$/.test(path) ? 'unnamed' : 'plain';
}
