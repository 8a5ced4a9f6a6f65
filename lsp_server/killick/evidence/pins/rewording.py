"""Rewording a claim to fit the code: a new value, a new name, a new path."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from killick.code.resolving.resolve import RECEIVERS
from killick.code.syntax import literals
from killick.evidence.claims import english
from killick.evidence.claims.claim import UNITS, Claim
from killick.evidence.claims.mentions import Mention
from killick.evidence.pins.choosing import sort_of
from killick.evidence.pins.holdings import Held
from killick.evidence.pins.losses import Loss
from killick.evidence.verdicts import Rewording

_OPPOSITES = {"on": "off", "off": "on", "enabled": "disabled", "disabled": "enabled"}


def reword(claim: str, rewordings: Iterable[Rewording]) -> str | None:
    """The claim with all of them applied; None when there are none, or they disagree."""
    pieces, position = [], 0
    for start, end, text in sorted(set(rewordings)):
        if start < position:
            return None
        pieces += [claim[position:start], text]
        position = end
    reworded = "".join([*pieces, claim[position:]])
    return reworded if reworded != claim else None


def for_loss(claim: Claim, loss: Loss) -> list[Rewording]:
    """Empty when there is no successor, or no telling which words it replaces."""
    pin, successor = loss.pin, loss.successor
    if successor is None:
        return []
    if not pin.value:
        named = [mention for mention in claim.names if mention.leaf == pin.name]
        return [_replace_name(each, _renamed(each, successor)) for each in _surest(named)]
    mention = _mention_meant(claim, _surest(claim.giving(pin.value)), successor)
    if mention is None or successor.spelling.endswith("…"):
        return []
    if mention.text.lower() in english.SWITCHES and claim.constant(mention):
        is_truth = sort_of(successor.spelling) == "truth"
        opposite = _OPPOSITES[mention.text.lower()]
        return [Rewording(mention.start, mention.end, opposite)] if is_truth else []
    # Only a number can be given in a unit.
    if mention.after in UNITS and sort_of(successor.spelling) != sort_of(pin.value):
        return []
    return [_replace_value(claim, mention, pin.value, successor.spelling)]


def for_rename(claim: Claim, old: Sequence[str], new: Sequence[str]) -> Iterator[Rewording]:
    for size in range(len(old), 0, -1):
        # The owner may be named apart from its member, as in "`total` of `Cart`".
        new_size = len(new) - (len(old) - size)
        if new_size < 1:
            continue
        for mention in _surest(claim.naming(old[:size]), keep_plain=size == len(old)):
            shown = min(len(mention.parts), size)
            text = ".".join([*mention.parts[:-shown], *new[:new_size][-shown:]])
            if text != ".".join(mention.parts):
                yield _replace_name(mention, text)


def for_new_path(claim: Claim, old: str, new: str) -> Iterator[Rewording]:
    for mention in claim.paths():
        said = posixpath.normpath(mention.text.replace("\\", "/"))
        if f"/{old}".endswith(f"/{said}") and ("." in said or said == old):
            text = new if said == old else "/".join(new.split("/")[-len(said.split("/")) :])
            if text != said:
                yield Rewording(mention.start, mention.end, text)


def _surest(mentions: list[Mention], keep_plain: bool = True) -> list[Mention]:
    """Mentions spelled as code; failing those, the first plain word."""
    code = [m for m in mentions if m.is_code or m.kind != "name" or m.text[0].isupper()]
    return code or (mentions[:1] if keep_plain else [])


def _mention_meant(claim: Claim, mentions: list[Mention], successor: Held) -> Mention | None:
    """In "retries is 3 and depth is 3", the one whose clause speaks of the successor's place."""
    said = (english.telling_stems(m.text for m in claim.clause_of(each)) for each in mentions)
    scores = list(map(successor.affinity, said))
    best = [each for each, score in zip(mentions, scores, strict=True) if score == max(scores)]
    return best[0] if len(best) == 1 else None


def _renamed(mention: Mention, successor: Held) -> str:
    """`requests.Session` becomes `httpx.Client`, but `Cart.add` is not made `self.put`."""
    parts = successor.fact.name.split(".")
    is_qualified = len(parts) > 1 and len(mention.parts) > 1 and parts[0] not in RECEIVERS
    return ".".join(parts if is_qualified else [*mention.parts[:-1], parts[-1]])


def _replace_name(mention: Mention, text: str) -> Rewording:
    start = mention.start + mention.text.startswith("@")
    return Rewording(start, mention.start + len(mention.text.partition("'")[0]), text)


def _replace_value(claim: Claim, mention: Mention, old: str, new: str) -> Rewording:
    start, end = mention.start, mention.end
    is_quoted = mention.kind == "string" and claim.text[start - 1 : start] in tuple("\"'“‘")  # noqa: RUF001
    if (text := literals.unquote(new)) is not None:
        is_bare_word = literals.unquote(old) is not None and text.strip() == text != ""
        if text.isprintable() and (is_quoted or is_bare_word):
            return Rewording(start, end, text)
    elif (amount := literals.number(new)) is not None:
        scale = claim.scale(mention, old) or 1
        if scale != 1 or not mention.text.lower().startswith(("0x", "0o", "0b")):
            new = format((amount / scale).normalize(), ",f" if "," in mention.text else "f")
    return Rewording(start - is_quoted, end + is_quoted, new)
