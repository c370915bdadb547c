import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildCli } from './build-cli.mjs';
import { buildLibrary } from './build-library.mjs';
import { licencesOf } from './licences.mjs';
import { BUILD, filesIn, hashOfSources, STAMP } from './stamp.mjs';

/** Builds aside and then moves each file into place, so that a running program never finds one missing or partial. */
export async function build() {
  const sources = hashOfSources();
  const aside = mkdtempSync(`${BUILD}-`);
  try {
    const inputs = await Promise.all([buildCli(aside), buildLibrary(aside)]);
    writeFileSync(join(aside, 'THIRD-PARTY-LICENSES.txt'), licencesOf(inputs.flat()));
    const files = filesIn(aside);
    writeFileSync(join(aside, STAMP), `${JSON.stringify({ sources, files })}\n`);
    moveIntoPlace(aside, [...files, STAMP]);
  } finally {
    rmSync(aside, { recursive: true, force: true });
  }
}

function moveIntoPlace(aside, files) {
  for (const file of files) {
    mkdirSync(dirname(join(BUILD, file)), { recursive: true });
    renameSync(join(aside, file), join(BUILD, file));
  }
  for (const file of filesIn(BUILD)) if (!files.includes(file)) rmSync(join(BUILD, file), { force: true });
}
