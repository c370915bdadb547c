"""A plain loop on the Anthropic SDK. With ANTHROPIC_API_KEY set: python anthropic_loop.py"""

from anthropic import Anthropic, beta_tool

from tools import TASK, pay_invoice, read_ledger
from trc_history import trc_history

client = Anthropic()
tools = {tool.name: tool for tool in map(beta_tool, [pay_invoice, read_ledger])}

# The body keeps every result whole. Only the request that is made from it is short.
messages = [{"role": "user", "content": TASK}]
body = {
    "model": "claude-sonnet-5-6",
    "max_tokens": 4096,
    "tools": [tool.to_dict() for tool in tools.values()],
    "messages": messages,
}


def result_of(call) -> dict:
    # `trc history` offers restore_result to the model, and fills in the empty answer.
    content = "" if call.name == "restore_result" else tools[call.name].call(call.input)
    return {"type": "tool_result", "tool_use_id": call.id, "content": content}


with trc_history("--history-budget-chars", "12000") as history:
    while True:
        reply = client.messages.create(**history(body))
        messages.append({"role": "assistant", "content": reply.content})
        results = [result_of(block) for block in reply.content if block.type == "tool_use"]
        if not results:
            break
        messages.append({"role": "user", "content": results})

print("".join(block.text for block in reply.content if block.type == "text"))
