"""`contains:` holds while its pattern matches, and matches code if it did so when sealed."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from killick.code.meaning.scopes import ancestors_of
from killick.code.patterns import MOST_MATCHES, matches, matches_anything, matches_by_table
from killick.code.source import Source, Symbol
from killick.code.syntax.tokens import Speller, digest_of
from killick.code.text import Span
from killick.evidence.anchors import AnchorError
from killick.evidence.kinds import matched
from killick.evidence.kinds import path as path_kind
from killick.evidence.kinds.case import Case, moved, no_file, unparsed
from killick.evidence.pins import rewording
from killick.evidence.pins.roles import shown
from killick.evidence.verdicts import Evidence, Place
from killick.memory.record import AnchorSeal

# A class, a flag, a line end, or an escape that is not known to stay clear of line ends.
_MAY_LEAVE_ITS_LINE = re.compile(r"\[|\(\?|\n|\\(?![bdwS])\w")
_MOST_SEALED_MATCHES = 20
_MOST_SEALED_FUNCTIONS = 5
"""A pattern that matches in more is about the file, and not about those places."""


def seal(case: Case) -> AnchorSeal:
    source = case.view.source(case.anchor.path)
    assert source is not None
    in_code = source.tells_comments_by_line and any(matches_by_table(source, case.anchor.target))
    is_comment = not (in_code or any(matches(source, case.anchor.target, must_be_code=True)))
    identity = replace(path_kind.seal(case), comment=is_comment, in_code=in_code)
    texts = _matched(source, case.anchor.target, identity)
    functions = _functions_around(source, case.anchor.target)
    is_covered = enclosing_symbol(source, case.anchor.target) is not None
    return replace(
        identity,
        functions=() if is_covered or len(functions) > _MOST_SEALED_FUNCTIONS else functions,
        errors=bool(source.errors),
        matches=tuple(texts)[:_MOST_SEALED_MATCHES],
        pins=matched.pins_in(case.claim, texts.values()),
    )


def with_matches(case: Case) -> AnchorSeal | None:
    """Adds the matches to an older seal. The view must show the code that was sealed."""
    if not (case.seal and (source := case.view.source(case.anchor.path))):
        return None
    texts = _matched(source, case.anchor.target, case.seal)
    blobs = ((source.path, source.blob_id),)
    return replace(case.seal, matches=tuple(texts)[:_MOST_SEALED_MATCHES], blobs=blobs)


def check(case: Case) -> Evidence:
    anchor = case.anchor
    if matches_anything(anchor.target):
        raise AnchorError(f"the pattern {anchor.target!r} matches any file, so it proves nothing")
    homes = [each for old, each in case.symbols if old.path == anchor.path and each.span]
    for home in homes:
        source = case.view.source(home.path or "")
        if source and (span := _first_span(source, anchor.target, case.seal, home.span)):
            is_covered = anchor.target in home.narrowed_to
            return _found(case, source, span, is_covered)

    source, candidates = case.view.source(anchor.path), []
    if source is None and len(candidates := path_kind.follow(case)) == 1:
        source = case.view.source(candidates[0])
    if source and (span := _first_span(source, anchor.target, case.seal)):
        return _with_edits_around(case, source, _found(case, source, span))
    source = next(filter(None, (case.view.source(home.path or "") for home in homes)), source)
    if source is None:
        return no_file(case, "path-missing", candidates)
    return _missing(case, source, homes[0].span if homes else None)


def enclosing_symbol(source: Source, pattern: str) -> Symbol | None:
    """The one declaration in which all of a pattern's matches in code lie."""
    if source.language and source.language.has_standalone_lines:
        return None
    spans = (source.in_code(*each) for each in matches(source, pattern, must_be_code=True))
    symbols = {source.symbol_around(*each) for each in spans}
    symbol = symbols.pop() if len(symbols) == 1 else None
    return symbol if symbol and not symbol.is_guessed and symbol.kind != "heading" else None


def line_pattern(line: str) -> str:
    """A pattern for a line's text. It leaves spaces unescaped, so that they stay elastic."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", line.strip()[:200])


def keeps_to_one_line(pattern: str) -> bool:
    """True only if no other line can bear on a match."""
    return not _MAY_LEAVE_ITS_LINE.search(pattern)


def _found(case: Case, source: Source, span: Span, is_covered: bool = False) -> Evidence:
    """A match is covered if its function's seal has those statements, and so tells of edits."""
    old, new = case.anchor.path, source.path
    evidence = replace(case.evidence(), span=span, blame=Place(new, span))
    if old != new:
        rewordings = rewording.for_new_path(case.claim, old, new)
        evidence = moved(evidence, replace(case.anchor, path=new), f"{old} → {new}", rewordings)
    if case.seal is None or (is_covered and span.start.line != span.end.line):
        return evidence
    compared = _compare(case, case.seal, source, evidence)
    return replace(evidence, pins=compared.pins) if is_covered and compared.edited else compared


