"""The code taken out of a file, and the way between its offsets and the file's."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import NamedTuple

from killick.code.languages.table import Language
from killick.code.text import Text

_IN_CODE, _IN_FILE = attrgetter("start"), attrgetter("file_start")


class Run(NamedTuple):
    """Some code, and what spells it in the file: the same bytes, or one escape."""

    start: int
    end: int
    file_start: int
    file_end: int


@dataclass(frozen=True)
class Script:
    code: Text
    suffix: str
    """The one that the code would have in a file of its own."""
    language: Language | None
    runs: Sequence[Run] = ()
    parts: Sequence[tuple[int, int]] = ()
    """Where each script or cell is in the file."""
    fault: str = ""
    """Why no code could be taken out, completing "PATH ..."."""
    comments: Sequence[tuple[int, int]] | None = None
    """Those of the markup around the code. None if the rest of the file is no markup."""

    def comment_end(self, offset: int) -> int | None:
        """Of the comment in the markup that holds this offset of the file."""
        comments = self.comments or ()
        index = bisect_right(comments, offset, key=itemgetter(1))
        return next((end for start, end in comments[index : index + 1] if start <= offset), None)

    def in_file(self, start: int, end: int) -> tuple[int, int]:
        if not self.runs:
            return 0, 0
        first = self.runs[max(bisect_right(self.runs, start, key=_IN_CODE) - 1, 0)]
        last = self.runs[max(bisect_left(self.runs, end, key=_IN_CODE) - 1, 0)]
        file_start = _file_offset(first, start)
        return file_start, max(_file_offset(last, end), file_start)

    def in_code(self, start: int, end: int) -> tuple[int, int] | None:
        """None unless these offsets of the file lie in one script or cell."""
        if not any(first <= start and end <= last for first, last in self.parts):
            return None
        return self._code_offset(start), self._code_offset(end)

    def _code_offset(self, offset: int) -> int:
        run = self.runs[bisect_right(self.runs, offset, key=_IN_FILE) - 1]
        return min(run.start + offset - run.file_start, run.end)


def _file_offset(run: Run, offset: int) -> int:
    return run.file_end if offset >= run.end else run.file_start + max(offset - run.start, 0)
