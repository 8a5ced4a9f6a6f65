"""Checking whole memories against one view of the files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import chain

from killick.base.digests import digest
from killick.base.errors import KillickError
from killick.base.times import parse_ttl
from killick.code.view import View
from killick.evidence.examination import examine
from killick.evidence.pins.rewording import reword
from killick.evidence.verdicts import Change, Evidence, ReasonCode, State, Verdict, gravity
from killick.memory.record import Memory, anchor_kind
from killick.memory.store.seals import SealFiles

UNANCHORED_LIFETIME = timedelta(days=90)
_DEEPEST_SUPPORT = 50
_NO_NEWS = Evidence("")


class Judge:
    def __init__(self, view: View, find: Callable[[str], Memory], now: datetime) -> None:
        """`find` gives the memory that a `memory:` anchor names."""
        self.view, self.find, self.now = view, find, now
        self._supports: dict[Memory, Verdict] = {}
        self._judging: list[str] = []

    def verdict(self, memory: Memory) -> Verdict:
        self._judging.append(memory.id)
        try:
            return conclude(memory, self._findings(memory), self.now)
        finally:
            self._judging.pop()

    def evidence(self, memory: Memory) -> tuple[Evidence, ...]:
        return examine(self.view, memory, partial(self._check_support, memory))

    def _findings(self, memory: Memory) -> tuple[Evidence, ...]:
        """Cached between commands, unless it rests on another memory or its seal is unsaved."""
        is_stored = isinstance(memory.seals, SealFiles) or not memory.seals
        if not (memory.anchors and is_stored) or memory.supports:
            return self.evidence(memory)
        inline = memory.inline_seal and (memory.inline_seal, memory.author, memory.updated)
        inputs = digest(repr((memory.claim, memory.anchors, memory.seals, inline)), 16)
        # A damaged seal may be mended, and one of scheme 1 gains its reach when it is committed.
        has_seal = bool(inline) or memory.seals != ()
        return self.view.kept(
            memory.file,
            inputs,
            partial(self.evidence, memory),
            is_final=lambda found: not has_seal or all(each.sealed for each in found),
        )

    def _check_support(self, dependant: Memory, evidence: Evidence, reference: str) -> Evidence:
        try:
            memory = self.find(reference)
        except KillickError as error:
            return evidence.broken("support-lost", str(error))
        if not memory.is_active:
            return evidence.broken(
                "support-lost", f"it rests on {memory.id}, which is {memory.status}"
            )
        if memory.id in self._judging or len(self._judging) > _DEEPEST_SUPPORT:
            return evidence.broken("invalid", f"it rests on {memory.id}, which rests on it in turn")
        if memory not in self._supports:
            self._supports[memory] = self.verdict(memory)
        support = self._supports[memory]
        # Breaking one rule does not lift those that rest on it.
        if support.violated and dependant.binds_the_code:
            return replace(evidence, followed=f"memory:{memory.id}")
        if support.state == "stale":
            word = "violated" if support.violated else "stale"
            code: ReasonCode = "unparsed" if support.reason_code == "unparsed" else "support-lost"
            return evidence.broken(code, f"it rests on {memory.id}, which is {word}")
        proves = support.state != "unanchored" and not support.memory.is_open_question
        return replace(
            evidence,
            followed=f"memory:{memory.id}",
            proves=proves,
            altitude=None if support.altitude is None else support.altitude + 1,
            edited=support.edited,
            changes=support.changes,
            sealed=evidence.sealed
            and (support.sealed or not proves)
            and not support.memory.is_open_question,
            reason_code="edited" if support.edited else None,
            reason=f"it rests on {memory.id}, whose code was edited" if support.edited else "",
        )


def conclude(memory: Memory, anchors: Sequence[Evidence], now: datetime) -> Verdict:
    """The verdict that a memory's evidence and age add up to."""
    is_proven = any(each.proves for each in anchors)
    if is_proven and all(map(_is_as_sealed, anchors)):
        verdict = Verdict(memory, "ok", tuple(anchors), sealed=True)
    else:
        verdict = _summed_up(memory, anchors, is_proven)
    if sealed_by := anchors[0].sealed_by if anchors else memory.seal and memory.seal.by:
        verdict = replace(verdict, sealed_by=sealed_by)
    expires = expiry(memory, is_proven)
    has_expired = expires is not None and expires <= now
    if verdict.state == "stale":
        return verdict if has_expired else _as_violated(verdict)
    if has_expired:
        reason = f"it expired on {expires:%Y-%m-%d}"
        return replace(verdict, state="stale", edited=False, reason_code="expired", reason=reason)
    return verdict


