// The payloads of every host, and the transcript lines that complete them.
import assert from 'node:assert/strict';
import { hostNames, loadHost } from '../../../lib/hosts/index.ts';
import { fixturesIn } from '../fixtures.ts';
import { JSON_WORDS, parsedOrNothing, unlessRefused } from '../input.ts';

const events = fixturesIn('test/fixtures/hosts').flatMap((text) => Object.values(JSON.parse(text).events));

export const seeds = () => events.map(({ payload, transcriptLine }) => JSON.stringify([payload, transcriptLine]));
export const words = [
  ...JSON_WORDS,
  ...new Set(
    seeds()
      .join()
      .match(/"\w{1,30}":?/g),
  ),
];

function assertUsable({ tool, text, hostChars, exitCode, ceiling, reply }) {
  assert.equal(typeof tool, 'string');
  assert.equal(typeof text, 'string');
  assert.ok(hostChars >= 0);
  assert.ok(exitCode === undefined || Number.isInteger(exitCode), `exit code ${exitCode}`);
  // A result with no text is never shortened.
  if (text !== '') assert.ok(JSON.stringify(reply('SHORT')).includes('SHORT'));
  if (ceiling) assert.ok(ceiling.sizeOf('SHORT') > 0);
}

export async function fuzz(data) {
  const parsed = parsedOrNothing(data.toString());
  if (!Array.isArray(parsed)) return;
  const [payload, transcriptLine] = parsed;
  for (const name of hostNames) {
    const host = await loadHost(name);
    const event = await unlessRefused(() => host.decode(payload));
    if (event?.kind !== 'result') continue;
    assertUsable(
      (await unlessRefused(() => event.result.transcript?.complete(transcriptLine)))?.result ?? event.result,
    );
  }
}
