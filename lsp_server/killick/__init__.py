"""Project memory that the editor keeps honest. `__all__` is the whole public Python surface."""

import importlib
from typing import TYPE_CHECKING

from killick.base.errors import (
    ConflictError,
    ContradictionError,
    KillickError,
    NoStoreError,
    NotFoundError,
)
from killick.base.version import VERSION as __version__

if TYPE_CHECKING:
    from killick.codemap import CodeMap
    from killick.evidence.advice import FragileAnchor
    from killick.evidence.verdicts import Change, Evidence, Link, Standing, Step, Verdict
    from killick.memory.memory_set import Problem
    from killick.memory.record import Memory, SealedBy
    from killick.project import Project
    from killick.results.account import Account, Reseal, Revision
    from killick.results.handoffs import Brief, Checkpoint
    from killick.results.recall import Gate, Recall
    from killick.results.relations import Chronicle, Graph, Grounds, Subject, Version, Writer
    from killick.results.upkeep import Chore, Purge, Report, Revisal, Stats, Sweep, Week

__all__ = [
    "Account",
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
    "Reseal",
    "Revisal",
    "Revision",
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

# Imported on first use, so that a hook which only forwards its event loads none of them.
_MODULES = (
    *("evidence.verdicts", "evidence.advice", "memory.record", "memory.memory_set"),
    *("results.recall", "results.upkeep", "results.account"),
    *("results.handoffs", "results.relations", "codemap", "project"),
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for path in _MODULES if name in __all__ else ():
            if hasattr(module := importlib.import_module(f"killick.{path}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'killick' has no attribute {name!r}")
