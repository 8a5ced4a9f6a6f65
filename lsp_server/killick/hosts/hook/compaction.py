"""Most hosts take no answer when they compact a conversation, so its brief is owed until later."""

from killick.hosts.hook.events import Event
from killick.hosts.hook.transcripts import last_summary
from killick.userdata.sessions import Session

_OWED, _GIVEN = "the brief is owed", "the brief is being given"


def is_brief_due(session: Session, event: Event) -> bool:
    """True once after each compaction, unless the host itself starts the conversation anew."""
    if event.moment == "compaction" or _has_new_summary(session, event):
        session.forget()
        session.tell(_OWED)
    has_room = event.can_answer and event.moment in ("prompt", "before", "after")
    return has_room and session.knows(_OWED) and session.tell(_GIVEN)


def _has_new_summary(session: Session, event: Event) -> bool:
    """Gemini CLI announces a compaction before every request, and none that it really makes."""
    summary = last_summary(event.transcript) if event.host == "gemini" else ""
    return bool(summary) and session.tell_for_good(summary)
