"""`exists:` holds while a path exists, and `file:` while its content is as sealed."""

import posixpath
from dataclasses import replace

from killick.code.source import Source
from killick.code.view import View
from killick.evidence.kinds.case import Case, moved, no_file, top_of
from killick.evidence.moves.lookalikes import MARGIN_AT_SEALING, Fit, record_lookalikes, successors
from killick.evidence.moves.sketch import Sketch, sketch_of
from killick.evidence.pins import rewording
from killick.evidence.verdicts import FILE, Change, Evidence, Place
from killick.memory import aletheia
from killick.memory.record import AnchorSeal

# The share of its lines that an edited file must have kept, under its own name and under another.
_SAME_NAME, _NEW_NAME = 0.4, 0.6
_DISTINCTIVE_BYTES = 20


def seal(case: Case) -> AnchorSeal:
    view, path = case.view, case.anchor.path
    source = view.source(path)
    sealed = AnchorSeal(
        case.spec,
        shape=source.digest if source else "",
        sketch=str(_sketch(view, path, is_folder=source is None)),
        blobs=((path, source.blob_id),) if source and case.anchor.kind != "exists" else (),
    )
    lookalikes, crowded = record_lookalikes(path, _fits(view, path, sealed, MARGIN_AT_SEALING))
    return replace(sealed, twins=lookalikes, crowded=crowded)


def check(case: Case) -> Evidence:
    view, anchor = case.view, case.anchor
    evidence, path = case.evidence(), anchor.path
    if not (view.exists(path) if anchor.kind == "exists" else view.source(path)):
        if len(candidates := follow(case) or _with_its_symbols(case)) != 1:
            return no_file(case, "path-missing", candidates)
        path = candidates[0]
        rewordings = rewording.for_new_path(case.claim, anchor.path, path)
        move = f"{anchor.path} → {path}"
        evidence = moved(evidence, replace(anchor, path=path), move, rewordings)
    source = view.source(path)
    evidence = replace(evidence, blame=top_of(source) if source else None)
    if anchor.kind == "file" and source and _has_changed(case, source):
        evidence = replace(evidence, changes=changes_to(case, source, source.digest))
        return evidence.broken("file-changed", f"{path} has changed since it was sealed")
    return evidence


def changes_to(
    case: Case, source: Source, mark: str, place: Place | None = None
) -> tuple[Change, ...]:
    """For a file that differs from its seal. `mark` tells one such difference from another."""
    if (sealed := case.seal) is None:
        return ()
    old, blob = case.anchor.path, dict(sealed.blobs).get(case.anchor.path, "")
    new = source.path
    return (Change(new, None, "edited", old, new, FILE, sealed.shape, blob, mark, place),)


def follow(case: Case) -> list[str]:
    """What a missing file or folder has become. More than one means that it cannot be told."""
    view, path, sealed = case.view, case.anchor.path, case.seal
    if sealed is None or not sealed.sketch or view.obstacle(path):
        return []
    present = [each.place for each in sealed.twins if view.exists(each.place)]
    return successors(path, sealed, _fits(view, path, sealed, margin=0), present)


def _with_its_symbols(case: Case) -> list[str]:
    """A file that the claim names as the home of a declaration goes where the declaration went."""
    if not (case.seal and case.seal.implied):
        return []
    moves = (each for old, each in case.symbols if old.path == case.anchor.path and each.move)
    return sorted({each.path for each in moves if each.path})


def _has_changed(case: Case, source: Source) -> bool:
    if case.seal:
        return source.digest != case.seal.shape
    seal = case.anchor.aletheia_seal
    return bool(seal) and not aletheia.is_seal_of(seal, str(source.text))


def _fits(view: View, origin: str, sealed: AnchorSeal, margin: float) -> dict[str, Fit]:
    """Every path that could be the sealed one."""
    is_folder, sketch = not sealed.shape, Sketch.parse(sealed.sketch)
    folder, name = posixpath.split(origin)
    fits: dict[str, Fit] = {}
    for path in view.folders() if is_folder else _candidate_files(view, origin, sealed.shape):
        has_name, is_neighbour = posixpath.basename(path) == name, posixpath.dirname(path) == folder
        if path in (origin, ""):
            continue
        source = None if is_folder else view.source(path)
        is_distinctive = source is None or len(source.text.data) >= _DISTINCTIVE_BYTES
        if source and source.digest == sealed.shape and (has_name or is_distinctive):
            fits[path] = Fit(0 if has_name else 1, is_copy=True)
        elif (has_name or is_neighbour) and is_distinctive and (is_folder or source):
            likeness = sketch.similarity(_sketch(view, path, is_folder)) + margin
            if likeness >= (_SAME_NAME if has_name else _NEW_NAME):
                fits[path] = Fit(2 if has_name else 3, is_copy=False)
    return fits


def _candidate_files(view: View, origin: str, digest: str) -> list[str]:
    """Its neighbours, its namesakes and its copies."""
    folder, name = posixpath.split(origin)
    suffix = posixpath.splitext(origin)[1]
    namesakes = (each for each in view.listing().files_ending(name) if suffix or each != name)
    copies = (each.path for each in view.copies(digest, suffix)) if suffix else ()
    return sorted({*view.folder(folder), *namesakes, *copies})


def _sketch(view: View, path: str, is_folder: bool) -> Sketch:
    if is_folder:
        inside = filter(view.exists, view.listing().below(path))
        return Sketch.of(each.removeprefix(path) for each in inside)
    source = view.source(path)
    return sketch_of(source) if source else Sketch.of(())
