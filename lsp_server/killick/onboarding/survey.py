"""Choosing a project's starter memories: few, useful and verified."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from killick.base import times
from killick.base.credentials import find_credential
from killick.base.errors import KillickError
from killick.code.purposes import FOREIGN
from killick.code.view import View
from killick.evidence.judge import Judge
from killick.evidence.sealing import seal_new
from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory
from killick.onboarding.ecosystems import LANGUAGES, ROOT_ONLY
from killick.onboarding.folder import Folder, Manifests
from killick.onboarding.proposals import SOURCE, Proposal, Topic
from killick.project import Project
from killick.trust.conflicts import Conflicts, conflicts_of

MOST_PROPOSALS = 20
_AUXILIARY = re.compile(
    r"\..*|docs?|website|site|.*(?:test|example|sample|demo|bench|fuzz|fixture|template).*"
    r"|external|deps|scripts|tools|build.*",
    re.IGNORECASE,
)
_PACKAGE_FOLDERS = ("apps", "services", "packages")


def survey(view: View, manifests: Manifests) -> list[Proposal]:
    """The root's come first. The list does not depend on what has been saved already."""
    judge = Judge(view, MemorySet([]).find, times.now())
    found = list({each.claim: each for each in _proposals(view, manifests)}.values())
    fit = (each for each in found if not _is_wrapped(each, found) and _verifies(judge, each))
    return list(islice(fit, MOST_PROPOSALS))


def _proposals(view: View, manifests: Manifests) -> Iterator[Proposal]:
    root = Folder(view, "", manifests)
    at_root = {ecosystem: list(ecosystem(root)) for ecosystem in (*ROOT_ONLY, *LANGUAGES)}
    yield from sorted((each for found in at_root.values() for each in found), key=_by_topic)
    # A language whose tests run from the root needs no proposals for its modules.
    untested = [e for e in LANGUAGES if not any(each.topic is Topic.TEST for each in at_root[e])]
    parts = [Folder(view, p, manifests) for p in sorted(view.folders()) if _may_be_a_part(p)]
    below = (each for folder in parts for ecosystem in untested for each in ecosystem(folder))
    yield from sorted((each for each in below if each.topic <= Topic.ENTRY), key=_by_topic)


def _by_topic(proposal: Proposal) -> Topic:
    return proposal.topic


def _may_be_a_part(path: str) -> bool:
    parent, _, name = path.rpartition("/")
    is_own = not (_AUXILIARY.fullmatch(name) or FOREIGN.search(f"{path}/"))
    return bool(name) and parent in ("", *_PACKAGE_FOLDERS) and is_own


def _is_wrapped(proposal: Proposal, others: list[Proposal]) -> bool:
    """Whether it offers a bare command that a task for the same purpose runs in its own way."""
    command = re.search(r" with `([^`]+)`$", proposal.claim)
    recipes = (
        each.claim.partition(", which runs ")[2] for each in others if each.topic is proposal.topic
    )
    return bool(command and any(re.search(rf"[` ]{re.escape(command[1])}[` ]", r) for r in recipes))


def _verifies(judge: Judge, proposal: Proposal) -> bool:
    if find_credential(proposal.claim):
        return False
    try:
        memory = seal_new(judge, Memory("", proposal.claim, anchors=proposal.anchors))
    except KillickError:
        return False
    verdict = judge.verdict(memory)
    # A file that a build has left here would be missing in a fresh clone.
    is_portable = {each.path for each in verdict.anchors} <= set(judge.view.paths())
    return verdict.is_verified and is_portable


def unknown(project: Project, proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """Those not yet saved or turned down. A fact that has changed replaces its stale memory."""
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
