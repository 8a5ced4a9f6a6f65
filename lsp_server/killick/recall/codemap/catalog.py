"""Which files belong on a map, and what each is for."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from fnmatch import fnmatchcase

from killick.code.source import Source
from killick.code.view import View


class Purpose(Enum):
    SOURCE = auto()
    TEST = auto()
    EXAMPLE = auto()
    DOCUMENT = auto()
    BUILD = auto()
    CI = auto()


_FOREIGN = re.compile(
    r"(^|/)([._]?vendor(ed)?|third[_-]?party|bower_components|Pods|dist|_*generated_*|\.?venv)/"
    r"|^(build|out|target|coverage)/|[.-]min\.\w+$|[._](pb|pb2|pb2_grpc|gen|generated|g)\.\w+$"
)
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
_TEST = re.compile(
    r"(^|/)(_*[Tt]ests?_*|specs?|testdata|fixtures)/|(^|/)(test_|conftest\.|tests?\.)"
    r"|([._](test|spec)|[a-z]Tests?)\.\w+$"
)
_EXAMPLE = re.compile(r"(^|/)(examples?|samples?|demos?|docs?|bench(marks?)?)/")
_GENERATED = re.compile(
    rb"(?im)@generated|^\W*(this (file|code) (is|was|has been) )?"
    rb"(code |auto.?|automatically )?generated (automatically|by|from|with|file|code)\b"
)
_DISOWNED = re.compile(r"(?m)^([^#\s]\S*)[ \t].*(?<!\S)linguist-(?:generated|vendored)(?!=false)")
_HEADER_BYTES = 1_000
_MINIFIED_LINE_BYTES = 400
_MOST_FILES = 2_000
_MOST_BYTES = 16 * 2**20


def catalog(view: View) -> dict[str, Purpose]:
    """The project's own files, judged by their paths alone."""
    disowned = list(_disowned_patterns(view))
    return {
        path: purpose
        for path in view.paths()
        if (purpose := _purpose_of(path))
        and not _FOREIGN.search(path)
        and not any(fnmatchcase(f"/{path}", pattern) for pattern in disowned)
    }


def read(view: View, paths: Iterable[str]) -> Iterator[Source]:
    """The hand-written files among these, for as long as reading them stays quick."""
    bytes_read = 0
    for files_read, path in enumerate(paths):
        if files_read >= _MOST_FILES or bytes_read >= _MOST_BYTES:
            return
        if source := view.source(path):
            bytes_read += len(source.text.data)
            if source.is_parsable and not _is_generated(source.text.data):
                yield source


def depth(path: str) -> int:
    return path.count("/")


def module_name(path: str) -> str:
    """What a file goes by: its stem, or its folder's name if it stands for the folder."""
    folder, name = posixpath.split(path)
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.basename(folder) if stem in ("__init__", "index", "mod") else stem


def _purpose_of(path: str) -> Purpose | None:
    if _CI.fullmatch(path):
        return Purpose.CI
    if _BUILD.fullmatch(posixpath.basename(path)):
        return None if _TEST.search(path) or _EXAMPLE.search(path) else Purpose.BUILD
    if path.endswith((".md", ".mdx")):
        return Purpose.DOCUMENT
    if not _CODE.search(path):
        return None
    if _TEST.search(path):
        return Purpose.TEST
    return Purpose.EXAMPLE if _EXAMPLE.search(path) else Purpose.SOURCE


def _disowned_patterns(view: View) -> Iterator[str]:
    """What `.gitattributes` calls generated or vendored, as patterns for `/` and a path."""
    attributes = view.source(".gitattributes")
    for pattern in _DISOWNED.findall(str(attributes.text) if attributes else ""):
        yield f"/{pattern.lstrip('/')}".replace("**/", "*") if "/" in pattern else f"*/{pattern}"


def _is_generated(data: bytes) -> bool:
    is_minified = len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 3)
    return is_minified or bool(_GENERATED.search(data[:_HEADER_BYTES]))
