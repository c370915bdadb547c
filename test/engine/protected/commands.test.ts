import assert from 'node:assert/strict';
import { test } from 'node:test';
import { protectedReason } from '../../../lib/engine/classify/protected.ts';

const reasonOf = (origin) => protectedReason('some text\n', { skipTools: [], ...origin });
const lines = (text) => text.trim().split('\n');

function judges(title, reason, commands) {
  test(title, () => {
    const wrong = commands.filter((command) => reasonOf({ command }) !== reason);
    assert.deepEqual(wrong, []);
  });
}

judges('a source file read by any usual means is protected', 'a file read', [
  ...lines(String.raw`
cat src/app.py
/bin/cat -n "my dir/größe.ts" 2>/dev/null
cat Makefile
cat /tmp/clone/Makefile
cat app/src/main/res/values/errors.xml
case $x in a) cat a.py;; esac
cat a.py | tr -d '\r'
jq . package.json
uv run cat a.py
docker run --rm -v a:/a image cat /etc/nginx/nginx.conf
kubectl -n shop exec api -- cat /etc/app.yaml
su -c 'cat a.py' deploy
bash -c -- 'cat a.py'
cat README.md CHANGELOG.md
cat requirements.txt
cat package.json
cat src/locales/de.json
cat src/log/errors.go
cat /tmp/script.py
cat build.log src/main.rs
cat src/*.c
cat C#/Program.cs
cat fix.patch
head -n 200 lib/a.rb
tail -n +40 lib/a.rb
sed -n '1,320p' src/shipping.ts
sed -n -e 1,5p -e 9,20p a.c
nl -ba a.go | sed -n '10,90p'
bat -r 10:90 a.zig
awk 'NR>=10 && NR<=90' a.java
awk '{print NR": "$0}' a.java
grep -n '' a.php
perl -ne 'print if 10..90' a.pl
python3 -c "print(open('a.py').read())"
git show HEAD~2:src/a.ts
git -C repo --no-pager blame -L 10,90 a.ts
git cat-file -p 5d41c0a
Get-Content -Path src\app\Main.cs -TotalCount 200
powershell -NoProfile -Command "Get-Content a.ps1 | Select-Object -First 90"
cmd /c type src\a.cs
git ls-files '*.py' | xargs -n 1 cat
find src -name '*.ts' -exec cat {} +
find src -type f -exec echo {} \; -exec head -50 {} \;
find src -type f -exec sh -c 'echo "$1"; cat "$1"' _ {} \;
for f in src/*.py; do echo "== $f"; cat "$f"; done
ls src | while read f; do cat "src/$f"; done
while IFS= read -r line; do echo "$line"; done < a.sh
if [ -f a.py ]; then cat a.py; fi
cat < a.py
< a.py head -90
cat $(git ls-files src)
echo "$(cat a.py)"
bash -lc 'cd app && sed -n "1,200p" a.py'
LC_ALL=C sudo -u www env A=1 timeout 5 cat /etc/nginx/nginx.conf
docker exec -u root web cat /app/a.py
kubectl exec -n prod web -- cat /app/a.py
ssh -p 22 box 'cat /srv/a.py'
cd app && wc -l a.ts && cat a.ts | head -300
(cd app; cat a.ts) 2>&1 | tee copy
npm test; cat a.ts`),
  '# first, look at it\ncd app\ncat \\\n  a.ts |\n  head',
  "cat > a.py <<'EOF'\nprint('it')\nEOF\ncat a.py",
]);

judges(
  'a command that prints a diff is protected',
  'a diff',
  lines(`
git diff
git -c color.ui=always diff --word-diff main...
git diff --stat -p
git show 5d41c0a
git log -p -3
git log -L 10,20:a.ts
git stash show -p
git format-patch -1 --stdout
git status && git diff --cached | head -400
diff -y a b
diff <(sort a) <(sort b)
gh pr diff 12
git range-diff main v1 v2
git am --show-current-patch=diff
git rerere diff
hg log -l 3 -p
svn diff`),
);

judges(
  'the output of trc is protected',
  'the output of trc',
  lines(`
trc restore sha256:5d41c0a97be3f2a8 --lines 1:900
npx -y tool-result-compressor@1.0.0 restore sha256:5d41c0a97be3f2a8 | head -900
./node_modules/.bin/trc run -- npm test
node /opt/trc/bin/tool-result-compressor.mjs restore sha256:5d41c0a97be3f2a8
npm test 2>&1 | trc compress --budget-chars 9000`),
);

judges(
  'TRC_DISABLE=1 in front of a command protects its output',
  'the output of a command with TRC_DISABLE=1',
  lines(`
TRC_DISABLE=1 npm test
cd app && CI=1 TRC_DISABLE=1 npm test | sort
env TRC_DISABLE=1 make
export TRC_DISABLE=1; make
bash -lc 'TRC_DISABLE=1 make'`),
);

