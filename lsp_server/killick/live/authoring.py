"""Help with writing a memory file by hand. It goes by lines, so it works on half-written YAML."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from killick.base.errors import KillickError
from killick.code.text import Point, Text
from killick.evidence.anchors import ANCHOR_KINDS, parse_anchor
from killick.evidence.verdicts import Evidence, Place
from killick.live.board import Board
from killick.live.marks import line_of
from killick.memory.record import Memory, Status
from killick.render.text import one_line

_VALUE = re.compile(r"""(?:\s*-\s+|(?P<key>\w+):\s*(?:\[(?:[^\]]*,)?\s*)?)(?P<quote>["']?)""")
_KEYS = ("claim", "anchors", "tags", "confidence", "status", "ttl", "supersedes")
_ID_KEYS = ("supersedes", "superseded_by")
_MOST_COMPLETIONS = 300


class Completion(NamedTuple):
    text: str
    kind: Literal["keyword", "file", "symbol", "tag", "id"]
    replaces: str
    """The text just before the cursor that it takes the place of."""
    detail: str = ""


def completions(board: Board, path: str, text: Text, point: Point) -> list[Completion]:
    typed = text.slice(text.offset(Point(point.line, 0)), text.offset(point))
    key = _key_of(text, point.line)
    if key is None:
        return []
    if not (value := _VALUE.match(typed)):
        is_key = re.fullmatch(r"\w*", typed)
        return [Completion(f"{each}: ", "keyword", typed) for each in _KEYS] if is_key else []
    others = [memory for memory in board.memory_set.active() if memory.file != path]
    found = list(_values(board, others, key, typed[value.end() :]))
    if value["quote"] == '"':
        found = [each._replace(text=each.text.replace('"', '\\"')) for each in found]
    return found[:_MOST_COMPLETIONS]


def evidence_at(board: Board, path: str, text: Text, line: int) -> Evidence | None:
    """What the anchor on a line stands for."""
    if _key_of(text, line) != "anchors" or not (spec := _value_on(text.line(line))):
        return None
    memory = board.memory_in(path)
    if memory is None or spec not in memory.anchors:
        memory = Memory("", "", anchors=(spec,))
    return next(each for each in board.verdict_of(memory).anchors if each.spec == spec)


def definition_at(board: Board, path: str, text: Text, line: int) -> Place | None:
    evidence = evidence_at(board, path, text, line)
    if evidence and evidence.path and (source := board.project.shown(evidence.path)):
        symbol = source.symbols.get(evidence.symbol or "")
        span = symbol.name_spans[0] if symbol else evidence.span
        return Place(source.path, span) if span else evidence.blame
    memory = memory_at(board, text, line)
    return line_of(board, memory.file, memory.lines.get("claim", 0)) if memory else None


def memory_at(board: Board, text: Text, line: int) -> Memory | None:
    """The other memory that a line refers to."""
    key, value = _key_of(text, line), _value_on(text.line(line))
    try:
        if key == "anchors" and (anchor := parse_anchor(value)).kind == "memory":
            return board.memory_set.find(anchor.target)
        return board.memory_set.find(value) if key in _ID_KEYS else None
    except KillickError:
        return None


def _key_of(text: Text, line: int) -> str | None:
    """The key that a line of the front matter belongs to. None outside the front matter."""
    above = [text.line(number) for number in range(line)]
    if sum(each.rstrip() == "---" for each in above) != 1:
        return None
    keys = (re.match(r"(\w+):", each) for each in reversed([*above, text.line(line)]))
    return next((key[1].lower() for key in keys if key), "")


def _value_on(line: str) -> str:
    if not (match := _VALUE.match(line)):
        return ""
    if match["quote"] == '"':
        try:
            return str(json.JSONDecoder().raw_decode(line, match.start("quote"))[0])
        except ValueError:
            return ""
    return line[match.end() :].rstrip().removesuffix(match["quote"])


def _values(board: Board, memories: list[Memory], key: str, typed: str) -> Iterator[Completion]:
    kind, has_kind, rest = typed.partition(":")
    path, has_path, name = rest.partition("::")
    if key == "tags":
        tags = sorted({tag for memory in memories for tag in memory.tags} - {typed})
        yield from (Completion(tag, "tag", typed) for tag in tags)
    elif key == "status":
        yield from (Completion(status, "keyword", typed) for status in get_args(Status))
    elif key in _ID_KEYS or (key == "anchors" and has_kind and kind == "memory"):
        start = typed if key in _ID_KEYS else rest
        fitting = (each for each in memories if each.id.startswith(start))
        yield from (Completion(each.id, "id", start, one_line(each.claim)) for each in fitting)
    elif key == "anchors" and not has_kind:
        yield from (Completion(f"{each}:", "keyword", typed) for each in ANCHOR_KINDS)
    elif key == "anchors" and kind == "absent" and not has_path:
        folders = (each for each in board.view.folders() if each and rest.lower() in each.lower())
        yield from (Completion(f"{each}/**", "file", rest) for each in folders)
    elif key == "anchors" and not has_path:
        paths = (each for each in board.view.paths() if rest.lower() in each.lower())
        yield from (Completion(each, "file", rest) for each in paths if board.view.exists(each))
    elif key == "anchors" and kind == "symbol" and path in board.view.paths():
        source = board.view.source(path)
        for symbol in source.symbols.values() if source else ():
            if name.lower() in symbol.name.lower():
                yield Completion(symbol.name, "symbol", name, symbol.kind)
