"""A recall as text."""

from killick.render import text
from killick.results.recall import Recall


def as_text(
    result: Recall, with_bodies: bool = False, with_id: bool = False, with_trace: bool = False
) -> str:
    lines = []
    for each in result.memories:
        lines += [text.entry(each, with_bodies), *(text.trace(each) if with_trace else ())]
    if not (lines or result.hidden or result.more):
        lines.append("nothing new to recall" if result.repeated else "no memory bears on this")
    if result.hidden:
        cause = ", broken in an unsaved buffer" if result.hidden_by_buffers == result.hidden else ""
        if 0 < result.hidden_by_buffers < result.hidden:
            cause = f", {result.hidden_by_buffers} broken in an unsaved buffer"
        lines.append(f"({text.memories(result.hidden, 'stale')} hidden{cause})")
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
