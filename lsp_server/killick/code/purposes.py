"""Telling a program's own files from its tests and from copies of other people's code."""

import re

from killick.code.names import path_of

TEST = re.compile(
    r"(^|/)(_*[Tt]ests?_*|specs?|testdata|fixtures)/|(^|/)(test_|conftest\.|tests?\.)"
    r"|([._](test|spec)|[a-z]Tests?)\.\w+$"
)
FOREIGN = re.compile(
    r"(^|/)([._]?vendor(ed)?|third[_-]?party|bower_components|Pods|dist|_*generated_*|\.?venv)/"
    r"|^(build|out|target|coverage)/|[.-]min\.\w+$|[._](pb|pb2|pb2_grpc|gen|generated|g)\.\w+$"
)


def is_beside_the_program(address: str, seen_from: str) -> bool:
    """Whether it is in a test, and `seen_from` is not. A test's fake overrides nothing real."""
    path = path_of(address)
    return bool(TEST.search(path)) and not TEST.search(seen_from)
