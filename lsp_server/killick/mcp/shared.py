"""`killick serve --http`: one project, for the holders of its keys."""

import asyncio
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from killick.mcp.address import Address, is_loopback
from killick.mcp.guard import Refusal, unauthorized
from killick.mcp.http import HttpServer
from killick.mcp.keys import Key, Keys
from killick.mcp.limits import RateLimit
from killick.mcp.server import Call
from killick.mcp.tools import TOOLS, Answer, Arguments, answer
from killick.project import Project
from killick.userdata import activity

_NO_KEY = "a key is needed, in the header `Authorization: Bearer KEY`"
_UNKNOWN_KEY = "the key is unknown to this project, or was revoked"


class SharedProject:
    def __init__(self, project: Project, rate: RateLimit) -> None:
        self._project, self._rate = project, rate
        self.keys = Keys(project.root)
        self._worker = ThreadPoolExecutor(max_workers=1)

    def admit(self, token: str) -> None:
        if (key := self.keys.find(token)) is None:
            raise unauthorized(_UNKNOWN_KEY if token else _NO_KEY)
        if seconds := self._rate.take(key.name):
            raise Refusal(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"the key {key.name} is over its limit of {self._rate.most} requests a minute; "
                f"try again in {seconds} s",
                {"Retry-After": str(seconds)},
            )

    async def respond(self, call: Call) -> Answer:
        return await asyncio.wrap_future(self._worker.submit(self._answer, call))

    def _answer(self, call: Call) -> Answer:
        # Once more, since the key may have been revoked while the call was sent or was waiting.
        if (key := self.keys.find(call.token)) is None:
            return Answer(_UNKNOWN_KEY, is_error=True)
        is_write = TOOLS[call.tool].changes(call.arguments)
        if is_write and key.scope != "write":
            reason = f"the key {key.name} may only read, and this {call.tool} would make a change"
            return Answer(f"{reason}; that needs a write key", is_error=True)
        if is_write:
            activity.record(self._project.root, call.tool, f"called by {key.source}", "")
        arguments = _with_own_session(call.arguments, key)
        return answer(lambda: self._project.as_guest(key.name), call.tool, arguments, key.source)


def _with_own_session(arguments: Arguments, key: Key) -> Arguments:
    session = arguments.get("session")
    return {**arguments, "session": f"{key.source}:{session}"} if session else arguments


def serve_http(project: Project, address: Address, rate: RateLimit) -> None:
    """Until SIGINT or SIGTERM."""
    shared = SharedProject(project, rate)
    server = HttpServer(shared.respond, address, shared.admit)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: server.stop())
    for caution in cautions(server.ip, has_keys=bool(shared.keys.all())):
        print(f"killick: {caution}", file=sys.stderr)
    asyncio.run(_serve(server))


def cautions(ip: str, has_keys: bool) -> list[str]:
    exposed = (
        f"warning: {ip} can be reached from other machines, and this server has no TLS, so keys "
        "and memories travel as plain text; keep it on loopback behind a TLS proxy"
    )
    closed = "nobody can connect yet; run `killick keys create NAME --scope read|write`"
    return [*([] if is_loopback(ip) else [exposed]), *([] if has_keys else [closed])]


async def _serve(server: HttpServer) -> None:
    await server.start()
    print(server.url, flush=True)
    await server.stopped()
