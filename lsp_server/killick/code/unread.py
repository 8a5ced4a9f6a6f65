"""Why a file was not read, in words that say what to mend."""

from killick.code.source import LARGEST_PARSED_FILE
from killick.code.view import View

NOT_TEXT = "is binary: it holds a NUL byte; if it is text, save it as UTF-8"


def why_unread(view: View, path: str) -> str | None:
    """Completes "PATH ...". None for a file that can be read, and for one that is not there."""
    if (source := view.source(path)) is None:
        is_link = (view.root / path).is_symlink()
        return view.obstacle(path) or ("is a link to nothing" if is_link else None)
    if source.is_parsable:
        return None
    return NOT_TEXT if source.text.is_binary else f"is larger than {LARGEST_PARSED_FILE >> 20} MiB"
