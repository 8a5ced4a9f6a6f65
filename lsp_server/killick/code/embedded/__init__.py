"""Code that lies inside a file of another kind: a component's scripts, or a notebook's cells."""

import posixpath

from killick.code.embedded.components import script_of_component
from killick.code.embedded.notebooks import script_of_notebook
from killick.code.embedded.script import Script
from killick.code.text import Text

_COMPONENTS, _NOTEBOOK = (".vue", ".svelte", ".astro"), ".ipynb"


def embeds_code(path: str) -> bool:
    return _suffix(path) in (*_COMPONENTS, _NOTEBOOK)


def script_of(path: str, text: Text) -> Script:
    """For a file that `embeds_code`."""
    suffix = _suffix(path)
    return script_of_notebook(text) if suffix == _NOTEBOOK else script_of_component(text, suffix)


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
