"""The digest of each thing in a reach. Reaches overlap, so a view works each out once."""

import json
import re
from collections.abc import Collection, Iterable
from functools import cached_property

from killick.base.digests import digest
from killick.code.meaning.by_name import reading_of
from killick.code.meaning.extents import bare
from killick.code.meaning.reading import Reading
from killick.code.names import join_name, name_of, split_address, split_name
from killick.code.resolving.classes import Receiver, members_meant
from killick.code.resolving.names import Target, targets_of
from killick.code.resolving.setters import set_elsewhere
from killick.code.resolving.uses import meanings_of, reading_at
from killick.code.source import Source
from killick.code.view import View, shared
from killick.evidence.claims import english
from killick.evidence.claims.claim import Claim
from killick.evidence.moves.sketch import short_hash

DECLARATION, IMPORT = "declaration", "import"
_LENGTH = 10
_TYPE_WORDS = english.words("type types typed annotation annotations annotated hint")


class Renaming:
    """Old names for new ones, and the other way round."""

    def __init__(self, addresses: Iterable[tuple[str, str]] = ()) -> None:
        """Each as the old address and the new."""
        self.pairs = {bare(old): bare(new) for old, new in addresses}

    def plus(self, old: str, new: str) -> "Renaming":
        return Renaming([*self.pairs.items(), (old, new)])

    def new_address(self, old: str) -> str:
        return _translated(old, self.pairs)

    def has_moved(self, old: str) -> bool:
        return self.new_address(old) != old

    def old_address(self, new: str) -> str:
        return _translated(new, self._backwards)

    def new_word(self, old: str) -> str:
        return next((new for new, each in self._old_words.items() if each == old), old)

    def old_word(self, new: str) -> str:
        return self._old_words.get(new, new)

    @cached_property
    def _backwards(self) -> dict[str, str]:
        return {new: old for old, new in self.pairs.items()}

    @cached_property
    def _old_words(self) -> dict[str, str]:
        leaves = ((leaf_of(new), leaf_of(old)) for old, new in self.pairs.items())
        return {new: old for new, old in leaves if new != old}


_SAME_NAMES = Renaming()


@shared
def fingerprint(view: View, sort: str, address: str, member: str) -> str:
    """Empty for what is not there."""
    return renamed_fingerprint(view, sort, address, member, _SAME_NAMES)


def renamed_fingerprint(view: View, sort: str, address: str, member: str, names: Renaming) -> str:
    """The fingerprint that it would have under the old names."""
    path, name = split_address(address)
    if sort == DECLARATION:
        if (reading := reading_at(view, address)) is None:
            return ""
        meanings = [
            _spelled(meanings_of(view, path, each), names) or each.steps for each in reading.names
        ]
        words, setters = map(names.old_word, reading.words), set_elsewhere(view, address)
        return _digest(reading.skeleton, [*words], meanings, [*map(names.old_address, setters)])
    if sort == IMPORT:
        if not ((source := view.source(path)) and code_digest(source, IMPORT, name)):
            return ""
        return _digest(_spelled(targets_of(view, path, parts_of(address), ()), names))
    if sort not in tuple(Receiver):
        return ""
    found = members_meant(view, address, Receiver(sort), member)
    return _digest(sorted(map(names.old_address, found)))


def code_digest(source: Source, sort: str, name: str) -> str:
    """Of its text in one file, whatever its names lead to. Empty for what is not there."""
    if sort == IMPORT:
        imports = [each for each in source.imports if each.local.partition(".")[0] == name]
        return _digest(list(map(tuple, imports))) if imports else ""
    if (reading := reading_of(source, name)) is None:
        return ""
    return _digest(reading.skeleton, reading.words, [each.steps for each in reading.names])


def mentioned(
    reading: Reading, claim: Claim, labels: Collection[str], is_subject: bool
) -> tuple[str, ...]:
    """Hashes of what a fingerprint leaves out, where a claim or a caller relies on it.

    `labels` are the keyword arguments in the reach, and the subject is the anchored declaration.
    """
    as_code = {part for mention in claim.names if mention.is_code for part in mention.parts}
    said = as_code.union(each.text for each in claim.names)

    def counts(detail: str) -> bool:
        (sort, *_), text = detail.partition(": ")[0].split(), detail.partition(": ")[2]
        if sort == "type":
            is_about_types = is_subject and not claim.words.isdisjoint(_TYPE_WORDS)
            return is_about_types or not said.isdisjoint(re.findall(r"\w+", text))
        if sort == "parameter":
            return text in labels or text in (said if is_subject else as_code)
        return is_subject if sort == "visibility" else text.lstrip("$") in as_code

    return tuple(short_hash(each) for each in reading.unsealed if counts(each))


@shared
def unsealed_hashes(view: View, address: str) -> frozenset[str]:
    reading = reading_at(view, address)
    return frozenset(map(short_hash, reading.unsealed if reading else ()))


def parts_of(address: str) -> tuple[str, ...]:
    name = bare(name_of(address))
    try:
        return split_name(name)
    except ValueError:  # A seal comes from a repository, and may say anything.
        return (name,)


def leaf_of(address: str) -> str:
    return parts_of(address)[-1]


def owner_of(address: str) -> str | None:
    *owner, _ = parts_of(address)
    return f"{address.partition('::')[0]}::{join_name(owner)}" if owner else None


def _translated(address: str, pairs: dict[str, str]) -> str:
    """A member goes where its owner went, and a constructor takes its class's new name."""
    plain = bare(address)
    if plain in pairs:
        return pairs[plain] + address[len(plain) :]
    if not (pairs and (owner := owner_of(plain))) or (moved := _translated(owner, pairs)) == owner:
        return address
    leaf = leaf_of(moved) if leaf_of(plain) == leaf_of(owner) else leaf_of(plain)
    return f"{moved}.{join_name([leaf])}{address[len(plain) :]}"


def _spelled(targets: Iterable[Target], names: Renaming) -> list[list[str]]:
    """Outside the project, `os.path.join` is one thing however it is imported."""
    return [
        [names.old_address(each.address), *map(names.old_word, each.rest)]
        if each.address
        else [".".join(each.rest).replace("/", ".")]
        for each in targets
    ]


def _digest(*parts: object) -> str:
    return digest(json.dumps(parts), _LENGTH)
