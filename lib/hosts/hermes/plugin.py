# Written by "trc install", and replaced or removed by it.
"""Hands long tool results to tool-result-compressor, and fetches their parts back."""

import json
import subprocess

SETTINGS = {}
# The middleware chain sets no limit of its own.
TIMEOUT_SECONDS = 8

RESTORE_SCHEMA = {
    "name": "restore_result",
    "description": "Fetch a part of a result that was shortened. Give its ref and at most one selector.",
    "parameters": {
        "type": "object",
        "properties": {
            "ref": {"type": "string", "description": "The sha256:... of the result"},
            "query": {"type": "string", "description": "Plain words; gives the parts that match best"},
            "lines": {"type": "string", "description": "A:B, counted from 1, B included"},
            "bytes": {"type": "string", "description": "A:B, counted from 0, B excluded"},
            "find": {"type": "string", "description": "Lines that hold this text"},
            "grep": {"type": "string", "description": "Lines that match this pattern"},
            "pointer": {"type": "string", "description": "A JSON pointer"},
            "fields": {"type": "array", "items": {"type": "string"}, "description": "Only these fields of each record"},
            "context": {"type": "integer", "description": "Lines around each match"},
            "from": {"type": "integer", "description": "Where a cut list of matches said to go on"},
            "maxChars": {"type": "integer", "description": "Most characters in the reply, up to 8000"},
        },
        "required": ["ref"],
    },
}


def ask(message):
    """The program's answer, or None. It never raises."""
    try:
        done = subprocess.run(
            SETTINGS["command"],
            input=json.dumps(message, default=str).encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
        answer = json.loads(done.stdout)["result"]
        return answer if isinstance(answer, str) else None
    except Exception:
        return None


def shorten(*, next_call, tool_name="", args=None, tool_call_id="", session_id="", task_id="", **_):
    result = next_call(args)
    # A call with no id comes from a script, which needs the whole result. A dict holds images.
    if not tool_call_id or not isinstance(result, str):
        return result
    ids = {"session": str(session_id or ""), "task": str(task_id or "")}
    return ask({"tool": tool_name, "args": args, "result": result, **ids}) or result


def restore(args, **_):
    answer = ask({"restore": args})
    if answer is None:
        return json.dumps({"error": 'tool-result-compressor did not answer; "trc doctor" says why'})
    return answer


def register(ctx):
    ctx.register_middleware("tool_execution", shorten)
    ctx.register_tool("restore_result", "tool-result-compressor", RESTORE_SCHEMA, restore)
    if SETTINGS["guidance"]:
        ctx.register_system_prompt_section("tool-result-compressor", SETTINGS["guidance"])
