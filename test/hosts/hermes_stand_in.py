"""Loads a plugin as Hermes Agent does, by its documented contract, and plays the calls that are given on stdin."""

import importlib.util
import json
import sys


class Context:
    def __init__(self):
        self.middleware, self.tools, self.sections = {}, {}, {}

    def register_middleware(self, kind, callback):
        self.middleware[kind] = callback

    def register_tool(self, name, toolset, schema, handler, **_):
        self.tools[name] = (schema, handler)

    def register_system_prompt_section(self, id, content, *, position="after_memory", max_chars=4000):
        self.sections[id] = content


def play(call, context):
    runs = []

    def next_call(args=None):
        runs.append(args)
        if "raises" in call:
            raise LookupError(call["raises"])
        if call["tool"] in context.tools:
            return context.tools[call["tool"]][1](args, task_id="task", session_id="session", user_task="")
        return call["result"]

    try:
        result = context.middleware["tool_execution"](
            tool_name=call["tool"],
            args=call.get("args", {}),
            original_args=call.get("args", {}),
            next_call=next_call,
            tool_call_id=call.get("id", "call-1"),
            session_id="session",
            added_by_a_later_release=True,
        )
    except LookupError as error:
        result = {"raised": str(error)}
    assert runs == [call.get("args", {})], "the tool must run once, with its own arguments"
    return result


def send(request, context):
    before = json.dumps(request)
    reply = context.middleware["llm_request"](request=request, session_id="session", added_by_a_later_release=True)
    assert json.dumps(request) == before, "the host's own request must stay as it is"
    return reply["request"] if reply else request


script = json.load(sys.stdin)
spec = importlib.util.spec_from_file_location("plugin", sys.argv[1])
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)
plugin.TIMEOUT_SECONDS = script.get("timeout", plugin.TIMEOUT_SECONDS)
context = Context()
plugin.register(context)
json.dump(
    {
        "middleware": list(context.middleware),
        "tools": {name: schema for name, (schema, _) in context.tools.items()},
        "sections": context.sections,
        "requests": [send(request, context) for request in script.get("requests", [])],
        "results": [play(call, context) for call in script.get("calls", [])],
    },
    sys.stdout,
)
