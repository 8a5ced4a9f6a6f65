"""The syntax of anchors."""

import os
import posixpath
import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Literal, cast, get_args

from killick.base.errors import KillickError
from killick.base.paths import in_its_own_case
from killick.code.names import join_name, path_of, split_address, split_name
from killick.memory import aletheia

AnchorKind = Literal["symbol", "contains", "absent", "exists", "file", "memory"]
ANCHOR_KINDS: tuple[AnchorKind, ...] = get_args(AnchorKind)

_LONGEST = 2_000
_FORMS = {"symbol": "PATH::Qualified.Name", "contains": "PATH::REGEX", "absent": "GLOB::REGEX"}


class AnchorError(KillickError):
    """An anchor is malformed, or does not hold when it has to."""


@dataclass(frozen=True, slots=True)
class Anchor:
    kind: AnchorKind
    path: str = ""
    """For `absent:`, a glob."""
    target: str = ""
    """The qualified name, the pattern or the memory's id."""
    aletheia_seal: str = field(default="", compare=False, repr=False)

    @property
    def file(self) -> str:
        """Its path, if it has one and not a glob."""
        return "" if self.kind == "absent" else self.path

    def __str__(self) -> str:
        return f"{self.kind}:" + "::".join(filter(None, (self.path, self.target)))


@lru_cache(maxsize=4096)
def parse_anchor(spec: str) -> Anchor:
    if len(spec) > _LONGEST:
        raise AnchorError(f"an anchor is longer than {_LONGEST} characters")
    word, _, rest = spec.strip().partition(":")
    if word.lower() not in ANCHOR_KINDS:
        kinds = ", ".join(f"{kind}:" for kind in ANCHOR_KINDS)
        raise AnchorError(f"the anchor {spec!r} must start with one of {kinds}")
    kind = cast(AnchorKind, word.lower())
    rest, seal = aletheia.split_seal(kind, rest.lstrip())
    if kind == "memory":
        if not rest:
            raise AnchorError("a memory: anchor needs an id")
        return Anchor(kind, target=rest)
    path, target = split_address(rest)
    if kind in ("exists", "file"):
        if path != rest:
            raise AnchorError(f"the anchor {spec!r} takes a path only, with no `::`")
        return Anchor(kind, clean_path(path), aletheia_seal=seal)
    if not target:
        raise AnchorError(f"the anchor {spec!r} must have the form {kind}:{_FORMS[kind]}")
    if kind == "symbol":
        return Anchor(kind, clean_path(path), _clean_name(target), seal)
    # A backspace is what JSON makes of a word boundary whose backslash was not doubled.
    files = _clean_glob(path) if kind == "absent" else clean_path(path)
    return Anchor(kind, files, target.replace("\b", r"\b"))


def made_relative(spec: str, root: Path) -> str:
    """Agents know files by their absolute paths, and not always in the right letter case."""
    kind, _, rest = spec.partition(":")
    path = path_of(rest)
    if not path.isprintable() or kind == "memory":
        return spec
    after = rest[len(path) :]
    if Path(path).is_absolute():
        if not (file := Path(os.path.realpath(path))).is_relative_to(root):
            return spec
        path = file.relative_to(root).as_posix()
    return f"{kind}:{in_its_own_case(root, path)}{after}" if rest else spec


@lru_cache(maxsize=1024)
def clean_path(spelling: str) -> str:
    path = unicodedata.normalize("NFC", spelling.strip().replace("\\", "/"))
    if not path or not path.isprintable():
        raise AnchorError(f"{spelling!r} is not a path")
    if path.startswith("/") or re.match(r"[A-Za-z]:", path):
        raise AnchorError(f"the path {spelling!r} must be relative to the project's root")
    path = posixpath.normpath(path)
    if path != path.strip() or path.endswith(":") or re.match(r"[A-Za-z]:", path):
        raise AnchorError(f"{spelling!r} is not a path")
    if path.split("/")[0] in (".", ".."):
        raise AnchorError(
            f"the path {spelling!r} is outside the project: it must lie below the root"
        )
    return path


def _clean_glob(spelling: str) -> str:
    glob = unicodedata.normalize("NFC", spelling.strip())
    if not (glob.strip("./") and glob.isprintable()) or glob.startswith(("!", "#")):
        raise AnchorError(f"{spelling!r} is no pattern for files, such as src/**/*.py")
    if ".." in re.split(r"[/\\]", glob) or re.match(r"[A-Za-z]:", glob):
        raise AnchorError(f"the pattern {spelling!r} must lie below the project's root")
    return glob


def _clean_name(name: str) -> str:
    try:
        return join_name(split_name(name.strip().removesuffix("()")))
    except ValueError:
        raise AnchorError(f"{name!r} is not a qualified name such as Cart.total") from None
