"""`symbol:` holds while the declaration exists, there or where it went, and its pins hold."""

import re

from killick.code.names import join_name, split_name
from killick.code.source import LARGEST_PARSED_FILE, Source, Symbol
from killick.evidence import rewording
from killick.evidence.anchors import Anchor
from killick.evidence.holdings import Holdings
from killick.evidence.kinds.case import Case, moved, no_file, top_of, unparsed, which_of
from killick.evidence.kinds.intact import found
from killick.evidence.losses import Loss, find_loss
from killick.evidence.moves import follow, seal_identity, symbol_at
from killick.evidence.pin_roles import shown
from killick.evidence.pins import choose_pins
from killick.evidence.sketch import Sketch
from killick.evidence.verdicts import Evidence, Place
from killick.frozen import replace
from killick.memory.record import AnchorSeal


def seal(case: Case) -> AnchorSeal:
    symbol = symbol_at(case.view, f"{case.anchor.path}::{case.anchor.target}")
    blank = AnchorSeal(case.spec)
    if symbol is None or symbol.is_guessed:
        return blank
    pins = choose_pins(case.claim, Holdings(case.view, symbol))
    identity = seal_identity(case.view, symbol, blank)
    return replace(identity, text=symbol.text_digest, pins=pins, errors=bool(symbol.source.errors))


def check(case: Case) -> Evidence:
    anchor = case.anchor
    source = case.view.source(anchor.path)
    if source and (symbol := _declared(source, anchor.target, is_lenient=case.seal is None)):
        return _compare(case, symbol, found(case, symbol))
    # With the name still in the file, syntax errors are a likelier cause than a move.
    is_hidden = source and case.is_unparsed(source) and _mentions(source, anchor.target)
    can_follow = case.seal and case.seal.shape and not is_hidden
    candidates = (
        follow(case.view, anchor.path, anchor.target, case.seal) if case.seal and can_follow else []
    )
    if len(candidates) == 1 and not (candidates[0].source is source and case.is_unparsed(source)):
        return _compare(case, candidates[0], _followed(case, candidates[0]))
    addresses = [each.address for each in candidates]
    if source is None:
        return replace(no_file(case, "symbol-missing", addresses), symbol=anchor.target)
    evidence = replace(case.evidence(), symbol=anchor.target, blame=_gap(source, anchor.target))
    if is_hidden or (case.seal and case.is_unparsed(source)):
        return unparsed(evidence, source.path)
    reason = f"{anchor.target} is not declared in {anchor.path}{which_of(addresses)}"
    if not source.is_parsable:
        limit = LARGEST_PARSED_FILE // 2**20
        reason = f"{anchor.path} is binary or larger than {limit} MiB, so it has no outline"
    return evidence.broken("symbol-missing", reason)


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


def _declared(source: Source, name: str, is_lenient: bool) -> Symbol | None:
    """Aletheia's anchors, and so all unsealed ones, may leave out the owner."""
    if symbol := source.symbols.get(name):
        return symbol
    if source.language is None:
        return source.symbols.get(join_name(split_name(name)[-1:]))
    return next(iter(_ending_in(source, name)), None) if is_lenient else None


def _ending_in(source: Source, name: str) -> list[Symbol]:
    parts = split_name(name)
    return [each for each in source.symbols.values() if each.parts[-len(parts) :] == parts]


def _followed(case: Case, symbol: Symbol) -> Evidence:
    path, name = case.anchor.path, case.anchor.target
    if name == symbol.name:
        move = f"{path} → {symbol.path}"
    else:
        move = (
            f"{name} → {symbol.name}"
            if path == symbol.path
            else f"{path}::{name} → {symbol.address}"
        )
    rewordings = [
        *rewording.for_rename(case.claim, split_name(name), symbol.parts),
        *rewording.for_new_path(case.claim, path, symbol.path),
    ]
    return moved(found(case, symbol), Anchor("symbol", symbol.path, symbol.name), move, rewordings)


def _compare(case: Case, symbol: Symbol, evidence: Evidence) -> Evidence:
    """Hold a declaration against its seal."""
    sealed = case.seal
    if sealed is None or not sealed.shape or symbol.is_guessed:
        return replace(evidence, sealed=False)
    evidence, holdings = replace(evidence, pins=shown(sealed.pins)), Holdings(case.view, symbol)
    has_its_shape = (sealed.text and sealed.text == symbol.text_digest) or (
        sealed.shape == symbol.shape
    )
    if has_its_shape and all(holdings.uses(p.via, p.via_shape) for p in sealed.pins if p.via):
        return evidence
    words = Sketch.parse(sealed.sketch)
    if losses := [loss for pin in sealed.pins if (loss := find_loss(pin, holdings, words))]:
        return _with_losses(case, symbol, evidence, losses)
    if evidence.state == "ok":
        reason = f"{symbol.name} was edited since it was sealed"
        evidence = replace(evidence, reason_code="edited", reason=reason)
    return replace(evidence, edited=True)


def _with_losses(case: Case, symbol: Symbol, evidence: Evidence, losses: list[Loss]) -> Evidence:
    # A successor in code that parsed is a finding, whatever errors the file has elsewhere.
    is_certain = any(loss.successor and not loss.successor.holder.has_errors for loss in losses)
    homes = [case.view.source(loss.pin.via.partition("::")[0]) for loss in losses if loss.pin.via]
    damaged = next(filter(case.is_unparsed, [symbol.source, *homes]), None)
    if damaged and not is_certain:
        return unparsed(evidence, damaged.path)
    fixes = [rewording.for_loss(case.claim, loss) for loss in losses]
    all_fixes = (*(evidence.rewordings or ()), *(each for fix in fixes for each in fix))
    return replace(
        evidence.broken("pin-lost", "; ".join(dict.fromkeys(loss.reason for loss in losses))),
        blame=next(
            (held.place for loss in losses if (held := loss.successor or loss.culprit)),
            evidence.blame,
        ),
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
