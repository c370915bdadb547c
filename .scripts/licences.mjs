import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './install-tools.mjs';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/**
 * The notices that must travel with bundled code.
 * @param {string[]} inputs every file that went into a bundle, relative to the project
 */
export function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const notices = [...folders].sort().map(noticeOf);
  return ['This package bundles the libraries below.\n', ...notices].join(`\n${'-'.repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const { name, version, license, author, homepage } = readJson(`${folder}/package.json`);
  const files = readdirSync(join(root, folder)).filter((file) => /^(?:licen[cs]e|copying|notice)\b/i.test(file));
  if (!license && files.length === 0) throw new Error(`${name} names no licence, so it may not be bundled`);
  const texts = files.sort().map((file) => readFileSync(join(root, folder, file), 'utf8').trim());
  const credit = [author?.name ?? author, homepage].filter(Boolean).join(', ');
  return `${[`${name} ${version} (${license ?? 'as below'})`, credit, ...texts].filter(Boolean).join('\n\n')}\n`;
}
