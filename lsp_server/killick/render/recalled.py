"""A recall as text."""

from collections.abc import Sequence

from killick.evidence.verdicts import Verdict
from killick.render import text
from killick.results.recall import Recall

_MOST_NAMED, _LONGEST_REASON = 3, 160


def as_text(
    result: Recall, with_bodies: bool = False, with_id: bool = False, with_trace: bool = False
) -> str:
    lines = []
    for each in result.memories:
        lines += [text.entry(each, with_bodies), *(text.trace(each) if with_trace else ())]
    if not (lines or result.hidden or result.more):
        lines.append("nothing new to recall" if result.repeated else "no memory bears on this")
    lines += filter(None, [hidden(result.stale)])
    if result.more:
        lines.append(f"({result.more} more did not fit)")
    if result.unreadable:
        lines.append(
            f"({text.counted(result.unreadable, 'memory file')} unreadable; verify says why)"
        )
    if gate := result.gate:
        lines.append(
            f"gate: {gate.verdict} ({'; '.join(gate.arithmetic)}). Advice, not permission."
        )
        lines += [f"  {reason}" for reason in gate.reasons]
    if with_id and result.id and result.memories:
        lines.append(f"(recall {result.id})")
    return "\n".join(lines)


def hidden(stale: Sequence[Verdict]) -> str:
    """Where to look and what changed, without the claim, which is no longer to be believed."""
    named = [
        f"{v.id}{text.where_broken(v)}: {v.reason[:_LONGEST_REASON]}" for v in stale[:_MOST_NAMED]
    ]
    named += [f"and {len(stale) - _MOST_NAMED} more"] * (len(stale) > _MOST_NAMED)
    return (
        text.one_line(f"({text.memories(len(stale), 'stale')} hidden: {'; '.join(named)})")
        if stale
        else ""
    )
