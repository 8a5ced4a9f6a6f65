"""Hides what only the preprocessor could make sense of, so that C and C++ parse without it."""

import re
from collections.abc import Iterator

from killick.code.languages.repairs import blank, code_only, overwrite
from killick.code.languages.table import types

_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(\w*)(?:[^\n\\]|\\\n?)*"
_ARGUMENTS = rb"\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\)"
_TERM = rb"(~?[A-Za-z_](?:\w|::~?|<[^;{}()=]{0,200}>)*+)(\s*" + _ARGUMENTS + rb")?"
# Terms side by side at the start of a statement, as in `API const char *name(void) PURE;`.
_HEAD = rb"(?:\A|(?<=[;{}:>]))\s*+((?:" + _TERM + rb"[\s*&]*+){3,40}+)(?=([;{=,:\[]))"
_MACRO = rb"[A-Z][A-Z0-9_]{2,}|_[_A-Z]\w+"
# Macros that stand for whole members or cases, such as `Q_OBJECT`. `{ ONE }` is a list.
_MEMBERS = (
    rb"(?:(?<=[;}])|(?<=\{)(?!\s*\w+\s*(?:" + _ARGUMENTS + rb")?\s*\}))\s*+"
    rb"((?:(?:" + _MACRO + rb")\b(?:\s*" + _ARGUMENTS + rb")?\s++){1,200}+)"
    rb"(?=\}|\Z|(?:public|protected|private|case|default|namespace|typedef|template)\b)"
)
_NAMESPACE_ANNOTATION = (
    rb"\bnamespace\s+[\w:]+\s+((?:" + _MACRO + rb")(?:\s*" + _ARGUMENTS + rb")?)"
)
_ONLY_MEMBER = rb"\b(?:struct|class|union)(?:\s+\w+)?\s*\{\s*(" + _MACRO + rb")\s*\}"
_QUALIFIERS = types(
    "static extern inline const volatile constexpr consteval constinit virtual explicit friend "
    "typedef mutable register restrict thread_local override final noexcept typename throw "
    "__attribute__ __declspec alignas _Alignas _Atomic _Noreturn __extension__"
)
_STATEMENTS = types(
    "return else if for while do switch case goto new delete sizeof using namespace template "
    "public private protected operator and or not co_await co_return co_yield asm __asm__ try catch"
)
_BUILT_IN = types("void char short int long float double signed unsigned bool auto")
_TAGS = types("class struct union enum")


def repair(data: bytes) -> bytes:
    # A macro goes on past a line end with a backslash, even one within a comment.
    code = overwrite(
        code_only(data), ((each.start(), b"\\") for each in re.finditer(rb"\\\n", data))
    )
    directives = list(re.finditer(_DIRECTIVE, code))
    patches = [*_comments_in_macros(data, directives)]
    hidden = [*_conditionals(code, directives)]
    code = overwrite(code, _blanked(code, [*hidden, *(each.span() for each in directives)]))
    hidden += _annotations(code)
    for pattern in (_MEMBERS, _ONLY_MEMBER, _NAMESPACE_ANNOTATION):
        hidden += (each.span(1) for each in re.finditer(pattern, code))
    return overwrite(data, [*patches, *_blanked(data, hidden)])


def _written(directive: re.Match[bytes]) -> bytes:
    """A directive without the comment that may end it."""
    return directive[0].rstrip(b" \t\n\\")


def _blanked(text: bytes, spans: list[tuple[int, int]]) -> list[tuple[int, bytes]]:
    return [(start, blank(text[start:end])) for start, end in spans]


def _comments_in_macros(
    data: bytes, directives: list[re.Match[bytes]]
) -> Iterator[tuple[int, bytes]]:
    """The grammar ends a macro's body at its first comment."""
    for directive in directives:
        if directive[1] == b"define":
            body = _written(directive)
            written = data[directive.start() : directive.start() + len(body)]
            pairs = zip(written, body, strict=True)
            if b"/*" in written:
                yield directive.start(), bytes(a if b == ord('"') else b for a, b in pairs)


def _conditionals(code: bytes, directives: list[re.Match[bytes]]) -> Iterator[tuple[int, int]]:
    """`#if` and the like, so that all branches are read, or only a first one that is unbalanced."""
    branches: list[list[re.Match[bytes]]] = []
    for directive in directives:
        word = directive[1]
        if word.startswith(b"if"):
            branches.append([])
        elif not (branches and word.startswith((b"el", b"endif"))):
            continue
        branches[-1].append(directive)
        yield directive.start(), directive.start() + len(_written(directive))
        if word == b"endif":
            opening, second, *rest = branches.pop()
            first = code[opening.end() : second.start()]
            is_open = first.count(b"{") != first.count(b"}") or first.count(b"(") != first.count(
                b")"
            )
            if rest and is_open:
                yield second.start(), directive.start()


def _annotations(code: bytes) -> Iterator[tuple[int, int]]:
    """Macros such as `EXPORT` and `GUARDED_BY(lock)`: terms beyond a type and a name."""
    for head in re.finditer(_HEAD, code):
        if not re.search(_MACRO, head[1]) or not re.search(rb"[\w)]\s+\w", head[1]):
            continue
        terms = list(re.compile(_TERM).finditer(code, *head.span(1)))
        words = [term[1].decode() for term in terms]
        if _STATEMENTS.intersection(words):
            continue
        defines_type = head[4] in b"{:" and not terms[-1][2]
        skipped = _QUALIFIERS if defines_type else _QUALIFIERS | _TAGS
        terms = [term for term in terms if term[1].decode() not in skipped]
        macros = [term for term in terms if re.fullmatch(_MACRO, term[1])]
        plain = [term for term in terms if term not in macros]
        keywords = [term for term in plain if term[1].decode() in _BUILT_IN | _TAGS]
        missing = 2 - (len(plain) - len(keywords) + bool(keywords))
        if missing > 0:
            # The type or the name is in capitals too. A type is the last before the name.
            before = [each for each in macros if plain and each.start() < plain[0].start()]
            after = macros[len(before) :]
            kept = before[-1:] if before and not keywords else after[-missing:]
            macros = [each for each in macros if each not in kept]
        yield from (each.span() for each in macros)
