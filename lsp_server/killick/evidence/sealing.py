"""Sealing a memory's anchors: when it is saved, and when somebody vouches for it again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from killick.base.errors import ContradictionError, KillickError
from killick.code.languages.table import Role
from killick.code.meaning.narrowing import left_out_of, matches_in
from killick.code.purposes import is_a_test
from killick.code.resolving.names import symbol_at
from killick.code.source import Symbol
from killick.code.syntax import literals
from killick.code.view import View
from killick.evidence.anchors import Anchor, AnchorError, clean_path, parse_anchor
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.usage import gives_exactly
from killick.evidence.contradictions.objections import objection_to, objection_to_succeeding
from killick.evidence.history.upgrading import upgraded
from killick.evidence.implied import implied_anchors
from killick.evidence.judge import Judge
from killick.evidence.kinds import absent, contains, path, symbol
from killick.evidence.kinds.case import Case, nearest
from killick.evidence.privacy import discreet_seal, is_private
from killick.evidence.verdicts import Evidence, Verdict
from killick.memory.record import (
    SCHEME,
    AnchorSeal,
    Memory,
    Pin,
    Seal,
    SealedBy,
    anchor_kind,
    claim_hash,
)

KeptPins = Literal["all", "with a value", "none"]
_SEALS: dict[str, Callable[[Case], AnchorSeal]] = {
    "symbol": symbol.seal,
    "contains": contains.seal,
    "absent": absent.seal,
    "exists": path.seal,
    "file": path.seal,
    "memory": lambda case: AnchorSeal(case.spec),
}
_ONLY_NEEDS_A_LOOK = (None, "moved", "edited", "file-changed", "contradicted")


def seal_new(judge: Judge, memory: Memory, predecessors: Sequence[Verdict] = ()) -> Memory:
    """Refuses an anchor that does not hold."""
    bare = replace(memory, seals=(), inline_seal=None)
    given = [_vetted(judge, evidence) for evidence in judge.evidence(bare)]
    # Whoever rewords a claim because its code has changed has looked at that code.
    doubted = [] if given else [old for old in predecessors if old.is_doubted or old.is_broken]
    is_anchored = bool(given)
    given += (each for old in doubted for each in surviving_anchors(old, implied=False))
    # Without anchors of its own, a claim is most likely about the same code as the one it replaces.
    inherited = (
        []
        if is_anchored
        else [a for old in predecessors for a in surviving_anchors(old, implied=True)]
    )
    implied = [*inherited, *judge.view.once(_implied, memory.claim, tuple(given))]
    mended = {spec: count for old in predecessors for spec, count in _repair_counts(old).items()}
    sealed = _sealed(
        judge, memory, given, implied, mended, SealedBy(memory.author, memory.source, judge.now)
    )
    return sealed if sealed.anchors else bare


def refuse_if_contradicted(
    view: View, memory: Memory, predecessors: Sequence[Verdict], force: bool
) -> Memory:
    """Refuses a new claim that the code contradicts. One that is forced is marked as such."""
    if not memory.seals:
        return memory
    symbols = (parse_anchor(each) for each in memory.anchors if anchor_kind(each) == "symbol")
    addresses = tuple(f"{each.path}::{each.target}" for each in symbols)
    objection = view.once(objection_to, memory.claim, addresses)
    objection = objection or objection_to_succeeding(view, memory, predecessors)
    if objection is None:
        return memory
    if not force:
        advice = "correct the claim; only a person can force it"
        raise ContradictionError(f"{objection.with_lines(view)}; {advice}")
    return replace(memory, seals=(replace(memory.seals[0], may_be_contradicted=True),))


def keeping_pins(memory: Memory, kept: KeptPins) -> Memory:
    """For a note that nobody has checked, pins count only where one of them is a value.

    That "`total` ignores `discount`" names a real parameter does not make it true. Without pins,
    its anchors can only make it stale, until somebody looks and reseals it. Nor does a value bear
    out a note that denies it, or only compares with it.
    """
    if kept == "all" or not memory.seals:
        return memory
    claim, pins = Claim(memory.claim), (p for each in memory.seals[0].anchors for p in each.pins)
    is_borne_out = kept == "with a value" and all(
        gives_exactly(claim, each.value) for each in pins if _is_a_value(each)
    )
    anchors = tuple(
        each if is_borne_out and any(map(_is_a_value, each.pins)) else replace(each, pins=())
        for each in memory.seals[0].anchors
    )
    return replace(memory, seals=(replace(memory.seals[0], anchors=anchors),))


def seal_again(judge: Judge, verdict: Verdict, by: SealedBy, force: bool = False) -> Memory:
    """Records moves and takes new fingerprints and pins."""
    if refusal := reseal_refusal(judge.view, verdict, force):
        raise KillickError(refusal)
    given = [parse_anchor(each.followed) for each in verdict.anchors if not each.implied]
    implied = [parse_anchor(each.followed) for each in verdict.anchors if each.implied]
    if given or not implied:
        implied += judge.view.once(_implied, verdict.claim, tuple(given))
    return _sealed(judge, verdict.memory, given, implied, _repair_counts(verdict), by)


def in_the_new_form(view: View, verdict: Verdict) -> Memory | None:
    """A memory of scheme 1 with the reach that it had when it was sealed, if git can tell that."""
    memory, inline = verdict.memory, verdict.memory.inline_seal
    if memory.seals or inline is None or inline.claim != claim_hash(memory.claim):
        return None
    seal = upgraded(view, memory, inline)
    kinds = ((anchor_kind(each.anchor), each) for each in seal.anchors)
    lacking = (
        (kind == "symbol" and each.shape and not each.reach)
        or (kind == "contains" and not each.matches)
        for kind, each in kinds
    )
    if any(lacking):
        return None
    seal = replace(seal, scheme=SCHEME, may_be_contradicted=not verdict.is_verified)
    return replace(memory, seals=(seal,), inline_seal=None)


def reseal_refusal(view: View, verdict: Verdict, force: bool = False) -> str | None:
    """Why a reseal would be refused, if it would."""
    if not verdict.memory.is_active:
        heir = verdict.memory.superseded_by
        advice = f"its successor is {heir}" if heir else "restore it first"
        return f"{verdict.id} is {verdict.memory.status}; {advice}"
    failing = [each for each in verdict.anchors if each.reason_code not in _ONLY_NEEDS_A_LOOK]
    if missing := [each for each in failing if each.reason_code != "pin-lost"]:
        advice = "; mend the code" if verdict.violated else ""
        return f"cannot reseal {verdict.id}: {missing[0].reason}{advice}"
    # What a person has forced stands until the code changes.
    if force or (verdict.sealed and not (failing or verdict.edited)):
        return None
    reason = failing[0].reason if failing else ""
    addresses = (f"{each.path}::{each.symbol}" for each in verdict.anchors if each.symbol)
    if not reason and (objection := objection_to(view, verdict.claim, addresses)):
        reason = objection.with_lines(view)
    advice = "mend the code" if verdict.violated else "supersede it with a claim that holds"
    return f"cannot reseal {verdict.id}: {reason}; {advice}" if reason else None


def awaits_seal(view: View, verdict: Verdict) -> bool:
    """Whether a seal would cover evidence of which only the existence is checked now."""
    memory = verdict.memory
    lacks_reach = not memory.seals and not all(each.sealed for each in verdict.anchors if each.path)
    seals = [(each, memory.seal_of(each.spec)) for each in verdict.anchors]
    blank = (each for each, seal in seals if seal and each.symbol and not seal.shape)
    is_sealable = any((s := symbol_at(view, each.address)) and s.shape for each in blank)
    return lacks_reach or is_sealable or any(seal is None for _, seal in seals)


def is_plain_move(verdict: Verdict) -> bool:
    """Moved, with nothing for a person to judge: no edit, and no old name left in the claim."""
    return (
        verdict.state == "moved" and verdict.sealed and not (verdict.edited or verdict.suggestion)
    )


def surviving_anchors(verdict: Verdict, implied: bool) -> list[Anchor]:
    """The anchors that a successor can take over, where their evidence is now.

    Of the implied ones only declarations pass on: a file was implied by the old words.
    """
    return [
        parse_anchor(each.followed)
        for each in verdict.anchors
        if each.reason_code in (*_ONLY_NEEDS_A_LOOK, "pin-lost", "forbidden")
        and (not each.implied or (implied and each.symbol))
    ]


def _sealed(
    judge: Judge,
    memory: Memory,
    given: Sequence[Anchor],
    implied: Sequence[Anchor],
    mended: Mapping[str, int],
    by: SealedBy,
) -> Memory:
    if unfinished := judge.view.half_typed.intersection(a.path for a in (*given, *implied)):
        raise KillickError(f"{min(unfinished)} has syntax errors; finish the edit first")
    view, anchors = judge.view, list(dict.fromkeys([*given, *implied]))
    tests = _cited_tests(view, anchors)
    seals = [
        replace(
            view.once(
                _anchor_seal, memory.claim, anchor, _narrowing(view, anchor, given), anchor in tests
            ),
            implied=anchor not in given,
            mended=mended.get(str(anchor), 0),
        )
        for anchor in anchors
    ]
    return replace(
        memory,
        anchors=tuple(each.anchor for each in seals),
        seals=(Seal(claim_hash(memory.claim), tuple(seals), by),),
        inline_seal=None,
    )


def _implied(view: View, claim: str, given: tuple[Anchor, ...]) -> list[Anchor]:
    return list(implied_anchors(view, Claim(claim), given))


def _declaration(view: View, anchor: Anchor) -> Symbol | None:
    return symbol_at(view, f"{anchor.path}::{anchor.target}") if anchor.kind == "symbol" else None


def _narrowing(view: View, anchor: Anchor, given: Sequence[Anchor]) -> tuple[str, ...]:
    """The patterns that narrow a function. One that is given as an anchor is meant whole."""
    if anchor in given or (function := _declaration(view, anchor)) is None:
        return ()
    nearby = (each.target for each in given if each.kind == "contains" and each.path == anchor.path)
    patterns = tuple(each for each in nearby if matches_in(function, [each]))
    return patterns if patterns and left_out_of(function, patterns) is not None else ()


def _cited_tests(view: View, anchors: Sequence[Anchor]) -> list[Anchor]:
    """The tests that stand beside other evidence. A test that stands alone is what is described."""
    tests = [each for each in anchors if (s := _declaration(view, each)) and is_a_test(s)]
    homes = {each.path for each in tests}
    others = (each for each in anchors if each not in tests and each.kind != "memory")
    return tests if any(a.kind == "symbol" or a.path not in homes for a in others) else []


def _anchor_seal(
    view: View, words: str, anchor: Anchor, patterns: tuple[str, ...], is_cited_test: bool
) -> AnchorSeal:
    case = Case(view, claim := Claim(words), str(anchor), anchor, None, (), patterns, is_cited_test)
    seal = _SEALS[anchor.kind](case)
    return discreet_seal(view, anchor.path, claim, seal) if anchor.file else seal


def _repair_counts(verdict: Verdict) -> dict[str, int]:
    counts = {}
    for evidence in verdict.anchors:
        sealed = verdict.memory.seal_of(evidence.spec)
        had_changed = evidence.state == "stale" or evidence.edited
        counts[evidence.followed] = (sealed.mended if sealed else 0) + had_changed
    return counts


def _without_links(view: View, anchor: Anchor) -> Anchor:
    """An editor knows a buffer by its real path."""
    real = view.disk.locate(anchor.path) if anchor.file and anchor.kind != "exists" else None
    return (
        replace(anchor, path=clean_path(real.relative_to(view.root).as_posix())) if real else anchor
    )


def _as_listed(view: View, anchor: Anchor) -> Anchor:
    """A disk that ignores letter case finds a path in any spelling, and CI's finds only git's."""
    path, listing = anchor.file, view.listing()
    if not path or listing.has(path) or listing.below(path):
        return anchor
    starts = (
        each[: len(path)]
        for each in view.paths()
        if f"{each}/".lower().startswith(f"{path}/".lower())
    )
    same = (each for each in starts if _is_one_file(view.root / each, view.root / path))
    return replace(anchor, path=next(same, path))


def _is_one_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _vetted(judge: Judge, evidence: Evidence) -> Anchor:
    """The anchor as it will be stored, or a refusal that suggests the nearest name."""
    # A rule for files that are not all there can still be laid down.
    is_unseen = evidence.reason_code == "unchecked" and anchor_kind(evidence.spec) != "absent"
    if evidence.reason_code == "invalid" or is_unseen:
        raise AnchorError(evidence.reason)
    view, anchor = judge.view, parse_anchor(evidence.spec)
    source = view.source(anchor.file) if anchor.file else None
    # A rule may be laid down before the code keeps to it.
    is_exact = evidence.state != "stale" or evidence.reason_code == "forbidden"
    if is_exact and source and anchor.kind == "symbol":
        is_exact = symbol.is_exact(source, anchor.target)
    if is_exact:
        return _as_listed(view, _without_links(view, parse_anchor(evidence.followed)))
    reason, hint = evidence.reason, None
    if source and anchor.kind == "symbol":
        reason = reason or f"{anchor.target} is not declared in {anchor.path}"
        hint = (
            None if is_private(view, source.path) else nearest(anchor.target, source.symbols, ".")
        )
    elif anchor.path and source is None:
        hint = nearest(anchor.path, filter(view.exists, view.paths()), "/")
    raise AnchorError(
        f"{evidence.spec} does not hold: {reason}" + (f"; did you mean {hint}?" if hint else "")
    )


def _is_a_value(pin: Pin) -> bool:
    """A loose string is not: "run" occurs in the prose and in the code by chance."""
    is_loose_string = pin.role == Role.LITERAL.value and literals.unquote(pin.value) is not None
    return bool(pin.value) and not is_loose_string
