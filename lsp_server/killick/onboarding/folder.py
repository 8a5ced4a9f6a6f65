"""One folder's manifests, and proposals that are anchored to exactly what they state."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from killick.base.json_text import without_comments, without_trailing_commas
from killick.code.names import join_name, split_name
from killick.code.unread import why_unread
from killick.code.view import View
from killick.evidence.kinds.contains import line_pattern
from killick.onboarding.proposals import Proposal, Topic

LONGEST_VALUE = 120
_XML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Manifests:
    """The files that were looked into."""

    read: set[str] = field(default_factory=set)
    unread: dict[str, str] = field(default_factory=dict)
    """With the cause, which completes "PATH ..."."""


class Folder:
    """File names count from the folder. In a claim, `{}` stands for the value that was found."""

    def __init__(self, view: View, path: str, manifests: Manifests) -> None:
        self._view, self._path, self._manifests = view, path, manifests

    @property
    def root(self) -> "Folder":
        return Folder(self._view, "", self._manifests)

    def path(self, name: str) -> str:
        return posixpath.join(self._path, name)

    def files(self, *patterns: str) -> list[str]:
        """Those that a clone has too, in the order of the patterns. A `*` stays within one part."""
        prefix = self.path("")
        names = [p.removeprefix(prefix) for p in self._view.paths() if p.startswith(prefix)]
        return [
            name
            for pattern in patterns
            for name in names
            if name.count("/") == pattern.count("/")
            and fnmatchcase(name, pattern)
            and self._view.source(self.path(name))
        ]

    def text(self, name: str) -> str:
        path = self.path(name)
        is_listed = path in self._view.folder(posixpath.dirname(path))
        if is_listed and (cause := why_unread(self._view, path)):
            self._manifests.unread[path] = cause
        elif is_listed and (source := self._view.source(path)):
            self._manifests.read.add(path)
            return str(source.text)
        return ""

    def value(self, name: str, key: str) -> Any:
        """A setting of a JSON or TOML file. None if it is not there, or the file is malformed."""
        if not (text := self.text(name)).strip():
            return None
        form, parse = ("JSON", _parse_json) if name.endswith(".json") else ("TOML", tomllib.loads)
        try:
            found = parse(text)
        except (ValueError, RecursionError) as error:
            self._manifests.unread[self.path(name)] = f"is not valid {form}: {error}"
            return None
        for part in split_name(key):
            found = found.get(part) if isinstance(found, dict) else None
        return found

    def keys(self, name: str, key: str) -> list[str]:
        table = self.value(name, key)
        return [each for each in table if is_quotable(each)] if isinstance(table, dict) else []

    def setting(
        self, topic: Topic, name: str, key: str, claim: str, *also: str
    ) -> Iterator[Proposal]:
        """A claim that quotes a setting's value, and so pins it."""
        value = self.value(name, key)
        if type(value) in (str, int) and is_quotable(str(value)):
            claim = claim.replace("{}", str(value))
            yield self.proposal(topic, claim, name, key, self.symbol(name, key), *also)

    def line(
        self, topic: Topic, name: str, pattern: str, claim: str, is_comment: bool = False
    ) -> Iterator[Proposal]:
        """A claim about the first match of a pattern, whose one group is the value.

        The pattern becomes the anchor, with the value in place of the group, so what follows the
        group must end the value: 1.2 may not go on holding in 1.23.
        """
        before, group, after = re.split(r"((?<!\\)\((?!\?)[^()]*\))", pattern, maxsplit=1)
        source, text = self._view.source(self.path(name)), _XML_COMMENT.sub(_blank, self.text(name))
        for match in re.finditer(f"{before}{group}{after}".encode(), text.encode(), re.MULTILINE):
            value = match[1].decode(errors="replace")
            if source and is_quotable(value) and source.is_comment(*match.span()) == is_comment:
                anchor = self.contains(name, f"{before}{line_pattern(value)}{after}")
                key = "-".join(re.findall(r"(?<!\\)[A-Za-z]{2,}", re.sub(r"\[.*?\]", "", before)))
                yield self.proposal(topic, claim.replace("{}", value), name, key, anchor)
                return

    def proposal(self, topic: Topic, claim: str, name: str, key: str, *anchors: str) -> Proposal:
        claim = f"In {self._path}/: {claim}" if self._path else claim
        return Proposal(topic, claim, anchors, "#".join(filter(None, (self.path(name), key))))

    def sign(self, name: str, pattern: str = "") -> str | None:
        """An anchor to a pattern in a file, or to the file alone. None if it is not there."""
        if not pattern:
            return self.exists(name) if self.files(name) else None
        is_there = re.search(pattern, self.text(name), re.MULTILINE)
        return self.contains(name, pattern) if is_there else None

    def symbol(self, name: str, key: str) -> str:
        return f"symbol:{self.path(name)}::{key}"

    def contains(self, name: str, pattern: str) -> str:
        return f"contains:{self.path(name)}::{pattern}"

    def exists(self, name: str) -> str:
        return f"exists:{self.path(name)}"


def inside(table: str, key: str) -> str:
    return f"{table}.{join_name([key])}"


def is_quotable(value: str) -> bool:
    """Whether it can stand in backticks in a claim, just as it is."""
    is_plain = value.isprintable() and value == " ".join(value.split()) and "`" not in value
    return is_plain and 0 < len(value) <= LONGEST_VALUE


def _parse_json(text: str) -> Any:
    """Bun, Deno and .NET allow comments and trailing commas."""
    return json.loads(without_trailing_commas(without_comments(text)))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0].encode())
