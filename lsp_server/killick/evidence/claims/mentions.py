"""Reading a claim or a query: its names, numbers and quoted strings, and how each is used."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from killick.evidence.claims.english import COMPOUND_NUMBER

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_LEXEME = re.compile(
    f"(?P<name>{COMPOUND_NUMBER}|"
    r"""[@#$]?[^\W\d][\w$]*(?:(?:\.|::|->|\#)\#?[^\W\d][\w$]*)*(?:'[a-z]{1,2}\b)?)\s*
    | (?P<tick>`+)\s*
    | (?<![\w])(?P<quote>["'])(?P<string>.*?)(?P=quote)(?!\w)
    | [“‘](?P<curly>[^”’]*)[”’]
    | (?<![\w.])(?<![^\W\d]-)(?P<number>
        (?:(?<![\d-])-)?(?:0[xob][\da-f_]+|(?:\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*)(?:\.\d+)?(?:e[+-]?\d+)?)
      )(?!\.?\d)
    | (?P<version>\d(?:[\w.]*\w)?)
    | (?P<mark>[^\w\s])
    """,  # noqa: RUF001
    re.VERBOSE | re.IGNORECASE,
)
_LOOKS_LIKE_CODE = re.compile(r"[_.@#$:]|->|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]\d")
_PATH_CHARACTERS = re.compile(r"[\w.@+-]+(?:[/\\][\w.@+-]+)*")
_Lexeme = tuple[str, str, int, int, bool]


class Mention(NamedTuple):
    kind: Literal["name", "number", "string", "mark"]
    text: str
    start: int
    end: int
    """With `start`, the place of `text` in the claim, inside any quotes."""
    is_ticked: bool = False
    is_code: bool = False
    """Backticked, or spelled as no English word is."""
    before: str = ""
    after: str = ""
    """The neighbouring words or marks, in lower case."""

    @property
    def parts(self) -> tuple[str, ...]:
        return (self.text,) if self.text.isidentifier() else _parts_of(self.text)

    @property
    def leaf(self) -> str:
        return self.parts[-1]

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


@lru_cache(maxsize=256)
def _parts_of(name: str) -> tuple[str, ...]:
    return tuple(re.split(r"\.|::|->|(?<=\w)#", re.sub(r"'\w+$", "", name.lstrip("@"))))


class Wording:
    def __init__(self, text: str) -> None:
        self.text = text
        # Chinese and Japanese put no space around a name or a number, so each character is a mark.
        self._spaced = text if text.isascii() else re.sub(f"[{UNSPACED}]", "§", text)

    @cached_property
    def mentions(self) -> list[Mention]:
        lexemes, words, is_ticked = [], [""], False
        for match in _LEXEME.finditer(self._spaced):
            if (group := match.lastgroup) == "tick":
                is_ticked = not is_ticked and "`" in self.text[match.end() :]
            elif group:
                start, end = match.span(group)
                lexemes.append((group, text := self.text[start:end], start, end, is_ticked))
                words.append(text.lower())
        return list(map(self._mention, lexemes, words, [*words[2:], ""]))

    @cached_property
    def names(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind == "name"]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(mention.text.lower() for mention in self.names)

    def paths(self) -> Iterator[Mention]:
        """Whatever could be the name of a file."""
        for match in _PATH_CHARACTERS.finditer(self._spaced):
            path = match[0].rstrip(".")
            is_ticked = self.text.count("`", 0, match.start()) % 2 == 1
            if is_ticked or re.search(r"[./\\]|^[A-Z][a-z]+file$", path):
                yield Mention("string", path, match.start(), match.start() + len(path), is_ticked)

    def naming(self, parts: Sequence[str]) -> list[Mention]:
        """The mentions of a qualified name, whole or by its end, the fullest first."""
        found = (m for m in self.names if m.parts[-len(parts) :] == tuple(parts[-len(m.parts) :]))
        return sorted(found, key=lambda each: (-len(each.parts), not each.is_code))

    def _mention(self, lexeme: _Lexeme, before: str, after: str) -> Mention:
        kind, text, start, end, is_ticked = lexeme
        if kind == "name":
            is_used = self.text[end : end + 1] in ("(", "=")
            is_code = is_ticked or is_used or _is_spelled_as_code(text)
        elif kind in ("number", "mark"):
            is_code = is_ticked and kind == "number"
        else:
            kind, is_code = "string", True
        return Mention._make((kind, text, start, end, is_ticked, is_code, before, after))


@lru_cache(maxsize=2**12)
def _is_spelled_as_code(name: str) -> bool:
    return bool(_LOOKS_LIKE_CODE.search(name)) and name.lower() not in ("e.g", "i.e")
