"""The requests that only read. Each runs on the worker, and takes the editor and its parameters."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lsprotocol import types

from killick.base.errors import KillickError
from killick.base.file_uris import file_of
from killick.code.text import Point
from killick.evidence.cards.as_shown import digest_as_shown
from killick.evidence.verdicts import Place, Verdict
from killick.live import authoring, doubts, drafts, lookup
from killick.live.board import Board
from killick.live.entries import extent_of
from killick.live.hover import Hover, code_card, summary
from killick.live.marks import home_of, line_of
from killick.live.offers import Offer, offers_for
from killick.lsp.commands import in_doubt
from killick.lsp.editor import Editor
from killick.memory.memory_set import Problem
from killick.render import conditions, payloads, text

_MOST_SYMBOLS = 500
_COMPLETION_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "file": types.CompletionItemKind.File,
    "symbol": types.CompletionItemKind.Function,
    "tag": types.CompletionItemKind.Value,
    "id": types.CompletionItemKind.Reference,
}


def hover(editor: Editor, params: types.HoverParams) -> types.Hover | None:
    file = file_of(params.text_document.uri)
    point = editor.positions.point(editor.text_of(file), params.position)
    if memory_file := _memory_file(editor, file):
        parts = [_hover_in_memory_file(editor, *memory_file, file, point)]
    else:
        parts = [
            _about_memories(editor, b, lookup.hovered(b, path, point))
            for b, path in _projects(editor, file)
        ]
    value = editor.markup.rule.join(filter(None, parts))
    kind = types.MarkupKind.PlainText if editor.markup.is_plain else types.MarkupKind.Markdown
    return types.Hover(contents=types.MarkupContent(kind=kind, value=value)) if value else None


def code_lenses(editor: Editor, params: types.CodeLensParams) -> list[types.CodeLens]:
    return [
        types.CodeLens(
            range=editor.positions.range(
                editor.text_of(file), editor.text_of(file).line_span(line)
            ),
            command=types.Command(
                title=title,
                command="killick.open",
                arguments=[editor.target(board, {"ids": [each.id for each in verdicts]})],
            ),
        )
        for file, board, line, title, verdicts in _lines(editor, params.text_document.uri)
        if editor.settings.code_lens
    ]


def inlay_hints(editor: Editor, params: types.InlayHintParams) -> list[types.InlayHint]:
    return [
        types.InlayHint(
            position=editor.positions.position(
                editor.text_of(file), editor.text_of(file).line_span(line).end
            ),
            label=title,
            tooltip="\n".join(
                text.one_line(f"[{text.flags(each)}] {each.claim}") for each in verdicts
            ),
            padding_left=True,
        )
        for file, _, line, title, verdicts in _lines(editor, params.text_document.uri)
        if editor.settings.inlay_hints and params.range.start.line <= line <= params.range.end.line
    ]


def workspace_symbols(
    editor: Editor, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    ranked = [
        [(board, memory) for memory in board.project.search(params.query) if memory.is_active]
        for board in editor.projects.boards.values()
    ]
    # The stores take turns, so that a large one does not crowd out the others.
    found = islice(filter(None, chain(*zip_longest(*ranked))), _MOST_SYMBOLS)
    shown = ((board, board.verdict_of(memory)) for board, memory in found)
    return [
        types.SymbolInformation(
            name=text.one_line(verdict.claim),
            kind=types.SymbolKind.String,
            location=editor.location(board, _best_place(board, verdict)),
            container_name=text.one_line(f"memory {verdict.id} [{text.flags(verdict)}]"),
        )
        for board, verdict in shown
    ]


def completion(editor: Editor, params: types.CompletionParams) -> types.CompletionList | None:
    file, end = file_of(params.text_document.uri), params.position
    if not (memory_file := _memory_file(editor, file)):
        return None
    content = editor.text_of(file)
    items = []
    for each in authoring.completions(*memory_file, content, editor.positions.point(content, end)):
        start = types.Position(
            line=end.line, character=end.character - editor.positions.units(each.replaces)
        )
        items.append(
            types.CompletionItem(
                label=each.text,
                kind=_COMPLETION_KINDS[each.kind],
                detail=each.detail or None,
                text_edit=types.TextEdit(
                    range=types.Range(start=start, end=end), new_text=each.text
                ),
            )
        )
    return types.CompletionList(is_incomplete=True, items=items)


def definition(editor: Editor, params: types.DefinitionParams) -> types.Location | None:
    file = file_of(params.text_document.uri)
    if not (memory_file := _memory_file(editor, file)):
        return None
    place = authoring.definition_at(*memory_file, editor.text_of(file), params.position.line)
    return editor.location(memory_file[0], place) if place else None


def memories(editor: Editor, params: Any) -> dict[str, object]:
    """`killick/memories`: all the active ones, those of one file, or those that a query finds."""
    uri, query = getattr(params, "uri", None), getattr(params, "query", None)
    boards = editor.projects.boards.values()
    if isinstance(query, str) and query.strip():
        searched = ((b, memory) for b in boards for memory in b.project.search(query)[:50])
        found = [(board, board.verdict_of(each)) for board, each in searched if each.is_active]
    elif uri is None:
        found = [(board, verdict) for board in boards for verdict in board.verdicts()]
    else:
        projects = _projects(editor, file_of(str(uri)))
        found = [(board, verdict) for board, path in projects for verdict in _about(board, path)]
    is_whole = uri is None and not (isinstance(query, str) and query.strip())
    problems = [
        _problem(editor, board, each)
        for board in (boards if is_whole else ())
        for each in board.memory_set.problems
    ]
    counts = Counter(verdict.condition for _, verdict in found if verdict.memory.is_active)
    return {
        "memories": [describe(editor, board, verdict) for board, verdict in found],
        "problems": problems,
        "conditions": conditions.tally(counts, unreadable=len(problems)),
    }


def _problem(editor: Editor, board: Board, problem: Problem) -> payloads.Payload:
    location = editor.location(board, line_of(board, problem.path, problem.line - 1))
    return {**vars(problem), "location": location, "root": editor.spellings.uri(board.project.root)}


def changes(editor: Editor, params: Any) -> dict[str, object]:
    """`killick/changes`: what a client needs to draw its own diffs for some memories in doubt."""
    arguments = {key: getattr(params, key, None) for key in ("ids", "root")}
    board, verdicts = in_doubt(editor, arguments)
    return {
        "memories": [describe(editor, board, each) for each in verdicts],
        "shown": {each.id: digest_as_shown(board.view, each) for each in verdicts},
        "diffs": [
            _diff(editor, board, each, verdicts)
            for each in doubts.comparisons(board.view, board.history, verdicts)
        ],
    }


def _diff(
    editor: Editor, board: Board, comparison: doubts.Comparison, verdicts: list[Verdict]
) -> payloads.Payload:
    path, source = comparison.path, board.last_seen(comparison.path)
    spans = [span for each in comparison.changes for span in extent_of(each, source)]
    first = next(each for each in verdicts if each.id in comparison.ids)
    line = doubts.telling_line(board.view, board.history, first, comparison)
    place = line_of(board, path, spans[0].start.line if line is None and spans else line or 0)
    # The tab of a deleted file still has its text, which would show as no change at all.
    exists = board.view.source(path) is not None
    return {
        "path": path,
        "ids": comparison.ids,
        "sealed": comparison.sealed,
        "why_not": comparison.why_not or None,
        "changed": [text.change_name(each) for each in comparison.changes],
        "ranges": [editor.location(board, Place(path, each)).range for each in spans],
        "location": editor.location(board, place) if exists else None,
    }


def describe(editor: Editor, board: Board, verdict: Verdict) -> payloads.Payload:
    """A memory's JSON, with what a view needs to show it and act on it."""
    payload = payloads.memory(verdict)
    for anchor, evidence in zip(payload["anchors"], verdict.anchors, strict=True):
        place = (
            Place(evidence.path, evidence.span)
            if evidence.path and evidence.span
            else evidence.blame
        )
        anchor["location"] = editor.location(board, place) if place else None
    actions = [
        types.Command(
            title=each.title,
            command=f"killick.{each.action}",
            arguments=[editor.target(board, each.arguments)],
        )
        for each in offers_for(board, verdict)
    ]
    root = editor.spellings.uri(board.project.root)
    return {
        **payload,
        "uri": editor.uri(board, verdict.memory.file),
        "root": root,
        "actions": actions,
    }


