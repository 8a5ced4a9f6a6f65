"""MCP clients that speak the wire protocol themselves, over HTTP and over stdio."""

import itertools
import json
import re

import httpx2
from tests.support.processes import start

_PROTOCOL = "2025-06-18"


class Agent:
    capabilities = ()

    def greet(self):
        self._ids = itertools.count(1)
        info = {"name": "test-agent", "version": "1"}
        capabilities = {name: {} for name in self.capabilities}
        params = {"protocolVersion": _PROTOCOL, "capabilities": capabilities, "clientInfo": info}
        self.greeting = self.request("initialize", params)
        self.exchange({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def request(self, method, params=None):
        message = {
            "jsonrpc": "2.0",
            "id": next(self._ids),
            "method": method,
            "params": params or {},
        }
        return self.exchange(message)["result"]

    def call(self, tool, **arguments):
        """The answer's text. A recall's id is taken off it, and kept as `recall_id`."""
        text = self._text(tool, arguments, is_error=False)
        if footer := re.search(r"\n\(recall (\w+)\)", text):
            self.recall_id = footer[1]
        return text.replace(footer[0], "") if footer else text

    def refusal(self, tool, **arguments):
        return self._text(tool, arguments, is_error=True)

    def _text(self, tool, arguments, is_error):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert result.get("isError", False) == is_error, result
        return result["content"][0]["text"]


class HttpAgent(Agent):
    def __init__(self, endpoint):
        self.endpoint = endpoint
        self.greet()

    def post(self, message, **headers):
        headers = {
            "Authorization": f"Bearer {self.endpoint['token']}",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": _PROTOCOL,
            **headers,
        }
        url = self.endpoint["url"]
        return httpx2.post(url, json=message, headers=headers, timeout=60, trust_env=False)

    def exchange(self, message):
        response = self.post(message).raise_for_status()
        return response.json() if "id" in message else None


class StdioAgent(Agent):
    def __init__(self, cwd, command=None, flags=()):
        self.process = start(["serve", *flags], cwd, command, encoding="utf-8")
        self.greet()

    def exchange(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline()) if "id" in message else None

    def quit(self):
        if self.process.returncode is None:
            self.process.communicate(timeout=60)
        return self.process.returncode
