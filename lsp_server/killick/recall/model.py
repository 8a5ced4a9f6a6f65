"""The semantic model's files. Fetching them is the only download in killick."""

import importlib.util
import shutil
import tempfile
from pathlib import Path

from killick.base.errors import KillickError
from killick.userdata.folders import data_home

NAME, MEGABYTES = "Xenova/all-MiniLM-L6-v2", 23
NEEDS_EXTRA = (
    "semantic recall needs its extra; install killick again with [semantic] after its path, "
    "on a Python for which onnxruntime is built"
)
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")


def has_libraries() -> bool:
    return all(map(importlib.util.find_spec, _LIBRARIES))


def is_installed() -> bool:
    return _folder().is_dir()


def files() -> list[Path]:
    return [_folder() / name for name in _FILES]


def is_to_be_offered() -> bool:
    """True once, for a user who could have it and has not."""
    if is_installed() or not has_libraries() or _offer_mark().exists():
        return False
    _offer_mark().parent.mkdir(parents=True, exist_ok=True)
    _offer_mark().touch()
    return True


def install() -> str:
    if not has_libraries():
        raise KillickError(NEEDS_EXTRA)
    from huggingface_hub import hf_hub_download

    if not is_installed():
        _folder().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_folder().parent) as scratch:
            try:
                for name in _FILES:
                    hf_hub_download(NAME, name, local_dir=Path(scratch, "model"))
            except Exception as error:  # The hub's client raises its HTTP library's errors too.
                raise KillickError(
                    f"cannot download {NAME} from huggingface.co: {error}"
                ) from error
            Path(scratch, "model").rename(_folder())
    return f"semantic recall is on, with {NAME} in {_folder()}"


def remove() -> str:
    shutil.rmtree(_folder(), ignore_errors=True)
    return "semantic recall is off"


def _folder() -> Path:
    return data_home() / "semantic"


def _offer_mark() -> Path:
    return data_home() / "semantic-offered"
