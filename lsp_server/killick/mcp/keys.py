"""Keys to a project's shared endpoint. Only their hashes are kept, in the user's data folder.

Each key is a file, so creating and revoking need no lock, and nothing is cached.
"""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from killick.base import times
from killick.base.errors import KillickError, NotFoundError
from killick.userdata.folders import checkout_folder

SCOPES = ("read", "write")
SOURCE_PREFIX = "key:"
# A shape that `remember` refuses to store, and that is scrubbed from logs.
_SECRET_PREFIX = "sk-killick-"
_NAME = re.compile(r"[A-Za-z0-9][\w.@-]{0,63}", re.ASCII)


class Key(NamedTuple):
    name: str
    scope: str
    created: str

    @property
    def source(self) -> str:
        return SOURCE_PREFIX + self.name


class Keys:
    def __init__(self, root: Path) -> None:
        self.folder = checkout_folder(root) / "keys"

    def create(self, name: str, scope: str) -> tuple[Key, str]:
        """The key, and its secret, which cannot be had again."""
        file, secret = self._file(name), _SECRET_PREFIX + secrets.token_hex(32)
        key = Key(name, scope, times.format_time(times.now()))
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            raise KillickError(
                f"there is already a key named {name}; revoke it first, or choose another name"
            ) from None
        with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
            json.dump(key._asdict() | {"sha256": _hash(secret)}, stream)
        return key, secret

    def revoke(self, name: str) -> None:
        try:
            self._file(name).unlink()
        except FileNotFoundError:
            raise NotFoundError(f"this project has no key named {name}") from None

    def all(self) -> list[Key]:
        return sorted(key for key, _ in self._stored())

    def find(self, secret: str) -> Key | None:
        wanted = _hash(secret).encode()
        return next((k for k, held in self._stored() if secrets.compare_digest(held, wanted)), None)

    def _stored(self) -> Iterator[tuple[Key, bytes]]:
        for file in self.folder.glob("key-*.json"):
            # One that is damaged, half written or just revoked opens nothing.
            with suppress(OSError, ValueError, TypeError, KeyError):
                fields = json.loads(file.read_bytes())
                key = Key(*(str(fields[each]) for each in Key._fields))
                yield key, str(fields["sha256"]).encode()

    def _file(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise KillickError(
                f"{name!r} cannot name a key; use up to 64 ASCII letters, digits and . _ @ -, "
                "starting with a letter or digit"
            )
        # Some file systems ignore case, and Windows reserves names such as `aux`.
        return self.folder / f"key-{name.lower()}.json"


def _hash(secret: str) -> str:
    """A secret of 256 random bits needs no salt, and no slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
