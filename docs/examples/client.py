"""Recalls from a shared killick endpoint, after saving CLAIM if there is one.

pip install 'mcp>=2.4,<3'
KILLICK_URL=... KILLICK_KEY=... python client.py QUERY [CLAIM [ANCHOR]...]
"""

import asyncio
import os
import sys

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client


async def main(query: str, claim: str = "", *anchors: str) -> int:
    calls = [("remember", {"claim": claim, "anchors": anchors})] if claim else []
    calls.append(("recall", {"query": query}))
    headers = {"Authorization": f"Bearer {os.environ['KILLICK_KEY']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(os.environ["KILLICK_URL"], http_client=http)) as client,
    ):
        for tool, arguments in calls:
            result = await client.call_tool(tool, arguments)
            print(result.content[0].text, file=sys.stderr if result.is_error else sys.stdout)
            if result.is_error:
                return 1
    return 0


try:
    status = asyncio.run(main(*sys.argv[1:]))
except* MCPError as refusals:
    # A wrong key or a limit. The SDK wraps it in exception groups.
    while isinstance(refusals, ExceptionGroup):
        refusals = refusals.exceptions[0]
    print(refusals, file=sys.stderr)
    status = 1
sys.exit(status)