def _about(board: Board, path: str) -> list[Verdict]:
    memory = board.memory_in(path) if board.project.is_memory_file(path) else None
    return [board.verdict_of(memory)] if memory else board.verdicts_in(path)


def _projects(editor: Editor, file: Path | None) -> list[tuple[Board, str]]:
    return editor.projects.reaching(file) if file else []


def _memory_file(editor: Editor, file: Path | None) -> tuple[Board, str] | None:
    if file and drafts.is_draft(file):
        try:
            return editor.projects.at(drafts.root_of(str(editor.text_of(file)))), ""
        except KillickError:
            return None
    return next(
        (pair for pair in _projects(editor, file) if pair[0].project.is_memory_file(pair[1])), None
    )


def _hover_in_memory_file(
    editor: Editor, board: Board, path: str, file: Path | None, point: Point
) -> str:
    content, own = editor.text_of(file), board.memory_in(path)
    is_on_claim = own is not None and own.lines.get("claim") == point.line
    if memory := own if is_on_claim else authoring.memory_at(board, content, point.line):
        return _about_memories(editor, board, [board.verdict_of(memory)])
    evidence = authoring.evidence_at(board, path, content, point.line)
    return code_card(board, evidence, editor.markup) if evidence else ""


def _about_memories(editor: Editor, board: Board, verdicts: list[Verdict]) -> str:
    link_to = partial(_command_uri, editor, board) if editor.runs_links else None
    return Hover(board, editor.markup, partial(editor.uri, board), link_to).about(verdicts)


def _command_uri(editor: Editor, board: Board, offer: Offer) -> str:
    arguments = json.dumps([editor.target(board, offer.arguments)])
    return f"command:killick.{offer.action}?{quote(arguments, safe='')}"


def _lines(
    editor: Editor, uri: str
) -> Iterator[tuple[Path | None, Board, int, str, list[Verdict]]]:
    file = file_of(uri)
    for board, path in _projects(editor, file):
        for line, verdicts in lookup.by_line(board, path).items():
            # Unnamed, they would seem to be about whatever the first line declares.
            title = "This file: " * (line is None) + summary(verdicts)
            yield file, board, line or 0, title, verdicts


def _best_place(board: Board, verdict: Verdict) -> Place:
    places = (Place(each.path, each.span) for each in verdict.anchors if each.path and each.span)
    return next(places, None) or home_of(board, verdict)
