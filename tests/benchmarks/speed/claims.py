"""True claims about real declarations, worded from the history benchmark's templates."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from declarations import Declaration, Fact
from oracle_python import read_python
from phrasing import claimable, phrase

from killick.evidence.claims.claim_signature import signature_of

_SPLIT = Path(__file__).parents[1] / "splits" / "open.json"
_TEMPLATES = json.loads(_SPLIT.read_text("utf-8"))["phrasings"]
_SHARE_OF_PATTERNS = 0.05


class Note(NamedTuple):
    claim: str
    anchor: str
    path: str
    name: str
    line: int
    """Of the declaration's name, counted from 0."""

    def to_json(self) -> str:
        tag = self.path.split("/")[1].removesuffix(".py")
        return json.dumps({"claim": self.claim, "anchors": [self.anchor], "tags": [tag]})


def declarations_in(root: Path, files: list[Path]) -> list[Declaration]:
    """Those whose name is declared once in its file."""
    found = [
        each
        for file in files
        for each in read_python(file.relative_to(root).as_posix(), file.read_bytes())
    ]
    times = Counter(each.key for each in found)
    return [each for each in found if times[each.key] == 1]


def notes_on(root: Path, declarations: list[Declaration]) -> Iterator[Note]:
    """Without end, and always in the same order. Facts are drawn evenly, and none is a repeat."""
    rng, said = random.Random(0), set()
    facts = [(each, fact) for each in declarations for fact in claimable(each)]
    for _ in count():
        rng.shuffle(facts)
        for declaration, fact in facts:
            claim = phrase(fact, declaration, "python", _TEMPLATES[fact.kind], rng)
            if (gist := signature_of(claim)) not in said:
                said.add(gist)
                place = declaration.place
                anchor = _anchor(root, declaration, fact, rng)
                yield Note(claim, anchor, place.path, place.name, place.declaring_line - 1)


def _anchor(root: Path, declaration: Declaration, fact: Fact, rng: random.Random) -> str:
    """The declaration, or now and then its line that shows the fact."""
    place = declaration.place
    if fact.token and rng.random() < _SHARE_OF_PATTERNS:
        text = (root / place.path).read_text("utf-8")
        for line in map(str.strip, text.split("\n")[place.first_line - 1 : place.last_line]):
            if line.isascii() and f"{fact.token}(" in line and text.count(line) == 1:
                return f"contains:{place.path}::" + re.sub(r"[^\w ]", r"\\\g<0>", line)
    return f"symbol:{place.path}::{place.name}"
