"""Most of an edited file is as it was, and what was worked out about that part still holds."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Self, TypeVar

from tree_sitter import Node

from killick.code.languages.table import build_of

Result = TypeVar("Result")
_LONGEST_INDENT = 200


class Reusable:
    """Results for one version of a file. Those that the next does not ask for are forgotten."""

    def __init__(self, earlier: Self | None) -> None:
        self._earlier: dict[Hashable, Any] = earlier._results if earlier else {}
        self._results: dict[Hashable, Any] = {}

    def get(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """A result must hold no node, which would keep its tree alive."""
        result: Result = self._earlier[key] if key in self._earlier else work()
        self._results[key] = result
        return result


def trace(nodes: Sequence[Node], data: bytes) -> Hashable:
    """Equal for two runs of siblings that are written and parsed alike, wherever they stand."""
    start, end = nodes[0].start_byte, nodes[-1].end_byte
    # From the start of the line, since indentation can mean something.
    near = max(start - _LONGEST_INDENT, 0)
    line = max(data.rfind(b"\n", near, start) + 1, near)
    return hash(data[line:end]), end - start, build_of(nodes)
