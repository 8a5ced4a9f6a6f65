"""The change that took a name or a task out of the code."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from killick.code.disk import is_project_code
from killick.code.source import Source
from killick.lint.edits import new_spelling, takes_away
from killick.lint.findings import Finding, in_commit
from killick.lint.inquiry import Inquiry
from killick.lint.references import Reference
from killick.lint.resolver import is_code

_MOST_FILES = 12

Holds = Callable[[Source], object]


class _Loss(NamedTuple):
    commit: str | None
    before: Source
    after: Source | None


class Losses:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.past, self.resolver = inquiry, inquiry.past, inquiry.resolver

    def uncommitted(self, reference: Reference) -> Finding | None:
        """A declaration that an uncommitted edit took away is gone, though its callers remain."""
        head = self.past.head or ""
        for path in filter(is_code, self.inquiry.uncommitted if head else ()):
            before, after = self.past.source(head, path), self.inquiry.view.source(path)
            is_lost = before and takes_away(self.resolver, reference, before, after)
            if before and is_lost and self.inquiry.witnesses(reference):
                return self._gone(reference, _Loss(None, before, after))
        return None

    def since_writing(
        self,
        reference: Reference,
        word: str,
        holds: Holds,
        is_relevant: Callable[[str], object] = is_code,
    ) -> Finding | None:
        """A finding, if some file held the name when the reference was written."""
        for commit in self.inquiry.witnesses(reference):
            # Installed packages and build output get committed by mistake.
            holders = filter(is_project_code, self.past.files_with_word(commit, word))
            paths = list(filter(is_relevant, holders))
            for path in self._likeliest(paths, commit, reference):
                if not ((old := self.past.source(commit, path)) and holds(old)):
                    continue
                now = self.inquiry.view.source(path)
                if now and word.encode() in now.text.data and len(now.errors) > len(old.errors):
                    return None
                if loss := next(self._losses(path, word, holds), None):
                    return self._gone(reference, loss)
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

    def _losses(self, path: str, word: str, holds: Holds) -> Iterator[_Loss]:
        """The changes after which a file, under any of its names, no longer held the name."""
        paths = (path, *(later for _, later, _ in self.past.later_paths(path)))

        def version(commit: str) -> Source | None:
            return next(filter(None, (self.past.source(commit, p) for p in reversed(paths))), None)

        if (latest := version(self.past.head or "HEAD")) and holds(latest):
            yield _Loss(None, latest, self.inquiry.view.source(latest.path))
        for commit in self.past.commits_changing(word, paths):
            before, after = version(f"{commit}^"), version(commit)
            if before and holds(before) and not (after and holds(after)):
                yield _Loss(commit, before, after)

    def _gone(self, reference: Reference, loss: _Loss) -> Finding:
        when = in_commit(loss.commit)
        if not (suggestion := new_spelling(self.resolver, reference, loss.before, loss.after)):
            return Finding(reference, "dead", f"was removed from `{loss.before.path}` {when}")
        return Finding(reference, "dead", f"was renamed to `{suggestion}` {when}", suggestion, True)
