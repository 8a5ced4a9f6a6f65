"""Whether a name is dead, and what it is called now."""

import posixpath
import re

from killick.code.resolving.resolve import ancestors
from killick.code.source import Source, Symbol
from killick.lint.checks.expected_names import ExpectedNames
from killick.lint.context.inquiry import Inquiry
from killick.lint.context.resolver import declared_in, is_code, is_recorded, is_settings
from killick.lint.extract.references import Reference, is_spelled_as_code
from killick.lint.files import is_auxiliary
from killick.lint.findings import Finding, in_commit
from killick.lint.history.names import NameHistory
from killick.lint.history.paths import PathHistory

_NAMED_BY_PATH = (".py", ".java", ".kt", ".scala", ".rs")
_SETTING = r"""(?<!\w=)["']{0}["']|\b{0}\??(?::| :?= )|\b(?:function|def|fn) {0}\b"""
"""As a string, a key or a variable. Any other use may be of a library's name."""
_VALUE = r"""(?<![\w.])(?!class)\w+(?: =|:) ["']{0}["']"""
"""As the value of a constant or a key. Other strings with hyphens name packages and styles."""
_ANY_USE = r"\b{0}\b"


class NameCheck:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.past, self.resolver = inquiry, inquiry.past, inquiry.resolver
        self.history, self.expected = NameHistory(inquiry), ExpectedNames(inquiry)
        self.files = PathHistory(inquiry)

    def check_name(self, reference: Reference) -> Finding | None:
        found = self._judge_name(reference)
        if found and found.level == "dead" and self.resolver.is_in_dependency(reference.parts):
            return self.inquiry.unresolved(reference)
        return None if found and self._names_successor(found) else found

    def check_word(self, word: Reference) -> Finding | None:
        """Only history can show that a word was meant as a name, so it is never unresolved."""
        text = word.meaning
        if self.resolver.is_mentioned(text) or self._is_known(text):
            return None
        if self.inquiry.wording(word).knows_absence:
            return None
        if text.isupper() and word.setting == "code":
            found = self._lost_word(word, text)
        elif "-" in text:
            found = self.history.since_writing(
                word, text, lambda old: _has(old, text, _VALUE), _is_program
            )
        else:
            found = self.history.since_writing(
                word, text, lambda old: declared_in(old, (text,)), _is_program
            )
        return None if found and self.resolver.is_in_dependency((text,)) else found

    def _names_successor(self, found: Finding) -> bool:
        fresh = set(re.findall(r"\w+", found.suggestion or "")) - set(found.reference.parts)
        is_named = any(fresh.intersection(e.parts) for e in self.inquiry.beside(found.reference, 0))
        return is_named and not self.inquiry.is_partly_mended(found.reference)

    def _judge_name(self, reference: Reference) -> Finding | None:
        parts, leaf = reference.parts, reference.parts[-1]
        if not self.inquiry.relies_on(reference) or self.resolver.modules(parts):
            return None

        def declares(source: Source) -> list[Symbol]:
            return declared_in(source, parts)

        if found := self._lost_module(reference) or self.history.uncommitted(reference):
            return found
        if owners := self.resolver.types(parts[-2]) if parts[1:] else []:
            if self._has_member(owners, leaf):
                return None
            is_open = any(map(self._has_foreign_base, owners))
            may_inherit = is_open and self.resolver.is_used(leaf)
            found = None if may_inherit else self.history.since_writing(reference, leaf, declares)
            if not (found or is_open) and self.expected.member_must_exist(reference, owners):
                return Finding(reference, "dead", f"is not a member of `{parts[-2]}`")
            return found or self.inquiry.unresolved(reference)
        if not (unknown := [each for each in parts if not self._is_known(each)]):
            return None
        telling = [each for each in unknown if is_spelled_as_code(each)]
        # Out of backticks, a word like "GraphQL" is a name only if the code declared it.
        is_marked = reference.setting not in ("prose", "tree")
        found = self._lost_word(reference, telling[0]) if telling and is_marked else None
        found = found or self.history.since_writing(reference, unknown[-1], declares)
        if not found and self.expected.must_exist(reference):
            return Finding(reference, "dead", "is nowhere in the code")
        # Any other name that the project never had may be a library's.
        return found or self.inquiry.unresolved(reference)

    def _lost_module(self, reference: Reference) -> Finding | None:
        """As `shop.rules.tax` is, though the code may still have each of those words."""
        parts = reference.parts
        lost = ((size, self._lost_file(parts[:size])) for size in range(len(parts), 1, -1))
        size, gone = next((each for each in lost if each[1]), (0, None))
        if gone is None or self.resolver.candidates(reference):
            return None
        commit, successor, is_certain = self.files.of(gone)
        suggestion = self._in_new_module(reference, size, gone, successor) if successor else None
        # Imports that still spell a renamed module are as dead as the reference.
        if not suggestion and (parts[size:] or self.resolver.is_used(reference.text)):
            return None
        if not any(self.past.has_path(e, gone) for e in self.inquiry.commits_to_consult(reference)):
            return None
        if suggestion:
            reason = f"was renamed to `{suggestion}` {in_commit(commit)}"
            is_certain &= not self.resolver.is_used(reference.text)
            return Finding(reference, "dead", reason, suggestion, is_certain)
        return Finding(reference, "dead", f"went with `{gone}` {in_commit(commit)}")

    def _lost_file(self, module: tuple[str, ...]) -> str | None:
        ends = "/".join(module), "/".join((*module, "__init__"))
        indexes = self.files.just_removed, self.past.removed
        files = (file for index in indexes for end in ends for file in index.modules(end))
        gone = next((each for each in files if each.endswith(_NAMED_BY_PATH)), None)
        return gone if gone and not self.resolver.modules(module) else None

    def _in_new_module(self, reference: Reference, size: int, old: str, new: str) -> str | None:
        """Its text, once its first `size` parts name the file `new` as they named `old`."""
        was, now = (posixpath.splitext(e)[0].removesuffix("/__init__") for e in (old, new))
        module, members = reference.parts[:size], reference.parts[size:]
        top = was.removesuffix("/".join(module))
        parts = now.removeprefix(top).split("/")
        source = self.inquiry.view.source(new)
        is_importable = now.startswith(top) and all(each.isidentifier() for each in parts)
        if not (is_importable and source and new.endswith(posixpath.splitext(old)[1])):
            return None
        joint = "::" if "::" in reference.text else "."
        if (members and not declared_in(source, members)) or joint.join(
            module
        ) not in reference.text:
            return None
        return reference.text.replace(joint.join(module), joint.join(parts), 1)

    def _lost_word(self, reference: Reference, word: str) -> Finding | None:
        """A part of a name that was declared or, like a variable of the environment, just set."""
        own = reference.parts[: reference.parts.index(word) + 1]
        declared = self.history.since_writing(reference, word, lambda old: declared_in(old, own))
        if declared or self.resolver.is_mentioned(word):
            return declared
        if word.startswith("mcp__"):  # A tool of an MCP server, which no code declares.
            return None

        def holds(old: Source) -> object:
            # In `cart.Lines.first`, what comes before the word may be a variable, not its owner.
            is_inner = own[1:] and own != reference.parts
            is_set = _has(old, word, _ANY_USE if is_inner or word.isupper() else _SETTING)
            return is_set or (own[1:] and declared_in(old, (word,)))

        # A key that only settings had belongs to whatever other program reads them.
        return self.history.since_writing(
            reference, word, holds, _is_product if word.isupper() else _is_program
        )

    def _is_known(self, word: str) -> bool:
        index = self.resolver.index
        named = filter(self.resolver.exists, [*index.ending_in(word), *index.modules(word)])
        return any(named) or self.resolver.is_used(word)

    def _has_member(self, owners: list[Symbol], leaf: str) -> bool:
        return any(declared_in(each.source, (each.leaf, leaf)) for each in owners) or bool(
            self.resolver.declarations((owners[0].leaf, leaf))
        )

    def _has_foreign_base(self, owner: Symbol) -> bool:
        family = [owner, *ancestors(self.inquiry.view, owner)]
        return sum(len(each.bases) for each in family) >= len(family)


def _is_product(path: str) -> bool:
    return is_code(path) and not (is_auxiliary(path) or is_recorded(path))


def _is_program(path: str) -> bool:
    return _is_product(path) and not is_settings(path)


def _has(source: Source, word: str, form: str) -> bool:
    found = re.search(form.format(re.escape(word)).encode(), source.text.data)
    return found is not None and not source.is_comment(*found.span())
