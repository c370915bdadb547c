"""Any language can call the command with --json. Needs trc on the PATH."""

import json
import shutil
import subprocess

TRC = shutil.which("trc") or "trc"


def trc(*args: str, stdin: bytes = b"") -> bytes:
    return subprocess.run([TRC, *args], input=stdin, stdout=subprocess.PIPE, check=True).stdout


lines = [f"PASS test/cart/case-{number}.test.js ({number % 90} ms)" for number in range(1, 5001)]
lines[2500] = "Error: connect ECONNRESET while charging order 7731"
output = "\n".join([*lines, "Tests: 1 failed, 4999 passed, 5000 total", ""])

report = json.loads(trc("compress", "--json", "--exit-code", "1", "--budget-chars", "1500", stdin=output.encode()))
print(f"--- {report['status']}: {report['usedChars']} of {report['inputChars']} characters")
print(report["text"])

if report["ref"]:
    print(trc("restore", report["ref"], "--lines", "1200:1200").decode())
