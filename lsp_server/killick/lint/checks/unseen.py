"""What git has and did not check out is not gone."""

from functools import cached_property

from killick.evidence.not_checked_out import unseen_paths
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.paths import PathIndex, full_paths
from killick.lint.context.resolver import is_code
from killick.lint.findings import Finding


class Unseen:
    def __init__(self, inquiry: Inquiry) -> None:
        self._view, self._past = inquiry.view, inquiry.past

    def excused(self, found: Finding | None) -> Finding | None:
        """A path that was left out is there. A name that such a file has may be."""
        if found is None or not self._files:
            return found
        reference, index = found.reference, self._index
        if reference.kind == "path":
            is_there = any(each in index for each in full_paths(reference))
            return None if is_there or index.loosely(reference) else found
        if found.level != "dead" or reference.kind == "pattern":
            return found
        word = reference.text if reference.kind == "task" else reference.parts[-1]
        if holder := self._holder_of(word):
            return Finding(
                reference, "unresolved", f"may be in `{holder}`, which is not checked out"
            )
        return found

    def _holder_of(self, word: str) -> str | None:
        head, index = self._past.head or "", self._index
        holders = (each for each in self._past.files_with_word(head, word) if each in index)
        if found := [*filter(is_code, holders), *index.modules(word), *index.ending_in(word)]:
            return found[0]
        # A partial clone lacks their text, so any of them may have it.
        first = next(filter(is_code, self._files), None)
        return first if first and not self._past.source(head, first) else None

    @cached_property
    def _files(self) -> list[str]:
        """Lint reads no submodule, fetched or not."""
        unseen = self._view.once(unseen_paths)
        return [each for each in unseen if not (self._view.root / each).is_dir()]

    @cached_property
    def _index(self) -> PathIndex:
        return PathIndex(self._files)
