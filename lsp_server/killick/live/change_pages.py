"""What changed, as a page of plain text, for editors that cannot be asked to draw a diff.

A page lies beside the drafts. Its last line names the project and what the page shows, so that
whichever server opens it can offer to settle just that.
"""

import json
import re
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from killick.base.digests import digest
from killick.base.errors import KillickError
from killick.code.text import Span, Text
from killick.evidence.cards.as_shown import digest_as_shown
from killick.evidence.cards.making import cards_for
from killick.evidence.verdicts import Verdict
from killick.live import drafts
from killick.live.board import Board
from killick.live.doubts import Shown, is_shown_whole
from killick.render import cards

_PREFIX = "changes-"
_KEPT_SECONDS = 86_400
_GUIDE = """\
This page's code actions settle these memories: "Still true" for all of them at once,
or "Still true", "Reword" and "Retract" for the one at the cursor."""
_LAST_LINE = "For killick: "


class Page(NamedTuple):
    project: Path
    shown: Shown
    in_part: Collection[str]
    """The memories with a change that it cannot quote."""


def write(board: Board, verdicts: Sequence[Verdict]) -> Path:
    shown = {each.id: digest_as_shown(board.view, each) for each in verdicts}
    with_cards = list(cards_for(board.view, board.history, verdicts, budget=None))
    in_part = [each.id for each in with_cards if not is_shown_whole(each)]
    record = json.dumps(Page(board.project.root, shown, in_part)._asdict(), default=str)
    body = "\n\n".join(map(cards.card, with_cards))
    content = f"{_GUIDE}\n\n{body}\n\n{_LAST_LINE}{record}\n"
    file = drafts.folder() / f"{_PREFIX}{digest(content, 8)}.md"
    _clear_old_pages()
    return drafts.write_file(file, content)


def is_page(file: Path) -> bool:
    return file.parent == drafts.folder() and file.name.startswith(_PREFIX)


def read(page: Text) -> Page:
    last = str(page).rstrip().rpartition("\n")[2]
    try:
        record = json.loads(last.removeprefix(_LAST_LINE))
        return Page(Path(record["project"]), dict(record["shown"]), list(record["in_part"]))
    except (ValueError, TypeError, KeyError) as error:
        raise KillickError("the page no longer says what it shows") from error


def ids_at(page: Text, span: Span, ids: Collection[str]) -> list[str]:
    """The memories whose lines are selected, or else the nearest one above."""

    def opening(line: int) -> list[str]:
        return [each for each in re.findall(r"^\S+", page.line(line)) if each in ids]

    selected = [each for n in range(span.start.line, span.end.line + 1) for each in opening(n)]
    return selected or next(filter(None, map(opening, reversed(range(span.start.line)))), [])


def _clear_old_pages() -> None:
    for file in drafts.folder().glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()
