"""Telling a program's own files from its tests and from copies of other people's code."""

import re

from killick.code.names import path_of, split_address
from killick.code.source import Symbol

_FIXTURES = "testdata|fixtures"
_FOREIGN_FOLDERS = (
    r"[._]?vendor(?:ed)?|third[_-]?party|bower_components|Pods|dist|_*generated_*|\.?venv"
)
_OUTPUT_AT_THE_ROOT = "build|out|target|coverage"
_COPY_FOLDER = re.compile(
    rf"(?<![^/])(?:{_FOREIGN_FOLDERS}|{_FIXTURES}|build)/|^(?:{_OUTPUT_AT_THE_ROOT})/"
)
TEST = re.compile(
    rf"(^|/)(_*[Tt]ests?_*|specs?|{_FIXTURES})/|(^|/)(test_|conftest\.|tests?\.)"
    r"|([._](test|spec)|[a-z]Tests?)\.\w+$"
)
FOREIGN = re.compile(
    rf"(^|/)({_FOREIGN_FOLDERS})/|^({_OUTPUT_AT_THE_ROOT})/"
    r"|[.-]min\.\w+$|[._](pb|pb2|pb2_grpc|gen|generated|g)\.\w+$"
)
_TEST_NAME = re.compile(r"^(?:[Tt]est|Benchmark|Example|Fuzz)|Tests?$| ")
_TEST_MARK = re.compile(r"[#@\[]\[?(?:\w+::)*(?:rs)?(?:test|Test|ParameterizedTest|Fact|Theory)\b")


def copy_folders(address: str) -> set[str]:
    """The folders on its path that hold copies of code: vendored, generated or for tests."""
    return set(_COPY_FOLDER.findall(path_of(address)))


def is_test_code(address: str) -> bool:
    """Whether it is in a file of tests, or in a module of them as Rust has."""
    path, name = split_address(address)
    return bool(TEST.search(path)) or name.startswith(("test.", "tests."))


def is_a_test(symbol: Symbol) -> bool:
    """Or a class of tests. Their helpers and constants are not."""
    if symbol.kind not in ("function", "method", "class"):
        return False
    head = symbol.source.code.slice(symbol.start, symbol.declarations[0].name_start)
    is_named_so = is_test_code(symbol.address) and _TEST_NAME.search(symbol.leaf)
    return bool(is_named_so or _TEST_MARK.search(head))


def is_test_only(address: str, seen_from: str) -> bool:
    """Whether it is in a test, and `seen_from` is not. A test's fake overrides nothing real."""
    return bool(TEST.search(path_of(address))) and not TEST.search(seen_from)
