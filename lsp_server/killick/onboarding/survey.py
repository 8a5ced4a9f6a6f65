"""Choosing a project's starter memories: few, useful and verified."""

import re
from collections.abc import Iterator
from itertools import islice

from killick.base import times
from killick.base.credentials import find_credential
from killick.base.errors import KillickError
from killick.code.view import View
from killick.evidence.judge import Judge
from killick.evidence.sealing import seal_new
from killick.memory.memory_set import MemorySet
from killick.memory.record import Memory
from killick.onboarding.ecosystems import LANGUAGES, ROOT_ONLY
from killick.onboarding.folder import Folder
from killick.onboarding.proposals import Proposal, Topic

MOST_PROPOSALS = 20
_ASIDE = re.compile(
    r"\..*|docs?|website|site|.*(?:test|example|sample|demo|bench|fuzz|fixture|template).*"
    r"|vendor.*|third.?party|external|deps|scripts|tools|build.*",
    re.IGNORECASE,
)
_SHELVES = ("apps", "services", "packages")


def survey(view: View) -> list[Proposal]:
    """The root's come first. The list does not depend on what has been saved already."""
    judge = Judge(view, MemorySet([]).find, times.now())
    found = list({each.claim: each for each in _proposals(view)}.values())
    fit = (each for each in found if not _is_wrapped(each, found) and _verifies(judge, each))
    return list(islice(fit, MOST_PROPOSALS))


def _proposals(view: View) -> Iterator[Proposal]:
    root = Folder(view, "")
    at_root = {ecosystem: list(ecosystem(root)) for ecosystem in (*ROOT_ONLY, *LANGUAGES)}
    yield from sorted((each for found in at_root.values() for each in found), key=_by_topic)
    # A language whose tests run from the root needs no tour of its modules.
    untold = [e for e in LANGUAGES if not any(each.topic is Topic.TEST for each in at_root[e])]
    parts = [Folder(view, path) for path in sorted(view.folders()) if _may_be_a_part(path)]
    below = (each for folder in parts for ecosystem in untold for each in ecosystem(folder))
    yield from sorted((each for each in below if each.topic <= Topic.ENTRY), key=_by_topic)


def _by_topic(proposal: Proposal) -> Topic:
    return proposal.topic


def _may_be_a_part(path: str) -> bool:
    parent, _, name = path.rpartition("/")
    return bool(name) and parent in ("", *_SHELVES) and not _ASIDE.fullmatch(name)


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
