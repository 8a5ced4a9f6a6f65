"""Short SHA-256 digests."""

import sys
from typing import TYPE_CHECKING

# `hashlib` loads all of OpenSSL, which takes longer than a hook spends on hashing.
if TYPE_CHECKING:
    from hashlib import sha256
else:
    try:
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256


def digest(content: bytes | str, length: int) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return sha256(data).hexdigest()[:length]
