// The reading of shell commands, and the detection of diffs.
import assert from 'node:assert/strict';
import { createPatch } from 'diff';
import { mainProgramOf } from '../../../lib/engine/classify/command/label.ts';
import { purposeOf } from '../../../lib/engine/classify/command/purpose.ts';
import { protectedReason } from '../../../lib/engine/classify/protected.ts';
import { partsOf, seedOf } from '../input.ts';

const INPUTS = [
  'cd app && sudo -u a timeout 5 bash -lc "sed -n 1,9p a.ts | head -3" 2>&1 # read',
  'for f in $(ls *.py); do echo "$(cat "$f")"; done | tee out.txt; cat < out.txt',
  "cat > a.py <<'EOF'\ncat b.py\nEOF\nfind . -exec cat {} \\; | xargs -I % git -C x show HEAD:%",
  'TRC_DISABLE=1 npx trc restore `x` || (ssh h docker exec -u a c type src\\a.cs) |& while read l; do echo $l; done',
  'env A=1 npx -y pnpm --filter web run test -- -u 2>&1 | grep -E "a|b" | tail -80',
  'curl -sS -H "A: b" https://a.test/b.py | jq .[0]; kubectl -n a logs b --timestamps & rg -n -C2 x src',
  'commit 0123abc\nAuthor: a\n\n    m\n\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n',
  '*** a\n--- b\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n1c1\n< a\n---\n> b\n',
  '*** Begin Patch\n*** Update File: a\n@@\n-a\n*** End Patch\nGIT binary patch\nliteral 3\nKcmZQzU\n',
];

export const seeds = () => INPUTS.map(seedOf);
export const words = [...new Set(INPUTS.join(' ').split(/\s+/)), '${', '<(', '\x1b[31m', '\r\n', 'eval ', 'awk ', 'fi'];

const reasonOf = (sample, origin = {}) => protectedReason(sample, { skipTools: [], ...origin });

export function fuzz(data) {
  const { text } = partsOf(data);
  reasonOf(text, { command: text, tool: text });
  assert.ok(purposeOf(text).kind);
  assert.doesNotMatch(mainProgramOf(text) ?? '', /\s/, 'a label holds more than a name');
  if (!text.includes('${'))
    assert.ok(reasonOf('', { command: `cat a.py\n: ${text}` }), 'a read was hidden by what follows it');

  const half = text.length >> 1;
  const [before, after] = [text.slice(0, half), text.slice(half)];
  if (before !== after) assert.equal(reasonOf(createPatch('a', before, after)), 'a diff');
}
