"""Data too bulky to search for names. Test vectors and recordings can run to gigabytes."""

import re
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

_DATA = re.compile(r"\.(?:json|ndjson|[ct]sv|xml|ya?ml|txt|snap)$")
_MOST_BYTES = 64 * 2**20


def bulk_data(root: Path, paths: Iterable[str]) -> set[str]:
    """The data files that are left once the smaller ones have used up the allowance."""
    sizes = sorted((_size(root / each), each) for each in paths if _DATA.search(each))
    totals = accumulate(size for size, _ in sizes)
    return {path for (_, path), total in zip(sizes, totals, strict=True) if total > _MOST_BYTES}


def _size(file: Path) -> int:
    try:
        return file.lstat().st_size
    except OSError:
        return 0
