"""The little that is known of each language that has no grammar."""

import posixpath
from enum import Enum, auto
from typing import NamedTuple


class Layout(Enum):
    """How much of it may carry meaning."""

    NONE = auto()
    LINES = auto()
    """Line breaks and indentation."""
    BLANKS = auto()
    """Those, and whether two tokens touch."""


_STRINGS = (
    r"(?<!\w)'''(?s:.*?)'''|"
    r'''"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*+"|(?<!\w)'(?:\\.|[^'\\\n])*+'|`[^`\n]*+`'''
)
_LONG_STRING = r'"(?s:\\.|[^"\\])*+"'
_SLASHES = r"(?<!:)//.*|(?<![\w/.*])/\*(?s:(?!/\*).)*?\*/"
_HASH = r"(?<!\S)#.*"


class Dialect(NamedTuple):
    comments: str = r"^[ \t]*(?:#|//|--|;+)(?:[ \t].*)?$"
    """By default, only a line that could hardly be anything else."""
    layout: Layout = Layout.BLANKS
    strings: str = _STRINGS
    declaration: str = ""
    """For those that start with no common keyword. Its first group is the name."""
    full_stop: bytes = b""
    """What ends every declaration, however it is indented."""


_TYPE_THEN_NAME = (
    r"[ \t]*(?!(?:return|else|new|throw|case)\b)(?:[\w.<>\[\]]++[ \t*&]++)+(\w+)[ \t]*\([^;]*$"
)
_DIALECTS = {
    ".erl .hrl .escript": Dialect(
        r"%.*",
        Layout.NONE,
        rf'''\$\\?.|"""(?s:.*?)"""|{_LONG_STRING}|'(?:\\.|[^'\\\n])*+\'''',
        r"(?:-(?:define|record|type|opaque)[ \t(]+|(?=[a-z]\w*\())(\w+)",
        full_stop=b".",
    ),
    ".proto .thrift .sol .zig": Dialect(_SLASHES, Layout.NONE),
    ".d .dart .m .mm .cu .glsl .hlsl .vala .ino": Dialect(
        _SLASHES, Layout.LINES, declaration=_TYPE_THEN_NAME
    ),
    ".groovy .gradle Jenkinsfile": Dialect(_SLASHES, Layout.LINES, declaration=_TYPE_THEN_NAME),
    ".graphql .gql": Dialect(
        _HASH, Layout.NONE, declaration=r"(?:input|union|query|mutation|fragment)[ \t]+(\w+)"
    ),
    ".prisma": Dialect(_SLASHES, Layout.LINES, declaration=r"model[ \t]+(\w+)"),
    ".nim .nims .nimble": Dialect(
        r"#\[(?s:.*?)\]#|#.*",
        Layout.LINES,
        rf'(?<=\w)"(?!"")[^"\n]*+"|{_STRINGS}',
        r"[ \t]*(?:(?:method|iterator|template|converter)[ \t]+"
        r"|(?=[A-Z]\w*\*?(?:\[.*\])?[ \t]*(?:\{\..*\.\}[ \t]*)?=|\w+\*[ \t]*[:=]))(\w+)",
    ),
    ".r .jl .gd .cr": Dialect(_HASH, Layout.LINES),
    ".pl .pm .ps1 .cmake .mk Makefile makefile GNUmakefile justfile Justfile": Dialect(_HASH),
    ".hs .elm .purs": Dialect(r"(?<!\S)--(?!\S).*|\{-(?!#)(?s:.*?)-\}", Layout.LINES),
    ".clj .cljs .cljc .el .lisp .scm .rkt": Dialect(r";.*", Layout.NONE, _LONG_STRING),
}
_BY_SIGN = {sign: dialect for signs, dialect in _DIALECTS.items() for sign in signs.split()}


def dialect_of(path: str) -> Dialect:
    name = posixpath.basename(path)
    return _BY_SIGN.get(name) or _BY_SIGN.get(posixpath.splitext(name)[1].lower(), Dialect())
