"""What each memory's last card showed, since an agent's reseal does not say which card it read.

Losing this only means that a reseal is taken on trust.
"""

from contextlib import suppress
from pathlib import Path

from killick.base.digests import digest
from killick.code.view import View
from killick.evidence.cards.as_shown import digest_as_shown
from killick.evidence.verdicts import Verdict
from killick.userdata.folders import cache_folder


def note(view: View, verdict: Verdict) -> None:
    with suppress(OSError):
        (file := _file(view, verdict)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(f"{_seal(verdict)} {digest_as_shown(view, verdict)}", "utf-8")


def is_outdated(view: View, verdict: Verdict) -> bool:
    """Whether it has had a card since it was sealed, and its code has changed again since that."""
    if not verdict.changes:
        return False
    with suppress(OSError, ValueError):
        seal, doubt = _file(view, verdict).read_text("utf-8").split(" ")
        return seal == _seal(verdict) and doubt != digest_as_shown(view, verdict)
    return False


def _seal(verdict: Verdict) -> str:
    return digest(repr(verdict.memory.seal), 16)


def _file(view: View, verdict: Verdict) -> Path:
    return cache_folder(view.root) / "cards" / digest(verdict.id, 16)
