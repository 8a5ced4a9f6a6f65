"""Rust: Cargo.toml and the pinned toolchain."""

from collections.abc import Iterator

from killick.evidence.kinds.contains import line_pattern
from killick.onboarding.folder import Folder, is_quotable
from killick.onboarding.proposals import Proposal, Topic

_MANIFEST = "Cargo.toml"
_MOST_PROGRAMS = 3


def propose(folder: Folder) -> Iterator[Proposal]:
    claim = "The Rust toolchain is pinned to `{}`"
    yield from folder.setting(Topic.TOOLCHAIN, "rust-toolchain.toml", "toolchain.channel", claim)
    for table in ("package", "workspace.package"):
        for key, claim in (
            ("rust-version", "The oldest supported Rust is `{}`"),
            ("edition", "The Rust edition is `{}`"),
        ):
            yield from folder.setting(Topic.TOOLCHAIN, _MANIFEST, f"{table}.{key}", claim)
    workspace = folder.sign(_MANIFEST, r"^\[workspace\]")
    if anchor := workspace or folder.sign(_MANIFEST, r"^\[package\]"):
        claim = f"Run the Rust tests with `cargo test{' --workspace' if workspace else ''}`"
        yield folder.proposal(Topic.TEST, claim, _MANIFEST, "test", anchor)
    yield from _programs(folder)


def _programs(folder: Folder) -> Iterator[Proposal]:
    declared = folder.value(_MANIFEST, "bin")
    programs = [p for p in declared if isinstance(p, dict)] if isinstance(declared, list) else []
    for program in programs[:_MOST_PROGRAMS]:
        name, path = str(program.get("name", "")), str(program.get("path", ""))
        if is_quotable(name) and is_quotable(path):
            # One pattern, since `[package]` often has the same name.
            lines = [
                rf"""{key}\s*=\s*["']{line_pattern(value)}["']"""
                for key, value in program.items()
                if key in ("name", "path")
            ]
            anchor = folder.contains(_MANIFEST, r"^\[\[bin\]\][^\[]*" + r"[^\[]*".join(lines))
            claim = f"The `{name}` program starts in `{path}`"
            yield folder.proposal(Topic.ENTRY, claim, _MANIFEST, f"bin.{name}", anchor)
    for name in folder.files("src/main.rs") if not programs else ():
        claim = f"The Rust program starts in {folder.path(name)}"
        yield folder.proposal(Topic.ENTRY, claim, name, "", folder.exists(name))
