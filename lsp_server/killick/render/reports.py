"""Whole answers as text."""

from collections.abc import Sequence
from dataclasses import asdict

from killick.evidence.advice import FragileAnchor
from killick.memory.record import Memory
from killick.render import conditions, text
from killick.render.account import revision_line
from killick.results.upkeep import Chore, Purge, Report, Revisal, Stats, Sweep


def report(result: Report) -> str:
    """What needs attention, then the totals. A single memory is always shown."""
    is_single = len(result.memories) == 1
    lines = [
        f"resealed {text.line(each)}" if each.id in result.resealed else text.with_breaches(each)
        for each in result.memories
        if is_single
        or each.id in result.resealed
        or each.tensions
        or each.never_fires
        or not (each.is_verified or each.state == "unanchored")
    ]
    lines += [text.one_line(str(problem)) for problem in result.problems]
    lines += map(revision_line, result.overruled)
    return "\n".join([*lines, summary(result)])


def summary(result: Report) -> str:
    counts = totals(Stats.of(result.memories, result.problems))
    if result.since is None:
        return counts
    news = counts if result.memories or result.problems else "no memory was broken, edited or moved"
    before = f" ({result.inherited} already stale or unreadable)" if result.inherited else ""
    overruled = text.counted(len(result.overruled), "rule or decision", "rules or decisions")
    after = f"; {overruled} retired or weakened" if result.overruled else ""
    return f"since {result.since[:7]}, {news}{before}{after}"


def sweep(result: Sweep) -> str:
    lines = [text.line(each) for each in result.memories]
    count = text.memories(len(lines))
    if not lines:
        lines.append("nothing to archive")
    elif result.applied:
        lines.append(f"archived {count}; `killick restore ID` brings one back")
    else:
        lines.append(f"would archive {count}; add --apply to do it")
    if result.spared:
        kept, days = text.memories(result.spared, "stale"), text.counted(result.days, "day")
        lines.append(f"({kept} kept: not known to have been stale for {days})")
    return "\n".join(lines)


def outcome(revisals: Sequence[Revisal]) -> str:
    advice = {
        "revise": "the user says something new: supersede it",
        "narrow": "the user objects only to where it came up ({}): narrow it with triggers",
    }
    lines = [
        f"{each.move} {each.id}: {advice[each.move].format(each.correction)}"
        + (f", with the anchor {each.anchor}" if each.anchor else "")
        for each in revisals
        if each.move
    ]
    return "\n".join([f"recorded for {text.memories(len(revisals))}", *lines])


def worklist(chores: Sequence[Chore]) -> str:
    lines = [text.one_line(f"{c.kind} {' '.join(c.ids)}: {c.text} → {c.move}") for c in chores]
    return "\n".join(lines) or "the worklist is empty"


def revised(memories: Sequence[Memory]) -> str:
    lines = [text.one_line(f"{each.id} [{each.status}] {each.claim}") for each in memories]
    return "\n".join([*lines, f"{text.memories(len(lines))} changed"])


def purge(result: Purge) -> str:
    ids = f" ({', '.join(result.memories)})" if result.memories else ""
    entries = text.counted(result.log_entries, "log entry", "log entries")
    what = f"{text.memories(len(result.memories))}{ids} and {entries}"
    lines = [f"purged {what}" if result.applied else f"would purge {what}; add --apply to do it"]
    if not result.applied:
        lines[:0] = [
            text.one_line(f"{i} {claim}")
            for i, claim in zip(result.memories, result.claims, strict=True)
        ]
    if result.commits:
        lines.append(f"warning: git history still holds the text, in {', '.join(result.commits)}")
    return "\n".join(lines)


def stats(result: Stats) -> str:
    if not result.weeks:
        return f"{totals(result)}\n{text.counted(result.recalls, 'recall')}: too little to judge by"
    row = "{}  {:7}  {:11}  {:6.0%}  {:15}  {:14}"
    rows = [row.format(*asdict(week).values()) for week in result.weeks]
    heading = "week      recalls  corrections  proven  repeated misses  open questions"
    return "\n".join([totals(result), heading, *rows])


def fragile(anchors: Sequence["FragileAnchor"]) -> str:
    lines = []
    for each in anchors:
        lines += [f"{each.id} {each.spec}: {each.why}", f"  {each.advice}"]
        lines += [f"  try {spec}" for spec in each.suggestions]
    return "\n".join(map(text.printable, lines)) or "no anchor keeps going stale"


def totals(stats: Stats) -> str:
    counts = {
        "superseded": stats.superseded,
        "retracted": stats.retracted,
        "archived": stats.archived,
        "unreadable": stats.problems,
    }
    others = (f"{count} {name}" for name, count in counts.items() if count)
    parts = ", ".join([*conditions.counted(stats.conditions), *others])
    return text.memories(stats.total) + (f": {parts}" if parts else "")
