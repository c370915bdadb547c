import assert from 'node:assert/strict';
import { test } from 'node:test';
import { purposeOf } from '../../../lib/engine/classify/command/purpose.ts';
import { protectedReason } from '../../../lib/engine/classify/protected.ts';

const reasonOf = (command) => protectedReason('some text\n', { skipTools: [], tool: undefined, command });
const lines = (text) => text.trim().split('\n');

const READS = [
  ...lines(String.raw`
$i=0; Get-Content src\Big.cs | ForEach-Object { $i++; "{0,4}: {1}" -f $i,$_ } | Select-Object -Skip 40 -First 400
gc .\Big.cs | % { "$($_.ReadCount): $_" }
Get-Content Big.cs | foreach -Begin { $n = 1 } -Process { Write-Host ("{0} {1}" -f $n++, $_) }
Get-Content Big.cs | % { $i++; if ($i -ge 40 -and $i -le 90) { "$i $_" } }
Get-Content Big.cs | ? { $_.ReadCount -gt 40 } | Out-String -Width 300
Get-Content -LiteralPath 'C:\my dir\Big.cs' -Encoding UTF8 2>$null | Select-Object -Index (40..90)
type Big.cs | % { $_.TrimEnd() }
cat Big.cs -TotalCount 90 | ForEach-Object { $_ }
(Get-Content Big.cs)[40..440]
(cat Big.cs)[40..440]
@(gc Big.cs)[40..440] -join [Environment]::NewLine
(Get-Content Big.cs -Raw).Substring(0, 9000)
$l = Get-Content Big.cs; $l[10..90]
$l=type Big.cs; $L | select -Skip 10
$p = 'src/Big.cs'; $l = Get-Content $p; for ($i = 9; $i -lt $l.Count; $i++) { '{0}: {1}' -f ($i + 1), $l[$i] }
[string[]]$l = gc Big.cs; 10..90 | % { "$_ $($l[$_ - 1])" }
$l = gc Big.cs; $part = $l[($a - 1)..$b]; Write-Output $part
$out = @(); foreach ($x in gc Big.cs) { $n++; $out += "$n $x" }; $out[40..90] | Write-Output
foreach ($line in Get-Content Big.cs) { $n++; "$n $line" }
foreach ($f in 'a.cs', 'Big.cs') { "== $f"; Get-Content $f }
Get-ChildItem -Recurse -Filter Big.cs | ForEach-Object { Get-Content $_.FullName }
if (Test-Path Big.cs) { Get-Content Big.cs } else { 'missing' }
cd C:\repo\; Get-Content (Join-Path $root 'Big.cs')
[IO.File]::ReadAllText('C:\repo\Big.cs')
[System.IO.File]::ReadAllLines("$pwd\Big.cs", [Text.Encoding]::UTF8)[40..440]
$t = [io.file]::ReadAllText((Resolve-Path Big.cs)); [Console]::Write($t)
[IO.File]::ReadLines('Big.cs') | Select-Object -First 400
powershell.exe -NoProfile -Command "$l = Get-Content 'src\Big.cs'; $l[10..90]"
powershell -ExecutionPolicy Bypass "(Get-Content Big.cs)[1..90]"
powershell -Command (Get-Content Big.cs)[1..90]
pwsh -c 'gc Big.cs | % { "{0}" -f $_ }'
pwsh -c "\$i=0; gc Big.cs | % { \$i++; \"\$i \$_\" }" | head -400
"C:\Program Files\PowerShell\7\pwsh.exe" -Command "& { [IO.File]::ReadAllText('Big.cs') }"
`),
  '# the middle part\r\n$l = Get-Content `\r\n  Big.cs\r\n$l |\r\n  Select-Object -Skip 40\r\n',
];

test("PowerShell's reads of a source file are protected", () => {
  assert.deepEqual(
    READS.filter((command) => reasonOf(command) !== 'a file read'),
    [],
  );
});

test('the same reads of a log are not', () => {
  const ofLogs = READS.map((command) => command.replaceAll('.cs', '.log'));
  assert.deepEqual(ofLogs.filter(reasonOf), []);
  assert.equal(purposeOf('Get-Content build.log -Tail 900').kind, 'log');
});

test('a search, a count or a rewrite of a source file is no read', () => {
  const commands = lines(`
Get-Content Big.cs | Select-String TODO
Get-Content Big.cs | Select-String TODO | ForEach-Object { "$_" } | Select-Object -First 90
(Get-Content Big.cs)[40..440] | sls TODO
$l = Get-Content Big.cs; $l | Select-String TODO
Get-Content Big.cs | Where-Object { $_ -match 'TODO' }
Get-Content Big.cs | % { if ($_ -like '*TODO*') { $_ } }
(Get-Content Big.cs) -match 'TODO'
Get-Content Big.cs | % { $_.Length }
Get-Content Big.cs | Measure-Object -Line
(Get-Content Big.cs).Count; dotnet test
$l = Get-Content Big.cs; "$($l.Count) lines"; dotnet test
(Get-Content Big.cs) -replace 'a', 'b' | Set-Content Big.cs; dotnet test
(Get-Content Big.cs)[1..9] > part.cs; dotnet test
$t = [IO.File]::ReadAllText('Big.cs'); [IO.File]::WriteAllText('Big.cs', $t.Replace('a', 'b')); dotnet test
[regex]::Matches([IO.File]::ReadAllText('Big.cs'), 'TODO')
Get-Content hosts.txt | % { ping $_ }
dotnet test > run.txt; Get-Content run.txt | % { $_ }
Get-Process | Select-Object Name, Id
echo 'Get-Content Big.cs'; git gc --prune
`);
  assert.deepEqual(commands.filter(reasonOf), []);
  assert.equal(purposeOf('Get-Content Big.cs | Select-String TODO').kind, 'search');
});

test('a diff and the switch are still seen beside a read', () => {
  assert.equal(reasonOf('git diff; Get-Content build.log | % { $_ }'), 'a diff');
  assert.match(reasonOf('TRC_DISABLE=1 npm test; gc build.log'), /TRC_DISABLE/);
});

test('variables that hold each other many times over, and brackets without end, are judged in time', () => {
  const doubling = `$a = gc a.cs; ${'$a = ($a | select), ($a | select -Last 1); '.repeat(300)} $a`;
  assert.equal(reasonOf(doubling), 'a file read');
  for (const piece of ['(', '{ ', '$a[', '"$a', '$a ', "@'", 'cat x ']) reasonOf(`gc a.log; ${piece.repeat(9000)}`);
});
