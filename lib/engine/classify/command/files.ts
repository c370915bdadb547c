import { anyOf } from '../../signals/patterns.ts';

/**
 * `source` may be edited from what was read. `output` was written by a program: a log or data. `plain` says neither by
 * its name, and `unnamed` is known only when the command runs.
 */
export type FileKind = 'source' | 'output' | 'plain' | 'unnamed';

const LOG_FILE = /\.(?:log|out|err|output|stdout|stderr|trace|tap)(?:[.-][\d*][\d.-]{0,20})?(?:\.(?:gz|txt|old))?$/;
const DATA_FILE = anyOf([
  /\.(?:[ct]sv|jsonl|ndjson|geojson|har|sarif|map|lock|dat|info)(?:\.gz)?$/, // rows.csv
  /[-.]lock\.\w+$|^go\.sum$/, // package-lock.json
]);
const CODE_FILE = anyOf([
  /\.(?:[cm]?[jt]sx?|vue|svelte|s?css|less)$(?<!\.min\.\w+)/, // app.tsx
  /\.(?:py[ix]?|rb|php|p[lm]|lua|r|jl|(?:ba|z|fi)?sh|ps1|bat|tcl|vim|el)$/, // setup.py
  /\.(?:[ch](?:pp|xx)?|cc|hh|cuh?|mm?|rs|go|zig|nim|swift|f90|asm|s|s?v|vhdl?)$/, // main.cpp
  /\.(?:java|kts?|scala|groovy|gradle|clj[sc]?|[cf]s|vb|dart|exs?|erl|hs|mli?|elm|sol)$/, // main.java
  /\.(?:sql|proto|graphql|tf|nix|cmake|mk|bzl)$/, // main.tf
]);
const EDITED_JSON = anyOf([
  /^\.|config|settings|manifest|schema/, // tsconfig.json
  /^(?:package|composer|deno|biome|turbo|nx|lerna|angular|app|project|vercel|firebase|renovate)\./, // package.json
  /^(?:launch|tasks|keybindings|devcontainer|mcp|hooks|openapi|swagger)\./, // launch.json
]);
const EDITED_FOLDER = /(?:^|\/)(?:src|lib|config|locales?|i18n|schemas?|\.[a-z]+)\//;
const BUILD_FILE = /^(?:(?:gnu)?make|docker|container|gem|rake|just|proc|jenkins|vagrant)file$/;
const SOURCE_FOLDER = /^(?:[\w.-]+\/)?(?:src|res)\//;
const OUTPUT_WORD = /^(?:(?:sys|build|test|error|run)?logs?|logfile|(?:std)?(?:out|err)|output|errors?)$/;
const REPORT_WORD = /^(?:results?|reports?|trace|dump|junit)$/;
const OUTPUT_FOLDER =
  /^\/(?:var\/log|proc|sys|dev|tmp)\/|(?:^|[/-])(?:logs?|reports|results)\/|^(?:\.\/)?(?:build|target)\//;

export function kindOfFile(given: string): FileKind {
  const path = given.toLowerCase().replaceAll('\\', '/');
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (LOG_FILE.test(name) || DATA_FILE.test(name)) return 'output';
  if (name.endsWith('.json')) return EDITED_JSON.test(name) || EDITED_FOLDER.test(path) ? 'source' : 'output';
  if (/\.(?!txt$|xml$)[a-z][\w+]*$/.test(name) && !name.includes('$(')) return 'source';
  if (BUILD_FILE.test(name) || SOURCE_FOLDER.test(path)) return 'source';
  const words = given
    .slice(-name.length)
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[^a-z]+/);
  if (words.some((word) => OUTPUT_WORD.test(word) || REPORT_WORD.test(word)) || OUTPUT_FOLDER.test(path))
    return 'output';
  return /[$`]|^\{\}$|^%$/.test(path) ? 'unnamed' : 'plain';
}

/** The last part of a path or URL, in lower case. */
function nameOf(path: string): string {
  return (
    path
      .replace(/[?#].*/s, '')
      .split(/[/\\]/)
      .at(-1) ?? ''
  ).toLowerCase();
}

/** Whether a path or URL names a log or the report of a run. Data is neither. */
export function isLogFile(path: string): boolean {
  const name = nameOf(path);
  if (path.includes('://')) return LOG_FILE.test(name) || /^(?:logs?|consoletext)$|junit/.test(name);
  return kindOfFile(path) === 'output' && !DATA_FILE.test(name) && !name.endsWith('.json');
}

/** What a URL's name says that it holds: program code, something else, or nothing that it tells. */
export function kindOfUrl(url: string): 'code' | 'other' | 'unknown' {
  const name = nameOf(url.replace(/^\w+:\/\/[^/]*/, '').replace(/\/raw(?=\?|$)/, ''));
  if (CODE_FILE.test(name) || BUILD_FILE.test(name)) return 'code';
  return /\.[a-z]\w*$/.test(name) ? 'other' : 'unknown';
}
