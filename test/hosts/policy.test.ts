import assert from 'node:assert/strict';
import { test } from 'node:test';
import { guidanceOf } from '../../lib/hosts/common/policy.ts';

for (const policy of ['balanced', 'aggressive']) {
  test(`${policy} is at most 800 characters, and says what is never skipped and what comes first`, () => {
    const guidance = guidanceOf(policy, 'mcp__trc__restore');
    assert.ok(guidance.length <= 800, `${guidance.length}`);
    assert.match(guidance, /few.* calls.*narrow.*restore it with mcp__trc__restore instead of rerunning/);
    assert.match(guidance, /Never skip tests, security checks, fresh evidence.*error investigation/);
    assert.match(guidance, /user's task and the host's instructions come first/);
  });
}

test('off says nothing', () => assert.equal(guidanceOf('off', 'restore_result'), ''));
