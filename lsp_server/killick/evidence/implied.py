"""The anchors that a memory gets without asking for them."""

import posixpath
from collections.abc import Iterator, Sequence
from itertools import islice

from killick.code.languages import language_of
from killick.code.names import fold
from killick.code.prefilter import may_use, namesakes
from killick.code.source import Symbol
from killick.code.view import View
from killick.evidence.anchors import Anchor, AnchorError, clean_path
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.mentions import Mention
from killick.evidence.kinds.contains import enclosing_symbol


def implied_anchors(view: View, claim: Claim, given: Sequence[Anchor]) -> list[Anchor]:
    files = list(_named_files(view, claim))
    symbols = _enclosing_symbols(view, given) if given else _backticked_symbols(view, claim, files)
    covered = {anchor.path for anchor in given if anchor.kind in ("exists", "file")}
    found = [Anchor("symbol", symbol.path, symbol.name) for symbol in symbols]
    found += [Anchor("exists", path) for _, path in files if path not in covered]
    return [anchor for anchor in dict.fromkeys(found) if anchor not in given]


def _enclosing_symbols(view: View, given: Sequence[Anchor]) -> Iterator[Symbol]:
    for anchor in given:
        source = view.source(anchor.path) if anchor.kind == "contains" else None
        if source and (symbol := enclosing_symbol(source, anchor.target)):
            yield symbol


def _backticked_symbols(
    view: View, claim: Claim, files: Sequence[tuple[Mention, str]]
) -> Iterator[Symbol]:
    for mention in claim.names:
        # In `retry(times=3)` and `make test`, only the first word could be a declaration.
        before, after = claim.text[mention.start - 1], claim.text[mention.end : mention.end + 1]
        is_whole = before == "`" and after in ("`", "(")
        if not (mention.is_ticked and is_whole) or any(mention.overlaps(file) for file, _ in files):
            continue
        if len(found := list(islice(_declarations_of(view, mention), 2))) == 1:
            yield found[0]


def _declarations_of(view: View, mention: Mention) -> Iterator[Symbol]:
    parts = mention.parts
    for source in view.holding(mention.leaf):
        if (language_of(source.path) or (source.script and source.language)) and may_use(
            source, parts[:-1]
        ):
            for symbol in namesakes(source, fold(parts[-1])):
                is_meant = symbol.parts[-len(parts) :] == parts
                if is_meant and _is_code_or_named_in_full(symbol, mention):
                    yield symbol


def _is_code_or_named_in_full(symbol: Symbol, mention: Mention) -> bool:
    """A lone word too often equals some heading or some key of a data file."""
    is_in_full = len(mention.parts) > 1 and mention.parts == symbol.parts
    return is_in_full or symbol.kind not in ("key", "heading")


def _named_files(view: View, claim: Claim) -> Iterator[tuple[Mention, str]]:
    for mention in claim.paths():
        try:
            path = clean_path(mention.text)
        except AnchorError:
            continue
        # An ignored file is missing from every fresh clone.
        if view.source(path) and path in view.folder(posixpath.dirname(path)):
            yield mention, path
        elif "." in path:
            ending = view.listing().files_ending(path)
            fits = [each for each in ending if each != path and view.source(each)]
            if len(fits) == 1:
                yield mention, fits[0]
