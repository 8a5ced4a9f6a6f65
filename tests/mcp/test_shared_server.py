"""How `killick serve --http` starts, stops, and turns requests away."""

import json
import re
import signal
import socket
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from tests.support.agent import HttpAgent

from killick.mcp.address import Address
from killick.mcp.guard import Refusal
from killick.mcp.limits import LARGEST_REQUEST, RateLimit
from killick.mcp.shared import SharedProject, cautions

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def post_bytes(endpoint, body, **headers):
    """The status and the JSON. An iterator is sent in chunks, with no length."""
    url = urlsplit(endpoint["url"])
    headers = {
        "Authorization": f"Bearer {endpoint['token']}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "Connection": "close",
        **headers,
    }
    connection = HTTPConnection(url.netloc, timeout=60)
    connection.request("POST", url.path, body, headers)
    with connection.getresponse() as response:
        return response.status, json.load(response)


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent these signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_prints_its_url_and_stops_cleanly_with_a_client_still_connected(shared, number):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/mcp", shared.url)
    with socket.create_connection(("127.0.0.1", urlsplit(shared.url).port)):
        shared.process.send_signal(number)
        output, log = shared.wait()

    assert (shared.process.returncode, output) == (0, "")
    (advice,) = log.splitlines()
    assert "killick keys create" in advice


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent SIGTERM")
def test_on_stopping_it_answers_a_request_under_way_and_gives_up_on_a_stalled_one(shared):
    agent, body = shared.agent("ci"), json.dumps(LIST).encode()
    headers = {
        "Authorization": f"Bearer {agent.endpoint['token']}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "Content-Length": str(len(body)),
    }
    slow, stalled, idle = (HTTPConnection(urlsplit(shared.url).netloc, timeout=60) for _ in "abc")
    for connection in (slow, stalled):
        connection.request("POST", "/mcp", body[:5], headers)
    idle.request("POST", "/mcp", body, headers)
    idle.getresponse().read()
    shared.process.terminate()
    assert idle.sock.recv(1) == b""  # Closed, so the server has begun to stop.
    slow.send(body[5:])

    assert [each.getresponse().status for each in (slow, stalled)] == [200, 503]
    shared.wait()
    assert shared.process.returncode == 0


def test_a_taken_port_is_a_clear_error(shop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = shop.run("serve", "--http", f"--port={port}")

    assert (result.returncode, result.stdout) == (1, "")
    assert f"127.0.0.1:{port}: the port is in use" in result.stderr


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--port=0", "--port needs --http"),
        ("--http --port=65536", "not a port"),
        ("--http --host=", "not a host name"),
        ("--http --host=localhost:80", "without a port"),
        ("--http --allow-host=https://memory.example", "not a NAME or NAME:PORT"),
        ("--http --allow-host=*", "not a NAME or NAME:PORT"),
        ("--http --rate=0", "1 or more"),
    ],
)
def test_a_wrong_flag_is_named(shop, flags, reason):
    result = shop.run("serve", *flags.split())

    assert result.returncode == 2
    assert reason in result.stderr


def test_it_does_not_start_without_a_store(repo):
    result = repo.run("serve", "--http", "--port=0")

    assert result.returncode == 1
    assert "killick init" in result.stderr


def test_only_an_address_off_loopback_draws_the_warning_about_tls():
    for ip in ("127.0.0.1", "127.0.0.2", "::1"):
        assert cautions(ip, has_keys=True) == []
    for ip in ("0.0.0.0", "::", "192.0.2.7"):
        (warning,) = cautions(ip, has_keys=True)
        assert "no TLS" in warning


def test_on_all_addresses_it_answers_to_the_machine_s_name_and_the_address_that_was_dialled():
    address, name = Address("::", 7465), socket.gethostname()

    assert address.url == f"http://{name}:7465/mcp"
    assert address.hosts("2001:db8::7") == [f"{name}:7465", "[2001:db8::7]:7465", "localhost:7465"]
    assert "192.0.2.7" in Address("0.0.0.0", 80).hosts("192.0.2.7")


def test_behind_a_proxy_it_answers_to_the_names_given_and_no_others(start_shared):
    agent = start_shared("--allow-host=memory.example", "--allow-host=team.example:8443").agent(
        "ci"
    )
    cases = [
        ({}, 200),
        ({"Host": "memory.example", "Origin": "https://memory.example"}, 200),
        ({"Host": "Memory.Example:8443"}, 200),
        ({"Host": "team.example:8443", "Origin": "https://team.example:8443"}, 200),
        ({"Host": "team.example:9000"}, 421),
        ({"Host": "memory.example.shop.example"}, 421),
        ({"Host": "shop.example", "X-Forwarded-Host": "memory.example"}, 421),
        ({"Host": "memory.example", "Origin": "https://shop.example"}, 403),
        ({"Origin": "null"}, 403),
    ]

    assert [(each, agent.post(LIST, **each).status_code) for each, _ in cases] == cases
    assert "--allow-host" in agent.post(LIST, Host="shop.example").json()["error"]["message"]


@pytest.mark.parametrize("kind", ["shared", "editor"])
def test_a_request_may_be_as_large_as_the_limit_and_no_larger(start_shared, start_editor, kind):
    is_shared = kind == "shared"
    agent = (
        start_shared().agent("ci")
        if is_shared
        else HttpAgent(start_editor().request("killick/endpoint"))
    )
    largest = json.dumps(LIST).encode().ljust(LARGEST_REQUEST)

    for body in (largest, iter([largest[:10], largest[10:]])):
        assert post_bytes(agent.endpoint, body)[1]["result"]["tools"]
    for body, headers in [
        (largest + b" ", {}),
        (iter([largest, b" "]), {}),
        (largest * 8, {}),
        (iter([largest] * 8), {}),
        (None, {"Content-Length": str(2**40), "Expect": "100-continue"}),
    ]:
        status, reply = post_bytes(agent.endpoint, body, **headers)
        assert status == 413
        assert "limit of 1 MiB" in reply["error"]["message"]


def test_a_broken_request_does_not_disturb_the_server(shared):
    agent = shared.agent("ci")
    quitter = HTTPConnection(urlsplit(shared.url).netloc)
    headers = {"Authorization": f"Bearer {agent.endpoint['token']}", "Content-Length": "100"}
    quitter.request("POST", "/mcp", b"{", headers)
    quitter.close()

    assert post_bytes(agent.endpoint, b"{not json")[0] == 400
    assert agent.post(LIST).status_code == 200


def test_a_key_past_its_rate_is_told_when_to_return_and_others_go_on(start_shared):
    server = start_shared("--rate=3")
    busy = server.agent("busy")  # Its greeting is two requests.
    allowed, refused = busy.post(LIST), busy.post(LIST)

    assert (allowed.status_code, refused.status_code) == (200, 429)
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert "3 requests a minute" in refused.json()["error"]["message"]
    assert server.agent("calm").post(LIST).status_code == 200


def test_room_comes_back_a_minute_after_each_request_however_often_the_key_was_refused(shop):
    clock = [0.0]
    shared = SharedProject(shop.project, RateLimit(2, lambda: clock[0]))
    _, secret = shared.keys.create("ci", "read")

    def wait_at(seconds):
        clock[0] = seconds
        try:
            shared.admit(secret)
        except Refusal as refusal:
            return int(refusal.response.headers["Retry-After"])
        return 0

    assert [wait_at(each) for each in (0, 20, 30, 59.5, 60, 61, 80)] == [0, 0, 30, 1, 0, 19, 0]
