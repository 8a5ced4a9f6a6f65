"""The graph as JSON."""

import json

from killick.render import payloads
from killick.render.graph.conditions import condition_of
from killick.render.graph.network import Network
from killick.results.teamwork import Graph


def as_json(graph: Graph) -> str:
    return json.dumps(payload(Network.of(graph))) + "\n"


def payload(network: Network) -> payloads.Payload:
    return {
        "name": network.name,
        "memories": [
            {"node": node, "condition": condition_of(each), **payloads.memory(each)}
            for node, each in network.memories.items()
        ],
        "places": [dict(vars(each)) for each in network.places.values()],
        "gaps": [{"node": node, "question": each} for node, each in network.gaps.items()],
        "edges": [dict(vars(each)) for each in network.edges],
    }
