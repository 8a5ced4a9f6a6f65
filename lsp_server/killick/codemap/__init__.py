"""The code map: where to start reading, for a topic or for the project as a whole."""

from killick.codemap.layout import CodeMap, MappedFile, MappedSymbol, automatic_budget, build_map

__all__ = ["CodeMap", "MappedFile", "MappedSymbol", "automatic_budget", "build_map"]
