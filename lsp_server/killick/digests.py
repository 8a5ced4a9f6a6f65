"""Short SHA-256 digests."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any

# `hashlib` is the faster, but it loads all of OpenSSL, which a hook's few digests do not repay.
_BUILT_IN, _FEW = "_sha2" if sys.version_info >= (3, 12) else "_sha256", 200
_calls = count()


def digest(content: bytes | str, length: int) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    whole: str = _sha256_of(_BUILT_IN if next(_calls) < _FEW else "hashlib")(data).hexdigest()
    return whole[:length]


@cache
def _sha256_of(module: str) -> Callable[[bytes], Any]:
    try:
        sha256: Callable[[bytes], Any] = import_module(module).sha256
    except ImportError:
        return _sha256_of("hashlib")
    return sha256
