"""Project memory that the editor keeps honest. `__all__` is the whole public Python surface."""

import importlib
from typing import TYPE_CHECKING

from killick.errors import (
    ConflictError,
    ContradictionError,
    KillickError,
    NoStoreError,
    NotFoundError,
)
from killick.version import VERSION as __version__

if TYPE_CHECKING:
    from killick.evidence.sturdiness import FragileAnchor
    from killick.evidence.verdicts import Change, Evidence, Link, Standing, Step, Verdict
    from killick.memory.record import Memory, SealedBy
    from killick.memory.shelf import Problem
    from killick.project import Project
    from killick.recall.codemap import CodeMap
    from killick.results.recall import Gate, Recall
    from killick.results.standing import Chore, Purge, Revisal
    from killick.results.team import (
        Brief,
        Checkpoint,
        Chronicle,
        Graph,
        Grounds,
        Subject,
        Version,
        Writer,
    )
    from killick.results.upkeep import Report, Stats, Sweep, Week

__all__ = [
    "Brief",
    "Change",
    "Checkpoint",
    "Chore",
    "Chronicle",
    "CodeMap",
    "ConflictError",
    "ContradictionError",
    "Evidence",
    "FragileAnchor",
    "Gate",
    "Graph",
    "Grounds",
    "KillickError",
    "Link",
    "Memory",
    "NoStoreError",
    "NotFoundError",
    "Problem",
    "Project",
    "Purge",
    "Recall",
    "Report",
    "Revisal",
    "SealedBy",
    "Standing",
    "Stats",
    "Step",
    "Subject",
    "Sweep",
    "Verdict",
    "Version",
    "Week",
    "Writer",
    "__version__",
]

# Imported on first use, so that a command pays only for what it needs.
_MODULES = (
    "evidence.verdicts",
    "memory.record",
    "memory.shelf",
    *(f"results.{each}" for each in ("recall", "upkeep", "standing", "team")),
    "evidence.sturdiness",
    "project",
    "recall.codemap",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for path in _MODULES if name in __all__ else ():
            if hasattr(module := importlib.import_module(f"killick.{path}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'killick' has no attribute {name!r}")
