"""`symbol:` holds while the declaration exists, there or where it went, and its pins hold."""

import re
from collections.abc import Sequence
from dataclasses import replace

from killick.code.languages import missing_extra
from killick.code.meaning.by_name import excerpt_of
from killick.code.meaning.extents import bare, patterns_in
from killick.code.meaning.narrowing import left_out_of
from killick.code.names import join_name, path_of, split_name
from killick.code.resolving.names import symbol_at
from killick.code.source import LARGEST_PARSED_FILE, Source, Symbol
from killick.code.syntax.outline import ONE_WORD_TEST
from killick.evidence.anchors import Anchor
from killick.evidence.kinds.case import Case, moved, no_file, top_of, unparsed, which_of
from killick.evidence.moves.following import follow, seal_identity
from killick.evidence.pins import rewording
from killick.evidence.pins.choosing import choose_pins
from killick.evidence.pins.holdings import Holdings
from killick.evidence.pins.losses import Loss, find_losses
from killick.evidence.pins.respelling import may_be_respelled
from killick.evidence.pins.roles import shown
from killick.evidence.reach.comparison import change_of, changes_since, passed_over
from killick.evidence.reach.earlier_sight import EarlierSight, may_reach_inner_code
from killick.evidence.reach.fingerprints import DECLARATION, IMPORT
from killick.evidence.reach.walk import Walk, reach_of
from killick.evidence.verdicts import SHAPE, Change, Evidence, Place
from killick.memory.record import AnchorSeal


def seal(case: Case) -> AnchorSeal:
    symbol = symbol_at(case.view, f"{case.anchor.path}::{case.anchor.target}")
    blank = AnchorSeal(case.spec)
    if symbol is None or not symbol.shape:
        return blank
    if symbol.is_guessed:
        blobs = ((symbol.path, symbol.source.blob_id),)
        return replace(seal_identity(case.view, symbol, blank), blobs=blobs)
    holdings = Holdings(case.view, symbol, case.patterns)
    pins = () if case.is_cited_test else choose_pins(case.claim, holdings)
    sealed = _with_reach(case, symbol, seal_identity(case.view, symbol, blank))
    return replace(sealed, pins=pins, errors=bool(symbol.source.errors))


def with_reach(case: Case) -> AnchorSeal | None:
    """Adds the reach to an older seal. The view must show the code that was sealed."""
    symbol = symbol_at(case.view, f"{case.anchor.path}::{case.anchor.target}")
    if symbol and case.seal and case.seal.shape and symbol.shape == case.seal.shape:
        return _with_reach(case, symbol, case.seal)
    return None


def check(case: Case) -> Evidence:
    path, name = case.anchor.path, case.anchor.target
    source = case.view.source(path)
    if case.seal and case.seal.reach and (extra := missing_extra(path)):
        reason = f"{path} can be checked only with killick[{extra}] installed"
        return replace(case.evidence(), sealed=False, reason_code="unchecked", reason=reason)
    if source and _is_sealed_as_a_block(source, case.seal):
        source = source.once(Source.read_as, None)
    if source and (symbol := _declared(source, name, case.seal)):
        return _compare(case, symbol, _found(case, symbol))
    # With the name still in the file, syntax errors are a likelier cause than a move.
    is_hidden = source and case.is_unparsed(source) and _mentions(source, name)
    sealed = case.seal if case.seal and case.seal.shape else None
    candidates = follow(case.view, path, name, sealed) if sealed and not is_hidden else []
    if len(candidates) == 1 and not (candidates[0].source is source and case.is_unparsed(source)):
        return _compare(case, candidates[0], _followed(case, candidates[0]))
    addresses = [each.address for each in candidates]
    gone = (_own_change(case, sealed, None),) if sealed else ()
    if source is None:
        return replace(no_file(case, "symbol-missing", addresses), symbol=name, changes=gone)
    evidence = replace(case.evidence(), symbol=name, blame=_gap(source, name))
    if source.script and source.script.fault:
        return evidence.broken("unparsed", f"{path} {source.script.fault}")
    if is_hidden or (case.seal and case.is_unparsed(source)):
        return unparsed(evidence, source.path)
    reason = f"{name} is not declared in {path}{which_of(addresses)}"
    if not source.is_parsable:
        limit = LARGEST_PARSED_FILE // 2**20
        reason = f"{path} is binary or larger than {limit} MiB, so it has no outline"
    return replace(evidence, changes=gone).broken("symbol-missing", reason)


def is_exact(source: Source, name: str) -> bool:
    """Whether a name is one symbol's full name, but for namespaces or outer headings."""
    if name in source.symbols or source.language is None:
        return True
    fits = _ending_in(source, name)
    left_out = fits[0].parts[: -len(split_name(name))] if fits else ()
    owners = (source.symbols.get(join_name(left_out[: i + 1])) for i in range(len(left_out)))
    return len(fits) == 1 and all(
        owner is None or owner.kind in ("module", "heading") for owner in owners
    )


