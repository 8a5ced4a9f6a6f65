"""What the command says when a library does not load. It uses none itself."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict

from killick.hosts.doctor import libraries


def report_libraries(arguments: Sequence[str]) -> bool:
    """Answers for `doctor` if a library keeps it from starting, and says whether one does."""
    faults = list(libraries.check(libraries.REQUIRED))
    if faults and "--json" in arguments:
        print(json.dumps({"checks": list(map(asdict, faults)), "anchors": []}))
    elif faults:
        print(*(line for each in faults for line in each.lines()), sep="\n")
    return bool(faults)


def refuse(error: ImportError) -> int:
    cause = " ".join(str(error).split())
    print(f"killick: a library does not load ({cause}); run `killick doctor`", file=sys.stderr)
    return 1
