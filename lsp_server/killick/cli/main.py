"""The `killick` command."""

import json
import os
import sys
from collections.abc import Callable, Sequence

from killick.base.errors import KillickError
from killick.cli.output import Exit, exit_for, use_utf8

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    use_utf8()
    # Git sets this for the hooks of a linked work tree, and then takes any folder for the top.
    if "GIT_WORK_TREE" not in os.environ:
        os.environ.pop("GIT_DIR", None)
    # Windows would otherwise prefer a git.exe that a cloned repository has in the current folder.
    if sys.platform == "win32":
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    arguments = sys.argv[1:] if arguments is None else arguments
    if list(arguments[:1]) != ["hook"]:
        return _run(*_command(arguments))
    # Hosts take exit code 2 for "block this prompt", and show the user any other failure.
    try:
        _run(*_command(arguments))
    except SystemExit:
        pass
    except Exception as error:
        print(f"killick: the hook failed: {error!r}", file=sys.stderr)
    return Exit.FINE


def _command(arguments: Sequence[str]) -> tuple[Callable[[], int], bool]:
    """What to run, and whether it answers in JSON."""
    if list(arguments) == ["hook"]:  # As hosts run it on every prompt, with nothing to parse.
        from killick.cli.hooking import answer

        return answer, False
    from killick.cli.parsers import parse

    options = parse(arguments)
    return lambda: options.run(options), options.json


def _run(command: Callable[[], int], is_json: bool) -> int:
    try:
        code = command()
        sys.stdout.flush()
    except KillickError as refusal:
        return _refuse(refusal, is_json)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.FAILED
    except OSError as error:
        return _refuse(KillickError(str(error)), is_json)
    except KeyboardInterrupt:
        return _INTERRUPTED
    return code


def _refuse(refusal: KillickError, is_json: bool) -> int:
    from killick.render import payloads, text

    if is_json:
        print(json.dumps(payloads.receipt(refusal)))
    print(f"killick: {text.one_line(str(refusal))}", file=sys.stderr)
    return exit_for(refusal)
