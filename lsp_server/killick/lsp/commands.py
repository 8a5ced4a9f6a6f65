"""The commands. Each runs on the worker, and says what the client should be shown afterwards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast, get_args

from lsprotocol import converters, types

from killick.base.encoding import decode
from killick.base.errors import KillickError, NoStoreError, NotFoundError
from killick.base.file_uris import file_of
from killick.code.view import View
from killick.evidence.anchors import Anchor
from killick.evidence.verdicts import Verdict
from killick.live import change_pages, drafts, receipts, successors
from killick.live.board import Board
from killick.live.doubts import Shown, has_changes, in_reading_order
from killick.live.hover import worst_first
from killick.live.instruction_offers import anchors_at
from killick.live.project import SOURCE
from killick.live.targets import Targets, check_of, declarations_in, name_of, targets_at
from killick.lsp.actions import as_shown
from killick.lsp.editor import Editor
from killick.memory.format.merge_conflicts import Side
from killick.memory.note import Note
from killick.project import Project
from killick.render import payloads, reports, text
from killick.render.graph import FORMATS

Arguments = Mapping[str, Any]


class ArgumentError(KillickError):
    """One is missing, or is not of its type."""


@dataclass(frozen=True)
class CommandResult:
    result: object = None
    message: str = ""
    show: types.ShowDocumentParams | None = None


def reseal(editor: Editor, arguments: Arguments) -> CommandResult:
    if "id" in arguments or "ids" in arguments:
        ids, force = _ids(arguments), _is_forced(arguments)
        project = _board(editor, arguments, ids[0]).project
        if (shown := _shown(arguments)) is None:
            verdicts: Sequence[Verdict] = project.reseal_many(
                ids, force=force, source=SOURCE
            ).memories
        else:
            verdicts = project.reseal_as_shown(ids, shown, force)
        return (
            _done(verdicts[0])
            if "id" in arguments
            else CommandResult({"resealed": [v.id for v in verdicts]})
        )
    boards = _boards(editor, arguments)
    return CommandResult(
        {"resealed": [each for b in boards for each in b.project.reseal_moves().resealed]}
    )


def show_changes(editor: Editor, arguments: Arguments) -> CommandResult:
    board, verdicts = in_doubt(editor, arguments)
    if not verdicts:
        raise KillickError("nothing has changed since that was sealed")
    uri = editor.spellings.uri(change_pages.write(board, verdicts))
    return CommandResult({"page": uri}, show=types.ShowDocumentParams(uri=uri, take_focus=True))


def in_doubt(editor: Editor, arguments: Arguments) -> tuple[Board, list[Verdict]]:
    """Those of the named memories that have changes to show, in the order of the code."""
    ids = _ids(arguments)
    board = _board(editor, arguments, ids[0])
    memories = map(board.project.memory_set().find, dict.fromkeys(ids))
    board.catch_up(ids)
    return board, in_reading_order(filter(has_changes, map(board.verdict_of, memories)))


def supersede(editor: Editor, arguments: Arguments) -> CommandResult:
    memory_id = _text(arguments, "id")
    project = _board(editor, arguments, memory_id).project
    if arguments.get("claim") is None:
        return _opened(editor, drafts.start_successor(project.root, project.get(memory_id)))
    claim, anchors = _text(arguments, "claim"), _anchors(arguments)
    verdict = successors.supersede(project, memory_id, claim, anchors, _is_forced(arguments))
    return _saved(project, verdict, arguments)


def retract(editor: Editor, arguments: Arguments) -> CommandResult:
    memory_id, reason = _text(arguments, "id"), _text(arguments, "reason", default="")
    project = _board(editor, arguments, memory_id).project
    verdict = project.retract(memory_id, reason=reason)
    return _told(verdict, receipts.what_fell(project, verdict), arguments)


def restore(editor: Editor, arguments: Arguments) -> CommandResult:
    memory_id = _text(arguments, "id")
    verdict, notes = receipts.restore(_board(editor, arguments, memory_id).project, memory_id)
    message = "; ".join([f"Restored memory {verdict.id}", *notes]) if notes else ""
    return _told(verdict, message, arguments)


def confirm(editor: Editor, arguments: Arguments) -> CommandResult:
    memory_id = _text(arguments, "id")
    return _done(_board(editor, arguments, memory_id).project.confirm(memory_id))


def lock(editor: Editor, arguments: Arguments) -> CommandResult:
    memory_id, is_locked = _text(arguments, "id"), arguments.get("locked") is not False
    return _done(_board(editor, arguments, memory_id).project.lock(memory_id, locked=is_locked))


def purge(editor: Editor, arguments: Arguments) -> CommandResult:
    memory_id, apply = _text(arguments, "id"), arguments.get("apply") is True
    result = _board(editor, arguments, memory_id).project.purge(memory_id, apply=apply)
    return CommandResult(asdict(result), reports.purge(result))


def resolve(editor: Editor, arguments: Arguments) -> CommandResult:
    file, keep = _text(arguments, "file"), _text(arguments, "keep")
    if keep not in get_args(Side):
        raise ArgumentError("`keep` must be ours or theirs")
    boards = _boards(editor, arguments)
    board = next((each for each in boards if each.problem_in(file)), boards[0])
    return _done(board.project.resolve(file, cast(Side, keep)))


def graph(editor: Editor, arguments: Arguments) -> CommandResult:
    if (form := _text(arguments, "format", default="html")) not in FORMATS:
        raise ArgumentError(f"the format {form!r} is none of {', '.join(FORMATS)}")
    return CommandResult({"content": FORMATS[form](_boards(editor, arguments)[0].project.graph())})


def remember(editor: Editor, arguments: Arguments) -> CommandResult:
    if drafts.is_draft(file := _file(arguments)):
        return _finish_draft(editor, file)
    for board, path in editor.projects.containing(file):
        board.project.refuse_if_lagging(path)
    root, anchors = _root_for(editor, arguments, file), _anchors(arguments)
    if anchors is None:
        view, source = as_shown(editor, root, file)
        span = editor.positions.span(source.text, _range(arguments))
        if arguments.get("references") is True:
            anchors = anchors_at(view, source, span.start.line)
        else:
            anchors = list(map(str, targets_at(view, source, span).meant))
    if arguments.get("claim") is None and anchors:
        return _opened(editor, drafts.start_draft(Project.init(root).root, anchors))
    # A refused claim must leave no new store behind.
    note = Note(_text(arguments, "claim"), anchors, source=SOURCE, force=_is_forced(arguments))
    project = editor.projects.at(Project.init(root).root).project
    return _saved(project, project.remember_note(note), arguments)


def targets(editor: Editor, arguments: Arguments) -> CommandResult:
    """What a claim would rest on, for a client that shows it and lets the user change it."""
    if "id" in arguments:
        board = _board(editor, arguments, memory_id := _text(arguments, "id"))
        verdict = board.verdict_of(board.project.memory_set().find(memory_id))
        root, view, others = board.project.root, board.view, []
        found = Targets(successors.evidence_kept(verdict), [])
    else:
        root = _root_for(editor, arguments, file := _file(arguments))
        view, source = as_shown(editor, root, file)
        found = targets_at(view, source, editor.positions.span(source.text, _range(arguments)))
        others = declarations_in(source)
    lists = {"meant": found.meant, "around": found.around, "others": others}
    described = {key: [_target(view, each) for each in anchors] for key, anchors in lists.items()}
    return CommandResult({"root": editor.spellings.uri(root), **described})


def find(editor: Editor, arguments: Arguments) -> CommandResult:
    query, status = _text(arguments, "query", default=""), arguments.get("status")
    found = [
        {
            "id": memory.id,
            "claim": memory.claim,
            "uri": editor.uri(board, memory.file),
            "root": editor.spellings.uri(board.project.root),
        }
        for board in editor.projects.boards.values()
        for memory in board.project.search(query)
        if status in (None, memory.status)
    ]
    return CommandResult({"found": found})


def open_memory(editor: Editor, arguments: Arguments) -> CommandResult:
    """What a code lens does: open the memory that most needs attention."""
    ids = _ids(arguments)
    board = _board(editor, arguments, ids[0])
    verdicts = [board.verdict_of(board.memory_set.find(each)) for each in ids]
    worst = worst_first(verdicts)[0]
    return CommandResult(
        show=types.ShowDocumentParams(uri=editor.uri(board, worst.memory.file), take_focus=True)
    )


COMMANDS: dict[str, Callable[[Editor, Arguments], CommandResult]] = {
    "killick.reseal": reseal,
    "killick.showChanges": show_changes,
    "killick.supersede": supersede,
    "killick.retract": retract,
    "killick.restore": restore,
    "killick.remember": remember,
    "killick.targets": targets,
    "killick.find": find,
    "killick.confirm": confirm,
    "killick.lock": lock,
    "killick.purge": purge,
    "killick.resolve": resolve,
    "killick.graph": graph,
    "killick.open": open_memory,
}


def _finish_draft(editor: Editor, file: Path) -> CommandResult:
    draft = str(editor.projects.texts.get(file) or decode(file.read_bytes()))
    project = editor.projects.at(drafts.root_of(draft)).project
    verdict = project.remember_note(drafts.note_of(draft))
    file.unlink(missing_ok=True)
    message = f"{receipts.announcement(project, verdict)} The draft can be closed."
    return CommandResult(payloads.memory(verdict), message)


def _target(view: View, anchor: Anchor) -> payloads.Payload:
    words = {"name": name_of(view, anchor), "check": check_of(anchor)}
    return {"anchor": str(anchor), "path": anchor.path, **words}


def _opened(editor: Editor, draft: Path) -> CommandResult:
    uri, lines = editor.spellings.uri(draft), draft.read_text("utf-8").split("\n")
    line = next(number for number, each in enumerate(lines) if each.startswith("claim:"))
    cursor = types.Position(
        line=line, character=editor.positions.units(lines[line].removesuffix('"'))
    )
    show = types.ShowDocumentParams(
        uri=uri, take_focus=True, selection=types.Range(start=cursor, end=cursor)
    )
    return CommandResult({"draft": uri}, show=show)


def _done(verdict: Verdict) -> CommandResult:
    return CommandResult(payloads.memory(verdict))


def _saved(project: Project, verdict: Verdict, arguments: Arguments) -> CommandResult:
    verdict = replace(verdict, warnings=receipts.warnings_on(verdict))
    return _told(verdict, receipts.announcement(project, verdict), arguments)


def _told(verdict: Verdict, message: str, arguments: Arguments) -> CommandResult:
    """A `quiet` client shows the message itself, with buttons."""
    if arguments.get("quiet") is True:
        return CommandResult({**payloads.memory(verdict), "message": text.one_line(message)})
    return CommandResult(payloads.memory(verdict), message)


def _file(arguments: Arguments) -> Path:
    if (file := file_of(_text(arguments, "uri"))) is None:
        raise KillickError("only a file on disk can be remembered; save it first")
    return file


def _root_for(editor: Editor, arguments: Arguments, file: Path) -> Path:
    named = file_of(_text(arguments, "root")) if arguments.get("root") else None
    return named or editor.projects.root_for(file)


def _boards(editor: Editor, arguments: Arguments) -> list[Board]:
    if arguments.get("root") and (root := file_of(_text(arguments, "root"))):
        return [editor.projects.at(root)]
    if not editor.projects.boards:
        raise NoStoreError("this workspace has no memory store; Remember makes one")
    return list(editor.projects.boards.values())


def _board(editor: Editor, arguments: Arguments, memory_id: str) -> Board:
    *others, last = _boards(editor, arguments)
    for board in others:
        try:
            board.project.memory_set().find(memory_id)
        except NotFoundError:
            continue
        return board
    return last


def _text(arguments: Arguments, key: str, default: str | None = None) -> str:
    value = default if arguments.get(key) is None else arguments[key]
    if not isinstance(value, str):
        raise ArgumentError(f"the command needs `{key}`, as a string")
    return value


def _is_forced(arguments: Arguments) -> bool:
    return arguments.get("force") is True


def _ids(arguments: Arguments) -> list[str]:
    return _strings(arguments.get("ids") or [_text(arguments, "id")], "ids")


def _anchors(arguments: Arguments) -> list[str] | None:
    return None if arguments.get("anchors") is None else _strings(arguments["anchors"], "anchors")


def _strings(value: object, key: str) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
        raise ArgumentError(f"`{key}` must be a list of strings")
    return value


def _shown(arguments: Arguments) -> Shown | None:
    if not isinstance(shown := arguments.get("shown"), dict | None):
        raise ArgumentError("`shown` must be an object, as `killick/changes` gives it")
    return shown


def _range(arguments: Arguments) -> types.Range:
    try:
        return converters.get_converter().structure(arguments["range"], types.Range)
    except Exception as error:  # cattrs raises a group of whatever went wrong.
        raise ArgumentError("the command needs `range`, as an LSP range") from error
