# Written by "trc install", and replaced or removed by it.
name: tool-result-compressor
version: "1.0.0"
description: Shortens long tool results and keeps the originals
provides_middleware: [tool_execution, llm_request]
provides_tools: [restore_result]
