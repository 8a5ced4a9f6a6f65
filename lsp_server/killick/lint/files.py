"""Which files tell coding agents about a project."""

import os
import posixpath
import re
from pathlib import Path

from killick.code.view import View

_NAMES = frozenset(
    (
        *("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"),
        *(".cursorrules", ".clinerules", ".windsurfrules"),
    )
)
TOOL_PLACES = (
    ".github/copilot-instructions.md",
    ".github/instructions/",
    ".cursor/rules/",
    ".claude/rules/",
    ".clinerules/",
    ".windsurf/rules/",
    ".serena/memories/",
)
_TOOL_FOLDER = re.compile(f"(?:^|/)(?:{'|'.join(map(re.escape, TOOL_PLACES))})")
_AUXILIARY = re.compile(
    r"(?:^|[/._-])(?:tests?|specs?|testdata|fixtures?|examples?|samples?|docs?|vendor)[/._-]",
    re.IGNORECASE,
)
VENDORED = ("vendor", "third_party", "third-party", "Pods")
_IS_VENDORED = re.compile(f"(?:^|/)(?:{'|'.join(VENDORED)})/")
_INSTALLED_SKILL = re.compile(r"(?:^|/)\.[\w-]+/skills/")
_CLINE_TEXT = re.compile(r"(?:^|/)\.clinerules/.*\.txt$")
_CLINE_SCRIPT = re.compile(r"(?:^|/)\.clinerules/(?:workflows|hooks)/")
_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(_MARKDOWN)


def is_auxiliary(path: str) -> bool:
    """Tests, examples, documentation and copied code, which are full of other projects' names."""
    return _AUXILIARY.search(path) is not None


def is_vendored(path: str) -> bool:
    """Committed copies of dependencies, which can dwarf a project."""
    return _IS_VENDORED.search(path) is not None


def own_paths(view: View) -> list[str]:
    return [path for path in view.paths() if not is_vendored(path)]


def is_instruction_file(path: str) -> bool:
    # A skill is written for any project, and a workflow for one job.
    if _INSTALLED_SKILL.search(path) or _CLINE_SCRIPT.search(path):
        return False
    is_text = is_markdown(path) or _CLINE_TEXT.search(path)
    return posixpath.basename(path) in _NAMES or bool(is_text and _TOOL_FOLDER.search(path))


def instruction_files(view: View) -> list[str]:
    """At any depth. One that is a link to another, as CLAUDE.md often is, is left out."""
    by_place: dict[object, str] = {}
    for path in sorted(_named_so(view), key=lambda path: ((view.root / path).is_symlink(), path)):
        if view.source(path):
            by_place.setdefault(view.disk.locate(path) or path, path)
    return sorted(by_place.values())


def unopened_files(view: View) -> list[str]:
    """Those that are there, but that `instruction_files` could not open."""
    there = (path for path in _named_so(view) if os.path.lexists(view.root / path))
    return sorted(path for path in there if not (view.source(path) or (view.root / path).is_dir()))


def _named_so(view: View) -> set[str]:
    # Personal notes are often ignored by git, and agents read them all the same.
    return {*filter(is_instruction_file, own_paths(view)), *_NAMES}


def home_of(path: str) -> str:
    """The folder that a file speaks of: `web` for `web/AGENTS.md` and `web/.cursor/rules/a.mdc`."""
    tool_folder = _TOOL_FOLDER.search(path)
    return path[: tool_folder.start()] if tool_folder else posixpath.dirname(path)


def has_own_instructions(folder: Path) -> bool:
    """A quick look at the top of a folder, for when listing all of it is too slow."""
    return any(os.path.lexists(folder / each) for each in (*_NAMES, *TOOL_PLACES))
