"""A per-user log of JSON lines, with a bounded size."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from killick.base.atomic import replace_file
from killick.base.json_text import holds

Entry = TypeVar("Entry")


class JsonLines:
    def __init__(self, file: Path, largest: int) -> None:
        self.file, self._largest = file, largest
        self._files = (file.with_suffix(".old"), file)

    def append(self, entry: Mapping[str, object]) -> None:
        """Never fails: a log that cannot be written must not stop what it records."""
        with suppress(OSError):
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.file.open("a+b") as stream:
                # A kill or a full disk may have cut the last line short.
                stream.seek(max(stream.seek(0, os.SEEK_END) - 1, 0))
                start = b"" if stream.read(1) in (b"", b"\n") else b"\n"
                stream.write(start + json.dumps(entry).encode() + b"\n")
            # By its name, since another process may have just started a new one.
            if self.file.stat().st_size > self._largest:
                self.file.replace(self._files[0])

    def read(self, kind: Callable[..., Entry]) -> list[Entry]:
        entries: list[Entry] = []
        for file in self._files:
            with suppress(OSError):
                entries += parse(file.read_bytes().splitlines(), kind)
        return entries

    def drop(self, needles: Sequence[str], apply: bool) -> int:
        """Count, and with `apply` remove, the entries that hold any of these texts.

        One process at a time may apply it.
        """
        scratch = self.file.with_suffix(".tmp")
        if apply:
            scratch.unlink(missing_ok=True)
        count = 0
        for file in filter(Path.is_file, self._files):
            lines = file.read_bytes().splitlines(keepends=True)
            kept = [line for line in lines if not holds(line.decode(errors="replace"), needles)]
            count += len(lines) - len(kept)
            if apply and kept != lines:
                replace_file(file, b"".join(kept), scratch)
        return count


def parse(lines: Iterable[bytes], kind: Callable[..., Entry]) -> Iterator[Entry]:
    for line in lines:
        with suppress(ValueError, TypeError):
            yield kind(**json.loads(line))
