"""A server that plays the model from a script, in the APIs of Anthropic, OpenAI and Google.

A step is `{"say": TEXT}` or `{"tool": NAME, "input": ARGUMENTS}`. With `"tokens"`, the model
reports a context of that size, so that the host compacts it.
"""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Event

PORT = 8018
URL = f"http://127.0.0.1:{PORT}"
SUMMARY = "The work so far was about the shop."
_ASKS_FOR_SUMMARY = re.compile(r"(?:detailed|handoff) summary")
_numbers = count()


class Model(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.script, self.requests, self.is_over = script, [], Event()

    def step_for(self, request):
        """Hosts also ask for titles and summaries, which are not in the script."""
        messages = request.get("messages") or request.get("input") or request.get("contents")
        asked = [each for each in messages if each.get("role") == "user"][-1:]
        if not request.get("tools") or _ASKS_FOR_SUMMARY.search(json.dumps(asked)):
            return {"say": f"<summary><state_snapshot>{SUMMARY}</state_snapshot></summary>"}
        self.requests.append(request)
        steps = self.script[len(self.requests) - 1 :]
        if len(steps) <= 1:
            self.is_over.set()
        return steps[0] if steps else {"say": "The script is over."}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        api = _APIS.get(re.split("[/:]", path)[-1])
        if api is None:
            self.send_error(404)
            return
        events = list(api(self.server.step_for(request), f"call_{next(_numbers)}"))
        is_stream = request.get("stream") or "stream" in path
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        if not is_stream:
            self.wfile.write(json.dumps(events[-1].get("response", events[-1])).encode())
            return
        for each in events:
            name = f"event: {each['type']}\n" if "type" in each else ""
            self.wfile.write(f"{name}data: {json.dumps(each)}\n\n".encode())

    def log_message(self, *_):
        pass


def _anthropic(step, call):
    usage = {"input_tokens": step.get("tokens", 100), "output_tokens": 1}
    message = {"id": f"msg_{call}", "type": "message", "role": "assistant", "model": "scripted"}
    if "tool" in step:
        block = {"type": "tool_use", "id": call, "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["say"]}
    ending = {"stop_reason": "tool_use" if "tool" in step else "end_turn"}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def _openai(step, call):
    if "say" in step:
        content = [{"type": "output_text", "text": step["say"], "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(step["input"], str):
        item = {"type": "custom_tool_call", "input": step["input"]}
    else:
        item = {"type": "function_call", "arguments": json.dumps(step["input"])}
    item |= {"call_id": call, "name": step["tool"]} if "tool" in step else {}
    item |= {"id": f"item_{call}", "status": "completed"}
    tokens = step.get("tokens", 100)
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    response = {"id": f"resp_{call}", "object": "response", "model": "scripted", "output": []}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.added", "output_index": 0, "item": item}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    response = response | {"status": "completed", "output": [item], "usage": usage}
    yield {"type": "response.completed", "response": response}


def _google(step, _):
    if "say" in step:
        part = {"text": step["say"]}
    else:
        part = {"functionCall": {"name": step["tool"], "args": step["input"]}}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": step.get("tokens", 100)},
    }


_APIS = {
    "messages": _anthropic,
    "responses": _openai,
    "generateContent": _google,
    "streamGenerateContent": _google,
}