def _as_violated(verdict: Verdict) -> Verdict:
    """If the code breaks it. A pattern that went with its declaration has merely gone."""
    anchors = verdict.anchors
    gone = {each.path for each in anchors if each.implied and each.reason_code == "symbol-missing"}
    lost = (each for each in anchors if each.reason_code == "pin-lost")
    unmatched = (e for e in anchors if e.reason_code == "pattern-missing" and e.path not in gone)
    cause = next(chain(lost, unmatched, (each for each in anchors if each.breaches)), None)
    if cause is None or not verdict.memory.binds_the_code:
        return verdict
    return replace(
        verdict, violated=True, reason_code=cause.reason_code, reason=cause.reason, suggestion=None
    )


def _is_as_sealed(evidence: Evidence) -> bool:
    """As nearly all is, and then there is nothing to sum up."""
    is_quiet = evidence.state == "ok" and evidence.reason_code is None and not evidence.edited
    return is_quiet and evidence.sealed and evidence.altitude == 0 and not evidence.rewordings


def _summed_up(memory: Memory, anchors: Sequence[Evidence], is_proven: bool) -> Verdict:
    is_sound = all(each.state == "ok" and each.reason_code is None for each in anchors)
    worst = _NO_NEWS if is_sound else max(anchors, key=_newsworthiness)
    state: State = "unanchored" if worst.state == "ok" and not is_proven else worst.state
    return Verdict(
        memory,
        state,
        tuple(anchors),
        edited=state in ("ok", "moved") and any(each.edited for each in anchors),
        sealed=is_proven and all(each.sealed for each in anchors),
        reason_code=worst.reason_code if state != "unanchored" else None,
        reason=worst.reason if state != "unanchored" else "",
        altitude=_steps_from_evidence(memory, anchors),
        suggestion=_suggestion(memory, anchors),
        changes=_changes(anchors),
    )


def _changes(anchors: Sequence[Evidence]) -> tuple[Change, ...]:
    """Those of broken evidence first. A whole file is not listed beside a declaration in it."""
    found = [each for e in sorted(anchors, key=lambda e: e.state != "stale") for each in e.changes]
    detailed = {each.path for each in found if each.symbol}
    kept = (each for each in found if each.symbol or each.path not in detailed)
    distinct: dict[tuple[str, str | None], Change] = {}
    for change in kept:
        distinct.setdefault((change.path, change.symbol), change)
    return tuple(distinct.values())


def _suggestion(memory: Memory, anchors: Sequence[Evidence]) -> str | None:
    rewordings = [each.rewordings for each in anchors]
    if None in rewordings or not any(rewordings):
        return None
    return reword(memory.claim, (each for some in rewordings for each in some or ()))


def _steps_from_evidence(memory: Memory, anchors: Sequence[Evidence]) -> int | None:
    ways = [e.altitude for e in anchors if e.proves or anchor_kind(e.spec) == "memory"]
    if not ways:
        return None if memory.is_open_question else 0
    return min((steps for steps in ways if steps is not None), default=None)


def _newsworthiness(evidence: Evidence) -> tuple[bool, ...]:
    has_reason = evidence.reason_code is not None
    states = evidence.state == "stale", evidence.state == "moved"
    return *states, evidence.reason_code == "contradicted", *gravity(evidence), has_reason


def expiry(memory: Memory, is_proven: bool) -> datetime | None:
    since = memory.updated or memory.created
    if memory.expires or since is None:
        return memory.expires
    is_ageless = is_proven or memory.is_timeless
    lifetime = parse_ttl(memory.ttl) if memory.ttl else None if is_ageless else UNANCHORED_LIFETIME
    return since + lifetime if lifetime else None


def worse_of(disk: Verdict, buffers: Verdict, now: datetime) -> Verdict:
    """What an agent is told: it reads the disk, but must not trust what an open edit breaks."""
    anchors = [
        replace(
            unsaved,
            reason=f"{unsaved.reason} (in an unsaved buffer)",
            path=saved.path,
            symbol=saved.symbol,
            span=saved.span,
        )
        if gravity(unsaved) > gravity(saved)
        else saved
        for saved, unsaved in zip(disk.anchors, buffers.anchors, strict=True)
    ]
    verdict = conclude(disk.memory, anchors, now)
    return replace(verdict, unsaved=True) if gravity(verdict) > gravity(disk) else disk
