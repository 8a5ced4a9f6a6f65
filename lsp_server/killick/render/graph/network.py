"""A `Graph` as nodes and edges, with every name resolved, and as JSON. All formats show this."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from killick.evidence.verdicts import Verdict
from killick.memory.record import LINK_TYPES
from killick.render import payloads
from killick.render.graph.places import Place, Places
from killick.results.relations import Graph


@dataclass(frozen=True)
class Edge:
    type: Literal["anchor", "subject", "support", "tension", "link"]
    source: str
    target: str
    label: str = ""
    memory: str | None = None
    """The node of the memory that a link rests on."""


@dataclass(frozen=True)
class Network:
    name: str
    memories: Mapping[str, Verdict]
    places: Mapping[str, Place]
    gaps: Mapping[str, str]
    edges: tuple[Edge, ...]
    """A memory's first `anchor` or `subject` edge leads to the place that best stands for it."""

    @classmethod
    def of(cls, graph: Graph) -> Self:
        memories = {_node(each.id): each for each in graph.memories}
        places = Places((each for v in graph.memories for each in v.anchors), graph.subjects)
        anchored = {node: _anchored(each, places) for node, each in memories.items()}
        edges: list[Edge] = []
        for node, verdict in memories.items():
            edges += [Edge("anchor", node, place) for place in anchored[node]]
            if subject := verdict.memory.subject:
                edges.append(Edge("subject", node, places.named(subject, anchored[node])))
            edges += _to_other_memories(verdict, memories)
        for link in graph.links:
            cited = _node(link.memory)
            source, target = (places.named(n, anchored[cited]) for n in (link.subject, link.target))
            edges.append(Edge("link", source, target, link.type, cited))
        return cls(
            graph.name,
            memories,
            dict(sorted(places.by_node.items())),
            {f"gap:{number}": each for number, each in enumerate(graph.gaps, 1)},
            tuple(dict.fromkeys(each for each in edges if each.source != each.target)),
        )


def _node(memory_id: str) -> str:
    return f"memory:{memory_id}"


def _anchored(verdict: Verdict, places: Places) -> list[str]:
    """The broken evidence first, then what its author chose."""
    anchors = sorted(verdict.anchors, key=lambda e: (e.state != "stale", e.implied, not e.symbol))
    return [place for each in anchors if (place := places.of(each))]


def _to_other_memories(verdict: Verdict, memories: Mapping[str, Verdict]) -> Iterator[Edge]:
    here = _node(verdict.id)
    for other in filter(memories.__contains__, map(_node, verdict.memory.supports)):
        yield Edge("support", other, here)
    for other in filter(memories.__contains__, map(_node, verdict.tensions)):
        if other != here:
            yield Edge("tension", min(here, other), max(here, other))
    for label in LINK_TYPES:
        for target in verdict.memory.linked(label):
            if _node(target) in memories and target not in verdict.tensions:
                yield Edge("link", here, _node(target), label, here)


def as_json(graph: Graph) -> str:
    return json.dumps(payload(Network.of(graph))) + "\n"


def payload(network: Network) -> payloads.Payload:
    return {
        "name": network.name,
        "memories": [
            {"node": node, **payloads.memory(each)} for node, each in network.memories.items()
        ],
        "places": [dict(vars(each)) for each in network.places.values()],
        "gaps": [{"node": node, "question": each} for node, each in network.gaps.items()],
        "edges": [dict(vars(each)) for each in network.edges],
    }
