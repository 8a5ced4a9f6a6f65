"""Starter memories, read from a project's manifests with no model.

Each of the `ecosystems` looks at a `Folder` and makes proposals. `survey` keeps the best of those
that verify, and `unknown` those of them that the store has yet to hear of.
"""

from killick.onboarding.novelty import unknown
from killick.onboarding.proposals import Proposal
from killick.onboarding.survey import survey

__all__ = ["Proposal", "survey", "unknown"]
