"""Which files belong on a map, and what each is for."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice
from typing import NamedTuple

from killick.code.purposes import FOREIGN, TEST
from killick.code.source import Source
from killick.code.view import View


class Purpose(Enum):
    SOURCE = auto()
    TEST = auto()
    EXAMPLE = auto()
    DOCUMENT = auto()
    BUILD = auto()
    CI = auto()


_CODE = re.compile(
    r"\.(pyi?|[cm]?[jt]sx?|go|rs|java|kt|swift|cs|php|rb|sh|bash|c|h|cc|hh|[ch]pp|[ch]xx|mm?"
    r"|scala|dart|exs?|erl|hs|ml|clj|lua|pl|pm|[rR]|jl|zig|nim|vue|svelte|sql|proto)$"
)
_CI = re.compile(
    r"\.github/workflows/[^/]+\.ya?ml|\.(ci|circleci|buildkite)/[^/]+|Jenkinsfile"
    r"|(\.gitlab-ci|\.travis|azure-pipelines)\.yml"
)
_BUILD = re.compile(
    r"(GNUm|[Mm])akefile|[Jj]ustfile|Taskfile\.ya?ml|Dockerfile|(docker-)?compose\.ya?ml"
    r"|pyproject\.toml|setup\.(py|cfg)|tox\.ini|noxfile\.py|package\.json|deno\.json|go\.mod"
    r"|Cargo\.toml|pom\.xml|build\.(gradle(\.kts)?|sbt|zig)|CMakeLists\.txt|meson\.build"
    r"|configure\.ac|MODULE\.bazel|Gemfile|Rakefile|composer\.json|Package\.swift|mix\.exs"
    r"|pubspec\.yaml|flake\.nix|.+\.(sln|csproj)"
)
_EXAMPLE = re.compile(r"(^|/)(examples?|samples?|demos?|docs?|bench(marks?)?)/")
_GENERATED = re.compile(
    rb"(?im)@generated|^\W*(this (file|code) (is|was|has been) )?"
    rb"(code |auto.?|automatically )?generated (automatically|by|from|with|file|code)\b"
)
_EXCLUDED = re.compile(r"(?m)^([^#\s]\S*)[ \t].*(?<!\S)linguist-(?:generated|vendored)(?!=false)")
_HEADER_BYTES = 1_000
_MINIFIED_LINE_BYTES = 400
_MOST_FILES = 2_000
_MOST_BYTES = 16 * 2**20


class _Part(NamedTuple):
    """What a folder or a file's name says of a path. Far fewer differ than paths do."""

    is_foreign: bool
    is_test: bool
    is_example: bool


def catalog(view: View) -> Iterator[tuple[str, Purpose]]:
    """The project's own files, judged by their paths alone."""
    excluded = list(_excluded_patterns(view))
    judged, kind_of = cache(_judged), cache(_kind_of)
    for path in view.paths():
        cut = path.rfind("/") + 1
        if not (kind := Purpose.CI if _CI.fullmatch(path) else kind_of(path[cut:])):
            continue
        purpose = _purpose_of(kind, judged(path[:cut]), judged(path[cut:]))
        if purpose and not (excluded and any(fnmatchcase(f"/{path}", p) for p in excluded)):
            yield path, purpose


def read(view: View, paths: Iterable[str]) -> Iterator[Source]:
    """The hand-written files among these, for as long as reading them stays quick."""
    bytes_read = 0
    for path, text in view.skim(islice(paths, _MOST_FILES)):
        if bytes_read >= _MOST_BYTES:
            return
        bytes_read += len(text.data)
        if (source := Source(path, text)).is_parsable and not _is_generated(text.data):
            yield source


def depth(path: str) -> int:
    return path.count("/")


def module_name(path: str) -> str:
    """What a file goes by: its stem, or its folder's name if it stands for the folder."""
    folder, name = posixpath.split(path)
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.basename(folder) if stem in ("__init__", "index", "mod") else stem


def _kind_of(name: str) -> Purpose | None:
    if _BUILD.fullmatch(name):
        return Purpose.BUILD
    if name.endswith((".md", ".mdx")):
        return Purpose.DOCUMENT
    return Purpose.SOURCE if _CODE.search(name) else None


def _judged(part: str) -> _Part:
    return _Part(*(bool(pattern.search(part)) for pattern in (FOREIGN, TEST, _EXAMPLE)))


def _purpose_of(kind: Purpose, folder: _Part, name: _Part) -> Purpose | None:
    if folder.is_foreign or name.is_foreign:
        return None
    is_test = folder.is_test or name.is_test
    if not (is_test or folder.is_example) or kind in (Purpose.CI, Purpose.DOCUMENT):
        return kind
    if kind is Purpose.BUILD:
        return None
    return Purpose.TEST if is_test else Purpose.EXAMPLE


def _excluded_patterns(view: View) -> Iterator[str]:
    """What `.gitattributes` calls generated or vendored, as patterns for `/` and a path."""
    attributes = view.source(".gitattributes")
    for pattern in _EXCLUDED.findall(str(attributes.text) if attributes else ""):
        yield f"/{pattern.lstrip('/')}".replace("**/", "*") if "/" in pattern else f"*/{pattern}"


def _is_generated(data: bytes) -> bool:
    is_minified = len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 3)
    header = data[:_HEADER_BYTES]
    return is_minified or (b"generated" in header.lower() and bool(_GENERATED.search(header)))
