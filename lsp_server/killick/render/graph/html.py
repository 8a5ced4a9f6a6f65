"""The graph as one page, which loads nothing and runs no script but its own."""

import hashlib
import json
import re
from base64 import b64encode
from importlib.resources import files
from string import Template

from killick.render import text
from killick.render.conditions import CONDITIONS
from killick.render.graph.layout import lay_out
from killick.render.graph.network import Network, payload
from killick.results.relations import Graph

_STYLES = ("theme.css", "page.css", "map.css", "panel.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def as_html(graph: Graph) -> str:
    style, script = "\n".join(map(_read, _STYLES)), _bundled("main.js", set())
    return Template(_read("page.html")).substitute(
        style=f"<style>{style}</style>",
        style_hash=_hash(style),
        script=f'<script type="module">{script}</script>',
        script_hash=_hash(script),
        data=f'<script type="application/json" id="data">{_data(Network.of(graph))}</script>',
    )


def _data(network: Network) -> str:
    """All of the project's own text is in here, where no `<` is left to end the element."""
    content = payload(network)
    for entry, verdict in zip(content["memories"], network.memories.values(), strict=True):
        entry["value"] = verdict.memory.value
        entry["provenance"] = text.provenance(verdict.memory)
        entry["pointers"] = [text.pointer(each) for each in verdict.anchors]
    meanings = {name: each.meaning for name, each in CONDITIONS.items()}
    content |= {"bodies": list(lay_out(network)), "conditions": meanings}
    return json.dumps(_shown(content), separators=(",", ":")).replace("<", r"\u003c")


def _shown(value: object) -> object:
    """Without the keys that have no value, and without characters that disguise a text."""
    if isinstance(value, dict):
        return {key: _shown(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [_shown(each) for each in value]
    return text.printable(value) if isinstance(value, str) else value


def _bundled(module: str, seen: set[str]) -> str:
    """A module after those that it imports. They come to share one scope."""
    if module in seen:
        return ""
    seen.add(module)
    source = _read(module)
    imported = "".join(_bundled(each, seen) for each in _IMPORT.findall(source))
    return f"{imported}\n{_EXPORT.sub('', _IMPORT.sub('', source))}"


def _read(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def _hash(content: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(content.encode()).digest()).decode()
