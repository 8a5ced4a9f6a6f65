"""The picture of a project's memory: as a page, for Graphviz, and as data."""

from collections.abc import Callable

from killick.render.graph.dot import as_dot
from killick.render.graph.html import as_html
from killick.render.graph.network import as_json
from killick.results.relations import Graph

FORMATS: dict[str, Callable[[Graph], str]] = {"html": as_html, "dot": as_dot, "json": as_json}
