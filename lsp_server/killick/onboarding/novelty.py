"""Leaving out the proposals that a store already has, or that its user has turned down."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from killick.memory.record import Memory
from killick.onboarding.proposals import SOURCE, Proposal
from killick.project import Project
from killick.trust.conflicts import Conflicts, conflicts_of


def unknown(project: Project, proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """A fact that has changed since it was saved is proposed again, in place of the stale one."""
    memories = project.memories()
    others = Conflicts(each for each in memories if each.source != SOURCE)
    replaced = {old for each in memories if each.source == SOURCE for old in each.supersedes}
    latest = {m.origin: m for m in memories if m.source == SOURCE and m.id not in replaced}
    for proposal in proposals:
        if (earlier := latest.get(proposal.origin)) is None:
            memory = Memory("", proposal.claim, anchors=proposal.anchors)
            conflicts = conflicts_of(memory, others.similar_to(memory))
            if not any(each.relation == "duplicates" for each in conflicts):
                yield proposal
        elif earlier.is_active and project.get(earlier.id).is_broken:
            yield replace(proposal, supersedes=(earlier.id,))
