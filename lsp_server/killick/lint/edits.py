"""What one change of a file does to a name: it takes it away, and may give it a successor."""

from killick.code.source import Source, Symbol
from killick.code.text import Span
from killick.lint.references import Reference
from killick.lint.resolver import Resolver, declared_in
from killick.lint.tasks import find_task

_SMALLEST_RECOGNISABLE = 8
"""In tokens. Shorter declarations look alike by chance."""


def place_of(reference: Reference, source: Source) -> Span | None:
    """Where a file declares the name or the task that a reference means."""
    if reference.kind == "task":
        return find_task(source, reference.meaning)
    if reference.parts[-1].encode() not in source.text.data:
        return None
    return next((each.name_spans[0] for each in declared_in(source, reference.parts)), None)


def takes_away(
    resolver: Resolver, reference: Reference, before: Source, after: Source | None
) -> bool:
    """Whether the change removed the project's last declaration of it, and not by a slip."""
    if not place_of(reference, before):
        return False
    if after and (place_of(reference, after) or len(after.errors) > len(before.errors)):
        return False
    is_imported = after and any(each.local == reference.parts[-1] for each in after.imports)
    return not (is_imported or resolver.candidates(reference))


def new_spelling(
    resolver: Resolver, reference: Reference, before: Source, after: Source | None
) -> str | None:
    """The reference's text after a change that only renamed its declaration, or the owner."""
    old = declared_in(before, reference.parts) if reference.kind != "task" else []
    new = _successor(old[0], after) if len(old) == 1 and after else None
    if new is None or new.parts == old[0].parts or not resolver.declarations(new.parts):
        return None
    was, now = next((a, b) for a, b in zip(old[0].parts, new.parts, strict=True) if a != b)
    start, found, end = reference.text.rpartition(was)
    return start + now + end if found else None


def _successor(old: Symbol, after: Source) -> Symbol | None:
    """The same declaration under a new name, or under its own in a renamed owner."""
    if old.owner and old.owner.name not in after.symbols:
        owner = _successor(old.owner, after)
        return next(iter(declared_in(after, (*owner.parts, old.leaf))), None) if owner else None
    fresh = [
        symbol
        for name, symbol in after.symbols.items()
        if name not in old.source.symbols and symbol.parts[:-1] == old.parts[:-1]
    ]
    if old.is_guessed or old.size < _SMALLEST_RECOGNISABLE:
        return None
    same = [symbol for symbol in fresh if symbol.shape == old.shape]
    return same[0] if len(same) == 1 else None