def _is_sealed_as_a_block(source: Source, sealed: AnchorSeal | None) -> bool:
    """As it is by somebody who lacks the file's grammar."""
    is_a_block = bool(sealed and sealed.shape and not sealed.reach)
    return is_a_block and bool(source.language and source.language.was_read_by_keywords)


def _declared(source: Source, name: str, sealed: AnchorSeal | None) -> Symbol | None:
    """Aletheia's anchors, and so all unsealed ones, may leave out the owner."""
    if source.language is None:
        return source.symbols.get(name) or source.symbols.get(join_name(split_name(name)[-1:]))
    symbol = source.symbols.get(name)
    if symbol or (sealed and sealed.shape):
        return symbol
    if symbol := next(iter(_ending_in(source, name)), None):
        return symbol
    # A keyword finds more than a grammar names, such as local variables.
    was_by_keyword = sealed or source.script or source.language.was_read_by_keywords
    return _declared(source.once(Source.read_as, None), name, sealed) if was_by_keyword else None


def _ending_in(source: Source, name: str) -> list[Symbol]:
    parts, symbols = split_name(name), source.symbols.values()
    endings = (parts, (*parts[:-1], ONE_WORD_TEST + parts[-1]))
    found = [each for ending in endings for each in symbols if each.parts[-len(parts) :] == ending]
    # SQL's names leave out the schema.
    if not found and source.scoping.has_migrations and _mentions(source, join_name(parts[:1])):
        return [
            each for each in symbols if each.parts == parts[1:] and parts[0] not in source.symbols
        ]
    return found


def _followed(case: Case, symbol: Symbol) -> Evidence:
    path, name = case.anchor.path, case.anchor.target
    if name == symbol.name:
        move = f"{path} → {symbol.path}"
    elif path == symbol.path:
        move = f"{name} → {symbol.name}"
    else:
        move = f"{path}::{name} → {symbol.address}"
    rewordings = [
        *rewording.for_rename(case.claim, split_name(name), symbol.parts),
        *rewording.for_new_path(case.claim, path, symbol.path),
    ]
    return moved(_found(case, symbol), Anchor("symbol", symbol.path, symbol.name), move, rewordings)


def _found(case: Case, symbol: Symbol) -> Evidence:
    return Evidence(
        case.spec,
        sealed=case.seal is not None,
        path=symbol.path,
        symbol=symbol.name,
        span=symbol.span,
        followed=f"symbol:{symbol.address}",
        blame=Place(symbol.path, symbol.name_spans[0]),
    )


def _with_reach(case: Case, symbol: Symbol, sealed: AnchorSeal) -> AnchorSeal:
    walk = Walk(case.view, symbol, patterns=case.patterns, keeps_to_tests=case.is_cited_test)
    reach = reach_of(case.view, walk, case.claim)
    paths = dict.fromkeys(path_of(each.address) for each in reach.dependencies)
    blobs = tuple((each.path, each.blob_id) for each in map(case.view.source, paths) if each)
    inner, outer = may_reach_inner_code(symbol), bool(case.view.around.way)
    sealed = replace(sealed, reach=reach, passed_over=passed_over(case.view, reach))
    return replace(sealed, blobs=blobs, inner=inner, outer=outer)


def _compare(case: Case, symbol: Symbol, evidence: Evidence) -> Evidence:
    """Compares a declaration and its reach with the seal."""
    sealed = case.seal
    if sealed is None or not sealed.shape or (symbol.is_guessed and sealed.reach):
        return replace(evidence, sealed=False)
    patterns = tuple(patterns_in(sealed.reach.dependencies[0].address)) if sealed.reach else ()
    sight = EarlierSight(case.view, symbol, (sealed, *case.all_seals))
    if sealed.reach:
        # A cited test's reach lacks the code that it tests, so it could not follow that by itself.
        moves = [(f"{old.path}::{old.target}", e.address) for old, e in case.symbols if e.move]
        changes = tuple(changes_since(case.view, case.claim, sealed, symbol, moves))
        if sight.explains(changes, case.claim, sealed):
            changes = ()
        evidence = replace(evidence, is_cut=sealed.reach.is_cut, narrowed_to=patterns)
    else:
        changes = () if sealed.shape == symbol.shape else (_own_change(case, sealed, symbol),)
        evidence = replace(evidence, sealed=symbol.is_guessed or _stands_alone(case, symbol))
    if patterns and changes and left_out_of(symbol, patterns) is None:
        changes = (_whole_change(case, sealed, symbol),)
    evidence = replace(evidence, pins=shown(sealed.pins), changes=changes)
    # A pin in the declaration's own text needs no check while that text is unchanged.
    is_touched = any(_is_inside(each, symbol) for each in changes)
    # What the claim names is pinned wherever it is, also outside a narrowed seal.
    is_edited_elsewhere = bool(patterns) and not is_touched and symbol.shape != sealed.shape
    may_differ = changes or patterns or not sealed.reach
    pins = [p for p in sealed.pins if is_touched or is_edited_elsewhere or (p.via and may_differ)]
    losses = find_losses(pins, holdings := Holdings(case.view, symbol, patterns), sealed)
    if losses and not sight.still_holds([each.pin for each in losses], sealed, patterns):
        if is_edited_elsewhere and not all(each.pin.via for each in losses):
            changes = (_whole_change(case, sealed, symbol), *changes)
            evidence = replace(evidence, changes=changes)
        # A doubtful loss is left to be settled as an edit, so there must be one to show.
        sure = [e for e in losses if not (changes and may_be_respelled(case.claim, e, holdings))]
        if sure:
            return _with_losses(case, symbol, evidence, sure)
    if changes and evidence.state == "ok":
        evidence = replace(evidence, reason_code="edited", reason=_what_changed(symbol, changes))
    return replace(evidence, edited=bool(changes))


