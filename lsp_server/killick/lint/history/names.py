"""The change that took a name or a task out of the code, and what it is called since."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from killick.code.disk import is_project_code
from killick.code.source import Source, Symbol
from killick.code.text import Span
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.resolver import Resolver, declared_in, is_code
from killick.lint.context.tasks import find_task
from killick.lint.extract.references import Reference
from killick.lint.findings import Finding, in_commit

_MOST_FILES = 12

Holds = Callable[[Source], object]
_SMALLEST_RECOGNISABLE = 8
"""In tokens. Shorter declarations look alike by chance."""


class _Removal(NamedTuple):
    commit: str | None
    before: Source
    after: Source | None


class NameHistory:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.past, self.resolver = inquiry, inquiry.past, inquiry.resolver

    def uncommitted(self, reference: Reference) -> Finding | None:
        """A declaration that an uncommitted edit took away is gone, though its callers remain."""
        head = self.past.head or ""
        for path in filter(is_code, self.inquiry.uncommitted if head else ()):
            before, after = self.past.source(head, path), self.inquiry.view.source(path)
            is_lost = before and takes_away(self.resolver, reference, before, after)
            if before and is_lost and self.inquiry.commits_to_consult(reference):
                return self._gone(reference, _Removal(None, before, after))
        return None

    def since_writing(
        self,
        reference: Reference,
        word: str,
        holds: Holds,
        is_relevant: Callable[[str], object] = is_code,
    ) -> Finding | None:
        """A finding, if some file held the name when the reference was written."""
        for commit in self.inquiry.commits_to_consult(reference):
            # Installed packages and build output get committed by mistake.
            holders = filter(is_project_code, self.past.files_with_word(commit, word))
            paths = list(filter(is_relevant, holders))
            for path in self._likeliest(paths, commit, reference):
                if not ((old := self.past.source(commit, path)) and holds(old)):
                    continue
                now = self.inquiry.view.source(path)
                if now and word.encode() in now.text.data and len(now.errors) > len(old.errors):
                    return None
                if removal := next(self._removals(path, word, holds), None):
                    return self._gone(reference, removal)
                return Finding(reference, "dead", f"is gone: `{path}` had it in {commit[:7]}")
        return None

    def _likeliest(self, paths: list[str], commit: str, reference: Reference) -> list[str]:
        """A few of the files that held a word: first those that also held its owner."""
        owner = reference.parts[-2:-1]
        with_owner = set(self.past.files_with_word(commit, *owner) if owner and paths[1:] else ())
        named = "".join(owner).lower() or "/"
        ranked = sorted(
            paths, key=lambda p: (p not in with_owner, "test" in p.lower(), named not in p.lower())
        )
        return ranked[:_MOST_FILES]

    def _removals(self, path: str, word: str, holds: Holds) -> Iterator[_Removal]:
        """The changes after which a file, under any of its names, no longer held the name."""
        paths = (path, *(later for _, later, _ in self.past.later_paths(path)))

        def version(commit: str) -> Source | None:
            return next(filter(None, (self.past.source(commit, p) for p in reversed(paths))), None)

        if (latest := version(self.past.head or "HEAD")) and holds(latest):
            yield _Removal(None, latest, self.inquiry.view.source(latest.path))
        for commit in self.past.commits_changing(word, paths):
            before, after = version(f"{commit}^"), version(commit)
            if before and holds(before) and not (after and holds(after)):
                yield _Removal(commit, before, after)

    def _gone(self, reference: Reference, removal: _Removal) -> Finding:
        when = in_commit(removal.commit)
        if not (
            suggestion := new_spelling(self.resolver, reference, removal.before, removal.after)
        ):
            return Finding(reference, "dead", f"was removed from `{removal.before.path}` {when}")
        return Finding(reference, "dead", f"was renamed to `{suggestion}` {when}", suggestion, True)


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
    """Whether the change removed its last declaration. A new syntax error does not count."""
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
