"""Dates and lifetimes, as people write them."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from killick.base.errors import KillickError

FOREVER = "never"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "y": 31_536_000}
_TERM = r"(\d{1,9}(?:\.\d+)?) ?([smhdwy])"
_LONGEST = timedelta(days=365_000)
# Spellings that can be read in one way only: 01/02/2026 is not among them.
_FORMATS = ("%Y/%m/%d", "%Y/%m/%d %H:%M", "%Y/%m/%d %H:%M:%S", "%Y-%m-%d", "%Y.%m.%d", "%d.%m.%Y")
_MONTH_FORMATS = ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y")


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


@lru_cache(maxsize=64)
def parse_time(text: str) -> datetime | None:
    """A time without a zone is in UTC."""
    text = text.strip()
    moment = _read_time(text if text[-1:] == "Z" else re.sub(r" ?(?:UTC|GMT|z)$", "Z", text))
    if moment is None or not 1900 < moment.year < 8000:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_ttl(text: str) -> timedelta | None:
    """`30d`, `1h30m` and the like. None for `never`."""
    spelling = text.strip().lower()
    if spelling == FOREVER:
        return None
    if re.fullmatch(f"(?:{_TERM})+", spelling):
        seconds = sum(float(count) * _SECONDS[unit] for count, unit in re.findall(_TERM, spelling))
        if 0 < seconds <= _LONGEST.total_seconds():
            return timedelta(seconds=seconds)
    raise KillickError(f"the ttl {text!r} is not a length of time such as 12h, 30d, 8w or never")


def _read_time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    for pattern in (*_FORMATS, *_MONTH_FORMATS):
        try:
            return datetime.strptime(text, pattern)
        except ValueError:
            continue
    return None
