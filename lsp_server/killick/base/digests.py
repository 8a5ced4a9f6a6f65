"""Short SHA-256 digests."""

import hashlib


def digest(content: bytes | str, length: int) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]
