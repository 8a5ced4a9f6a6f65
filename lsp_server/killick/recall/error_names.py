"""The errors that a memory names, by which a failed command calls it up."""

import re
from collections.abc import Iterable, Iterator

from killick.evidence.claims.english import words

_NAME = re.compile(
    r"""\b(?:
        E(?:ADDR|CONN|ACCES|PERM|PIPE|NO[A-Z]|[MN]FILE|BUSY|EXIST|TIMEDOUT|AI_|HOST|NET|XDEV|ROFS
            |RESOLVE|BAD|INTEGRITY|LIFECYCLE)[A-Z_]*  # The system's and npm's.
        | SIG(?:SEGV|ABRT|BUS|KILL|ILL)
        | (?:[A-Z]+_)*ERR(?:OR)?_[A-Z\d_]+ | [A-Z][A-Z\d]*_[A-Z_]*(?:ERROR|FAILED|FAILURE)
        | (?:E|TS|CS|MSB|LNK|ORA-|NETSDK)\d{4,5}  # Compilers' and databases'.
        | [A-Z][A-Za-z\d]+(?:Error|Exception|Timeout|Failure)
    )\b""",
    re.VERBOSE,
)
_MESSAGE = re.compile(r"""`([^`\n]+)`|"([^"\n]+)"|“([^”\n]+)”|(?<!\w)'([^'\n]+)'(?!\w)""")
_TROUBLE = re.compile(
    r"\b(?:error|fail|cannot|can't|could ?n|unable|denied|refused|invalid|not|no|already|too"
    r"|locked|exceeded|timed|unexpected|unknown|missing|out of)",
    re.IGNORECASE,
)
_SHORTEST_MESSAGE, _LONGEST_MESSAGE = 3, 20
_ORDINARY = words("""
    AssertionError AttributeError FileNotFoundError ImportError IndexError KeyError NameError
    ModuleNotFoundError NotImplementedError OSError RuntimeError SyntaxError TypeError ValueError
    RangeError ReferenceError ArgumentError NoMethodError ArgumentException NullReferenceException
    IllegalArgumentException IllegalStateException NullPointerException RuntimeException IOException
    ENOENT ELIFECYCLE
""")
"""Half-written code raises these all day, whatever a memory says of them."""


def errors_named(text: str) -> Iterator[str]:
    """Codes, classes, and quoted messages of a few words."""
    yield from (each for each in _NAME.findall(text) if each not in _ORDINARY)
    for match in _MESSAGE.finditer(text):
        message = match[match.lastindex or 0].split()
        if _SHORTEST_MESSAGE <= len(message) <= _LONGEST_MESSAGE and _TROUBLE.search(match[0]):
            yield " ".join(message).lower()


def errors_in(output: str, known: Iterable[str]) -> list[str]:
    """Those of the `known` errors that a command has printed."""
    names, flowed = set(_NAME.findall(output)), " ".join(output.lower().split())
    return [each for each in known if each in names or (" " in each and each in flowed)]
