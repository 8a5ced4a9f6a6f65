"""Project memory that the editor keeps honest. `__all__` is the whole public Python surface."""

import importlib
from typing import TYPE_CHECKING

from killick.errors import ConflictError, KillickError, NoStoreError, NotFoundError
from killick.version import VERSION as __version__

if TYPE_CHECKING:
    from killick.evidence.sturdiness import FragileAnchor
    from killick.evidence.verdicts import Evidence, Verdict
    from killick.memory.record import Memory
    from killick.memory.shelf import Problem
    from killick.project import Project
    from killick.results import Recall, Report, Stats

__all__ = [
    "ConflictError",
    "Evidence",
    "FragileAnchor",
    "KillickError",
    "Memory",
    "NoStoreError",
    "NotFoundError",
    "Problem",
    "Project",
    "Recall",
    "Report",
    "Stats",
    "Verdict",
    "__version__",
]

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Evidence": "evidence.verdicts",
    "FragileAnchor": "evidence.sturdiness",
    "Memory": "memory.record",
    "Problem": "memory.shelf",
    "Project": "project",
    "Recall": "results",
    "Report": "results",
    "Stats": "results",
    "Verdict": "evidence.verdicts",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'killick' has no attribute {name!r}")
        return getattr(importlib.import_module(f"killick.{_HOMES[name]}"), name)
