"""Optional local embeddings, which find a memory that shares no word with the query.

Loading the model takes longer than a whole hook may, so only a resident process uses it. A thread
of its own loads it and embeds the memories, and a recall makes do with what is ready.
"""

import os
import sys
import threading
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from killick.recall import model
from killick.recall.vocabulary import is_english
from killick.userdata.cache import Cache

if TYPE_CHECKING:
    from killick.recall.encoder import Encoder

_KEPT_AT_ONCE = 200


class Embeddings:
    def __init__(self, file: Path, is_resident: bool) -> None:
        self._file, self._is_resident = file, is_resident
        self._encoder: Encoder | None = None
        self._vectors: dict[str, bytes] = {}
        self._waiting: dict[str, None] = {}
        self._worker: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    def is_on(self) -> bool:
        wish = os.environ.get("KILLICK_SEMANTIC")
        return wish == "1" or (wish != "0" and self._is_resident and model.is_installed())

    def prepare(self, texts: Iterable[str]) -> None:
        """Starts on whatever is not embedded yet. It waits only if `KILLICK_SEMANTIC` insists."""
        with self._lock:
            self._waiting.update((each, None) for each in texts if each not in self._vectors)
            if self._worker is None and (self._waiting or self._encoder is None):
                self._worker = threading.Thread(target=self._work, name="embeddings", daemon=True)
                self._worker.start()
            worker = self._worker
        if worker and os.environ.get("KILLICK_SEMANTIC") == "1":
            worker.join()

    def likeness(self, query: str, texts: Mapping[int, str]) -> dict[int, float]:
        """The query's cosine with each text that is embedded by now."""
        self.prepare(texts.values())
        # The model knows English alone, and finds all texts in another language alike.
        if self._encoder is None or not is_english(query):
            return {}
        known = {row: vector for row, text in texts.items() if (vector := self._vectors.get(text))}
        return dict(zip(known, self._encoder.cosines(query, list(known.values())), strict=True))

    def _work(self) -> None:
        if (encoder := _encoder(*model.files())) is None:
            return  # It stays the worker, so that no other tries.
        self._encoder = encoder
        with closing(Cache(self._file)) as kept:
            while texts := self._next():
                for text in texts:
                    vector = kept.get("vector", text, model.NAME)
                    if vector is None:
                        kept.put("vector", text, model.NAME, vector := encoder.encode(text))
                    self._vectors[text] = vector
                kept.flush()

    def _next(self) -> list[str]:
        with self._lock:
            count = min(len(self._waiting), _KEPT_AT_ONCE)
            texts = [self._waiting.popitem()[0] for _ in range(count)]
            self._worker = self._worker if texts else None
            return texts


def load_libraries_early() -> None:
    """On Windows, importing numpy hangs while another thread reads standard input."""
    if os.name == "nt" and model.is_installed():
        with suppress(ImportError):
            import killick.recall.encoder  # noqa: F401


@cache
def _encoder(*files: Path) -> "Encoder | None":
    try:
        from killick.recall.encoder import Encoder

        return Encoder(*files)
    except Exception as error:  # The libraries raise bare Exceptions for a missing or damaged file.
        is_lacking = isinstance(error, ImportError)
        cause = model.NEEDS_EXTRA if is_lacking else "run `killick setup semantic`"
        print(f"killick: recalling by words alone; {cause}", file=sys.stderr)
        return None
