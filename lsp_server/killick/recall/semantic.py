"""Optional local embeddings, which find a memory that shares no word with the query.

Loading the model takes longer than a whole hook may, so only resident processes use it.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from killick.base.errors import KillickError
from killick.recall.database import IndexDatabase
from killick.userdata.folders import data_home

if TYPE_CHECKING:
    from killick.recall.encoder import Encoder

MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_NEEDS_EXTRA = (
    "semantic recall needs its extra; install killick again with [semantic] after its path"
)
_BATCH = 32
# An editor's hovers wait behind a recall, so a large store is embedded over several of them.
_RESIDENT_SECONDS = 2


def switch_on() -> str:
    """The only step in killick that downloads anything."""
    try:
        from huggingface_hub import hf_hub_download

        import killick.recall.encoder  # noqa: F401
    except ImportError:
        raise KillickError(_NEEDS_EXTRA) from None
    if not _folder().is_dir():
        _folder().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_folder().parent) as scratch:
            try:
                for name in _FILES:
                    hf_hub_download(MODEL, name, local_dir=Path(scratch, "model"))
            except Exception as error:  # The hub's client raises its HTTP library's errors too.
                raise KillickError(
                    f"cannot download {MODEL} from huggingface.co: {error}"
                ) from error
            Path(scratch, "model").rename(_folder())
    return f"semantic recall is on, with {MODEL} in {_folder()}"


def switch_off() -> str:
    shutil.rmtree(_folder(), ignore_errors=True)
    return "semantic recall is off"


def likeness(
    index: IndexDatabase, query: str, claims: Callable[[list[int]], list[str]], is_resident: bool
) -> dict[int, float]:
    """Each memory's cosine with the query. Empty when semantic recall is off."""
    wish = os.environ.get("KILLICK_SEMANTIC")
    if wish != "1" and (wish == "0" or not is_resident or not _folder().is_dir()):
        return {}
    if (encoder := _encoder(_folder())) is None:
        return {}
    vectors = dict(index.vectors())
    missing = [row for row, vector in vectors.items() if vector is None]
    deadline = time.monotonic() + _RESIDENT_SECONDS
    for start in range(0, len(missing), _BATCH):
        rows = missing[start : start + _BATCH]
        batch = list(zip(rows, encoder.encode(claims(rows)), strict=True))
        index.keep_vectors(batch)
        vectors.update(batch)
        if is_resident and time.monotonic() > deadline:
            break
    known = {row: vector for row, vector in vectors.items() if vector}
    return dict(zip(known, encoder.cosines(query, list(known.values())), strict=True))


@cache
def _encoder(folder: Path) -> "Encoder | None":
    try:
        from killick.recall.encoder import Encoder

        return Encoder(*(folder / name for name in _FILES))
    except Exception as error:  # The libraries raise bare Exceptions for a missing or damaged file.
        cause = _NEEDS_EXTRA if isinstance(error, ImportError) else "run `killick setup semantic`"
        print(f"killick: recalling by words alone; {cause}", file=sys.stderr)
        return None


def _folder() -> Path:
    return data_home() / "semantic"
