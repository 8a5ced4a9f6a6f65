"""What an agent's tool call reads, seeks or changes."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "target_file", "path")
_EDITING = re.compile(r"edit|write|patch|replace|create|delete|insert", re.IGNORECASE)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.*\S)", re.MULTILINE)
_RESULT_KEYS = ("tool_response", "tool_result", "tool_output", "toolResult")
_FAILED = re.compile(r"exit(?:ed with)?[ _]?code\W{1,3}[1-9]", re.IGNORECASE)
_OUTPUT_END = 20_000
_MOST_WORDS = 200
# Of a path or a search. A script that is written through the shell can be far longer.
_LONGEST = 4_096
_TRANSCRIPT_BYTES = 4 * 2**20


@dataclass(frozen=True)
class ToolUse:
    kind: Literal["look", "edit", "shell"]
    paths: tuple[str, ...] = ()
    """As the agent gave them. For a shell command, any word that could be one."""
    search: str = ""
    replacement: tuple[str, str] | None = None
    """The old and the new text of an edit."""
    command: str = ""


def read_tool_use(name: str, arguments: object) -> ToolUse | None:
    if not isinstance(arguments, Mapping):
        return None
    texts = {key: value for key, value in arguments.items() if isinstance(value, str)}
    command = arguments.get("command") or arguments.get("input") or ""
    command = " ".join(map(str, command)) if isinstance(command, list) else str(command)
    if patched := _PATCHED_FILE.findall(command):
        return ToolUse("edit", _plausible(patched))
    parts = arguments.get("replacements")
    several = (
        [each for each in parts if isinstance(each, Mapping)] if isinstance(parts, list) else []
    )
    paths = _plausible(
        str(each[key]) for each in (texts, *several) for key in _PATH_KEYS if each.get(key)
    )
    if _EDITING.search(name) and paths:
        old, new = (
            texts.get(f"{age}_string") or texts.get(f"{age}String") for age in ("old", "new")
        )
        return ToolUse("edit", paths, replacement=(old, new) if old and new else None)
    if command:
        words = re.findall(r"[^\s'\"`;|&<>()=]+", command)[:_MOST_WORDS]
        is_search = re.search(r"\b(?:rg|grep|ag|ack)\b", command)
        return ToolUse(
            "shell",
            _plausible(word for word in words if "." in word or "/" in word),
            command[:_LONGEST] if is_search else "",
            command=command,
        )
    pattern = texts.get("pattern") or texts.get("query") or ""
    # In `\bdef total\(`, the name is what follows the keyword.
    sought = re.sub(
        r"\\[A-Za-z]|\b(?:def|class|func|function|fn|const|type)\b", " ", pattern[:_LONGEST]
    )
    return ToolUse("look", paths, sought.replace("\\", "").strip())


def failure_in(fields: Mapping[str, object]) -> str:
    """The output of a tool that failed. Hosts say so by an error, or by an exit code."""
    texts = list(_texts_in([fields.get(key) for key in _RESULT_KEYS]))
    error = list(_texts_in([fields.get("error"), fields.get("error_message")]))
    output = "\n".join([*error, *texts])
    if not (error or _FAILED.search(output)):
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


def edits_in_transcript(file: str) -> list[str]:
    """The files changed since the last prompt, for set-ups that have no hook after each tool.

    The format is Claude Code's, and unofficial, so whatever does not fit is passed over.
    """
    edits: dict[str, tuple[str, ...]] = {}
    for kind, content in _messages(Path(file)):
        blocks = (
            [each for each in content if isinstance(each, dict)]
            if isinstance(content, list)
            else []
        )
        if kind == "user" and not any(each.get("type") == "tool_result" for each in blocks):
            edits.clear()
        for block in blocks:
            use = read_tool_use(str(block.get("name")), block.get("input"))
            if use and use.kind == "edit":
                edits[str(block.get("id"))] = use.paths
            elif block.get("is_error"):
                edits.pop(str(block.get("tool_use_id")), None)
    return [path for paths in edits.values() for path in paths]


def _plausible(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(path for path in paths if len(path) <= _LONGEST)


def _messages(file: Path) -> Iterator[tuple[object, object]]:
    for line in _last_lines(file):
        try:
            entry = json.loads(line)
            yield entry["type"], entry["message"]["content"]
        except (ValueError, KeyError, TypeError, RecursionError):
            continue


def _last_lines(file: Path) -> list[bytes]:
    try:
        if not file.is_file():
            return []
        with file.open("rb") as stream:
            stream.seek(max(file.stat().st_size - _TRANSCRIPT_BYTES, 0))
            return stream.readlines()
    except OSError:
        return []
