# Written by "trc install", and replaced or removed by it.
"""Hands long tool results to tool-result-compressor, and fetches their parts back."""

import json
import subprocess
import threading

SETTINGS = {}
# The middleware chain sets no limit of its own.
TIMEOUT_SECONDS = 8
MOST_FAILURES = 3
REMEMBERED_AGENTS = 1000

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


class Budget:
    """The one process that keeps the history budget. It ends at once if none is set, and else when we do."""

    def __init__(self):
        self.lock, self.child, self.failures = threading.Lock(), None, 0

    def changes(self, message):
        """Pairs of a place and the message to send there, the last first. It never raises."""
        with self.lock:
            if self.failures >= MOST_FAILURES:
                return []
            try:
                changes = list(json.loads(self.exchange(message))["changes"])
                self.failures = 0
                return changes
            except Exception:
                self.failures += MOST_FAILURES if self.stop() == 0 else 1
                return []

    def exchange(self, message):
        line = json.dumps(message, default=str).encode() + b"\n"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        # A session of its own keeps Ctrl-C from it.
        self.child = self.child or subprocess.Popen([*SETTINGS["command"], "--history"], start_new_session=True, **pipes)
        # The first request of a resumed session goes through all of its past.
        timer = threading.Timer(2 * TIMEOUT_SECONDS, self.child.kill)
        timer.daemon = True
        timer.start()
        try:
            self.child.stdin.write(line)
            self.child.stdin.flush()
            return self.child.stdout.readline()
        finally:
            timer.cancel()

    def stop(self):
        """Ends the process, and gives its exit status."""
        child, self.child = self.child, None
        if child is None:
            return None
        try:
            child.communicate(timeout=1)
        except Exception:
            child.kill()
        return child.wait()


budget = Budget()
# How each agent can call the restore tool, which only its requests show.
reaches = {}


def reach_in(tools):
    declared = {tool.get("function", tool).get("name"): tool for tool in tools}
    if "restore_result" in declared:
        return "direct"
    # The description of `tool_search` lists the tools that it hides.
    return "bridged" if "restore_result" in json.dumps(declared.get("tool_search"), default=str) else "none"


def before_request(*, request, session_id="", task_id="", **_):
    try:
        agent = (session_id, task_id)
        if request.get("tools"):
            reaches[agent] = reach_in(request["tools"])
            for old in list(reaches)[:-REMEMBERED_AGENTS]:
                reaches.pop(old, None)
        key = "messages" if "messages" in request else "input"
        if not isinstance(request[key], list):
            return None
        messages = list(request[key])
        changes = budget.changes({"request": {key: messages}, "reach": reaches.get(agent, "none")})
        for at, message in changes:
            messages[at : at + 1] = [] if message is None else [message]
        return {"request": {**request, key: messages}} if changes else None
    except Exception:
        return None


def shorten(*, next_call, tool_name="", args=None, tool_call_id="", session_id="", task_id="", **_):
    result = next_call(args)
    # A call with no id comes from a script, which needs the whole result. A dict holds images.
    if not tool_call_id or not isinstance(result, str):
        return result
    ids = {"session": str(session_id or ""), "task": str(task_id or ""), "reach": reaches.get((session_id, task_id))}
    return ask({"tool": tool_name, "args": args, "result": result, **ids}) or result


def restore(args, **_):
    answer = ask({"restore": args})
    if answer is None:
        return json.dumps({"error": 'tool-result-compressor did not answer; "trc doctor" says why'})
    return answer


def register(ctx):
    ctx.register_middleware("tool_execution", shorten)
    ctx.register_middleware("llm_request", before_request)
    ctx.register_tool("restore_result", "tool-result-compressor", RESTORE_SCHEMA, restore)
    if SETTINGS["guidance"]:
        ctx.register_system_prompt_section("tool-result-compressor", SETTINGS["guidance"])
