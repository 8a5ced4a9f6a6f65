import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from killick.cli.output import Exit
from killick.cli.parsers import positive
from killick.mcp.address import LOOPBACK, Address
from killick.mcp.limits import REQUESTS_A_MINUTE, RateLimit
from killick.project import Project
from killick.recall.semantic import load_libraries_early

_DEFAULT_PORT = 7465
_HIGHEST_PORT = 65_535
_HTTP_OPTIONS = ("host", "port", "allow_host", "rate")
_NOTES = """\
On stdio it follows an agent into a git worktree, if the client reports its
roots, unless --dir or $KILLICK_DIR fixes the project. It speaks MCP's revisions
from 2024-11-05 to 2026-07-28.

Over HTTP, SIGINT or SIGTERM stops it within 10 seconds. It refuses a request
with:
  401       a key that is missing, unknown or revoked
  403, 421  an Origin or a Host that is not its own, nor given by --allow-host
  413       a body over 1 MiB
  429       a key that is past its rate; see Retry-After
  503       when it stopped first; a write may still have been made"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    add = parser.add_argument
    add("--http", action="store_true", help="serve the holders of `killick keys`, not stdio")
    add("--host", type=_host, metavar="H", help=f"the address to listen on (default: {LOOPBACK})")
    add("--port", type=_port, metavar="N", help=f"0 picks a free one (default: {_DEFAULT_PORT})")
    add(
        "--allow-host",
        type=_alias,
        action="append",
        metavar="NAME",
        help="another name that clients use, such as a TLS proxy's; repeatable",
    )
    add(
        "--rate",
        type=positive,
        metavar="N",
        help=f"requests a minute for each key (default: {REQUESTS_A_MINUTE})",
    )


def run(options: Namespace) -> int:
    if options.http:
        return _share(options)
    if strays := [each for each in _HTTP_OPTIONS if getattr(options, each) is not None]:
        options.usage_error(f"--{strays[0].replace('_', '-')} needs --http")
    from killick.mcp.stdio import serve_stdio

    load_libraries_early()
    return serve_stdio(options.dir)


def _share(options: Namespace) -> Exit:
    project = Project(options.dir, resident=True)
    port = _DEFAULT_PORT if options.port is None else options.port
    address = Address(options.host or LOOPBACK, port, tuple(options.allow_host or ()))
    from killick.mcp.shared import serve_http

    serve_http(project, address, RateLimit(options.rate or REQUESTS_A_MINUTE))
    return Exit.FINE


def _host(text: str) -> str:
    if text.count(":") == 1 or not re.fullmatch(r"[\w.:%-]+|\[[\w.:%]+\]", text):
        raise ArgumentTypeError(f"{text!r} is not a host name or an IP address, without a port")
    return text.strip("[]")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > _HIGHEST_PORT:
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to {_HIGHEST_PORT}")
    return int(text)


def _alias(text: str) -> str:
    if not re.fullmatch(r"(?:[\w.-]+|\[[\dA-Fa-f:.]+\])(?::\d+)?", text, re.ASCII):
        raise ArgumentTypeError(f"{text!r} is not a NAME or NAME:PORT, such as memory.example.com")
    return text
