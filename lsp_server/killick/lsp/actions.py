"""Code actions. Each is an edit, or a command that the server runs, so they work in any client."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from lsprotocol import types

from killick.base.errors import KillickError
from killick.base.file_uris import file_of
from killick.code.disk import Disk
from killick.code.source import Source
from killick.code.view import View
from killick.live import change_pages, drafts, lookup
from killick.live.code_fixes import mend_for
from killick.live.offers import Offer, offers_at, offers_on_page
from killick.live.targets import targets_at
from killick.lsp.editor import Editor
from killick.lsp.uris import path_in
from killick.render.text import one_line

KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor]


def code_actions(editor: Editor, params: types.CodeActionParams) -> list[types.CodeAction]:
    if (file := file_of(params.text_document.uri)) is None:
        return []
    context = params.context
    if drafts.is_draft(file):
        offers = _draft_offers(editor, file, params)
    elif change_pages.is_page(file):
        offers = _page_offers(editor, file, params)
    else:
        offers = _offers(editor, file, params)
    # A light bulb on every declaration would be noise, so one that is not asked for needs a cause.
    if context.trigger_kind == types.CodeActionTriggerKind.Automatic and not drafts.is_draft(file):
        offers = (offer for offer in offers if offer.mends)
    actions = [
        _action(offer, context) for offer in sorted(offers, key=lambda each: each.is_last_resort)
    ]
    actions[:0] = _mends(editor, file, params)
    return [each for each in actions if not context.only or each.kind in context.only]


def _mends(
    editor: Editor, file: Path, params: types.CodeActionParams
) -> Iterator[types.CodeAction]:
    """The first way out of a violation is an edit of the code. A deletion is never preferred."""
    for board, path in editor.projects.reaching(file):
        span = editor.positions.span(text := editor.text_of(file), params.range)
        for verdict in (each for each in lookup.around(board, path, span) if each.violated):
            if mend := mend_for(board, verdict, path, span.start.line):
                edit = types.TextEdit(editor.positions.range(text, mend.span), mend.text)
                yield types.CodeAction(
                    title=mend.title,
                    kind=KINDS[0],
                    diagnostics=_marks_of([verdict.id], params.context) or None,
                    is_preferred=bool(mend.text) or None,
                    edit=types.WorkspaceEdit(changes={params.text_document.uri: [edit]}),
                )


def _offers(editor: Editor, file: Path, params: types.CodeActionParams) -> Iterator[Offer]:
    text, projects = editor.text_of(file), editor.projects.containing(file)
    span = editor.positions.span(text, params.range)
    for board, path in editor.projects.reaching(file):
        for offer in offers_at(board, path, span):
            yield offer.with_arguments(editor.target(board, offer.arguments))
    if any(b.project.is_half_typed(path) or b.project.is_memory_file(path) for b, path in projects):
        return
    # A library that the user has wandered into is no place to start a store.
    folders = editor.projects.folders
    if folders and not projects and not any(map(file.is_relative_to, folders)):
        return
    try:
        meant = targets_at(*as_shown(editor, editor.projects.root_for(file), file), span).meant
    except KillickError:
        return
    if meant[0].kind != "exists":
        subject = (
            one_line(meant[0].target)
            if [each.kind for each in meant] == ["symbol"]
            else "this code"
        )
        yield Offer(f"Remember something about {subject}", "remember", _here(params))


def as_shown(editor: Editor, root: Path, file: Path) -> tuple[View, Source]:
    """A file as the user sees it, in a project that need not have a store yet."""
    board, path = editor.projects.boards.get(root), path_in(root, file)
    view = board.view if board else View(Disk(root))
    if path and board and (source := board.project.shown(path)):
        return view, source
    if path and file in editor.projects.texts:
        return view, Source(path, editor.projects.texts[file])
    if path and (source := view.source(path)):
        return view, source
    raise KillickError(f"{file} is not a file of {root} that can be read")


def _draft_offers(editor: Editor, file: Path, params: types.CodeActionParams) -> Iterator[Offer]:
    try:
        draft = str(editor.text_of(file))
        board, note = editor.projects.at(drafts.root_of(draft)), drafts.note_of(draft)
        board.project.rehearse(note)
    except KillickError:
        return
    verb = "Supersede with" if note.supersedes else "Remember"
    yield Offer(f"{verb} this draft", "remember", _here(params), is_preferred=True)


def _page_offers(editor: Editor, file: Path, params: types.CodeActionParams) -> Iterator[Offer]:
    content = editor.text_of(file)
    try:
        page = change_pages.read(content)
        board = editor.projects.at(page.project)
    except KillickError:
        return
    at_hand = change_pages.ids_at(content, editor.positions.span(content, params.range), page.shown)
    for offer in offers_on_page(board, page, at_hand):
        yield offer.with_arguments(editor.target(board, offer.arguments))


def _here(params: types.CodeActionParams) -> dict[str, object]:
    return {"uri": params.text_document.uri, "range": params.range}


def _marks_of(ids: Collection[str], context: types.CodeActionContext) -> list[types.Diagnostic]:
    # The context holds other servers' diagnostics too.
    ours = (
        each
        for each in context.diagnostics
        if each.source == "killick" and isinstance(each.data, dict)
    )
    return [each for each in ours if each.data and _is_about(each.data, ids)]


def _action(offer: Offer, context: types.CodeActionContext) -> types.CodeAction:
    return types.CodeAction(
        title=offer.title,
        kind=KINDS[0] if offer.mends or offer.is_preferred else KINDS[1],
        diagnostics=_marks_of(offer.mends, context) or None,
        is_preferred=offer.is_preferred or None,
        command=types.Command(
            title=offer.title, command=f"killick.{offer.action}", arguments=[offer.arguments]
        ),
    )


def _is_about(data: dict[str, Any], ids: Collection[str]) -> bool:
    return any(each in ids for each in data.get("ids") or [data.get("id")])


def draft_diagnostics(editor: Editor, file: Path) -> list[types.Diagnostic]:
    """Why a draft cannot be saved yet, since its action is not offered until it can."""
    text = editor.text_of(file)
    if file not in editor.projects.texts or not file.exists():
        return []
    claim_line = next((n for n in range(text.line_count) if text.line(n).startswith("claim:")), 0)
    try:
        editor.projects.at(drafts.root_of(str(text))).project.rehearse(drafts.note_of(str(text)))
    except KillickError as refusal:
        line = getattr(refusal, "line", claim_line)
        diagnostic = types.Diagnostic(
            range=editor.positions.range(text, text.line_span(line)),
            message=one_line(f"Not ready yet: {refusal}"),
            severity=types.DiagnosticSeverity.Information,
            source="killick",
        )
        return [diagnostic]
    return []
