import assert from 'node:assert/strict';
import { test } from 'node:test';
import { purposeOf } from '../../../lib/engine/classify/command/purpose.ts';

const lines = (text) => text.trim().split('\n');

const COMMANDS = {
  job: lines(`
CI=1 npx jest -i
python3 -m pytest
cd api && npm run test:unit 2>&1 | tail
make
make -j4 check
./run_tests.sh
bash scripts/run_tests.sh
PYTHONPATH=. python3 tests/runtests.py list
python manage.py test shop
cargo build
go get ./...
timeout 60 bash -lc 'pnpm test'
pnpm --filter @acme/cli test:coverage; echo "EXIT=$?"
pnpm vitest run
yarn install
mise run lint
node --test
uv pip install -e .
git stash && ./prepare.sh && golangci-lint run ./...
npx tsgo --noEmit | grep a.ts`),
  log: lines(`
kubectl -n shop logs api --timestamps
docker compose logs web
journalctl -u nginx
gh run view 12 --log-failed | tail -80
gh api repos/a/b/actions/jobs/12/logs
tail -200 /var/log/app.log
xmllint --format build/junit.xml
curl -s https://ci.example.com/812/junit.xml`),
  search: lines(`
grep -rn error test
sh -c 'grep -n "a; make" src'
cd app && rg -n "test|build" -g '*.ts' | head -200
git -C repo grep -n latest origin/main
find . -name '*.py' | xargs grep -n check
find . -exec grep -Hn check {} +
cat build.log | grep -A 3 error`),
  files: lines(`
ls -R
du -h
find . -name '*test*' | grep -v node_modules | sort
rg --files
grep -rln error .
git ls-tree -r HEAD
find . -type f -exec grep -l check {} ;`),
  show: [
    ...lines(`
git clean -nd build
cd test && git log
git stash list
rsync -avn build/ host:/srv/build
make -n clean
apt-get install -s foo
pip install -h
pytest --help
cd ops && ./cleanup.sh --dry-run
env
kubectl exec api -- env | sort
gh issue view 412 --comments
kubectl -n test describe pods
aws cloudformation describe-stack-events --stack-name build
helm template rel ./chart
terraform plan
pnpm ls
psql -h db -d test -c 'select 1'
curl -s https://example.com/docs/errors.md
curl -s https://example.com/docs/errors
jq -r .results[].output runs.json
cat rows.csv
node -e 'console.log(latest)'
git status; ls; grep -n a b`),
    'python - <<EOF\nlatest = load()\nmake\nEOF',
    "python3 <<'EOF'\nprint(1)\nEOF",
  ],
  unknown: [
    ...lines(`
make train
./deploy build
./latest.sh
python contest.py
python reproduce.py; ls
grep x src; rustc -V
npm test > out.txt
cat a.sql | ./load`),
    '',
    undefined,
  ],
};

for (const [kind, commands] of Object.entries(COMMANDS)) {
  test(`commands of the kind "${kind}"`, () => {
    for (const command of commands) assert.equal(purposeOf(command).kind, kind, command);
  });
}

test('a command is bounded if it limits what it prints', () => {
  const bounded = lines(`
npm test 2>&1 | tail -80
rg a | head
sh -c 'ls | head -n 5 | sort'
(make; make check) | sed -n '1,200p'
awk 'NR<=90' app.log
git log --oneline -20
kubectl logs api --tail=100`);
  const unbounded = lines(`
npm test
tail -f app.log
ps | tail -n +2
ls | sed -n '/test/p'
ls | head -3 | xargs pytest
ls | head > names.txt; make
git log --since=2025-01-20
echo head`);
  for (const command of bounded) assert.ok(purposeOf(command).isBounded, command);
  for (const command of unbounded) assert.ok(!purposeOf(command).isBounded, command);
});

test('a command is filtered if all that it prints went through a search', () => {
  assert.ok(purposeOf('cd app && npm test | grep FAIL | head').isFiltered);
  assert.ok(!purposeOf('npm test | grep FAIL; npm run lint').isFiltered);
});

test('a huge or endlessly nested command is judged without a crash', () => {
  for (const unit of ['(', 'eval ', 'find -exec ', 'make -a ', 'git log ', 'a|', 'python ']) {
    assert.equal(typeof purposeOf(unit.repeat(50_000)).kind, 'string');
  }
});
