"""The graph in Graphviz's language."""

from collections.abc import Iterator
from textwrap import wrap

from killick.render import text
from killick.render.graph.network import Network
from killick.results.relations import Graph

_LINE, _MOST_LINES = 44, 12
_FILLS = {
    "violated": "#fcd9c4",
    "stale": "#fcd9c4",
    "contradicted": "#fcd9c4",
    "tension": "#fbd3e2",
    "edited": "#fbeebc",
    "moved": "#d5e5fb",
    "inferred": "#e9defa",
    "verified": "#d0efe0",
}
_PLACES = {
    "folder": "shape=folder",
    "file": "shape=note",
    "declaration": "shape=component",
    "subject": 'shape=ellipse color="#7a5bc7"',
}
_EDGES = {
    "anchor": "dir=none",
    "subject": 'dir=none style=dotted color="#7a5bc7"',
    "support": 'color="#33566b" penwidth=1.5',
    "tension": 'dir=both style=dashed color="#d1245e" penwidth=1.5 constraint=false',
    "link": 'color="#7a5bc7"',
}
_EDGE_LABELS = {"support": "supports", "tension": "contradicts"}


def as_dot(graph: Graph) -> str:
    network = Network.of(graph)
    statements = [
        "graph [rankdir=LR nodesep=0.2]",
        'node [fontname=Helvetica fontsize=11 color="#8494a0"]',
        'edge [fontname=Helvetica fontsize=9 color="#8494a0" arrowsize=0.7]',
        *_nodes(network),
        *_edges(network),
    ]
    return "\n".join([f"digraph {_name(graph.name)} {{", *(f"  {s};" for s in statements), "}\n"])


def _nodes(network: Network) -> Iterator[str]:
    for node, place in network.places.items():
        aliases = f"also {', '.join(place.aliases)}" if place.aliases else ""
        label = _label(place.name, place.kind, aliases)
        yield f"{_name(node)} [{_PLACES[place.type]} label={label}]"
    for node, verdict in network.memories.items():
        condition = verdict.condition
        label = _label(f"{verdict.id} [{condition}]", verdict.claim, verdict.reason)
        fill = _FILLS.get(condition, "#eef1f3")
        yield f'{_name(node)} [shape=box style="rounded,filled" fillcolor="{fill}" label={label}]'
    for node, question in network.gaps.items():
        yield f'{_name(node)} [shape=box style="rounded,dashed" label={_label("[gap]", question)}]'


def _edges(network: Network) -> Iterator[str]:
    for node, place in network.places.items():
        if place.parent:
            yield f"{_name(place.parent)} -> {_name(node)} [dir=none]"
    for edge in network.edges:
        # Places go to the left of their memories.
        ends = [edge.source, edge.target][:: -1 if edge.type in ("anchor", "subject") else 1]
        words = edge.label or _EDGE_LABELS.get(edge.type)
        label = f" label={_label(words)}" if words else ""
        yield f"{' -> '.join(map(_name, ends))} [{_EDGES[edge.type]}{label}]"


def _name(node: str) -> str:
    return f'"{_escaped(text.printable(node))}"'


def _label(*paragraphs: str) -> str:
    wrapped = (wrap(text.one_line(each), _LINE, max_lines=_MOST_LINES) for each in paragraphs)
    return '"' + r"\n".join(_escaped(line) for lines in wrapped for line in lines) + '"'


def _escaped(words: str) -> str:
    """Graphviz expands HTML's entities in a plain string, and escapes such as `\\N`."""
    entities = words.replace("&", "&amp;").replace("\n", "&#10;")
    return entities.replace("\\", "\\\\").replace('"', '\\"')
