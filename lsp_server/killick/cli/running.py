"""Running one command, and turning its failure into a message and an exit code."""

import json
import os
import sys
from collections.abc import Sequence

from killick.base.errors import KillickError
from killick.cli.output import Exit, exit_for
from killick.cli.parsers import parse
from killick.render import payloads, text

_INTERRUPTED = 130


def run_command(arguments: Sequence[str]) -> int:
    options = parse(arguments)
    try:
        code: int = options.run(options)
        sys.stdout.flush()
    except KillickError as refusal:
        return _refuse(refusal, options.json)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.FAILED
    except OSError as error:
        return _refuse(KillickError(str(error)), options.json)
    except KeyboardInterrupt:
        return _INTERRUPTED
    return code


def _refuse(refusal: KillickError, is_json: bool) -> int:
    if is_json:
        print(json.dumps(payloads.receipt(refusal)))
    print(f"killick: {text.one_line(str(refusal))}", file=sys.stderr)
    return exit_for(refusal)
