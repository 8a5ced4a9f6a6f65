"""Questions to git. Each only reads, and has an answer for a project that does not use git."""

import getpass
import os
import subprocess
from pathlib import Path

_TIMEOUT_SECONDS = 20


def list_files(root: Path) -> list[str]:
    """Tracked and untracked files that are not ignored. Some may have been deleted."""
    listing = _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [os.fsdecode(name) for name in (listing or b"").split(b"\0") if name]


def user_name(root: Path) -> str:
    if name := (_git(root, "config", "user.name") or b"").decode(errors="replace").strip():
        return name
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""


def head(root: Path) -> str | None:
    return (_git(root, "rev-parse", "--verify", "--quiet", "HEAD") or b"").decode().strip() or None


def commits(root: Path, path: str, most: int) -> list[str]:
    """The commits that changed a file, newest first."""
    return (
        (_git(root, "rev-list", f"--max-count={most}", "HEAD", "--", path) or b"").decode().split()
    )


def show(root: Path, commit: str, path: str) -> bytes | None:
    return _git(root, "cat-file", "blob", f"{commit}:./{path}")


def _git(root: Path, *arguments: str) -> bytes | None:
    options = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
    try:
        result = subprocess.run(
            ["git", *options, *arguments],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return result.stdout if result.returncode == 0 else None
