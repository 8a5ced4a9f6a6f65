"""What only a host's transcript tells. The formats are unofficial, so misfits are passed over."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from killick.hosts.hook.tools import read_tool_use

_TRANSCRIPT_BYTES = 4 * 2**20


def edits_in_transcript(file: str) -> list[str]:
    """The files that Claude Code changed since the last prompt, for set-ups with no tool hooks."""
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
            if use and use.edited:
                edits[str(block.get("id"))] = use.edited
            elif block.get("is_error"):
                edits.pop(str(block.get("tool_use_id")), None)
    return [path for paths in edits.values() for path in paths]


def last_summary(file: str) -> str:
    """What Gemini CLI put in place of the history when it last compacted that."""
    lines = (line for line in reversed(_last_lines(Path(file))) if b"<state_snapshot>" in line)
    for line in lines:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            entry = json.loads(line)
            if entry["type"] == "user" and "<state_snapshot>" in entry["content"][0]["text"]:
                return str(entry["content"][0]["text"])
    return ""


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
