// Encrypted entries. The input is read as an entry, and as a list of changes to a sound one.
import assert from 'node:assert/strict';
import { encryptedCodec } from '../../../lib/store/encryption.ts';
import { SEGMENT_BYTES, SIGNATURE } from '../../../lib/store/format.ts';
import { partsOf, pick, seedOf, unlessRefused } from '../input.ts';

const key = () => Buffer.alloc(32, 7);
const codec = encryptedCodec({ forWriting: key, forReading: key });

function sampleOf(size) {
  const original = Buffer.alloc(size, 'original ');
  const encoder = codec.encoder();
  const body = encoder.push(original);
  const { header, last } = encoder.end(1000);
  return { original, entry: Buffer.concat([header, ...body, last]) };
}
const SAMPLES = [0, 1, 300, SEGMENT_BYTES, SEGMENT_BYTES + 9].map(sampleOf);

export const seeds = () => [seedOf(''), seedOf([0, 0, 20, 1]), seedOf(SAMPLES[2].entry)];
export const words = [SIGNATURE, 'trc-entry 2\n'];

async function originalIn(entry) {
  const read = (offset, length) => entry.subarray(offset, offset + length);
  const decoded = codec.decode({ start: read(0, codec.startBytes), length: entry.length, read });
  await decoded.verify();
  const chunks = [];
  for await (const chunk of decoded.chunks()) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function fuzz(data) {
  const { dials, bytes, text } = partsOf(data);
  const read = await unlessRefused(() => originalIn(bytes));
  assert.ok(!read || SAMPLES.some(({ original }) => original.equals(read)), 'a made-up entry was accepted');
  assert.equal(codec.readLabel(text), undefined);

  const { original, entry } = pick(dials[1], SAMPLES);
  const changed = Buffer.concat([entry], Math.max(0, entry.length + Int8Array.of(dials[2])[0]));
  for (let at = 0; at + 4 <= bytes.length; at += 4) changed[bytes.readUIntBE(at, 3) % entry.length] ^= bytes[at + 3];
  assert.deepEqual(await unlessRefused(() => originalIn(changed)), changed.equals(entry) ? original : undefined);
}
