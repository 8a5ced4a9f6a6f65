"""How much a client may ask, and how much it is told."""

import math
import time
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable

from killick.base.tokens import tokens

LARGEST_REQUEST = 2**20
REQUESTS_A_MINUTE = 300
LONGEST_ANSWER = 7_500
"""In tokens. Hosts warn of an answer of 10,000 by their own count, or cut it."""
_MINUTE = 60
_END_TOKENS = 2_000
_CUT = (
    "(this answer is too long, so {:,} characters are left out here. Ask for less at a time, or "
    "open the files. The `killick` command prints all of it.)"
)


def bounded(text: str) -> str:
    """The middle goes, since an answer ends with its counts and what to do next."""
    if tokens(text) <= LONGEST_ANSWER:
        return text
    start = _opening(text, LONGEST_ANSWER - _END_TOKENS - 2 * tokens(_CUT))
    end = _opening(text[::-1], _END_TOKENS)[::-1]
    # The bar keeps the rest of a quoted line from passing for a line of killick's own.
    bar = "" if text[-len(end) - 1] == "\n" else "  | …"
    return f"{start}\n{_CUT.format(len(text) - len(start) - len(end))}\n{bar}{end}"


def _opening(text: str, room: int) -> str:
    """In whole lines, unless that wastes half of the room."""
    length = bisect_right(range(len(text)), room, key=lambda end: tokens(text[:end])) - 1
    whole_lines = text.rfind("\n", length // 2, length)
    return text[: length if whole_lines < 0 else whole_lines]


class RateLimit:
    """At most `most` requests from each client in any minute. Refused ones do not count."""

    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.most, self._clock = most, clock
        self._times: defaultdict[str, deque[float]] = defaultdict(deque)

    def take(self, client: str) -> int:
        """Count a request and return 0, or return the seconds until there is room for it."""
        now, times = self._clock(), self._times[client]
        while times and times[0] + _MINUTE <= now:
            times.popleft()
        if len(times) >= self.most:
            return math.ceil(times[0] + _MINUTE - now)
        times.append(now)
        return 0
