"""Starter memories, read from a project's manifests with no model.

Each of the `ecosystems` looks at a `Folder` and makes proposals. `survey` keeps the best of those
that verify, and `unknown` leaves out those that the store already has.
"""

from killick.onboarding.folder import Manifests
from killick.onboarding.proposals import Proposal
from killick.onboarding.survey import survey, unknown

__all__ = ["Manifests", "Proposal", "survey", "unknown"]