def _own_change(case: Case, sealed: AnchorSeal, symbol: Symbol | None) -> Change:
    """The change to the declaration alone, which is gone if there is no `symbol`."""
    path, name = case.anchor.path, case.anchor.target
    was = f"{path}::{name}"
    if sealed.reach:
        return change_of(case.view, sealed, sealed.reach.dependencies[0], was)
    if symbol is None:
        return Change(path, name, "gone", was, sort=SHAPE, sealed_code=sealed.shape)
    return _whole_change(case, sealed, symbol)


def _whole_change(case: Case, sealed: AnchorSeal, symbol: Symbol) -> Change:
    was = f"{case.anchor.path}::{case.anchor.target}"
    blob = dict(sealed.blobs).get(case.anchor.path, "")
    edit = Change(symbol.path, symbol.name, "edited", was, symbol.address, SHAPE, sealed.shape)
    place = Place(symbol.path, symbol.name_spans[0])
    return replace(edit, sealed_blob=blob, code=symbol.shape, place=place)


def _stands_alone(case: Case, symbol: Symbol) -> bool:
    """Whether its own text is all that it rests on, so that a seal needs no reach."""
    owner = symbol.owner.address if symbol.owner else None
    reach = reach_of(case.view, Walk(case.view, symbol), case.claim).dependencies
    used = (each.address for each in reach if each.sort in (DECLARATION, IMPORT))
    outside = (each for each in used if not _is_part(each, symbol) and each != owner)
    lines = excerpt_of(symbol.source, symbol.name)
    is_in_own_text = all(any(span.touches_lines(n, n) for span in symbol.spans) for n in lines)
    return is_in_own_text and not any(outside)


def _is_inside(change: Change, symbol: Symbol) -> bool:
    return _is_part(change.now or change.was, symbol) or change.fate == "gone"


def _is_part(address: str, symbol: Symbol) -> bool:
    return f"{bare(address)}.".startswith(f"{symbol.address}.")


def _what_changed(symbol: Symbol, changes: Sequence[Change]) -> str:
    first, others = changes[0], len(changes) - 1
    verb = "was edited since it was sealed" if first.fate == "edited" else f"is {first.fate}"
    is_own = _is_part(first.now or first.was, symbol)
    where = "" if first.path == symbol.path else f" in {first.path}"
    subject = first.name if is_own else f"{first.name}{where}, which {symbol.name} uses,"
    return f"{subject} {verb}" + (f", and {others} more changed" if others else "")


def _with_losses(case: Case, symbol: Symbol, evidence: Evidence, losses: list[Loss]) -> Evidence:
    # A new value in code that parsed proves the loss, whatever errors the file has elsewhere.
    is_certain = any(loss.successor and not loss.successor.holder.has_errors for loss in losses)
    homes = [case.view.source(path_of(loss.pin.via)) for loss in losses if loss.pin.via]
    damaged = next(filter(case.is_unparsed, [symbol.source, *homes]), None)
    if damaged and not is_certain:
        return unparsed(evidence, damaged.path)
    fixes = [rewording.for_loss(case.claim, loss) for loss in losses]
    all_fixes = (*(evidence.rewordings or ()), *(each for fix in fixes for each in fix))
    holders = {loss.pin.via or symbol.address for loss in losses}
    blamed = (held.place for loss in losses if (held := loss.successor or loss.culprit))
    return replace(
        evidence.broken("pin-lost", "; ".join(dict.fromkeys(loss.reason for loss in losses))),
        blame=next(blamed, evidence.blame),
        changes=tuple(sorted(evidence.changes, key=lambda each: each.now not in holders)),
        rewordings=all_fixes if all(fixes) else None,
    )


def _mentions(source: Source, name: str) -> bool:
    leaf = re.escape(split_name(name)[-1]).encode()
    return re.search(rb"(?<!\w)" + leaf + rb"(?!\w)", source.text.data) is not None


def _gap(source: Source, name: str) -> Place:
    """Where to say that a declaration is gone: on its nearest owner that is left."""
    parts = split_name(name)
    owners = (source.symbols.get(join_name(parts[:size])) for size in range(len(parts) - 1, 0, -1))
    owner = next(filter(None, owners), None)
    return Place(source.path, owner.name_spans[0]) if owner else top_of(source)
