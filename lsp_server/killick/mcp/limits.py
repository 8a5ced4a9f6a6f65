"""How much a client may ask of an HTTP endpoint."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable

LARGEST_REQUEST = 2**20
REQUESTS_A_MINUTE = 300
_MINUTE = 60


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
