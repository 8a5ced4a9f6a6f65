"""The compact text that terminals and agents get."""

import re
from collections.abc import Iterator, Sequence
from textwrap import shorten

from killick.base.errors import KillickError
from killick.base.times import format_time
from killick.evidence.verdicts import Change, Evidence, Place, Step, Verdict
from killick.memory.format import values
from killick.memory.record import Memory, SealedBy

MEND = "Mend the code. If the rule itself should change, ask the user."
_BRIEF = 120
_MOST_POINTERS, _MOST_BREACHES = 3, 50
_MOST_CHANGES_NAMED = 2
# Control characters, and those that make text display in another order than it is read.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text from a repository, with nothing left that a terminal would act on."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count} {singular if count == 1 else plural or singular + 's'}"


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"


def first_few(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`"""
    rest = len(names) - most
    return ", ".join(names[:most]) + f" and {rest} more" * (rest > 0)


def memories(count: int, quality: str = "") -> str:
    return counted(count, f"{quality} memory".strip(), f"{quality} memories".strip())


def flags(verdict: Verdict) -> str:
    """`ok` only for a verified claim; otherwise all that a reader should know."""
    if not verdict.memory.is_active:
        return verdict.memory.status
    if verdict.memory.is_open_question and verdict.state != "stale":
        return "open question"
    if verdict.state in ("stale", "unanchored"):
        return verdict.condition if verdict.state == "stale" else "?"
    moves = dict.fromkeys(each.move for each in verdict.anchors if each.move)
    parts = [f"moved: {'; '.join(moves)}"] if moves else []
    return ", ".join([*parts, *doubts(verdict)]) or "ok"


def doubts(verdict: Verdict) -> list[str]:
    unsealed = "unchecked" if verdict.reason_code == "unchecked" else "unsealed"
    unsealed = "contradicted" if verdict.contradiction else unsealed
    return ["edited"] * verdict.edited + [unsealed] * (not verdict.sealed)


def pointer(evidence: Evidence) -> str:
    first, last = evidence.start_line, evidence.end_line
    lines = "" if first is None else f":{first}" if first == last else f":{first}-{last}"
    return f"{evidence.path}{lines}" if evidence.path else ""


def line(verdict: Verdict) -> str:
    """`5c20be [ok] claim (shop/cart.py:15-21)`"""
    with_lines = {each.path for each in verdict.anchors if each.span}
    shown = (
        e for e in verdict.anchors if e.span or (e.path not in with_lines and e.state != "stale")
    )
    pointers = ", ".join(dict.fromkeys(filter(None, [*map(pointer, shown), *_breached(verdict)])))
    text = f"{verdict.id} [{flags(verdict)}] {verdict.claim}" + (
        f" ({pointers})" if pointers else ""
    )
    if verdict.violated:
        text += f" — the code breaks it: {verdict.reason}"
    elif verdict.state == "stale" and verdict.memory.is_active:
        text += f" — {verdict.reason}"
    elif verdict.memory.is_active:
        notes = [verdict.contradiction] if verdict.contradiction else []
        notes += [verdict.reason] * (verdict.reason_code == "unchecked")
        notes += _what_changed(verdict)
        notes += ["in an unsaved buffer; the lines are those on disk"] * verdict.unsaved
        text += f" — {'; '.join(notes)}" if notes else ""
    if remarks := standing(verdict):
        text += f" — {'; '.join(remarks)}"
    return one_line(text)


def _what_changed(verdict: Verdict) -> Iterator[str]:
    if verdict.changes:
        names = list(map(change_name, verdict.changes))
        yield f"changed: {first_few(names, _MOST_CHANGES_NAMED)}"


def change_name(change: Change) -> str:
    """`_digest (store.py:3)`"""
    where = f"{change.path}:{change.place.span.start.line + 1}" if change.place else change.path
    fate = "" if change.fate == "edited" else f", {change.fate}"
    return f"{change.symbol} ({where}{fate})" if change.symbol else change.path


def standing(verdict: Verdict) -> list[str]:
    """What sets a memory apart from a plain fact. For a plain fact, nothing."""
    memory, record = verdict.memory, verdict.standing
    role = [*["locked"] * memory.locked, *["hard"] * (memory.enforce == "hard"), memory.kind]
    remarks = [" ".join(role)] if role != ["fact"] else []
    remarks += ["it has no trigger, so it never fires"] * verdict.never_fires
    remarks += _keyed(memory)
    remarks += [f"{verdict.witnesses} witnesses"] if verdict.witnesses > 1 else []
    remarks += ["personal"] if memory.is_personal else []
    remarks += [f"rests on {', '.join(memory.supports)}"] if memory.supports else []
    remarks += [f"said, as relayed by {memory.relayed_by}"] if memory.relayed_by else []
    remarks += [f"wrong if: {memory.falsifier}"] if memory.is_open_question else []
    remarks += ["proven"] if record.is_proven else []
    remarks += [f"corrected {counted(record.corrected, 'time')}"] if record.corrected else []
    remarks += [tension(verdict)] if verdict.tensions else []
    remarks += [f"via {road(verdict.road)}"] if verdict.road else []
    return remarks + [f"down with it: {', '.join(verdict.falls)}"] * bool(verdict.falls)


def tension(verdict: Verdict) -> str:
    if not (fate := verdict.memory.retired_elsewhere):
        return f"in tension with {', '.join(verdict.tensions)}"
    rivals = ", ".join(each for each in verdict.tensions if each != verdict.id)
    return (
        f"in tension with {f'{rivals}, from ' if rivals else ''}a branch that {fate} it; "
        "a person keeps it with `lock`, or lets it go with `unlock`"
    )


def road(steps: Sequence[Step]) -> str:
    """`checkout → has → Cart`. The arrows point the way that each link does."""
    parts = [steps[0].link.target if steps[0].is_backward else steps[0].link.subject]
    for step in steps:
        link = step.link
        arrow, end = ("←", link.subject) if step.is_backward else ("→", link.target)
        parts += ["=", end] if link.type == "alias" else [arrow, link.type, arrow, end]
    return " ".join(parts)


def trace(verdict: Verdict) -> list[str]:
    return [
        _indented(f"{road([step])} rests on {step.link.memory}: {step.claim}")
        for step in verdict.road
    ]


def _keyed(memory: Memory) -> list[str]:
    """Its key and value, unless the claim says just that."""
    if not memory.key or memory.kind == "checkpoint":
        return []
    if memory.claim == values.stated(memory.subject, memory.key, values.decode(memory.value)):
        return []
    return [f"{memory.subject}: {memory.key}" + (f" = {memory.value}" if memory.value else "")]


def locked_rule(verdict: Verdict, is_brief: bool) -> str:
    if verdict.has_lapsed:
        cause = f"{where_broken(verdict)}: {verdict.reason}"
        return one_line(f"{verdict.id} is locked but no longer holds{cause}; tell the user")
    if verdict.violated or not is_brief:
        return line(verdict)
    return one_line(f"{verdict.id} [locked] {shorten(verdict.claim, _BRIEF, placeholder='…')}")


def where_broken(verdict: Verdict) -> str:
    places = (pointer(each) for each in verdict.anchors if each.state == "stale" and each.path)
    return next((f" ({each})" for each in places), "")


def entry(verdict: Verdict, with_body: bool = False) -> str:
    """A memory's line, with its suggested successor and perhaps its body below."""
    return "\n".join([line(verdict), *_suggestion(verdict), *(_body(verdict) if with_body else ())])


def with_breaches(verdict: Verdict) -> str:
    return "\n".join([entry(verdict), *map(_indented, breaches(verdict))])


def breaches(verdict: Verdict, most: int = _MOST_BREACHES) -> list[str]:
    """The lines that break a rule. A memory's own line has said all there is of a single one."""
    found = verdict.breaches if verdict.breaches[1:] else []
    lines = [f"{at(each.place)}: {each.line}" for each in found[:most]]
    rest = len(found) - len(lines)
    return lines + [f"and {rest} more, which the JSON has"] * bool(rest)


def at(place: Place) -> str:
    return f"{place.path}:{place.span.start.line + 1}"


def _breached(verdict: Verdict) -> list[str]:
    return [at(each.place) for each in verdict.breaches[:_MOST_POINTERS]]


def details(verdict: Verdict) -> str:
    memory = verdict.memory
    facts = [f"{each.spec}: {_finding(each)}" for each in verdict.anchors]
    facts += breaches(verdict)
    facts += [f"warning: {warning}" for warning in verdict.warnings]
    kind = f" ({memory.subject_kind})" if memory.subject_kind else ""
    facts += [f"subject: {memory.subject}{kind}"] if memory.subject else []
    facts += [f"aliases: {', '.join(memory.aliases)}"] if memory.aliases else []
    facts += [f"triggers: {', '.join(memory.triggers)}"] if memory.triggers else []
    facts += [f"applies to: {', '.join(memory.applies_to)}"] if memory.applies_to else []
    facts += [f"group: {memory.group}"] if memory.group else []
    facts += [f"links: {', '.join(memory.links)}"] if memory.links else []
    facts += [f"altitude {verdict.altitude}"] if verdict.altitude else []
    facts += [f"confirmed by {memory.confirmed_by}"] if memory.confirmed_by else []
    facts += [f"tags: {', '.join(memory.tags)}"] if memory.tags else []
    facts += [f"supersedes {', '.join(memory.supersedes)}"] if memory.supersedes else []
    facts += [f"reason: {memory.reason}"] if memory.reason else []
    facts += [f"superseded by {memory.superseded_by}"] if memory.superseded_by else []
    facts += [f"retracted: {memory.retracted_because}"] if memory.retracted_because else []
    facts += _resealed(verdict)
    facts += [
        f"{provenance(memory)}, confidence {verdict.standing.confidence:.2g}, in {memory.file}"
    ]
    return "\n".join(
        [line(verdict), *_suggestion(verdict), *map(_indented, facts), *_body(verdict)]
    )


def receipt(verdict: Verdict | KillickError, is_brief: bool = False) -> str:
    """What `remember` answers. A brief one is a single line."""
    if isinstance(verdict, KillickError):
        return one_line(f"refused: {verdict}")
    pins = dict.fromkeys(pin for evidence in verdict.anchors for pin in evidence.pins)
    facts = [f"pinned: {', '.join(pins)}"] if pins else []
    facts += breaches(verdict)
    facts += [f"also anchored to {each.spec}" for each in verdict.anchors if each.implied]
    facts += [f"expires {format_time(expires)}"] if (expires := verdict.memory.expires) else []
    facts += [f"supersedes {old}" for old in verdict.memory.supersedes if not verdict.is_witnessed]
    facts += [f"warning: {warning}" for warning in verdict.warnings]
    head = f"{'witnessed' if verdict.is_witnessed else 'saved'} {line(verdict)}"
    return (
        "; ".join([head, *map(one_line, facts)])
        if is_brief
        else "\n".join([head, *map(_indented, facts)])
    )


def breakage(verdict: Verdict) -> str:
    """What an agent is told after an edit: the editor's squiggle, in words."""
    if verdict.violated:
        where = ", ".join(dict.fromkeys([*map(at, _blamed(verdict)), *_breached(verdict)]))
        rule = f"the {verdict.memory.kind} {verdict.id} “{verdict.claim}”"
        return one_line(f"this edit breaks {rule}: {verdict.reason} ({where}). {MEND}")
    advice = f"; suggested: {verdict.suggestion}" if verdict.suggestion else ""
    mend = "it is locked, so tell the user" if verdict.memory.locked else "supersede or retract it"
    return one_line(f"this edit broke {verdict.id}: {verdict.reason}; {mend}{advice}")


def _blamed(verdict: Verdict) -> list[Place]:
    return [e.blame for e in verdict.anchors if e.blame and e.reason == verdict.reason]


def doubt(verdict: Verdict) -> str:
    """The same, for a claim that may still hold."""
    changed = "".join(f" — {each}" for each in _what_changed(verdict))
    return one_line(f"this edit put {verdict.id} in doubt: {verdict.claim}{changed}")


def provenance(memory: Memory) -> str:
    author = f" by {memory.author}" if memory.author else ""
    source = f" via {memory.source}" if memory.source else ""
    source += f" from {memory.origin}" if memory.origin else ""
    date = f" on {memory.created:%Y-%m-%d}" if memory.created else ""
    date += f", changed by {memory.updated_by}" if memory.updated_by else ""
    return f"saved{author}{source}{date}" if author or source or date else "written by hand"


def _resealed(verdict: Verdict) -> Iterator[str]:
    """The first seal goes without saying."""
    by, memory = verdict.sealed_by, verdict.memory
    if by and by.at and by != SealedBy(memory.author, memory.source, memory.created):
        who = "".join(
            f" {word} {name}" for word, name in (("by", by.author), ("via", by.source)) if name
        )
        yield f"sealed{who} on {by.at:%Y-%m-%d}"


def _finding(evidence: Evidence) -> str:
    parts = [evidence.reason or ("holds" if evidence.sealed else "holds, unsealed")]
    parts += [f"pinned: {', '.join(evidence.pins)}"] if evidence.pins else []
    parts += [
        "its reach was cut, so only the nearest code that it uses is sealed"
    ] * evidence.is_cut
    return "; ".join(parts)


def _suggestion(verdict: Verdict) -> Iterator[str]:
    if verdict.suggestion and verdict.memory.is_active:
        yield _indented(f"suggested: {verdict.suggestion}")


def _body(verdict: Verdict) -> Iterator[str]:
    if verdict.is_abridged:
        yield _indented(f"(its body did not fit; `get {verdict.id}` has it)")
    else:
        # The bar keeps a body's lines from passing for lines of killick's own.
        yield from (f"  | {printable(each)}".rstrip() for each in verdict.memory.body.splitlines())


def _indented(text: str) -> str:
    return f"  {one_line(text)}"