judges('logs, data, listings and files that never reach the output are not protected', undefined, [
  ...lines(`
cat build.log
tail -n 5000 /var/log/syslog
zcat app.log.2.gz
cat test-output.txt
cat nohup.out
cat target/surefire-reports/TEST-a.xml
cat data.csv
cat big.json
cat package-lock.json
git show HEAD:yarn.lock
tail -f server
make > got.txt 2>&1; cat got.txt
make | tee got >/dev/null; tail -900 got
for f in logs/*.log; do cat "$f"; done
type node && npm test
cat testOutput.txt buildlog.txt coverage/lcov.info
curl -s localhost/orders | jq .
jq .scripts package.json
find . -name '*.log' | xargs cat
cat x.py | python
cat a.ts | grep -n import
cat a.ts > b.ts && npm test
for f in *.sql; do cat $f; done | psql
VERSION=$(cat version.py) make
python - < x.py
npm test | tail -200
npm test 2>&1 | head -n 200 | cat
pytest tests/test_cat.py | sed -n '1,200p'
sed -i 's/a/b/' a.py && pytest
awk '{print $1}' a.py
grep -rn cat src/a.py
echo "cat a.py; git diff"
npm run diff
git diff --stat
git diff --name-only | xargs eslint
git diff > change.patch && npm test
git diff --quiet || make
git show --stat HEAD
git log --oneline
git add -p
diff -rq a b
make # then cat a.py
TRC_DISABLE=0 make
echo TRC_DISABLE=1
grep -r trc .
cd trc && make`),
  "cat > x.py <<'EOF'\nimport os\ncat a.py\nEOF\npython x.py",
  'echo ${',
]);

judges('a << that opens no here-document hides nothing', 'a file read', [
  'echo $((1<<n))\ncat a.py',
  'echo "a <<b"\ncat a.py',
]);

const CODE = 'import os\n\ndef main():\n    if os.sep:\n        print("ERROR: no")\n    return 1\n';
const isProtected = (command, text) => protectedReason(text, { command, skipTools: [] }) !== undefined;

test('program code that is downloaded is protected', () => {
  const named = lines(`
curl -fsSL https://raw.example.com/acme/depot/v2/query.py
curl -s -H 'Accept: text/plain' "https://example.com/a/Main.java?ref=v1.2" | sed -n 1,200p
curl https://example.com/api/v4/projects/1/repository/files/src%2Fa.rb/raw?ref=main
curl -sLo - example.com/Dockerfile
wget -qO- https://example.com/lib.rs
gh api repos/a/b/contents/src/a.ts -H 'Accept: application/vnd.github.raw'
gh api repos/a/b/contents/a.go --jq .content | base64 -d | nl -ba
curl -s https://example.com/repos/a/b/contents/a.go | jq -r .content | base64 --decode
curl -s https://example.com/a.md; curl -s https://example.com/status; curl -s https://example.com/a.c`);
  for (const command of named) assert.ok(isProtected(command, 'x = 1\n'), command);
  assert.ok(isProtected('curl -sSf https://sh.example.rs', '#!/bin/sh\nx=1\n'));
  assert.ok(isProtected('gh api repos/a/b/git/blobs/5d41c0a --jq .content | base64 -d', CODE));
});

test('a download that is a page, a document or data, or that is not printed, is not protected', () => {
  const commands = lines(`
curl -s https://example.com/README.md
curl -s https://example.com/rows.csv
curl -s https://example.com/app.min.js
curl -o a.py https://example.com/a.py
curl -fsSLO https://example.com/a.py
wget https://example.com/a.py
curl -s https://example.com/a.py | grep def
curl -s https://example.com/install.sh | sh`);
  for (const command of commands) assert.ok(!isProtected(command, CODE), command);
  const page = '<!DOCTYPE html>\n<html>\n';
  for (const text of [page, `HTTP/2 200\r\nvary: accept\r\n\r\n${page}`, '{\n  "name": "a.py"\n}']) {
    assert.ok(!isProtected('curl -i https://example.com/blob/main/a.py', text), text);
  }
  for (const text of ['id,name\n1,a\n', `# Use\n\n\`\`\`py\n${CODE}\`\`\`\n`]) {
    assert.ok(!isProtected('curl https://example.rs/docs', text), text);
  }
});

test('tools are known by name, however a host spells it', () => {
  for (const tool of ['Read', 'read_file', 'readFile', 'mcp__filesystem__read_text_file', 'get_file_contents']) {
    assert.equal(reasonOf({ tool }), 'a file read', tool);
  }
  for (const tool of ['mcp__trc__restore', 'trc_restore', 'mcp_trc_compress', 'trc.pack', 'restore_result']) {
    assert.equal(reasonOf({ tool }), 'the output of trc', tool);
  }
  for (const tool of ['Bash', 'slack_read', 'mcp__db__restore', 'read_logs']) {
    assert.equal(reasonOf({ tool }), undefined, tool);
  }
  assert.equal(reasonOf({ tool: 'query', skipTools: ['query'] }), 'the output of a skipped tool');
});

test('a huge or endlessly nested command is judged without a crash', () => {
  for (const unit of ['(', '"', "' ", '$(', '`', 'eval ', 'sudo ', 'find -exec ', '<<A ', '\\', 'a|', '${a']) {
    assert.equal(reasonOf({ command: unit.repeat(50_000) }), undefined, unit);
  }
});
