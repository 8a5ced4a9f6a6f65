"""Questions to git. Each only reads, and has an answer for a project that does not use git."""

import getpass
import os
import subprocess
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from io import BytesIO
from pathlib import Path

from killick.base.roots import STORE_NAMES

_TIMEOUT_SECONDS = 20
_OPTIONS = [
    *("--no-optional-locks", "-c", "core.fsmonitor=false"),
    # A partial clone would otherwise download what it lacks.
    *("-c", "protocol.allow=never"),
]
_PLAIN_DIFF = ["--relative", "--no-color", "--no-ext-diff", "--no-textconv"]
_LOG = ["-c", "log.showSignature=false", "-c", "log.follow=false", "log", *_PLAIN_DIFF]


def list_files(root: Path) -> list[str]:
    """Tracked and untracked files that are not ignored, but for stores. Some may be deleted."""
    # A store has a folder for each seal, which would take most of git's time.
    flags = ["-z", "--cached", "--others", "--exclude-standard"]
    flags += (f"--exclude={each}/" for each in STORE_NAMES)
    tracked_stores = (f":(exclude){each}" for each in STORE_NAMES)
    return names(run(root, "ls-files", *flags, "--", ".", *tracked_stores, literal=False))


def not_checked_out(root: Path, *patterns: str) -> list[str]:
    """The files that a sparse checkout leaves out, and the submodules that were not fetched."""
    found = []
    for record in names(
        run(root, "ls-files", "-z", "-t", "--stage", "--", *patterns, literal=False)
    ):
        details, _, path = record.partition("\t")
        is_submodule = details[2:].startswith("160000")
        needed = root / path / ".git" if is_submodule else root / path
        found += [path] if (is_submodule or details[0] == "S") and not needed.exists() else []
    return found


def submodules(root: Path) -> list[str]:
    """Fetched or not."""
    records = (each.partition("\t") for each in names(run(root, "ls-files", "-z", "--stage")))
    return [path for details, _, path in records if details.startswith("160000")]


def user_name(root: Path) -> str:
    if name := (run(root, "config", "user.name") or b"").decode(errors="replace").strip():
        return name
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""


def head(root: Path) -> str | None:
    return (run(root, "rev-parse", "--verify", "--quiet", "HEAD") or b"").decode().strip() or None


def branch(root: Path) -> str:
    """Empty when HEAD is detached."""
    return (run(root, "branch", "--show-current") or b"").decode(errors="replace").strip()


def has_branch(root: Path, name: str) -> bool:
    return bool(run(root, "for-each-ref", f"refs/heads/{name}", f"refs/remotes/*/{name}"))


def changed_files(root: Path) -> list[str]:
    """Those with uncommitted changes, and new ones."""
    staged = run(root, "diff-index", *_PLAIN_DIFF, "--cached", "--name-only", "-z", "HEAD", "--")
    others = run(root, "ls-files", "-z", "--modified", "--others", "--exclude-standard")
    return sorted({*names(staged), *names(others)})


def commits(root: Path, path: str, most: int) -> list[str]:
    """The commits that changed a file, newest first."""
    return (
        (run(root, "rev-list", f"--max-count={most}", "HEAD", "--", path) or b"").decode().split()
    )


def first_commits_since(root: Path, path: str, moment: datetime, most: int) -> list[str]:
    """The commits that changed a file from then on, oldest first."""
    since = f"--since={moment.isoformat()}"
    return (
        (run(root, "rev-list", "--reverse", since, "HEAD", "--", path) or b"")
        .decode()
        .split()[:most]
    )


def versions_changing(
    top: Path, pattern: str, globs: Iterable[str], since: datetime
) -> list[tuple[str, str, bytes]]:
    """The commit, path and content of each file that gained or lost such a line, oldest first.

    The oldest commits of a shallow clone seem to add everything, and so are not named.
    """
    options = ["--no-renames", "--diff-filter=AM", "--raw", "--no-abbrev", "-z", "--format=/%H %P"]
    options += ["--date-order", "--reverse", f"--since={since.isoformat()}", f"-G{pattern}"]
    log = run(top, *_LOG, *options, "HEAD", "--", *(f":(glob){g}" for g in globs), literal=False)
    commit, found, has_roots = "", [], not is_shallow(top)
    for field in (fields := iter(names(log))):
        if field.startswith("/"):
            commit, *parents = field[1:].split()
            commit = commit if parents or has_roots else ""
        else:
            found.append((commit, next(fields), field.split()[3]))
    asked = "".join(f"{blob_id}\n" for *_, blob_id in found).encode()
    answer = BytesIO(run(top, "cat-file", "--batch=%(objectsize)", given=asked) or b"")
    contents = (answer.read(int(size) + 1)[:-1] for size in answer)
    return [(commit, path, raw) for (commit, path, _), raw in zip(found, contents, strict=False)]


def commits_with(root: Path, text: str, folder: str) -> list[str]:
    """Commits on any branch that added or removed some text below a folder."""
    options = ("--all", "--no-textconv", "--no-show-signature", "-i", f"-S{text}", "--max-count=20")
    return [
        each[:7]
        for each in (run(root, "log", *options, "--format=%H", "--", folder) or b"")
        .decode()
        .split()
    ]


def messages(root: Path, most: int) -> list[tuple[str, str]]:
    """The last commits' short ids and messages."""
    log = (
        run(root, "log", "--no-show-signature", "-z", f"--max-count={most}", "--format=%h %B")
        or b""
    ).decode(errors="replace")
    return [
        (commit, message)
        for commit, _, message in (e.partition(" ") for e in log.split("\0"))
        if commit
    ]


