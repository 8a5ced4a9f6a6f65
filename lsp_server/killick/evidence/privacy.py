"""What may be said of a file's text. All that quotes code, or stores any of it, goes through here.

What git ignores is private, and nothing of it is quoted. In any other file, credentials are masked.
"""

from dataclasses import replace

from killick.base.credentials import credentials_in
from killick.base.paths import is_outside
from killick.code.disk import UnreadableError
from killick.code.names import path_of, shared_start
from killick.code.source import Source
from killick.code.view import View, shared
from killick.evidence.claims.claim import Claim
from killick.evidence.verdicts import Evidence
from killick.memory.record import AnchorSeal, Pin

MASK = "[secret]"
_SHORTEST_GIVEAWAY = 6


@shared
def is_private(view: View, path: str) -> bool:
    try:
        real = None if is_outside(path) else view.disk.locate(path)
    except UnreadableError:
        real = None
    # A link that git tracks may lead to a file that it ignores.
    paths = {path, real.relative_to(view.root).as_posix()} if real else {path}
    is_listed = all(view.reachable().has(each) and each not in view.buffers for each in paths)
    return not is_listed and any(map(view.disk.is_private, paths))


def quotable(view: View, source: Source, text: str) -> str | None:
    """Some text that comes from a version of a file, as it may be shown. None if it may not."""
    return None if is_private(view, source.path) else _masked(source, text)


def withheld(path: str, verb: str) -> str:
    return f"{path} {verb}; git ignores that file, so it is not quoted"


def discreet(view: View, evidence: Evidence) -> Evidence:
    """A finding, without what its reason or its suggestion would give away."""
    if evidence.reason_code in (None, "invalid", "unchecked", "path-missing", "forbidden"):
        return evidence
    blamed = evidence.blame.path if evidence.blame else None
    paths = filter(None, [evidence.path, blamed, *(each.path for each in evidence.changes)])
    reason, rewordings = evidence.reason, evidence.rewordings
    for path in dict.fromkeys(paths):
        if is_private(view, path):
            verb = "has changed" if evidence.sealed else "does not bear it out"
            reason = withheld(path, verb)
            shown = tuple(each for each in evidence.changes if each.path != path)
            own = [each for each in evidence.changes if each.path == path][:1]
            changes = (*(replace(each, symbol=evidence.symbol) for each in own), *shown)
            return replace(evidence, reason=reason, rewordings=None, changes=changes)
        if source := view.source(path):
            reason = _masked(source, reason)
            if any(_masked(source, each.text) != each.text for each in rewordings or ()):
                rewordings = None
    return replace(evidence, reason=reason, rewordings=rewordings)


def discreet_seal(view: View, path: str, claim: Claim, seal: AnchorSeal) -> AnchorSeal:
    """A seal is committed, so of a private file it keeps only digests and the claim's own words."""
    blobs = tuple(each for each in seal.blobs if not is_private(view, each[0]))

    def may_keep(home: str, *words: str) -> bool:
        source = view.source(home)
        secrets = (w for w in words if source and quotable(view, source, w) != w)
        return all(word.strip('"') in claim.text or claim.giving(word) for word in secrets)

    def is_harmless(pin: Pin) -> bool:
        return may_keep(path_of(pin.via) or path, pin.name, pin.value)

    seal = replace(seal, blobs=blobs, pins=tuple(filter(is_harmless, seal.pins)))
    if is_private(view, path):
        return replace(seal, sketch="", probe="", twins=(), callers=())
    return seal if may_keep(path, seal.probe) else replace(seal, probe="")


def _masked(source: Source, text: str) -> str:
    """A quotation may have cut a credential short, or have only one line of a long one."""
    for secret in source.once(_credentials):
        start = 0
        while (start := text.find(secret[:_SHORTEST_GIVEAWAY], start)) >= 0:
            end = start + shared_start(text[start : start + len(secret)], secret)
            is_long_start = end - start >= 2 * _SHORTEST_GIVEAWAY
            if end - start == len(secret) or (is_long_start and not text[end : end + 1].isalnum()):
                text = text[:start] + MASK + text[end:]
            start += len(MASK)
    return text


def _credentials(source: Source) -> list[str]:
    found = (each for text in {source.text, source.code} for each in credentials_in(str(text)))
    lines = {line.strip() for each in found for line in each.split("\n")}
    return sorted(filter(None, lines), key=len, reverse=True)
