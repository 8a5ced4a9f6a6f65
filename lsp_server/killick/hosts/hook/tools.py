"""What an agent's tool call reads, seeks or changes."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from killick.code.shell import read_command_line

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "target_file", "path")
_PATHS_KEYS = ("paths", "files", "filePaths", "include")
_COMMAND_KEYS = ("command", "input", "patchText")
_EDITING = re.compile(r"edit|write|patch|replace|create|delete|insert", re.IGNORECASE)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.*\S)", re.MULTILINE)
_RESULT_KEYS = ("tool_response", "tool_result", "tool_output", "toolResult")
_FAILED = re.compile(r"exit(?:ed with)?[ _]?code\W{1,3}[1-9]", re.IGNORECASE)
_OUTPUT_END = 20_000
_KEYWORDS = re.compile(r"\\[A-Za-z]|\b(?:def|class|func|function|fn|const|type)\b")
_MOST_WORDS = 200
# Of a path or a search. A script that is written through the shell can be far longer.
_LONGEST = 4_096


@dataclass(frozen=True)
class ToolUse:
    kind: Literal["look", "edit", "shell"]
    paths: tuple[str, ...] = ()
    """As the agent gave them. For a shell command, any word that could be one."""
    search: str = ""
    replacement: tuple[str, str] | None = None
    """The old and the new text of an edit."""
    command: str = ""
    patched: tuple[str, ...] = ()
    """The files of a patch that a shell command applies."""

    @property
    def edited(self) -> tuple[str, ...]:
        return self.paths if self.kind == "edit" else self.patched


def read_tool_use(name: str, arguments: object) -> ToolUse | None:
    # Copilot CLI gives a patch as it is.
    if isinstance(arguments, str) and _PATCHED_FILE.search(arguments):
        arguments = {"input": arguments}
    # Some hosts report every tool, and killick's own have said all that there is to say.
    if not isinstance(arguments, Mapping) or "killick" in name:
        return None

    def text(*keys: str) -> str:
        return next((v for key in keys if (v := arguments.get(key)) and isinstance(v, str)), "")

    command = " ".join(map(str, _listed(arguments, "command"))) or text(*_COMMAND_KEYS)
    if command.lstrip().startswith("***") and (patched := _PATCHED_FILE.findall(command)):
        return ToolUse("edit", _plausible(patched))
    paths = _plausible(_paths_in(arguments))
    # Copilot CLI has one tool that views and edits, whose `command` says which.
    if command == "view":
        return ToolUse("look", paths)
    if _EDITING.search(name) and paths:
        old, new = (text(f"{age}_string", f"{age}String", f"{age}_str") for age in ("old", "new"))
        return ToolUse("edit", paths, replacement=(old, new) if old and new else None)
    if command:
        return _shell_use(command, text("workdir", "dir_path"))
    return ToolUse("look", paths, _sought([text("pattern", "query")]))


def failure_in(fields: Mapping[str, object], is_presumed: bool) -> str:
    """The output of a tool that failed. Hosts say so by an error, or by an exit code."""
    texts = list(_texts_in([fields.get(key) for key in _RESULT_KEYS]))
    error = list(_texts_in([fields.get("error"), fields.get("error_message")]))
    output = "\n".join([*error, *texts])
    if not (is_presumed or error or _FAILED.search(output)):
        return ""
    return (
        output
        if len(output) <= 2 * _OUTPUT_END
        else f"{output[:_OUTPUT_END]}\n{output[-_OUTPUT_END:]}"
    )


def _texts_in(values: Iterable[object], depth: int = 3) -> Iterator[str]:
    for value in values:
        if isinstance(value, Mapping) and depth:
            yield from (f"{key}: {each}" for key, each in value.items() if isinstance(each, int))
            yield from _texts_in(value.values(), depth - 1)
        elif isinstance(value, str) and value:
            yield value


def _paths_in(arguments: Mapping[str, object]) -> Iterator[str]:
    several = [each for each in _listed(arguments, "replacements") if isinstance(each, Mapping)]
    single = (each.get(key) for each in (arguments, *several) for key in _PATH_KEYS)
    listed = (each for key in _PATHS_KEYS for each in _listed(arguments, key))
    return (each for each in (*single, *listed) if each and isinstance(each, str))


def _listed(arguments: Mapping[str, object], key: str) -> list[object]:
    return value if isinstance(value := arguments.get(key), list) else []


def _shell_use(command: str, folder: str) -> ToolUse:
    line, folders, quoted = read_command_line(command), [folder], list[str]()
    for each in line.commands[:_MOST_WORDS]:
        if each.words[0] == "cd":
            folders.append(posixpath.join(folders[-1], each.words[-1]))
        quoted += (word for word in each.words if " " in word)
    # From the text, which has the files of redirections too.
    words = [*re.findall(r"[^\s'\"`;|&<>()=]+", line.text)[:_MOST_WORDS], *quoted[:_MOST_WORDS]]
    files = [word for word in words if "." in word or "/" in word]
    # After an opening `cd`, as into another worktree, a namesake here is not meant.
    leaves_at_once = [each.words[0] for each in line.commands[:1]] == ["cd"]
    homes = {folders[leaves_at_once], folders[-1]}
    paths = (posixpath.join(each, file) for each in homes for file in files)
    patterns = (pattern for each in line.commands for pattern in each.patterns)
    named = _PATCHED_FILE.findall(command)
    patched = _plausible(posixpath.join(each, file) for each in sorted(homes) for file in named)
    seen = (*patched, *_plausible(sorted(paths)))
    return ToolUse("shell", seen, _sought(patterns), command=command, patched=patched)


def _sought(patterns: Iterable[str]) -> str:
    """In `\\bdef total\\(|add`, the names are `total` and `add`. A phrase is left as it is."""
    choices = _KEYWORDS.sub(" ", "|".join(patterns)[:_LONGEST]).replace("\\", "").split("|")
    names = (re.fullmatch(r"\W*(\w+(?:\.\w+)*)\W*", each) for each in choices)
    return " ".join(f"`{n[1]}`" if n else each for n, each in zip(names, choices, strict=True))


def _plausible(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(path for path in paths if len(path) <= _LONGEST)
