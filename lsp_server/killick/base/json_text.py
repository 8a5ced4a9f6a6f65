"""JSON that has been through a shell or a model."""

import re

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")


def with_escapes_mended(text: str) -> str:
    r"""They turn a pattern's `\\.` into `\.`, which is no JSON but can mean only one thing."""
    return _ESCAPE.sub(_kept_or_doubled, text)


def _kept_or_doubled(escape: re.Match[str]) -> str:
    return escape[0] if len(escape[1]) > 1 or escape[1] in '"\\/bfnrt' else "\\" + escape[0]
