"""Whatever a client sends, it is not left waiting."""

import json

import pytest


def test_a_message_that_is_no_request_gets_the_error_of_json_rpc(shop, start_agent):
    agent = start_agent()
    for line, request_id, code in [
        ("{oops", None, -32700),
        ('{"jsonrpc": "2.0", "id": 7, "method": "ping"', 7, -32700),
        ("[" * 100_000, None, -32700),
        ('[{"jsonrpc": "2.0", "id": 8, "method": "ping"}]', None, -32600),
        ('\n{"jsonrpc": "2.0", "id": 9}', 9, -32600),
        ('\ufeff{"jsonrpc": "2.0", "id": 10, "method": "forget"}', 10, -32601),
    ]:
        print(line, file=agent.process.stdin, flush=True)
        answer = json.loads(agent.process.stdout.readline())
        assert (answer["id"], answer["error"]["code"]) == (request_id, code)
    assert agent.call("recall") == "no memory bears on this"


@pytest.mark.parametrize("method", ["tools/list", "prompts/list"])
def test_a_cursor_that_was_never_given_is_refused(shop, start_agent, method):
    request = {"jsonrpc": "2.0", "id": "x", "method": method, "params": {"cursor": "next"}}
    assert start_agent().exchange(request)["error"]["code"] == -32602
