"""Go: go.mod and the main packages."""

import posixpath
from collections.abc import Iterator
from itertools import islice

from killick.onboarding.folder import Folder
from killick.onboarding.proposals import Proposal, Topic

_MANIFEST = "go.mod"
_MOST_PROGRAMS = 3


def propose(folder: Folder) -> Iterator[Proposal]:
    if not (module := folder.sign(_MANIFEST, r"^module\s")):
        return
    claim = "The module needs Go `{}` or later"
    yield from folder.line(Topic.TOOLCHAIN, _MANIFEST, r"^go\s+([\w.]+)(?:\s|$)", claim)
    claim = "The Go module's import path is `{}`"
    yield from folder.line(Topic.LAYOUT, _MANIFEST, r"^module\s+(\S+)(?:\s|$)", claim)
    if folder.files("*_test.go", "*/*_test.go", "*/*/*_test.go"):
        claim = "Run the Go tests with `go test ./...`"
        yield folder.proposal(Topic.TEST, claim, _MANIFEST, "test", module)
    for name in folder.files(".golangci.y*ml", ".golangci.toml")[:1]:
        claim = "Lint Go with `golangci-lint run`"
        yield folder.proposal(Topic.LINT, claim, _MANIFEST, "lint", folder.exists(name))
    yield from islice(_programs(folder), _MOST_PROGRAMS)


def _programs(folder: Folder) -> Iterator[Proposal]:
    for name in folder.files("main.go", "cmd/*.go", "cmd/*/*.go"):
        # An anchor on `main` itself would flag the memory at each edit of the function.
        package = folder.sign(name, r"^package main\b")
        if package and folder.sign(name, r"^func main\(\)"):
            place = posixpath.join(".", posixpath.dirname(name)).rstrip("/")
            claim = f"A program starts in {folder.path(name)}; run it with `go run {place}`"
            yield folder.proposal(Topic.ENTRY, claim, name, "", package)
