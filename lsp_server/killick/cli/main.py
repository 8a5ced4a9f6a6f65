"""The `killick` command. Imports are late, so that each command pays only for what it uses."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from killick.cli.arguments import build_parser
from killick.cli.output import Exit, exit_for, show, use_utf8
from killick.errors import KillickError
from killick.version import VERSION

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    use_utf8()
    options = build_parser().parse_args(arguments)
    try:
        code = _run(options)
        sys.stdout.flush()
    except KillickError as refusal:
        return _refuse(options, refusal)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.FAILED
    except OSError as error:
        return _refuse(options, KillickError(str(error)))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return code


def _run(options: Namespace) -> int:
    if options.command == "version":
        show(options, {"version": VERSION}, f"killick {VERSION}")
        return Exit.FINE
    if options.command == "lsp":
        from killick.lsp.main import run_language_server

        return run_language_server(options.dir)
    if options.command == "serve":
        from killick.mcp.stdio import serve_stdio

        return serve_stdio(options.dir)
    from killick.cli import commands

    code: int = getattr(commands, options.command)(options)
    return code


def _refuse(options: Namespace, refusal: KillickError) -> int:
    from killick.render import payloads, text

    if options.json:
        print(json.dumps(payloads.receipt(refusal)))
    print(f"killick: {text.one_line(str(refusal))}", file=sys.stderr)
    return exit_for(refusal)