def _compare(case: Case, sealed: AnchorSeal, source: Source, evidence: Evidence) -> Evidence:
    """Compares what the pattern matches with what it matched. More matches do no harm."""
    pattern, evidence = case.anchor.target, replace(evidence, pins=shown(sealed.pins))
    if not sealed.matches:
        # An older seal cannot vouch for a match that ends inside a token, which may have grown.
        spans = _matches_for(source, pattern, sealed)
        return replace(evidence, sealed=any(matched.widened(source, *s) == s for s in spans))
    texts = _matched(source, pattern, sealed)
    if tuple(each for each in texts if each in sealed.matches) == sealed.matches:
        return evidence
    news = [text for mark, text in texts.items() if mark not in sealed.matches]
    changes = path_kind.changes_to(case, source, " ".join(texts), evidence.blame)
    evidence = replace(evidence, changes=changes)
    if lost := matched.find_loss(case.claim, sealed.pins, texts.values()):
        return replace(evidence.broken("pin-lost", lost.reason), rewordings=lost.rewordings)
    if evidence.state == "ok":
        now = f", which is now `{news[0][:120]}`" if news else ""
        reason = f"what {pattern} matches in {source.path} has changed or moved in its list{now}"
        evidence = replace(evidence, reason_code="edited", reason=reason)
    return replace(evidence, edited=True)


def _with_edits_around(case: Case, source: Source, evidence: Evidence) -> Evidence:
    if not (case.seal and case.seal.functions) or evidence.state == "stale":
        return evidence
    functions = _functions_around(source, case.anchor.target)
    if Counter(case.seal.functions) <= Counter(functions):
        return evidence
    marks = " ".join([*(each.code for each in evidence.changes), *functions])
    evidence = replace(evidence, changes=path_kind.changes_to(case, source, marks, evidence.blame))
    if evidence.reason_code is None:
        reason = f"a function in which {case.anchor.target} matches in {source.path} was edited"
        evidence = replace(evidence, reason_code="edited", reason=reason)
    return replace(evidence, edited=True)


def _functions_around(source: Source, pattern: str) -> tuple[str, ...]:
    """Their fingerprints. A callback goes with its whole statement, which may hold its guards."""
    if (language := source.language) is None:
        return ()
    found: dict[int, str] = {}
    for start, end in (source.in_code(*each) for each in matches(source, pattern)):
        around = [node, *ancestors_of(node)] if (node := source.node_at(start)) else []
        if not any(each.type in language.scoping.functions for each in around):
            continue
        if symbol := source.symbol_around(start, end):
            found[symbol.start] = symbol.shape
        elif (statement := around[-2]).start_byte not in found:
            tokens = Speller(source.code.data, language).flatten([statement])
            found[statement.start_byte] = digest_of(tokens)
    return tuple(found.values())


def _matches_for(
    source: Source, pattern: str, sealed: AnchorSeal | None, start: int = 0
) -> Iterator[tuple[int, int]]:
    """Comments are told as they were when it was sealed. Without a seal, they match too."""
    if sealed and sealed.in_code:
        return islice(matches_by_table(source, pattern, start), MOST_MATCHES)
    return matches(source, pattern, sealed is not None and not sealed.comment, start)


def _matched(source: Source, pattern: str, sealed: AnchorSeal) -> dict[str, str]:
    return matched.texts_of(source, _matches_for(source, pattern, sealed))


def _missing(case: Case, source: Source, within: Span | None) -> Evidence:
    pattern = case.anchor.target
    reason = f"{source.path} {'no longer matches' if case.seal else 'does not match'} {pattern}"
    blame = Place(source.path, source.text.line_span(within.start.line if within else 0))
    if comment := _first_span(source, pattern, None):
        reason = f"only a comment in {source.path} still matches {pattern}"
        blame = Place(source.path, comment)
    elif (line := _closest_line(source, pattern, within)) is not None:
        reason += f"; the nearest line is `{source.text.line(line).strip()[:120]}`"
        blame = Place(source.path, source.text.line_span(line))
    evidence = replace(case.evidence(), path=source.path, blame=blame)
    if case.seal and case.is_unparsed(source):
        return unparsed(evidence, source.path)
    evidence = replace(evidence, changes=path_kind.changes_to(case, source, source.digest))
    return evidence.broken("pattern-missing", reason)


def _closest_line(source: Source, pattern: str, within: Span | None) -> int | None:
    wanted = re.sub(r"\\[A-Za-z]|[\\^$*+?]", "", pattern)
    words = [word for word in re.findall(r"\w+", wanted) if len(word) > 1]
    first, end = (within.start.line, within.end.line + 1) if within else (0, source.text.line_count)
    related = (n for n in range(first, end) if any(word in source.text.line(n) for word in words))

    def share(number: int) -> float:
        matcher = difflib.SequenceMatcher(None, wanted, source.text.line(number)[:300])
        return sum(b.size for b in matcher.get_matching_blocks() if b.size > 1) / len(wanted)

    best = max(islice(related, MOST_MATCHES), key=share, default=None)
    return best if best is not None and share(best) >= 0.6 else None


def _first_span(
    source: Source, pattern: str, sealed: AnchorSeal | None, within: Span | None = None
) -> Span | None:
    text = source.text
    start, end = map(text.offset, (within.start, within.end)) if within else (0, len(text.data))
    start = text.data.rfind(b"\n", 0, start) + 1
    match = next(_matches_for(source, pattern, sealed, start), None)
    return text.span(*match) if match and match[0] <= end else None
