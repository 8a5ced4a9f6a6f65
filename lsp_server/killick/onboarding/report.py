"""Proposals, before and after they are saved, as text and as JSON."""

from collections.abc import Sequence

from killick.base.errors import KillickError
from killick.code.names import path_of
from killick.evidence.verdicts import Verdict
from killick.memory.record import anchor_target
from killick.onboarding.folder import Manifests
from killick.onboarding.proposals import Proposal
from killick.render import payloads, text

Receipt = Verdict | KillickError


def as_json(
    proposals: Sequence[Proposal], receipts: Sequence[Receipt], manifests: Manifests
) -> payloads.Payload:
    return {
        "proposals": [each.as_note() for each in proposals],
        "saved": [payloads.receipt(each) for each in receipts],
        "notes": notes(manifests),
    }


def notes(manifests: Manifests) -> list[str]:
    return [f"not read: {path} {cause}" for path, cause in sorted(manifests.unread.items())]


def offered(proposals: Sequence[Proposal], has_store: bool) -> str:
    command = "killick onboard --apply" if has_store else "killick init && killick onboard --apply"
    advice = f"{text.memories(len(proposals), 'verified')} to start with; save with `{command}`"
    return "\n".join([*map(_offer, proposals), advice])


def saved(receipts: Sequence[Receipt]) -> str:
    lines = [text.line(r) if isinstance(r, Verdict) else text.receipt(r) for r in receipts]
    count = sum(isinstance(each, Verdict) for each in receipts)
    return "\n".join([*lines, f"saved {text.memories(count)}"])


def nothing(manifests: Manifests, has_surveyed_any: bool) -> str:
    if has_surveyed_any:
        cause = "nothing new to propose"
    elif paths := sorted({*manifests.read, *manifests.unread}):
        cause = text.one_line(f"found nothing to propose from {', '.join(paths)}")
    else:
        cause = "found no manifest to propose from"
    return f"{cause}; for deeper memories, give your agent killick's `onboard` prompt"


def _offer(proposal: Proposal) -> str:
    paths = dict.fromkeys(path_of(anchor_target(each)) for each in proposal.anchors)
    instead = "".join(f", in place of {each}" for each in proposal.supersedes)
    line = text.one_line(f"{proposal.claim} ({', '.join(paths)}){instead}")
    return f"{proposal.topic.tag:<12} {line}"
