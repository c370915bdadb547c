"""A LangGraph agent. With OPENAI_API_KEY set: python langgraph_agent.py"""

from langchain_core.messages import convert_to_openai_messages
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from tools import TASK, pay_invoice, read_ledger
from trc_history import trc_history

model = ChatOpenAI(model="gpt-5.5")
tools = [pay_invoice, read_ledger]
schemas = [convert_to_openai_tool(tool) for tool in tools]


def restore_result() -> str:
    """`trc history` offers this tool to the model, and fills in the empty answer."""
    return ""


with trc_history("--history-budget-chars", "12000") as history:

    def call_model(state: MessagesState):
        # The state keeps every result whole. Only the request that is made from it is short.
        request = history({"messages": convert_to_openai_messages(state["messages"]), "tools": schemas})
        return {"messages": [model.bind_tools(request["tools"]).invoke(request["messages"])]}

    graph = StateGraph(MessagesState)
    graph.add_node("model", call_model)
    graph.add_node("tools", ToolNode([*tools, restore_result]))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_edge("tools", "model")
    state = graph.compile().invoke({"messages": [("user", TASK)]}, {"recursion_limit": 200})

print(state["messages"][-1].text)
