"""Which folder's instruction files an editor should check."""

from pathlib import Path

from killick.code import git
from killick.lint.files import has_own_instructions, home_of


def root_of_workspace(folder: Path) -> Path | None:
    """None for a folder outside git that shows no such file, since it may be huge to search."""
    return _repository(folder) or (folder if has_own_instructions(folder) else None)


def root_of_file(file: Path) -> Path | None:
    """None for the user's own notes in their home folder, which speak of no one project."""
    home = Path(home_of(file.as_posix()))
    is_personal = Path.home().resolve() in (home, home.parent) and not (home / ".git").exists()
    return _repository(home) or (None if is_personal else home)


def _repository(folder: Path) -> Path | None:
    top = git.top_level(folder)
    # Some people keep their home folder in git, for its settings.
    return None if top == Path.home().resolve() else top
