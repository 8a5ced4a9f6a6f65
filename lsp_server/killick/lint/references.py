"""Something that a line of Markdown names: a path, a name in the code, or a task to run."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from killick.code.text import Span
from killick.lint.outline import Leads

Kind = Literal["path", "name", "task", "word", "pattern"]
"""A word may be a name or may be nothing, and only history tells. A pattern has wildcards."""
Setting = Literal["code", "link", "command", "tree", "prose"]
_SPELLED_AS_CODE = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|^_\w")


class Sighting(NamedTuple):
    """A reference in a piece of text. `start` counts characters."""

    kind: Kind
    setting: Setting
    start: int
    text: str
    meaning: str
    is_call: bool = False

    def shifted(self, by: int) -> "Sighting":
        return self._replace(start=self.start + by)


@dataclass(frozen=True)
class Reference:
    file: str
    span: Span
    kind: Kind
    setting: Setting
    text: str
    """Exactly what stands in `span`."""
    meaning: str
    """A path with a tree's folders before it, a name joined by dots, or `make test`."""
    is_call: bool
    block: int
    """The first line of its paragraph, diagram or the like."""
    is_silenced: bool
    leads: Leads = field(hash=False)

    @property
    def line(self) -> int:
        return self.span.start.line

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.meaning.split("."))

    @property
    def is_bare_word(self) -> bool:
        """Whether it could be plain English, like `total` or `GET`. `Cart` is taken for a type."""
        is_lone = self.kind == "name" and "." not in self.meaning
        is_marked = self.is_call or self.meaning.istitle() or is_spelled_as_code(self.meaning)
        return is_lone and not is_marked


def is_spelled_as_code(word: str) -> bool:
    return _SPELLED_AS_CODE.search(word) is not None
