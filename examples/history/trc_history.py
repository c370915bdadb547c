"""One `trc history` process for a whole run: a request goes in as a line, and its answer comes back as one."""

import json
import shutil
from contextlib import contextmanager
from subprocess import PIPE, Popen


@contextmanager
def trc_history(*flags: str):
    """Yields a function from a body to the request to send. Needs trc on the PATH, and serves one thread."""
    with Popen([shutil.which("trc") or "trc", "history", *flags], stdin=PIPE, stdout=PIPE, encoding="utf-8") as trc:

        def history(body: dict) -> dict:
            # An SDK's reply objects are dumped as the provider sent them.
            print(json.dumps(body, default=lambda reply: reply.to_dict(mode="json")), file=trc.stdin, flush=True)
            answer = json.loads(trc.stdout.readline() or '{"error": "the process ended"}')
            if "error" in answer:
                raise RuntimeError(f"trc history: {answer['error']}")
            return answer["request"]

        yield history