def show(root: Path, commit: str, path: str) -> bytes | None:
    return run(root, "cat-file", "blob", f"{commit}:./{path}")


def blob(root: Path, blob_id: str) -> bytes | None:
    return run(root, "cat-file", "blob", blob_id)


def missing_blobs(root: Path, blob_ids: Collection[str]) -> set[str]:
    asked = "".join(f"{each}\n" for each in blob_ids).encode()
    answer = run(root, "cat-file", "--batch-check", given=asked) or b""
    lines = zip(blob_ids, answer.splitlines(), strict=False)
    present = {each for each, line in lines if b" blob " in line}
    return set(blob_ids) - present


def top_level(folder: Path) -> Path | None:
    top = (run(folder, "rev-parse", "--show-toplevel") or b"").rstrip(b"\r\n")
    return Path(os.fsdecode(top)).resolve() if top else None


def common_dir(root: Path) -> Path | None:
    """The git folder that all of a repository's work trees share."""
    folder = (run(root, "rev-parse", "--git-common-dir") or b"").rstrip(b"\r\n")
    return (root / os.fsdecode(folder)).resolve() if folder else None


def prefix(root: Path) -> str:
    """The way from the top of the repository to `root`: empty, or ending in `/`."""
    return os.fsdecode((run(root, "rev-parse", "--show-prefix") or b"").rstrip(b"\r\n"))


def is_shallow(root: Path) -> bool:
    return (run(root, "rev-parse", "--is-shallow-repository") or b"").strip() == b"true"


def is_ignored(root: Path, paths: Iterable[str]) -> bool:
    """Whether git would ignore any of these paths, which need not exist."""
    spelled = (f"./{path}" for path in paths)
    return bool(run(root, "check-ignore", "--no-index", "--", *spelled, literal=False))


def is_private(root: Path, path: str) -> bool:
    """Whether git ignores a file that it does not track. Its own folder may be a submodule's."""
    # No rule names git's own files, and in CI its config holds a token.
    if ".git" in path.lower().split("/"):
        return True
    file = root / path
    folder = next((each for each in file.parents if each.is_dir()), root)
    return bool(
        run(folder, "check-ignore", "--", f"./{file.relative_to(folder).as_posix()}", literal=False)
    )


def uncommitted(root: Path) -> list[str]:
    """The files of the last commit that may have changed or gone since."""
    # Unlike `git diff`, this never writes the index.
    options = ["--name-only", "-z", "--no-renames", "--diff-filter=DM"]
    return names(run(root, "diff-index", *_PLAIN_DIFF, *options, "HEAD", "--"))


def has_path(root: Path, commit: str, path: str) -> bool:
    return bool(run(root, "ls-tree", commit, "--", path))


def removals(root: Path) -> dict[str, str] | None:
    """The commit that last removed or renamed each file, newest first. None if git cannot say."""
    options = ["--no-renames", "--diff-filter=D", "--name-only", "-z", "--format=/%H"]
    if (log := run(root, *_LOG, *options, "HEAD", "--")) is None:
        return None
    commit, found = "", dict[str, str]()
    for name in names(log):
        if name.startswith("/"):
            commit = name[1:]
        else:
            found.setdefault(name.removeprefix("\n"), commit)
    return found


def renames(root: Path, commit: str | None) -> dict[str, tuple[str, int]]:
    """What a commit, or else the index, renamed each file to, and how alike they are in percent."""
    command = (
        [*_LOG, "-1", "--format=", commit]
        if commit
        else ["diff-index", *_PLAIN_DIFF, "--cached", "HEAD"]
    )
    fields = names(run(root, *command, "-M", "--diff-filter=R", "--name-status", "-z", "--"))
    records = zip(fields[::3], fields[1::3], fields[2::3], strict=False)
    return {old: (new, int(status.strip()[1:])) for status, old, new in records}


def added_lines(root: Path, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each line that was ever added to these files, after its commit. Newest first."""
    log = run(root, *_LOG, "--patch", "--unified=0", "--format=/%H", "HEAD", "--", *paths)
    commit = ""
    for line in (log or b"").decode(errors="replace").split("\n"):
        if line.startswith("/"):
            commit = line[1:]
        elif line.startswith("+") and not line.startswith("+++ "):
            yield commit, line[1:]


def files_with_word(root: Path, commit: str, word: str, outside: Iterable[str]) -> list[str]:
    """`outside` has the names of folders to leave out, at any depth."""
    options = ["-l", "-z", "-I", "-w", "-F", "--no-color", "--no-full-name"]
    skipped = [f":(exclude,glob)**/{each}/**" for each in outside]
    found = run(root, "grep", *options, "-e", word, commit, "--", *skipped, literal=False)
    return [name.removeprefix(f"{commit}:") for name in names(found)]


def commits_changing(root: Path, word: str, paths: Iterable[str], most: int) -> list[str]:
    """The commits that added or removed a line with a word of letters, digits and `_:-`."""
    options = [f"--max-count={most}", "--format=%H", "--no-patch", f"-G{word}"]
    return (run(root, *_LOG, *options, "HEAD", "--", *paths) or b"").decode().split()


def names(output: bytes | None) -> list[str]:
    """The fields of what git prints with `-z`."""
    return [os.fsdecode(name) for name in (output or b"").split(b"\0") if name]


def run(root: Path, *arguments: str, literal: bool = True, given: bytes = b"") -> bytes | None:
    """What git prints, or None if it fails. With `literal`, a path is never a pattern."""
    options = [*_OPTIONS, "--literal-pathspecs"] if literal else _OPTIONS
    try:
        result = subprocess.run(
            ["git", *options, *arguments],
            cwd=root,
            input=given,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return result.stdout if result.returncode == 0 else None
