"""The commands. Each runs on the worker, and says what the client should be shown afterwards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast, get_args

from lsprotocol import converters, types

from killick.base.encoding import decode
from killick.base.errors import KillickError, NoStoreError, NotFoundError
from killick.base.file_uris import file_of
from killick.evidence.anchors import Anchor
from killick.evidence.verdicts import Verdict
from killick.live import change_pages, drafts
from killick.live.board import Board
from killick.live.doubts import Shown, has_changes
from killick.live.instruction_offers import anchors_at
from killick.live.project import SOURCE
from killick.lsp.editor import Editor
from killick.lsp.uris import path_in
from killick.memory.format.merge_conflicts import Side
from killick.memory.note import Note
from killick.project import Project
from killick.render import payloads, reports, text
from killick.render.graph import FORMATS

Arguments = Mapping[str, Any]


class ArgumentError(KillickError):
    """One is missing, or is not of its type."""


@dataclass(frozen=True)
class Outcome:
    result: object = None
    message: str = ""
    show: types.ShowDocumentParams | None = None


def reseal(editor: Editor, arguments: Arguments) -> Outcome:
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
            else Outcome({"resealed": [v.id for v in verdicts]})
        )
    boards = _boards(editor, arguments)
    return Outcome(
        {"resealed": [each for b in boards for each in b.project.reseal_moves().resealed]}
    )


def show_changes(editor: Editor, arguments: Arguments) -> Outcome:
    board, verdicts = in_doubt(editor, arguments)
    if not verdicts:
        raise KillickError("nothing has changed since that was sealed")
    uri = editor.spellings.uri(change_pages.write(board, verdicts))
    return Outcome({"page": uri}, show=types.ShowDocumentParams(uri=uri, take_focus=True))


def in_doubt(editor: Editor, arguments: Arguments) -> tuple[Board, list[Verdict]]:
    """Those of the named memories that have changes to show."""
    ids = _ids(arguments)
    board = _board(editor, arguments, ids[0])
    memories = map(board.project.memory_set().find, dict.fromkeys(ids))
    board.catch_up(ids)
    return board, list(filter(has_changes, map(board.verdict_of, memories)))


def supersede(editor: Editor, arguments: Arguments) -> Outcome:
    memory_id = _text(arguments, "id")
    board = _board(editor, arguments, memory_id)
    if arguments.get("claim") is not None:
        claim, force = _text(arguments, "claim"), _is_forced(arguments)
        return _done(board.project.supersede(memory_id, claim, source=SOURCE, force=force))
    return _opened(editor, drafts.start_successor(board.project.root, board.project.get(memory_id)))


def retract(editor: Editor, arguments: Arguments) -> Outcome:
    memory_id, reason = _text(arguments, "id"), _text(arguments, "reason", default="")
    return _done(_board(editor, arguments, memory_id).project.retract(memory_id, reason=reason))


def restore(editor: Editor, arguments: Arguments) -> Outcome:
    memory_id = _text(arguments, "id")
    return _done(_board(editor, arguments, memory_id).project.restore(memory_id))


def confirm(editor: Editor, arguments: Arguments) -> Outcome:
    memory_id = _text(arguments, "id")
    return _done(_board(editor, arguments, memory_id).project.confirm(memory_id))


def lock(editor: Editor, arguments: Arguments) -> Outcome:
    memory_id, is_locked = _text(arguments, "id"), arguments.get("locked") is not False
    return _done(_board(editor, arguments, memory_id).project.lock(memory_id, locked=is_locked))


def purge(editor: Editor, arguments: Arguments) -> Outcome:
    memory_id, apply = _text(arguments, "id"), arguments.get("apply") is True
    result = _board(editor, arguments, memory_id).project.purge(memory_id, apply=apply)
    return Outcome(asdict(result), reports.purge(result))


def resolve(editor: Editor, arguments: Arguments) -> Outcome:
    file, keep = _text(arguments, "file"), _text(arguments, "keep")
    if keep not in get_args(Side):
        raise ArgumentError("`keep` must be ours or theirs")
    boards = _boards(editor, arguments)
    board = next((each for each in boards if each.problem_in(file)), boards[0])
    return _done(board.project.resolve(file, cast(Side, keep)))


def graph(editor: Editor, arguments: Arguments) -> Outcome:
    if (form := _text(arguments, "format", default="html")) not in FORMATS:
        raise ArgumentError(f"the format {form!r} is none of {', '.join(FORMATS)}")
    return Outcome({"content": FORMATS[form](_boards(editor, arguments)[0].project.graph())})


def remember(editor: Editor, arguments: Arguments) -> Outcome:
    if (file := file_of(_text(arguments, "uri"))) is None:
        raise KillickError("only a file on disk can be remembered; save it first")
    if drafts.is_draft(file):
        return _finish_draft(editor, file)
    range_, root = _range(arguments), editor.projects.root_for(file)
    if not (file.is_file() or file in editor.projects.texts):
        raise KillickError(f"{file} is not a file")
    if arguments.get("claim") is not None:
        Note(_text(arguments, "claim"))  # A refused claim must leave no new store behind.
    project = editor.projects.at(Project.init(root).root).project
    if (source := project.shown(path_in(root, file) or "")) is None:
        raise KillickError(f"{file} cannot be read")
    save = partial(project.remember, source=SOURCE, force=_is_forced(arguments))
    if arguments.get("references") is True:
        anchors = anchors_at(project.view(), source, range_.start.line)
        return _saved(save(_text(arguments, "claim"), anchors=anchors))
    anchor = drafts.anchor_at(project.view(), source, editor.positions.span(source.text, range_))
    anchor = anchor or Anchor("exists", source.path)
    if arguments.get("claim") is None:
        return _opened(editor, drafts.start_draft(root, anchor))
    return _saved(save(_text(arguments, "claim"), anchors=[str(anchor)]))


def open_memory(editor: Editor, arguments: Arguments) -> Outcome:
    """What a code lens does: open the memory that most needs attention."""
    ids = _ids(arguments)
    board = _board(editor, arguments, ids[0])
    verdicts = [board.verdict_of(board.memory_set.find(each)) for each in ids]
    worst = min(verdicts, key=lambda each: (each.state != "stale", each.is_verified))
    return Outcome(
        show=types.ShowDocumentParams(uri=editor.uri(board, worst.memory.file), take_focus=True)
    )


COMMANDS: dict[str, Callable[[Editor, Arguments], Outcome]] = {
    "killick.reseal": reseal,
    "killick.showChanges": show_changes,
    "killick.supersede": supersede,
    "killick.retract": retract,
    "killick.restore": restore,
    "killick.remember": remember,
    "killick.confirm": confirm,
    "killick.lock": lock,
    "killick.purge": purge,
    "killick.resolve": resolve,
    "killick.graph": graph,
    "killick.open": open_memory,
}


def _finish_draft(editor: Editor, file: Path) -> Outcome:
    draft = str(editor.projects.texts.get(file) or decode(file.read_bytes()))
    project = editor.projects.at(drafts.root_of(draft)).project
    verdict = project.remember_note(drafts.note_of(draft))
    file.unlink(missing_ok=True)
    return Outcome(payloads.memory(verdict), f"{_announcement(verdict)} The draft can be closed.")


def _opened(editor: Editor, draft: Path) -> Outcome:
    uri, lines = editor.spellings.uri(draft), draft.read_text("utf-8").split("\n")
    line = next(number for number, each in enumerate(lines) if each.startswith("claim:"))
    cursor = types.Position(
        line=line, character=editor.positions.units(lines[line].removesuffix('"'))
    )
    show = types.ShowDocumentParams(
        uri=uri, take_focus=True, selection=types.Range(start=cursor, end=cursor)
    )
    return Outcome({"draft": uri}, show=show)


def _done(verdict: Verdict) -> Outcome:
    message = text.line(verdict) if verdict.falls else ""
    return Outcome(payloads.memory(verdict), message)


def _saved(verdict: Verdict) -> Outcome:
    return Outcome(payloads.memory(verdict), _announcement(verdict))


def _announcement(verdict: Verdict) -> str:
    pins = ", ".join(pin for each in verdict.anchors for pin in each.pins)
    notes = [
        f"Saved memory {verdict.id}",
        *([f"pinned: {pins}"] if pins else []),
        *verdict.warnings,
    ]
    return text.one_line("; ".join(notes)) + "."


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
    ids = arguments.get("ids") or [_text(arguments, "id")]
    if not (isinstance(ids, list) and all(isinstance(each, str) for each in ids)):
        raise ArgumentError("`ids` must be a list of strings")
    return ids


def _shown(arguments: Arguments) -> Shown | None:
    if not isinstance(shown := arguments.get("shown"), dict | None):
        raise ArgumentError("`shown` must be an object, as `killick/changes` gives it")
    return shown


def _range(arguments: Arguments) -> types.Range:
    try:
        return converters.get_converter().structure(arguments["range"], types.Range)
    except Exception as error:  # cattrs raises a group of whatever went wrong.
        raise ArgumentError("the command needs `range`, as an LSP range") from error
